"""Runs benchmark queries in Polars, speaking the protocol that Worker.java describes."""

import json
import sys
import time

import polars as pl

import polars_queries

REPLY_PREFIX = "gallop-run:"


def scan_directory(directory, **options):
    return pl.scan_parquet(f"{directory}/**/*.parquet", **options)


def cell(value):
    return value if value is None or isinstance(value, float) else str(value)


def run(job):
    query = getattr(polars_queries, job["query"])
    tables = {table["name"]: table for table in job["tables"]}

    def scan(name, ordered_by=None):
        partitioned = tables[name]["layout"]["kind"] == "PARTITIONED"
        rows = scan_directory(tables[name]["directory"], hive_partitioning=partitioned)
        return rows.set_sorted(ordered_by) if ordered_by else rows

    def collect():
        return query(scan).collect(engine="streaming").rows()

    start = time.perf_counter()
    if write := job["write"]:
        # Snappy, as the other engines write, so that times and sizes compare.
        copy = scan_directory(write["from"]).sort(write["order"])
        copy.sink_parquet(f"{write['to']}/sorted.parquet", compression="snappy")
        seconds = time.perf_counter() - start
        rows = collect()
    else:
        rows = collect()
        seconds = time.perf_counter() - start
    return {"seconds": seconds, "rows": [[cell(value) for value in row] for row in rows]}


if __name__ == "__main__":
    for request in sys.stdin:
        print(REPLY_PREFIX + json.dumps(run(json.loads(request))), flush=True)
