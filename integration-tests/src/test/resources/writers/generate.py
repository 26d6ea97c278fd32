"""Writes the same rows to the Parquet files beside this script, with pyarrow and Polars.

Every flat column ascends with the row number, repeats each value and has some nulls. The nulls of
`k` come first, so the rows are sorted by it as Spark sorts; the other columns' are scattered.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 1500
NULL_KEYS = 5
EPOCH = datetime(1970, 1, 1)

# Each function maps a step, from -111 to 111, to a value. Signed columns thus cross zero, and
# unsigned ones the point where a signed reading turns negative.
FLAT_COLUMNS = {
    "i8": (pa.int8(), lambda step: step),
    "i16": (pa.int16(), lambda step: step * 250),
    "i32": (pa.int32(), lambda step: step * 2**24),
    "u8": (pa.uint8(), lambda step: step + 128),
    "u16": (pa.uint16(), lambda step: (step + 128) * 2**8),
    "u32": (pa.uint32(), lambda step: (step + 128) * 2**24),
    "u64": (pa.uint64(), lambda step: (step + 128) * 2**56),
    "f32": (pa.float32(), lambda step: step / 4),
    "f64": (pa.float64(), lambda step: step / 8),
    "str": (pa.string(), lambda step: f"{'a' if step < 0 else 'é'}{step + 128:03}"),
    "bin": (pa.binary(), lambda step: bytes([step + 128]) * (1 + step % 3)),
    "day": (pa.date32(), lambda step: date(1970, 1, 1) + timedelta(days=step * 40)),
    "ts_ms_utc": (pa.timestamp("ms", "UTC"), lambda step: EPOCH + timedelta(milliseconds=step * 86_400_001)),
    "ts_ms": (pa.timestamp("ms"), lambda step: EPOCH + timedelta(milliseconds=step * 86_400_001)),
    "ts_us_utc": (pa.timestamp("us", "UTC"), lambda step: EPOCH + timedelta(microseconds=step * 1_000_001)),
    "ts_us": (pa.timestamp("us"), lambda step: EPOCH + timedelta(microseconds=step * 1_000_001)),
    "dec9": (pa.decimal128(9, 2), lambda step: step * Decimal("1000.25")),
    "dec18": (pa.decimal128(18, 4), lambda step: step * Decimal("100000000000.0625")),
    "dec30": (pa.decimal128(30, 6), lambda step: step * Decimal("1000000000000000.015625")),
    "flag": (pa.bool_(), lambda step: step >= 0),
}


def column(data_type, value_of_row, null_period):
    return pa.array([None if row % null_period == 7 else value_of_row(row) for row in range(ROWS)], data_type)


def make_table():
    keys = [None if row < NULL_KEYS else row * 2 // 5 * 3 - 300 for row in range(ROWS)]
    columns = {"k": pa.array(keys, pa.int64())}
    for index, (name, (data_type, value)) in enumerate(FLAT_COLUMNS.items()):
        columns[name] = column(data_type, lambda row: value(row // 20 * 3 - 111), 97 + index)
    columns["list"] = column(pa.list_(pa.int32()), lambda row: [row % 10, None, 1][: row % 4], 50)
    columns["struct"] = column(
        pa.struct([("x", pa.int32()), ("y", pa.string())]),
        lambda row: {"x": row % 10, "y": None if row % 5 == 0 else f"y{row % 3}"},
        60,
    )
    return pa.table(columns)


def encodings(table):
    return {
        field.name: "DELTA_BINARY_PACKED"
        for field in table.schema
        if pa.types.is_integer(field.type) or pa.types.is_temporal(field.type)
    } | {
        "f32": "BYTE_STREAM_SPLIT",
        "f64": "BYTE_STREAM_SPLIT",
        "str": "DELTA_BYTE_ARRAY",
        "bin": "DELTA_LENGTH_BYTE_ARRAY",
    }


def main():
    here = Path(__file__).parent
    table = make_table()
    pq.write_table(table, here / "pyarrow-default.parquet")
    pq.write_table(
        table,
        here / "pyarrow-small-pages-v2-zstd.parquet",
        write_page_index=True,
        max_rows_per_page=190,
        row_group_size=750,
        data_page_version="2.0",
        compression="zstd",
        write_page_checksum=True,
    )
    pq.write_table(
        table,
        here / "pyarrow-delta-gzip.parquet",
        use_dictionary=False,
        column_encoding=encodings(table),
        compression="gzip",
    )
    pq.write_table(
        table,
        here / "pyarrow-no-statistics-int96-lz4.parquet",
        write_statistics=False,
        use_deprecated_int96_timestamps=True,
        compression="lz4",
    )
    frame = pl.from_arrow(table)
    frame.write_parquet(here / "polars-default.parquet")
    frame.write_parquet(here / "polars-small-pages.parquet", row_group_size=750, data_page_size=1500)


if __name__ == "__main__":
    main()
