-- Equi-joins with no order on one side, or on both.

-- table loose_l
SELECT pmod(xxhash64(id, 16), 20 * ${n}) AS key, pmod(xxhash64(id, 17), 97) AS a FROM range(0, 20 * ${n}, 1, 4);
-- table loose_r
SELECT pmod(xxhash64(id, 18), 20 * ${n}) AS key, pmod(xxhash64(id, 19), 89) AS b FROM range(0, 20 * ${n}, 1, 4);
-- table payments
SELECT pmod(xxhash64(id, 32), 10 * ${n}) * 4 AS order_id, pmod(xxhash64(id, 33), 900) AS cents FROM range(0, 5 * ${n}, 1, 4);
-- table users
/* Each user has three unique keys: user_id, email and (shop, card). */
SELECT xxhash64(u) AS user_id, concat(substr(md5(CAST(u AS STRING)), 1, 16), '@example.com') AS email,
       CAST(u % 100 AS INT) AS shop, xxhash64(u DIV 100) AS card, pmod(xxhash64(u, 34), 80) AS age
FROM (SELECT id * 100000007 % (3 * ${n}) AS u FROM range(0, 3 * ${n}, 1, 4));
-- table visits
/* Each visit has one user. By hot_id, three in four have the same: half the rows of the two tables. */
SELECT xxhash64(u) AS user_id, concat(substr(md5(CAST(u AS STRING)), 1, 16), '@example.com') AS email,
       CAST(u % 100 AS INT) AS shop, xxhash64(u DIV 100) AS card,
       xxhash64(IF(pmod(xxhash64(id, 35), 4) = 0, u, 7L)) AS hot_id, pmod(xxhash64(id, 36), 600) AS seconds
FROM (SELECT id, pmod(xxhash64(id, 37), 3 * ${n}) AS u FROM range(0, 6 * ${n}, 1, 4));
-- table features
SELECT id * 200 + pmod(xxhash64(id, 38), 200) AS ts, concat('SYM', pmod(xxhash64(id, 39), 500)) AS sym,
       xxhash64(pmod(xxhash64(id, 40), 3 * ${n})) AS user_id, ${100: pmod(xxhash64(id, 41, #), 1000) AS c#}
FROM range(0, ${n}, 1, 4);

-- query unsorted: equi-join with no order to use
SELECT count(*), sum(a * b) FROM loose_l l JOIN loose_r r ON l.key = r.key;

-- query one_sorted: one side is in key order, the other is not
SELECT count(*), sum(cents), max(day) FROM orders o JOIN payments p ON o.order_id = p.order_id;

-- query string_key: unsorted, on 28 characters
SELECT count(*), sum(seconds * age) FROM visits v JOIN users u ON v.email = u.email;

-- query composite_key: unsorted, on an INT and a BIGINT
SELECT count(*), sum(seconds * age) FROM visits v JOIN users u ON v.shop = u.shop AND v.card = u.card;

-- query wide: unsorted, 50 payload columns
SELECT sum(age), ${50: sum(c#)} FROM features f JOIN users u ON f.user_id = u.user_id;

-- query even: unsorted, many to one, rows spread evenly over the keys
SELECT count(*), sum(seconds * age) FROM visits v JOIN users u ON v.user_id = u.user_id;

-- query skewed: the input and output sizes of even, with half of all rows on one key
SELECT count(*), sum(seconds * age) FROM visits v JOIN users u ON v.hot_id = u.user_id;
