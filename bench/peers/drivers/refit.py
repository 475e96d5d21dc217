"""What the peers that are refitted after each chunk have in common."""

from abc import abstractmethod
from collections import deque

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.utils.class_weight import compute_sample_weight

from protocol import Job, Labels, Peer, Rows

Matrix = sparse.csr_matrix | NDArray[np.float64]
Chunk = list[str] | Matrix
Weights = NDArray[np.float64] | None

WINDOW_CHUNKS = 10


class Refit(Peer[Chunk]):
    """Fits a new model on the labels that arrived in the last `window` chunks' time."""

    present: Labels

    def __init__(self, job: Job, hashed_words: int) -> None:
        self.job = job
        self.window: deque[tuple[Chunk, Labels] | None] = deque(maxlen=int(job.settings.get("window", WINDOW_CHUNKS)))
        # The default pattern drops one-letter words, which costs LightGBM 0.03 of kappa on sms.
        self.words = HashingVectorizer(
            token_pattern=r"\w+", n_features=hashed_words, binary=True, norm=None, alternate_sign=False
        )
        self.categorical: list[int] = np.flatnonzero(job.levels).tolist() if job.kind == "table" else []

    @abstractmethod
    def fit(self, rows: Matrix, targets: Labels, weights: Weights) -> None:
        """`targets` index `present`, which holds two classes or more."""

    @abstractmethod
    def score(self, rows: Matrix) -> NDArray[np.float64]:
        """A column of probabilities for each class in `present`."""

    def prepare(self, rows: Rows) -> Chunk:
        if self.job.kind == "text":
            return [self.job.texts[row] for row in rows]
        return self.job.matrix[rows].toarray() if self.job.kind == "table" else self.job.matrix[rows]

    def encode(self, chunk: Chunk) -> Chunk:
        return self.words.transform(chunk) if self.job.kind == "text" else chunk

    def predict(self, chunk: Chunk) -> NDArray[np.float64]:
        probabilities = np.zeros((np.shape(chunk)[0], self.job.classes))
        probabilities[:, self.present] = 1 if len(self.present) == 1 else self.score(chunk)
        return probabilities

    def learn(self, chunk: Chunk, labels: Labels) -> None:
        self.window.append((chunk, labels))
        self.refit()

    def wait(self) -> None:
        self.window.append(None)
        if any(self.window):
            self.refit()

    def refit(self) -> None:
        chunks, labelings = zip(*filter(None, self.window))
        self.present, targets = np.unique(np.concatenate(labelings), return_inverse=True)
        if len(self.present) == 1:
            return
        weights = compute_sample_weight("balanced", targets) if "balanced" in self.job.settings else None
        self.fit(self.stack(chunks), targets, weights)

    def stack(self, chunks: tuple[Chunk, ...]) -> Chunk:
        return np.vstack(chunks) if self.job.kind == "table" else sparse.vstack(chunks, format="csr")
