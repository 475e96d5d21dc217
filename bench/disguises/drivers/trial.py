"""Runs a peer as `DRIVER FOLDER`: reads trial.json there, and writes a double for each scored text to scores.f64."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike


def run(score: Callable[[list[str], list[str], list[str]], ArrayLike]) -> None:
    """`score` gives log odds of spam, since probabilities tie once they round to 0 or 1."""
    folder = Path(sys.argv[1])
    trial = json.loads((folder / "trial.json").read_bytes())
    np.asarray(score(trial["learned"], trial["labels"], trial["scored"]), "<f8").tofile(folder / "scores.f64")
