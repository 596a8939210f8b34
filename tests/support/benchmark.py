"""What a benchmark module yields from its `measure()`."""

import statistics
import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def median_seconds(work, repeats=5, clock=time.perf_counter):
    """The median time of `work()`, after one call to warm up."""
    work()
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return statistics.median(times)


def noise_seconds(n, rows=32, batches=100):
    rng, block = np.random.default_rng(0), np.empty((rows, n))
    draw = median_seconds(
        lambda: [rng.standard_normal(out=block) for _ in range(batches)], clock=time.process_time
    )
    return draw / (rows * batches)
