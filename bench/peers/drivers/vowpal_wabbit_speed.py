"""The rate of Vowpal Wabbit's native driver, which predicts and learns each line of a file in one step."""

import os
import re
from pathlib import Path
from time import process_time

from vowpalwabbit import Workspace

from protocol import Job

WORD = re.compile(r"\w+")
# A short stream is repeated up to this size, or start-up would drown its time.
LEAST_BYTES = 3_000_000

job = Job()
binary = job.classes == 2
data, empty = job.folder / "rows.vw", job.folder / "empty.vw"


def write_lines() -> None:
    if job.kind == "text":
        words = [WORD.findall(text.lower()) for text in job.texts]
    else:
        words = [map(str, columns) for columns in job.matrix.tolil().rows]
    names = [-1, 1] if binary else range(1, job.classes + 1)
    lines = "".join(f"{names[label]} | {' '.join(row)}\n" for label, row in zip(job.labels, words)).encode()
    data.write_bytes(lines * -(-LEAST_BYTES // len(lines)))
    empty.touch()


def seconds_on(file: Path) -> float:
    reduction = ["--link", "logistic"] if binary else ["--oaa", str(job.classes), "--probabilities"]
    began = process_time()
    # Given a file, the constructor runs the native loop over all of it.
    Workspace(arg_list=["--quiet", "--loss_function", "logistic", *reduction, "-d", str(file)]).finish()
    return process_time() - began


if not data.exists():
    write_lines()
start_up = min(seconds_on(empty) for _ in range(3))
seconds = seconds_on(data)
# The driver parses on a thread of its own, and handing rows to another core can cost it more than sharing one.
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    seconds = min(seconds, seconds_on(data))
job.report_rate(data.read_bytes().count(b"\n") / (seconds - start_up))
