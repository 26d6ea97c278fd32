-- Queries derived from TPC-H, at scale factor 3 for the reference size. The generator gives rows in key order.

-- table tpch_customer
SELECT inline(dbgen_customer(greatest(3e-6 * ${n}, 0.01D), id, 600)) FROM range(0, 600, 1, 1);
-- table tpch_orders
SELECT inline(dbgen_orders(greatest(3e-6 * ${n}, 0.01D), id, 600)) FROM range(0, 600, 1, 2);
-- table tpch_lineitem
SELECT inline(dbgen_lineitem(greatest(3e-6 * ${n}, 0.01D), id, 600)) FROM range(0, 600, 1, 6);

-- query tpch4: a semi join
SELECT o_orderpriority, count(*) FROM tpch_orders
WHERE o_orderdate >= DATE'1993-07-01' AND o_orderdate < DATE'1993-10-01'
  AND EXISTS (SELECT * FROM tpch_lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
GROUP BY o_orderpriority ORDER BY o_orderpriority;

-- query tpch12: a join with a selective filter on the larger side
SELECT l_shipmode,
       sum(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH' THEN 1 ELSE 0 END),
       sum(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END)
FROM tpch_orders, tpch_lineitem
WHERE o_orderkey = l_orderkey AND l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate
  AND l_shipdate < l_commitdate AND l_receiptdate >= DATE'1994-01-01' AND l_receiptdate < DATE'1995-01-01'
GROUP BY l_shipmode ORDER BY l_shipmode;

-- query tpch18: GROUP BY the key, then a semi join and two joins
SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity)
FROM tpch_customer, tpch_orders, tpch_lineitem
WHERE o_orderkey IN (SELECT l_orderkey FROM tpch_lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
  AND c_custkey = o_custkey AND o_orderkey = l_orderkey
GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice
ORDER BY o_totalprice DESC, o_orderdate LIMIT 100;
