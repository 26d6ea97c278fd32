-- The benchmark's tables and queries.
-- Stock Spark writes each table as Parquet, with default settings and no declared order.
-- ${n} is the scale: 1000000 for the reference size, 10000 for a quick run.
-- Spark and DuckDB run a query's text as it stands; polars_worker.py has a function of the same name.

-- table unique_l
SELECT CAST(id AS INT) AS key, CAST(id % 97 AS SMALLINT) AS a FROM range(0, 100 * ${n}, 1, 8);
-- table unique_r
SELECT CAST(id AS INT) AS key, CAST(id % 89 AS SMALLINT) AS b FROM range(0, 100 * ${n}, 1, 5);
-- table clumps
SELECT CAST(id DIV (${n} DIV 10) * 5 * ${n} + id % (${n} DIV 10) AS INT) AS key, pmod(xxhash64(id), 1000) AS b
FROM range(0, 2 * ${n}, 1, 2);
-- table trips_even
SELECT timestamp_seconds(1672531200 + pmod(xxhash64(id, 1), 31 * ${n})) AS pickup,
       pmod(xxhash64(id, 2), 8000) / 4D AS fare FROM range(19 * ${n}) ORDER BY pickup;
-- table trips_odd
SELECT timestamp_seconds(1672531200 + pmod(xxhash64(id, 3), 31 * ${n})) AS pickup,
       pmod(xxhash64(id, 4), 3000) / 4D AS miles FROM range(19 * ${n}) ORDER BY pickup;
-- table orders
SELECT id * 4 AS order_id, date_add(DATE'2020-01-01', CAST(pmod(xxhash64(id, 5), 2000) AS INT)) AS day,
       concat('priority-', pmod(xxhash64(id, 6), 5)) AS priority FROM range(0, 10 * ${n}, 1, 4);
-- table items
SELECT (id + pmod(xxhash64(id DIV 8, 7), 4)) DIV 4 * 4 AS order_id,
       CAST(pmod(xxhash64(id, 8), 1000000) / 100 AS DECIMAL(8, 2)) AS price,
       concat('mode-', pmod(xxhash64(id, 9), 7)) AS mode FROM range(40 * ${n}) ORDER BY order_id;
-- table daily_views partitioned by day
SELECT id % 30 AS day, md5(CAST(id AS STRING)) AS session, pmod(xxhash64(id, 30), 600) AS seconds FROM range(0, 12 * ${n}, 1, 2);
-- table daily_sales partitioned by day
SELECT id % 30 AS day, md5(CAST(id AS STRING)) AS session, pmod(xxhash64(id, 31), 900) AS cents FROM range(0, 14 * ${n}, 7, 2);
-- table loose_l
SELECT pmod(xxhash64(id, 16), 20 * ${n}) AS key, pmod(xxhash64(id, 17), 97) AS a FROM range(0, 20 * ${n}, 1, 4);
-- table loose_r
SELECT pmod(xxhash64(id, 18), 20 * ${n}) AS key, pmod(xxhash64(id, 19), 89) AS b FROM range(0, 20 * ${n}, 1, 4);

-- query unique: sorted, unique keys, different file counts
SELECT count(*), sum(CAST(a AS BIGINT) * b) FROM unique_l l JOIN unique_r r ON l.key = r.key;
-- query taxi: sorted, duplicate timestamps on both sides
SELECT count(*), sum(fare * miles) FROM trips_even e JOIN trips_odd o ON e.pickup = o.pickup;
-- query sparse: sorted, 2% of the large side matches, in 20 clumps
SELECT count(*), sum(a * b) FROM unique_l l JOIN clumps c ON l.key = c.key;
-- query orders: sorted, one to many, filters on both sides, strings and decimals
SELECT priority, count(*), sum(price) FROM orders o JOIN items i ON o.order_id = i.order_id
WHERE mode IN ('mode-1', 'mode-4') AND day >= DATE'2021-01-01' GROUP BY priority ORDER BY priority;
-- query daily: partition directories line up, the files in them are unsorted, long string keys
SELECT count(*), sum(seconds * cents) FROM daily_views v JOIN daily_sales s ON v.day = s.day AND v.session = s.session;
-- query unsorted: equi-join with no order to use
SELECT count(*), sum(a * b) FROM loose_l l JOIN loose_r r ON l.key = r.key;
