"""What a benchmark module yields from its `measure()`."""

import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def median_seconds(work, repeats=5):
    """The median time of `work()`, after one call to warm up."""
    work()
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)
