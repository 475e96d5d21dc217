"""River's adaptive random forest, with ten trees and otherwise its defaults."""

import math

import numpy as np
from river.forest import ARFClassifier

from protocol import Job, Labels, Peer, Rows, run

Chunk = list[dict[int, float]]


class Forest(Peer[Chunk]):
    def __init__(self, job: Job) -> None:
        self.job = job
        nominal = set(np.flatnonzero(job.levels).tolist())
        self.forest = ARFClassifier(n_models=10, seed=int(job.settings.get("seed", 1)), nominal_attributes=nominal)

    def prepare(self, rows: Rows) -> Chunk:
        # Zeros are spelt out, since to River an absent key is missing.
        columns = list(range(len(self.job.levels)))
        return [
            {column: value for column, value in zip(columns, row.tolist()) if not math.isnan(value)}
            for row in self.job.matrix[rows].toarray()
        ]

    def predict(self, chunk: Chunk) -> list[list[float]]:
        votes = map(self.forest.predict_proba_one, chunk)
        return [[vote.get(index, 0.0) for index in range(self.job.classes)] for vote in votes]

    def learn(self, chunk: Chunk, labels: Labels) -> None:
        for row, label in zip(chunk, labels.tolist()):
            self.forest.learn_one(row, label)


run(Forest)
