"""Compares PySpark's three ways to an as-of join with pandas. AsOfPythonTest runs it."""

import datetime
import sys

import gallop
import numpy
import pandas
import pyspark.pandas
from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
random = numpy.random.default_rng(1)


def table(name, payload):
    """Ticks with many ties, in pandas and as Parquet."""
    frame = pandas.DataFrame(
        {
            "ts": numpy.sort(random.integers(0, 150, 200)),
            "sym": random.choice(["a", "b", "c"], 200),
            payload: range(200),
        }
    )
    path = f"{sys.argv[1]}/{name}.parquet"
    frame.to_parquet(path, index=False)
    return frame, path


def check(joined, **options):
    expected = pandas.merge_asof(trades, quotes, on="ts", by="sym", **options)
    joined = joined.select("qty", "bid")
    assert dict(joined.collect()) == {
        row.qty: None if pandas.isna(row.bid) else row.bid for row in expected.itertuples()
    }, options
    plan = joined._jdf.queryExecution().executedPlan().toString()
    assert "GallopAsOfJoin" in plan and "Exchange" not in plan, plan


trades, trades_path = table("trades", "qty")
quotes, quotes_path = table("quotes", "bid")
left, right = spark.read.parquet(trades_path), spark.read.parquet(quotes_path)

for options in (
    {},
    {"direction": "forward", "tolerance": 2, "allow_exact_matches": False},
    {"direction": "nearest", "tolerance": 1},
):
    check(gallop.asof_join(left, right, "ts", by="sym", **options), **options)

timed = [side.withColumn("ts", functions.timestamp_seconds("ts")) for side in (left, right)]
check(gallop.asof_join(*timed, "ts", by=["sym"], tolerance=datetime.timedelta(seconds=2)), tolerance=2)

check(left._joinAsOf(right, left.ts, right.ts, on="sym", how="left"))

frames = pyspark.pandas.read_parquet(trades_path), pyspark.pandas.read_parquet(quotes_path)
check(pyspark.pandas.merge_asof(*frames, on="ts", by="sym", direction="nearest").to_spark(), direction="nearest")
print("all checks passed")
