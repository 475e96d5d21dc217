"""fastText's classifier on words, word pairs and character 2- to 5-grams."""

import re
from tempfile import NamedTemporaryFile

import fasttext
from numpy.typing import ArrayLike

from trial import run

PUNCTUATION = re.compile(r"""([.!?,'"/()<>:;=])""")


def line_of(text: str) -> str:
    """Lower case, with punctuation set apart, as its tutorial advises."""
    return " ".join(PUNCTUATION.sub(r" \1 ", text.lower()).split())


def score(learned: list[str], labels: list[str], scored: list[str]) -> ArrayLike:
    with NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"__label__{label} {line_of(text)}\n" for text, label in zip(learned, labels))
        file.flush()
        model = fasttext.train_supervised(
            file.name, lr=1.0, epoch=25, dim=16, wordNgrams=2, minn=2, maxn=5, thread=1, verbose=0
        )
    weights = dict(zip(model.labels, model.get_output_matrix()))
    towards_spam = weights["__label__spam"] - weights["__label__ham"]
    return [model.get_sentence_vector(line_of(text)) @ towards_spam for text in scored]


run(score)
