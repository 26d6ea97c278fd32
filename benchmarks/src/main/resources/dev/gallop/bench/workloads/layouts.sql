-- Bucketed and partitioned tables, and order that outlives a join.

-- table orders_bucketed bucketed by order_id
SELECT * FROM orders;
-- table items_bucketed bucketed by order_id
SELECT * FROM items;
-- table orders_compacted bucketed by order_id
SELECT /*+ REPARTITION(8, order_id) */ * FROM orders;
-- table items_compacted bucketed by order_id
SELECT /*+ REPARTITION(8, order_id) */ * FROM items;
-- table daily_views partitioned by day
SELECT id % 30 AS day, md5(CAST(id AS STRING)) AS session, pmod(xxhash64(id, 30), 600) AS seconds FROM range(0, 12 * ${n}, 1, 2);
-- table daily_sales partitioned by day
SELECT id % 30 AS day, md5(CAST(id AS STRING)) AS session, pmod(xxhash64(id, 31), 900) AS cents FROM range(0, 14 * ${n}, 7, 2);
-- table invoices
SELECT id * 8 AS order_id, pmod(xxhash64(id, 42), 900) AS cents FROM range(0, 5 * ${n}, 1, 3);
-- table parcels
SELECT id DIV 3 * 16 AS order_id, pmod(xxhash64(id, 43), 5000) AS grams FROM range(0, 6 * ${n}, 1, 2);

-- query bucketed: as Spark writes buckets, with several files in each
SELECT priority, count(*), sum(price) FROM orders_bucketed o JOIN items_bucketed i ON o.order_id = i.order_id
WHERE mode IN ('mode-1', 'mode-4') AND day >= DATE'2021-01-01' GROUP BY priority ORDER BY priority;

-- query bucketed_best: Spark's best set-up, with one file per bucket and no sort
SELECT priority, count(*), sum(price) FROM orders_compacted o JOIN items_compacted i ON o.order_id = i.order_id
WHERE mode IN ('mode-1', 'mode-4') AND day >= DATE'2021-01-01' GROUP BY priority ORDER BY priority;
-- set spark, comet: spark.sql.legacy.bucketedTableScan.outputOrdering=true

-- query daily: partition directories line up, the files in them are unsorted, long string keys
SELECT count(*), sum(seconds * cents) FROM daily_views v JOIN daily_sales s ON v.day = s.day AND v.session = s.session;

-- query chain: three sorted tables on one key
SELECT count(*), sum(cents * grams), max(day)
FROM orders o JOIN invoices i ON o.order_id = i.order_id JOIN parcels p ON o.order_id = p.order_id;

-- query grouped: a sorted join, then GROUP BY its key
SELECT count(*), sum(total), max(total) FROM (
  SELECT i.order_id, sum(cents * grams) AS total FROM invoices i JOIN parcels p ON i.order_id = p.order_id
  GROUP BY i.order_id);
