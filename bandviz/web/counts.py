"""Outcomes that a worker has already counted, so that a class on one link computes them once."""

import threading
from functools import lru_cache

import numpy as np

from bandviz.analysis.runner import Task
from bandviz.arrays import Mask
from bandviz.web.timetable import TIMETABLE

# A reply holds no more kept outcomes than this, so that the count is still seen to run.
_MOST_AT_ONCE = 1000
_MOST_KEPT = 40_000
# A count that is started this often is taken to be a class's, and gets one slice of these seconds.
_CLASS, _CLASS_SLICE = 5, 0.25


class Counted:
    """A task's first replicates. The array is replaced whole, so reading it needs no lock."""

    def __init__(self) -> None:
        self.outcomes: Mask = np.zeros((0, 0), dtype=bool)
        self._starts = 0
        self._starting = threading.Lock()

    def start(self, task: Task, columns: int) -> None:
        """Get ahead of a class, whose students would each wait a turn for a few replicates."""
        with self._starting:
            self._starts += 1
            if self._starts == _CLASS and (left := range(len(self.outcomes), _MOST_AT_ONCE)):
                self.count(task, left, columns, _CLASS_SLICE)

    def count(self, task: Task, replicates: range, columns: int, seconds: float) -> Mask:
        """As many as fit in `seconds`. They are kept if they join on to those that are."""
        fresh = task.rows(replicates, seconds)[:, :columns] > 0
        known, first = self.outcomes, replicates.start
        if first <= len(known) < min(first + len(fresh), _MOST_KEPT):
            self.outcomes = np.concatenate([known[:first].reshape(-1, columns), fresh])
        return fresh


@lru_cache(maxsize=512)
def counted_for(key: object) -> Counted:
    """`key` must decide every outcome. A user's data are never part of one."""
    return Counted()


def next_outcomes(task: Task, replicates: range, columns: int, counted: Counted) -> Mask:
    """The first of `replicates`: those that are kept, and then as many as fit in one slice."""
    if replicates.start == 0:
        counted.start(task, columns)
    kept = counted.outcomes[replicates.start : replicates.stop][:_MOST_AT_ONCE].reshape(-1, columns)
    if len(kept) in (len(replicates), _MOST_AT_ONCE):
        return kept
    left = replicates[len(kept) :]
    fresh = counted.count(task, left, columns, TIMETABLE.slice_seconds(first=left.start == 0))
    return np.concatenate([kept, fresh])
