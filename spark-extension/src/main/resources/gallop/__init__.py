"""Gallop for PySpark. Pass the jar to --py-files as well as to --jars to import this module."""

import datetime

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions

__all__ = ["asof_join"]


def asof_join(
    left,
    right,
    on=None,
    *,
    left_on=None,
    right_on=None,
    by=None,
    left_by=None,
    right_by=None,
    direction="backward",
    tolerance=None,
    allow_exact_matches=True,
    how="left",
    suffix="_right",
):
    """Joins each left row to the closest right row, as pandas.merge_asof does.

    on, or left_on and right_on, name the time. by, or left_by and right_by, name one or more
    columns that must be equal. direction is "backward", "forward" or "nearest". tolerance is the
    greatest distance that matches: a number, a timedelta or a Column of the left side. how is
    "left" or "inner". suffix is added to a right column whose name the left side has too.
    """
    _check_choice("direction", direction, ("backward", "forward", "nearest"))
    _check_choice("how", how, ("left", "inner"))
    times = _pairs("on", on, left_on, right_on)
    if len(times) != 1:
        raise ValueError("An as-of join needs one time column: pass on, or left_on and right_on")
    if not isinstance(left, DataFrame) or not isinstance(right, DataFrame):
        raise TypeError("left and right must be Spark DataFrames")
    if type(left).__module__.startswith("pyspark.sql.connect"):
        raise TypeError("asof_join needs a classic session. On Spark Connect, write ASOF JOIN in SQL")
    session = left.sparkSession
    jvm = session._jvm
    if not session.catalog.functionExists("gallop_version"):
        raise RuntimeError(
            "This session was started without spark.sql.extensions=dev.gallop.GallopExtensions"
        )

    join = jvm.dev.gallop.asof.AsOf.of(left._jdf, right._jdf).on(*times[0]).suffix(suffix)
    for pair in _pairs("by", by, left_by, right_by):
        join = join.by(*pair)
    join = getattr(join, direction)()
    if not allow_exact_matches:
        join = join.withoutExactMatches()
    if isinstance(tolerance, datetime.timedelta):
        micros = tolerance // datetime.timedelta(microseconds=1)
        join = join.tolerance(jvm.java.time.Duration.of(micros, jvm.java.time.temporal.ChronoUnit.MICROS))
    elif isinstance(tolerance, (int, float)):
        join = join.tolerance(tolerance)
    elif tolerance is not None:
        column = tolerance if isinstance(tolerance, Column) else functions.lit(tolerance)
        join = join.tolerance(column._jc)
    return DataFrame(join.leftJoin() if how == "left" else join.innerJoin(), session)


def _check_choice(name, value, choices):
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(choices)}")


def _pairs(name, both, left, right):
    if both is not None:
        if left is not None or right is not None:
            raise ValueError(f"Pass either {name}, or left_{name} and right_{name}")
        left = right = both
    left, right = _names(left), _names(right)
    if len(left) != len(right):
        raise ValueError(f"left_{name} and right_{name} must name as many columns")
    return list(zip(left, right))


def _names(names):
    if names is None:
        return []
    return [names] if isinstance(names, str) else list(names)
