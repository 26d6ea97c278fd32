-- Equi-joins of files that are in key order.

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

-- query unique: sorted, unique keys, different file counts
SELECT count(*), sum(CAST(a AS BIGINT) * b) FROM unique_l l JOIN unique_r r ON l.key = r.key;

-- query taxi: sorted, duplicate timestamps on both sides
SELECT count(*), sum(fare * miles) FROM trips_even e JOIN trips_odd o ON e.pickup = o.pickup;

-- query sparse: sorted, 2% of the large side matches, in 20 clumps
SELECT count(*), sum(a * b) FROM unique_l l JOIN clumps c ON l.key = c.key;

-- query orders: sorted, one to many, filters on both sides, strings and decimals
SELECT priority, count(*), sum(price) FROM orders o JOIN items i ON o.order_id = i.order_id
WHERE mode IN ('mode-1', 'mode-4') AND day >= DATE'2021-01-01' GROUP BY priority ORDER BY priority;
