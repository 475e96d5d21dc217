"""Vowpal Wabbit with logistic loss, in one pass, on words and their character 2- to 5-grams."""

from functools import lru_cache

from numpy.typing import ArrayLike
from vowpalwabbit import Workspace

from trial import run

# These two are syntax in its lines, and a null ends one.
ESCAPES = str.maketrans(":|\0", "：｜ ")


@lru_cache(maxsize=2**16)
def features_of(word: str) -> list[str]:
    marked = f"<{word}>"
    return [marked, *(marked[i : i + n] for n in range(2, 6) for i in range(len(marked) - n + 1))]


def line_of(text: str) -> str:
    words = text.lower().translate(ESCAPES).split()
    return "| " + " ".join(dict.fromkeys(feature for word in words for feature in features_of(word)))


def score(learned: list[str], labels: list[str], scored: list[str]) -> ArrayLike:
    # Coin betting needs no learning rate, and holds up under padding far better than the default updates.
    workspace = Workspace("--quiet --loss_function logistic --bit_precision 22 --coin")
    for text, label in zip(learned, labels):
        workspace.learn(f"{1 if label == 'spam' else -1} {line_of(text)}")
    return [workspace.predict(line_of(text)) for text in scored]


run(score)
