"""LightGBM, refitted after each chunk on a window. Its trees are the default ones, or `small`."""

import lightgbm
import numpy as np
from numpy.typing import NDArray

from protocol import Job, Labels, run
from refit import Matrix, Refit, Weights

# The penalty keeps a class of a few rows from getting huge leaf values.
SMALL_TREES = {"num_leaves": 7, "min_data_in_leaf": 5, "lambda_l2": 1, "feature_fraction": 0.5}


class Boosting(Refit):
    booster: lightgbm.Booster

    def __init__(self, job: Job) -> None:
        super().__init__(job, hashed_words=2**16)

    def fit(self, rows: Matrix, targets: Labels, weights: Weights) -> None:
        count = len(self.present)
        objective = {"objective": "binary"} if count == 2 else {"objective": "multiclass", "num_class": count}
        dataset = lightgbm.Dataset(rows, targets, weight=weights, categorical_feature=self.categorical)
        trees = SMALL_TREES if "small" in self.job.settings else {}
        self.booster = lightgbm.train({**objective, **trees, "num_threads": 1, "verbosity": -1}, dataset)

    def score(self, rows: Matrix) -> NDArray[np.float64]:
        scores = self.booster.predict(rows, num_threads=1)
        return scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])


if __name__ == "__main__":
    run(Boosting)
