"""Vowpal Wabbit with logistic loss, one against all where there are more than two classes. Settings are its flags."""

import math
import re

from vowpalwabbit import Workspace

from protocol import Job, Labels, Peer, Rows, run

WORD = re.compile(r"\w+")


class VowpalWabbit(Peer[list[str]]):
    def __init__(self, job: Job) -> None:
        self.job = job
        self.binary = job.classes == 2
        reduction = "--link logistic" if self.binary else f"--oaa {job.classes} --probabilities"
        flags = " ".join(f"{name} {value}" for name, value in job.settings.items() if name.startswith("-"))
        self.workspace = Workspace(f"--quiet --loss_function logistic {reduction} {flags}".strip())
        self.names = ["-1", "1"] if self.binary else [str(index + 1) for index in range(job.classes)]

    def prepare(self, rows: Rows) -> list[str]:
        if self.job.kind == "text":
            return [self.job.texts[row] for row in rows]
        matrix = self.job.matrix[rows]
        if self.job.kind == "words":
            return ["| " + " ".join(map(str, columns)) for columns in matrix.tolil().rows]
        # A colon gives a feature its value. Any other mark makes the category part of the feature's name.
        names = [f"{column}=" if levels else f"{column}:" for column, levels in enumerate(self.job.levels)]
        return [
            "| " + " ".join(f"{name}{value:.8g}" for name, value in zip(names, row) if not math.isnan(value))
            for row in matrix.toarray().tolist()
        ]

    def encode(self, chunk: list[str]) -> list[str]:
        if self.job.kind != "text":
            return chunk
        return ["| " + " ".join(WORD.findall(text.lower())) for text in chunk]

    def predict(self, chunk: list[str]) -> list[list[float]]:
        scores = [self.workspace.predict(line) for line in chunk]
        return [[1 - score, score] for score in scores] if self.binary else scores

    def learn(self, chunk: list[str], labels: Labels) -> None:
        for line, label in zip(chunk, labels.tolist()):
            self.workspace.learn(f"{self.names[label]} {line}")


run(VowpalWabbit)
