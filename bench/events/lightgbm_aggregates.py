"""LightGBM on windowed aggregates of each entity, refitted as the log goes on.

Run: lightgbm_aggregates.py JOB.json OUTPUT.f64. The job is peer.ts's, with its times in milliseconds. The output has each
row's probability of the rare class, and last the CPU seconds.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Features = NDArray[np.float32]

REFITS = 30
FIRST_FIT_SHARE = 0.2
TRAINING_ROWS = 200_000
TREES = 150
PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "lambda_l2": 10,
    "min_data_in_leaf": 30,
    "num_threads": 1,
    # Otherwise each refit first times both layouts.
    "force_row_wise": True,
    "verbosity": -1,
}
HOUR = 3_600_000
DAY = 24 * HOUR


@dataclass
class Log:
    table: pd.DataFrame
    rare: Integers
    times: Integers
    entities: list[str]
    delay: int
    windows: list[int]


def running_total(values: Floats | Integers) -> Floats:
    """The sum of values[a:b] is total[b] - total[a]."""
    return np.concatenate([[0.0], np.cumsum(values, dtype=np.float64)])


def ratio(numerator: Floats, denominator: Floats | Integers) -> Floats:
    """An empty window gives 0. NaN is kept for a missing entity."""
    return np.divide(numerator, denominator, out=np.zeros(len(numerator)), where=denominator != 0)


def aggregates(log: Log, codes: Integers, order: Integers, numbers: list[Floats]) -> Iterator[Floats]:
    """One entity field's features, for rows sorted by `order`: by entity, and then by time."""
    count = len(order)
    place = np.arange(count)
    times = log.times[order]
    groups = codes[order].astype(np.int64) * count
    keys = groups + order

    def first_after(age: int) -> Integers:
        """For each row, the place of its entity's first event that is younger than `age`, or else its own."""
        rows = np.searchsorted(log.times, log.times - age, side="right")
        return np.minimum(np.searchsorted(keys, groups + rows[order]), place)

    rare = running_total(log.rare[order])
    values = [each[order] for each in numbers]
    totals = [(running_total(np.nan_to_num(each)), running_total(~np.isnan(each))) for each in values]
    unlabelled = first_after(log.delay)
    for window in log.windows:
        start = first_after(window)
        yield place - start
        # Labels lag by the delay, so their window does too.
        labelled = first_after(log.delay + window)
        yield unlabelled - labelled
        yield ratio(rare[unlabelled] - rare[labelled], unlabelled - labelled)
        for value, (total, present) in zip(values, totals):
            yield ratio(value * (present[place] - present[start]), total[place] - total[start])
    yield np.where(np.diff(groups, prepend=-1 - count) == 0, np.diff(times, prepend=0), 0.0)


def features_of(log: Log) -> tuple[Features, list[int]]:
    """The matrix, and which of its columns are categories."""
    others = log.table.drop(columns=log.entities)
    numeric = others.select_dtypes("number")
    numbers = [numeric[name].to_numpy(np.float64) for name in numeric]
    categories = [pd.factorize(others[name])[0] for name in others if name not in numeric]
    columns = [*categories, *numbers, log.times // HOUR % 24, log.times // DAY % 7]
    for name in log.entities:
        codes = pd.factorize(log.table[name])[0]
        order = np.argsort(codes, kind="stable")
        is_missing = codes < 0
        for feature in aggregates(log, codes, order, numbers):
            column = np.empty(len(order), np.float32)
            column[order] = feature
            column[is_missing] = np.nan
            columns.append(column)
    return np.stack(columns, axis=1, dtype=np.float32), list(range(len(categories)))


def scores_of(log: Log) -> Floats:
    features, categorical = features_of(log)
    count = len(features)
    scores = np.zeros(count)
    edges = np.linspace(FIRST_FIT_SHARE * count, count, REFITS + 1).astype(int)
    for start, end in zip(edges, edges[1:]):
        known = min(start, np.searchsorted(log.times, log.times[start] - log.delay, side="right"))
        rows = slice(max(0, known - TRAINING_ROWS), known)
        if start == end or not log.rare[rows].any():
            continue
        dataset = lightgbm.Dataset(features[rows], log.rare[rows], categorical_feature=categorical)
        scores[start:end] = lightgbm.train(PARAMETERS, dataset, TREES).predict(features[start:end], num_threads=1)
    return scores


def read_log(path: str) -> Log:
    job = json.loads(Path(path).read_bytes())
    rare, times = (np.array(job[name], np.int64) for name in ("rare", "times"))
    return Log(pd.DataFrame(job["columns"]), rare, times, job["entities"], job["delay"], job["windows"])


def main(job: str, output: str) -> None:
    log = read_log(job)
    began = process_time()
    scores = scores_of(log)
    np.append(scores, process_time() - began).astype("<f8").tofile(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
