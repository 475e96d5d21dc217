"""The rate of lightgbm_refit.py with a full window, from refits at places spread over the whole stream."""

from time import process_time

import numpy as np

from lightgbm_refit import Boosting
from protocol import Job
from refit import WINDOW_CHUNKS

GOLDEN_RATIO = (1 + 5**0.5) / 2

job = Job()
peer = Boosting(job)
# A place is the first row of a chunk that is predicted, after a fit on the window before it.
places = range(WINDOW_CHUNKS * job.chunk, len(job.labels) - job.chunk + 1, job.chunk)
if not places:
    raise SystemExit(f"LightGBM needs {WINDOW_CHUNKS + 1} chunks of rows to fill its window and predict")


def window_before(place: int) -> np.ndarray:
    return np.arange(place - WINDOW_CHUNKS * job.chunk, place)


def trees_a_round(place: int) -> int:
    classes = len(np.unique(job.labels[window_before(place)]))
    return classes if classes > 2 else classes - 1


def seconds_at(place: int) -> float:
    rows = window_before(place)
    window, chunk = peer.prepare(rows), peer.prepare(np.arange(place, place + job.chunk))
    peer.window.clear()
    began = process_time()
    peer.learn(window, job.labels[rows])
    peer.predict(chunk)
    return process_time() - began


trees = {place: trees_a_round(place) for place in places}
fitted = [place for place in places if trees[place] > 0]
if not fitted:
    raise SystemExit("no window holds two classes, so LightGBM has nothing to fit")

seconds_at(min(fitted, key=trees.get))
seconds, timed_trees = 0.0, 0
for step in range(len(fitted)):
    # Steps of the golden ratio keep the places so far evenly spread.
    place = fitted[int((0.5 + step * GOLDEN_RATIO) % 1 * len(fitted))]
    seconds += seconds_at(place)
    timed_trees += trees[place]
    if seconds > job.cap:
        break
job.report_rate(len(places) * job.chunk / (seconds * sum(trees.values()) / timed_trees))
