"""The rate at which CatBoost, with 100 trees of depth 6, predicts a table from columns of 32-bit floats."""

from time import process_time

import numpy as np
from catboost import CatBoostClassifier, Pool

from protocol import Job

FITTED_ROWS = 2_000

job = Job()
table = np.fromfile(job.folder / "table.f32", "<f4").reshape((len(job.labels), -1), order="F")
spread = np.linspace(0, len(table) - 1, FITTED_ROWS).astype(int)
fitted = np.union1d(spread, np.unique(job.labels, return_index=True)[1])
# Few borders make the fit quick, and can only make prediction quicker.
model = CatBoostClassifier(
    iterations=100, depth=6, border_count=32, thread_count=1, verbose=False, allow_writing_files=False
)
model.fit(table[fitted], job.labels[fitted])


def rate(rows: np.ndarray | Pool, seconds: float) -> float:
    began = process_time()
    calls = 0
    while process_time() - began < seconds:
        model.predict(rows, prediction_type="RawFormulaVal", thread_count=1)
        calls += 1
    return calls * len(table) / (process_time() - began)


fastest = max([table, Pool(table, thread_count=1)], key=lambda rows: rate(rows, job.warm_up / 2))
job.report_rate(rate(fastest, job.cap))
