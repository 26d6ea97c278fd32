-- Band, interval and inequality joins.

-- table blocks
SELECT id * 4000 AS lo, id * 4000 + pmod(xxhash64(id, 20), 4000) AS hi, pmod(xxhash64(id, 21), 200) AS country
FROM range(0, ${n}, 1, 1);
-- table hits
SELECT pmod(xxhash64(id, 22), 4000L * ${n}) AS ip, pmod(xxhash64(id, 23), 1500) AS bytes FROM range(0, 10 * ${n}, 1, 4);
-- table reads
SELECT chrom, lo, lo + 100 + pmod(xxhash64(lo), 100) AS hi FROM
  (SELECT concat('chr', pmod(xxhash64(id, 24), 24)) AS chrom, pmod(xxhash64(id, 25), 100 * ${n}) AS lo FROM range(0, 5 * ${n}, 1, 4));
-- table genes
SELECT chrom, lo, lo + IF(pmod(xxhash64(lo), 10000) = 0, 5000000, 1 + pmod(xxhash64(lo), 5000)) AS hi FROM
  (SELECT concat('chr', pmod(xxhash64(id, 26), 24)) AS chrom, pmod(xxhash64(id, 27), 100 * ${n}) AS lo FROM range(0, ${n}, 1, 2));
-- table staff
SELECT id, salary, salary DIV 4 + IF(pmod(xxhash64(id, 29), 100) = 0, 2500, 0) AS tax FROM
  (SELECT id, pmod(xxhash64(id, 28), 100 * ${n}) AS salary FROM range(0, 5 * ${n}, 1, 4));

-- query band: sorted, within two seconds
SELECT count(*), sum(fare * miles) FROM trips_even e JOIN trips_odd o
ON o.pickup BETWEEN e.pickup - INTERVAL 2 SECOND AND e.pickup + INTERVAL 2 SECOND;
-- skip spark, comet: compares every pair

-- query lookup: unsorted points in ranges
SELECT count(*), sum(bytes * country) FROM hits h JOIN blocks b ON h.ip BETWEEN b.lo AND b.hi;
-- skip spark, comet: compares every pair

-- query overlap: unsorted intervals with an equality key, a few of them very long
SELECT count(*), sum(r.hi - g.lo) FROM reads r JOIN genes g ON r.chrom = g.chrom AND r.lo < g.hi AND r.hi > g.lo;
-- on duckdb
/* Beside an equality key DuckDB pairs all the rows of a key, so the key is folded into the coordinates. */
WITH r AS (SELECT CAST(chrom[4:] AS BIGINT) << 32 AS origin, origin + lo AS start, origin + hi AS stop FROM reads),
     g AS (SELECT CAST(chrom[4:] AS BIGINT) << 32 AS origin, origin + lo AS start, origin + hi AS stop FROM genes)
SELECT count(*), sum(r.stop - g.start) FROM r JOIN g ON r.start < g.stop AND r.stop > g.start;
-- skip spark, comet: pairs all the rows of a chromosome

-- query iejoin: two inequalities, unsorted self-join
SELECT count(*), sum(r.tax - s.tax) FROM staff r JOIN staff s ON r.salary < s.salary AND r.tax > s.tax;
-- skip spark, comet: compares every pair
