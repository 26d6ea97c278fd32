-- As-of joins. Stock Spark has none that finishes, so it runs a window over the union of both sides,
-- in which a quote's NULL qty sorts it ahead of a trade at the same time. No two quotes share a time.

-- table quotes
SELECT id * 20 + pmod(xxhash64(id, 10), 20) AS ts, concat('SYM', pmod(xxhash64(id, 11), 500)) AS sym,
       pmod(xxhash64(id, 12), 40000) / 4D AS bid FROM range(0, 50 * ${n}, 1, 6);
-- table trades
SELECT id * 100 + pmod(xxhash64(id, 13), 100) AS ts, concat('SYM', pmod(xxhash64(id, 14), 500)) AS sym,
       pmod(xxhash64(id, 15), 100) AS qty FROM range(0, 10 * ${n}, 1, 3);
-- table bids
SELECT id * 20 + 4 * pmod(xxhash64(id, 44), 5) AS ts, concat('SYM', pmod(xxhash64(id, 45), 500)) AS sym,
       xxhash64(id % (5 * ${n})) AS account, pmod(xxhash64(id, 46), 40000) / 4D AS bid FROM range(0, 10 * ${n}, 1, 4);
-- table fills
/* An odd time is never midway between two bids, a tie that engines break differently. */
SELECT id * 100 + 2 * pmod(xxhash64(id, 47), 50) + 1 AS ts, concat('SYM', pmod(xxhash64(id, 48), 500)) AS sym,
       xxhash64(pmod(xxhash64(id, 49), 5 * ${n})) AS account, pmod(xxhash64(id, 50), 100) AS qty FROM range(0, 2 * ${n}, 1, 2);
-- table bids_by_sym
SELECT ts, sym, bid FROM bids ORDER BY sym, ts;
-- table fills_by_sym
SELECT ts, sym, qty FROM fills ORDER BY sym, ts;
-- table bids_shuffled
SELECT ts, sym, bid FROM bids ORDER BY xxhash64(ts);
-- table fills_shuffled
SELECT ts, sym, qty FROM fills ORDER BY xxhash64(ts);
-- table probes
SELECT id * ${n} + pmod(xxhash64(id, 51), ${n}) AS ts, concat('SYM', pmod(xxhash64(id, 52), 500)) AS sym,
       pmod(xxhash64(id, 53), 100) AS qty FROM range(0, 1000, 1, 1);

-- query asof: both sides in time order, matched by symbol
SELECT count(bid), sum(qty * bid) FROM trades t LEFT ASOF JOIN quotes q MATCH_CONDITION (t.ts >= q.ts) ON t.sym = q.sym;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM trades t ASOF LEFT JOIN quotes q ON t.sym = q.sym AND t.ts >= q.ts;
-- on spark, comet
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, last(bid, true) OVER (PARTITION BY sym ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS bid
  FROM (SELECT sym, ts, bid, NULL AS qty FROM quotes UNION ALL SELECT sym, ts, NULL, qty FROM trades))
WHERE qty IS NOT NULL;

-- query asof_by_key: both sides in (symbol, time) order
SELECT count(bid), sum(qty * bid) FROM fills_by_sym t LEFT ASOF JOIN bids_by_sym q MATCH_CONDITION (t.ts >= q.ts) ON t.sym = q.sym;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM fills_by_sym t ASOF LEFT JOIN bids_by_sym q ON t.sym = q.sym AND t.ts >= q.ts;
-- on spark, comet
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, last(bid, true) OVER (PARTITION BY sym ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS bid
  FROM (SELECT sym, ts, bid, NULL AS qty FROM bids_by_sym UNION ALL SELECT sym, ts, NULL, qty FROM fills_by_sym))
WHERE qty IS NOT NULL;

-- query asof_unordered: neither side in any order
SELECT count(bid), sum(qty * bid) FROM fills_shuffled t LEFT ASOF JOIN bids_shuffled q MATCH_CONDITION (t.ts >= q.ts) ON t.sym = q.sym;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM fills_shuffled t ASOF LEFT JOIN bids_shuffled q ON t.sym = q.sym AND t.ts >= q.ts;
-- on spark, comet
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, last(bid, true) OVER (PARTITION BY sym ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS bid
  FROM (SELECT sym, ts, bid, NULL AS qty FROM bids_shuffled UNION ALL SELECT sym, ts, NULL, qty FROM fills_shuffled))
WHERE qty IS NOT NULL;

-- query asof_no_key: in time order, with no equality key
SELECT count(bid), sum(qty * bid) FROM fills t LEFT ASOF JOIN bids q MATCH_CONDITION (t.ts >= q.ts);
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM fills t ASOF LEFT JOIN bids q ON t.ts >= q.ts;
-- on spark, comet
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, last(bid, true) OVER (ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS bid
  FROM (SELECT ts, bid, NULL AS qty FROM bids UNION ALL SELECT ts, NULL, qty FROM fills))
WHERE qty IS NOT NULL;

-- query asof_many_keys: in time order, with as many keys as half the right rows
SELECT count(bid), sum(qty * bid) FROM fills t LEFT ASOF JOIN bids q MATCH_CONDITION (t.ts >= q.ts) ON t.account = q.account;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM fills t ASOF LEFT JOIN bids q ON t.account = q.account AND t.ts >= q.ts;
-- on spark, comet
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, last(bid, true) OVER (PARTITION BY account ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS bid
  FROM (SELECT account, ts, bid, NULL AS qty FROM bids UNION ALL SELECT account, ts, NULL, qty FROM fills))
WHERE qty IS NOT NULL;

-- query asof_nearest: the nearest quote within 5000, or the earlier of two
/* SQL has no nearest join, so Gallop runs the form in DataFrameQueries, and this is for Spark and Comet. */
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, CASE WHEN behind <= 5000 AND (ahead IS NULL OR behind <= ahead) THEN earlier WHEN ahead <= 5000 THEN later END AS bid
  FROM (
    SELECT qty, ts - lag(quoted) IGNORE NULLS OVER w AS behind, lag(bid) IGNORE NULLS OVER w AS earlier,
           (lead(quoted) IGNORE NULLS OVER w) - ts AS ahead, lead(bid) IGNORE NULLS OVER w AS later
    FROM (SELECT sym, ts, ts AS quoted, bid, NULL AS qty FROM bids UNION ALL SELECT sym, ts, NULL, NULL, qty FROM fills)
    WINDOW w AS (PARTITION BY sym ORDER BY ts, qty)))
WHERE qty IS NOT NULL;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, CASE WHEN t.ts - e.ts <= 5000 AND (l.ts IS NULL OR t.ts - e.ts <= l.ts - t.ts) THEN e.bid
                   WHEN l.ts - t.ts <= 5000 THEN l.bid END AS bid
  FROM fills t ASOF LEFT JOIN bids e ON t.sym = e.sym AND t.ts >= e.ts ASOF LEFT JOIN bids l ON t.sym = l.sym AND t.ts <= l.ts);

-- query asof_few: 1,000 left rows
SELECT count(bid), sum(qty * bid) FROM probes t LEFT ASOF JOIN quotes q MATCH_CONDITION (t.ts >= q.ts) ON t.sym = q.sym;
-- on spark, comet, duckdb
/* With two left rows to a symbol, trying every pair beats sorting the quotes. */
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, max_by(bid, q.ts) AS bid FROM probes t JOIN quotes q ON t.sym = q.sym AND t.ts >= q.ts GROUP BY t.ts, qty);

-- query asof_wide: in time order, 100 payload columns
SELECT ${100: sum(c#)} FROM fills t LEFT ASOF JOIN features f MATCH_CONDITION (t.ts >= f.ts) ON t.sym = f.sym;
-- on duckdb
SELECT ${100: sum(c#)} FROM fills t ASOF LEFT JOIN features f ON t.sym = f.sym AND t.ts >= f.ts;
-- on spark, comet
/* The window finds each match's time, and a join fetches its columns. */
SELECT ${100: sum(c#)} FROM (
  SELECT qty, last(matched, true) OVER (PARTITION BY sym ORDER BY ts, qty ROWS UNBOUNDED PRECEDING) AS matched
  FROM (SELECT sym, ts, ts AS matched, NULL AS qty FROM features UNION ALL SELECT sym, ts, NULL, qty FROM fills)) t
JOIN features f ON t.matched = f.ts WHERE qty IS NOT NULL;

-- query row_number: an inequality join under row_number() = 1
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, bid, row_number() OVER (PARTITION BY t.ts, t.sym ORDER BY q.ts DESC) AS recency
  FROM fills t JOIN bids q ON t.sym = q.sym AND t.ts >= q.ts)
WHERE recency = 1;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM fills t ASOF LEFT JOIN bids q ON t.sym = q.sym AND t.ts >= q.ts;
-- skip spark, comet: pairs all the rows of a symbol

-- query row_number_5x: the same over five times the rows
SELECT count(bid), sum(qty * bid) FROM (
  SELECT qty, bid, row_number() OVER (PARTITION BY t.ts, t.sym ORDER BY q.ts DESC) AS recency
  FROM trades t JOIN quotes q ON t.sym = q.sym AND t.ts >= q.ts)
WHERE recency = 1;
-- on duckdb
SELECT count(bid), sum(qty * bid) FROM trades t ASOF LEFT JOIN quotes q ON t.sym = q.sym AND t.ts >= q.ts;
-- skip spark, comet: pairs all the rows of a symbol
