"""Converts a CSV file to Parquet, with pyarrow's defaults."""

import sys

from pyarrow import csv, parquet

source, target = sys.argv[1:]
parquet.write_table(csv.read_csv(source, convert_options=csv.ConvertOptions(null_values=["", "?"])), target)
