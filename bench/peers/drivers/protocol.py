"""The Python drivers' side of the protocol in README.md."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix

Labels = NDArray[np.int32]
Rows = NDArray[np.int32]
Chunk = TypeVar("Chunk")


class Job:
    def __init__(self) -> None:
        folder, self.kind, chunk, classes, cap, warm_up, first_scored, *extra = sys.argv[1:]
        self.settings: dict[str, str] = dict(setting.partition("=")[::2] for setting in extra)
        self.folder = Path(folder)
        self.chunk, self.classes, self.cap = int(chunk), int(classes), float(cap)
        self.warm_up, self.first_scored = float(warm_up), int(first_scored)
        self.labels = self._integers("labels")
        self.arrivals: list[Rows] = np.split(self._integers("arrivals"), self._integers("arrival-offsets")[1:-1])
        if self.kind == "text":
            self.texts: list[str] = json.loads((self.folder / "texts.json").read_bytes())
        else:
            self.levels = self._integers("levels")
            parts = np.fromfile(self.folder / "values.f64", "<f8"), self._integers("columns"), self._integers("offsets")
            self.matrix = csr_matrix(parts, shape=(len(self.labels), len(self.levels))).sorted_indices()

    def report_rate(self, rows_per_second: float) -> None:
        np.array([rows_per_second], "<f8").tofile(self.folder / "rate.f64")

    def _integers(self, name: str) -> NDArray[np.int32]:
        return np.fromfile(self.folder / f"{name}.i32", "<i4")


class Peer(Protocol[Chunk]):
    def prepare(self, rows: Rows) -> Chunk:
        """Puts rows into the peer's own form, off the clock."""

    def encode(self, chunk: Chunk) -> Chunk:
        """The work that predicting and learning share, such as splitting text into words."""
        return chunk

    def predict(self, chunk: Chunk) -> ArrayLike:
        """A row of probabilities for each row. The label is the likeliest class."""

    def learn(self, chunk: Chunk, labels: Labels) -> None: ...

    def wait(self) -> None:
        """Called in place of `learn` after a chunk that brings no labels."""


def test_then_train(peer: Peer[list], chunk: list, labels: Labels) -> list[ArrayLike]:
    probabilities = []
    for row in range(len(chunk)):
        probabilities.extend(peer.predict(chunk[row : row + 1]))
        peer.learn(chunk[row : row + 1], labels[row : row + 1])
    return probabilities


def run(create: Callable[[Job], Peer[Chunk]]) -> None:
    job = Job()
    peer = create(job)
    clock: list[float] = []
    seconds = 0.0
    with open(job.folder / "output.f64", "wb") as output:
        for index, arrived in enumerate(job.arrivals):
            rows = np.arange(index * job.chunk, min((index + 1) * job.chunk, len(job.labels)), dtype=np.int32)
            scored = index >= job.first_scored
            # A chunk that is learned as soon as it is predicted is encoded only once.
            shared = scored and np.array_equal(rows, arrived)
            to_predict = peer.prepare(rows) if scored else None
            to_learn = peer.prepare(arrived) if len(arrived) > 0 and not shared else None
            began = perf_counter()
            chunk = peer.encode(to_predict) if scored else None
            if scored and "immediate" in job.settings:
                probabilities = test_then_train(peer, chunk, job.labels[rows])
            else:
                probabilities = peer.predict(chunk) if scored else None
                if len(arrived) > 0:
                    peer.learn(chunk if shared else peer.encode(to_learn), job.labels[arrived])
                else:
                    peer.wait()
            seconds += perf_counter() - began
            clock.append(seconds)
            if probabilities is not None:
                np.column_stack([np.argmax(probabilities, axis=1), probabilities]).astype("<f8").tofile(output)
            if seconds > job.cap:
                break
        np.array([seconds], "<f8").tofile(output)
    np.array(clock, "<f8").tofile(job.folder / "clock.f64")
