"""Writes test/streams/fixtures from made-up rows. Needs `pip install pyarrow==27.0.0 duckdb==2.0.1 pandas==3.1.2`."""

import base64
import datetime as dt
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe

FOLDER = Path(__file__).parent.parent / "test" / "streams" / "fixtures"
START = dt.datetime(2024, 1, 1)


def write(name, table, **options):
    pq.write_table(table, FOLDER / f"{name}.parquet", store_schema=name == "pandas", **options)


def copy(name, query, options=""):
    duckdb.sql(f"COPY ({query}) TO '{FOLDER / name}.parquet' (FORMAT parquet {options})")


# test/streams/parquet-rows.ts makes the same rows.
payments = pa.Table.from_pylist(
    [
        {
            "at": START + dt.timedelta(minutes=i),
            "card": 9007199254740993000 + i % 9,
            "amount": None if i % 11 == 3 else (i * 37 % 100 + (60 if i % 7 == 0 else 0)) / 4,
            "items": i % 5,
            "shop": None if i % 13 == 5 else ["north", "süd", "east"][i % 3],
            "class": "fraud" if i % 7 == 0 else "fine",
        }
        for i in range(120)
    ]
)
SMALL_PARTS = {"row_group_size": 70, "data_page_size": 1, "write_batch_size": 32}
for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
    write(f"payments-{codec}", payments, compression=codec)
write("payments-pages", payments, write_statistics=False, use_deprecated_int96_timestamps=True, **SMALL_PARTS)
ENCODINGS = {"card": "DELTA_BINARY_PACKED", "amount": "BYTE_STREAM_SPLIT", "shop": "DELTA_BYTE_ARRAY"}
write("payments-v2", payments, data_page_version="2.0", use_dictionary=["class"], column_encoding=ENCODINGS, **SMALL_PARTS)
copy("payments-duckdb", "FROM payments")
copy("payments-duckdb-v2", "FROM payments", ", PARQUET_VERSION v2, COMPRESSION zstd")
write("no-rows", payments.slice(0, 0))

types = {
    "ms": pa.array([1704164645678, -1, None], pa.timestamp("ms")),
    "us": pa.array([1704164645678901, -1, None], pa.timestamp("us", "Europe/Paris")),
    "ns": pa.array([1704164645678901234, -1, None], pa.timestamp("ns")),
    "day": pa.array([dt.date(2024, 1, 2), dt.date(1969, 12, 31), None]),
    "clock": pa.array([dt.time(3, 4, 5), dt.time(23, 59, 59, 1), None]),
    "price": pa.array([Decimal("12.30"), Decimal("-0.07"), None], pa.decimal128(9, 2)),
    "code": pa.array([Decimal("12345678901234567890123"), Decimal(-5), None], pa.decimal128(38, 0)),
    "small": pa.array([2**53 - 1, -3, None], pa.int64()),
    "u64": pa.array([2**64 - 1, 1, None], pa.uint64()),
    "u32": pa.array([2**32 - 1, 1, None], pa.uint32()),
    "single": pa.array([0.1, float("nan"), None], pa.float32()),
    "half": pa.array([1.5, -2, None], pa.float16()),
    "rate": [float("inf"), float("-inf"), 2.5],
    "flag": [True, False, None],
    "word": pa.array(["12", "ten", ""]).dictionary_encode(),
    "bytes": [b"text", b"\xff\x00", None],
    "uuid": pa.array([uuid.UUID(int=1).bytes, uuid.UUID(int=2**127).bytes, None], pa.uuid()),
    "nothing": pa.nulls(3),
    "label": [1.0, 0.0, None],
}
write("types", pa.table(types))
copy(
    "types-duckdb",
    """SELECT 12.3::DECIMAL(4, 1) AS d32, -12.345::DECIMAL(18, 3) AS d64, 0.1::DECIMAL(38, 30) AS d128,
    'infinity'::TIMESTAMP AS never, TIMESTAMP_NS '2024-01-02 03:04:05.678901234' AS ns, 'b'::ENUM('a', 'b') AS choice,
    '00000000-0000-0000-0000-000000000001'::UUID AS uuid, {'n': 5::BIGINT, 's': 'x'}::VARIANT AS any, true AS label""",
)

nested = pa.Table.from_pylist(
    [
        {
            "user": {"zip": 90000 + i, "id": 9007199254740993000 + i, "tags": ["new", "eu", "new"][: i % 4]},
            "items": None if i % 5 == 4 else [{"price": i + k / 2, "sku": f"s{k}"} for k in range(i % 3)],
            "counts": [("a", i), ("b", 1)][: i % 3],
            "review": {"fraud": i % 2 == 0, "by": "desk"},
        }
        for i in range(300)
    ],
    pa.schema(
        {
            "user": pa.struct({"zip": pa.int32(), "id": pa.int64(), "tags": pa.list_(pa.string())}),
            "items": pa.list_(pa.struct({"price": pa.float64(), "sku": pa.string()})),
            "counts": pa.map_(pa.string(), pa.int64()),
            "review": pa.struct({"fraud": pa.bool_(), "by": pa.string()}),
        }
    ),
)
write("nested", nested, compression="zstd", row_group_size=280, data_page_size=1, write_batch_size=100)
copy("nested-duckdb", "FROM nested", ", COMPRESSION zstd")

frame = pd.DataFrame({"x": [1.5, 2.5], "w": [2, 1], "outcome": ["a", "b"]}, index=[7, 3])
write("pandas", pa.Table.from_pandas(frame.set_index(pd.Index(["p", "q"], name="order"), append=True)))


class NoVault(pe.KmsClient):
    def wrap_key(self, key, _):
        return base64.b64encode(key)


for name, is_footer_plain in [("encrypted", False), ("encrypted-column", True)]:
    settings = pe.EncryptionConfiguration("footer", column_keys={"column": ["x"]}, plaintext_footer=is_footer_plain)
    keys = pe.CryptoFactory(lambda _: NoVault()).file_encryption_properties(pe.KmsConnectionConfig(), settings)
    write(name, pa.table({"x": [1], "y": [2], "label": ["a"]}), encryption_properties=keys)
