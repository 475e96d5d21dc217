"""fastText's classifier on words and word pairs, refitted after each chunk on a window."""

import re
from itertools import chain

import fasttext
import numpy as np
from numpy.typing import NDArray

from protocol import Job, Labels, run
from refit import Refit, Weights

TOKEN = re.compile(r"[^\W_]+|[^\w\s]")
# Its default is 5 epochs and its tutorial advises 25. A window gets as many between them as this many tokens allow.
TOKENS_A_FIT = 8_000_000


class FastText(Refit):
    def __init__(self, job: Job) -> None:
        super().__init__(job, hashed_words=1)
        self.random = np.random.default_rng(int(job.settings.get("seed", 1)))

    def encode(self, chunk: list[str]) -> list[str]:
        return [" ".join(TOKEN.findall(text.lower().replace("\0", " "))) for text in chunk]

    def stack(self, chunks: tuple[list[str], ...]) -> list[str]:
        return list(chain(*chunks))

    def fit(self, rows: list[str], targets: Labels, weights: Weights) -> None:
        file = self.job.folder / "window.txt"
        # It reads a file in order, and would favour the class of a closing burst.
        order = self.random.permutation(len(rows))
        file.write_text("".join(f"__label__{targets[row]} {rows[row]}\n" for row in order), "utf-8")
        epochs = min(25, max(5, TOKENS_A_FIT // sum(row.count(" ") + 1 for row in rows)))
        self.model = fasttext.train_supervised(
            str(file), lr=1.0, epoch=epochs, dim=16, wordNgrams=2, bucket=2**20, thread=1, verbose=0
        )

    def score(self, rows: list[str]) -> NDArray[np.float64]:
        scores = np.zeros((len(rows), len(self.present)))
        for row, (labels, probabilities) in enumerate(zip(*self.model.predict(rows, k=-1))):
            scores[row, [int(label.removeprefix("__label__")) for label in labels]] = probabilities
        return scores / scores.sum(axis=1, keepdims=True)


run(FastText)
