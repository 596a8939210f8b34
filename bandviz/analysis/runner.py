"""The one loop over replicates. Replicate k depends on (seed, k) alone, in any batch or process."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment

# Observations in one batch: enough to amortise Python, few enough to stay in the cache.
_BATCH_VALUES = 2**15


@dataclass(frozen=True)
class Task:
    experiment: Experiment
    # It takes a batch to a row of numbers for each replicate.
    measure: Callable[[Batch], Array]
    # The clock is read between batches, so this is small where replicates' costs differ widely.
    largest_batch: int = 256

    @property
    def batch_size(self) -> int:
        return int(np.clip(_BATCH_VALUES // len(self.experiment.x), 1, self.largest_batch))

    def run(self, replicates: range, seconds: float | None = None) -> Iterator[Array]:
        """The rows in order. Given `seconds`, stop after about that long, and one row at least."""
        most = self.batch_size
        began, done, size = time.perf_counter(), 0, most if seconds is None else 1
        while done < len(replicates):
            rows = self.measure(self.experiment.batch(replicates[done : done + size]))
            yield rows
            done += len(rows)
            if seconds is not None:
                spent = time.perf_counter() - began
                if spent >= seconds:
                    return
                size = int(np.clip(done * (seconds - spent) / max(spent, 1e-9), 1, most))

    def rows(self, replicates: range, seconds: float | None = None) -> Array:
        return np.concatenate(list(self.run(replicates, seconds)))

    def sums(self, replicates: range, seconds: float | None = None) -> Array:
        return np.asarray(np.sum(list(self.batch_sums(replicates, seconds)), axis=0))

    def batch_sums(self, replicates: range, seconds: float | None = None) -> Iterator[Array]:
        """For each batch: the number of its rows, their sums, and the seconds that it took."""
        began = time.perf_counter()
        for rows in self.run(replicates, seconds):
            yield np.array([len(rows), *rows.sum(axis=0), time.perf_counter() - began])
            began = time.perf_counter()
