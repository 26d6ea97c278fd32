"""Runs one benchmark query in Polars, speaking the protocol that Worker.java describes."""

import datetime
import json
import sys
import time

import polars as pl

REPLY_PREFIX = "gallop-run:"


def count_and_product_sum(joined, left, right):
    return joined.select(pl.len(), (left * right).sum().alias("sum"))


def unique(scan):
    joined = scan("unique_l").set_sorted("key").join(scan("unique_r").set_sorted("key"), on="key")
    return count_and_product_sum(joined, pl.col("a").cast(pl.Int64), pl.col("b"))


def taxi(scan):
    even = scan("trips_even").set_sorted("pickup")
    odd = scan("trips_odd").set_sorted("pickup")
    return count_and_product_sum(even.join(odd, on="pickup"), pl.col("fare"), pl.col("miles"))


def sparse(scan):
    joined = scan("unique_l").set_sorted("key").join(scan("clumps").set_sorted("key"), on="key")
    return count_and_product_sum(joined, pl.col("a"), pl.col("b"))


def orders(scan):
    recent = scan("orders").set_sorted("order_id").filter(pl.col("day") >= datetime.date(2021, 1, 1))
    items = scan("items").set_sorted("order_id").filter(pl.col("mode").is_in(["mode-1", "mode-4"]))
    joined = recent.join(items, on="order_id")
    return joined.group_by("priority").agg(pl.len(), pl.col("price").sum()).sort("priority")


def daily(scan):
    views = scan("daily_views", hive_partitioning=True)
    sales = scan("daily_sales", hive_partitioning=True)
    joined = views.join(sales, on=["day", "session"])
    return count_and_product_sum(joined, pl.col("seconds"), pl.col("cents"))


def unsorted(scan):
    joined = scan("loose_l").join(scan("loose_r"), on="key")
    return count_and_product_sum(joined, pl.col("a"), pl.col("b"))


def cell(value):
    return value if value is None or isinstance(value, float) else str(value)


def main():
    job = json.loads(sys.stdin.readline())
    query = globals().get(job["query"]) or sys.exit(f"{__file__} has no query {job['query']}")

    def scan(table, **options):
        return pl.scan_parquet(f"{job['tables'][table]}/**/*.parquet", **options)

    for _ in sys.stdin:
        start = time.perf_counter()
        rows = query(scan).collect(engine="streaming").rows()
        seconds = time.perf_counter() - start
        run = {"seconds": seconds, "rows": [[cell(value) for value in row] for row in rows]}
        print(REPLY_PREFIX + json.dumps(run), flush=True)


if __name__ == "__main__":
    main()
