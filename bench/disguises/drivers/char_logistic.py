"""scikit-learn's logistic regression on the tf-idf of character 2- to 5-grams within words."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from trial import run

BATCH = 1000
HASHER = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), alternate_sign=False, norm=None, dtype=np.float32)


def count(texts: list[str]) -> csr_matrix:
    # In batches, since the hasher holds every occurrence until it returns.
    return vstack([HASHER.transform(texts[i : i + BATCH]).copy() for i in range(0, len(texts), BATCH)], format="csr")


def score(learned: list[str], labels: list[str], scored: list[str]) -> ArrayLike:
    counts = count(learned)
    # As with a vocabulary, n-grams that were never learned are dropped. They would otherwise swell a row's length.
    seen = np.flatnonzero(counts.getnnz(axis=0))
    counts = counts[:, seen]
    tfidf = TfidfTransformer(sublinear_tf=True).fit(counts)
    # The default penalty underfits rows of length 1.
    model = LogisticRegression(C=100, max_iter=1000).fit(tfidf.transform(counts, copy=False), np.equal(labels, "spam"))
    return model.decision_function(tfidf.transform(count(scored)[:, seen]))


run(score)
