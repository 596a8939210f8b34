"""Outcomes that a worker has already counted, so that a class on one link computes them once."""

from functools import lru_cache

import numpy as np

from bandviz.analysis.runner import Task
from bandviz.arrays import Mask
from bandviz.web.timetable import TIMETABLE

# A reply holds no more kept outcomes than this, so that the count is still seen to run.
_MOST_AT_ONCE = 1000
_MOST_KEPT = 40_000


class Counted:
    """A task's first replicates. The array is replaced whole, so threads need no lock."""

    outcomes: Mask = np.zeros((0, 0), dtype=bool)


@lru_cache(maxsize=512)
def counted_for(key: object) -> Counted:
    """`key` must decide every outcome. A user's data are never part of one."""
    return Counted()


def next_outcomes(task: Task, replicates: range, columns: int, counted: Counted) -> Mask:
    """The first of `replicates`: those that are kept, and then as many as fit in one slice."""
    known = counted.outcomes
    kept = known[replicates.start : replicates.stop][:_MOST_AT_ONCE].reshape(-1, columns)
    if len(kept) in (len(replicates), _MOST_AT_ONCE):
        return kept
    left = replicates[len(kept) :]
    fresh = task.rows(left, TIMETABLE.slice_seconds(first=left.start == 0))[:, :columns] > 0
    if left.start == len(known) < _MOST_KEPT and left.start + len(fresh) > len(counted.outcomes):
        counted.outcomes = np.concatenate([known.reshape(-1, columns), fresh])
    return np.concatenate([kept, fresh])
