"""The one loop over replicates. Replicate k depends on (seed, k) alone, in any batch or process."""

import pickle
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from math import ceil, inf

import cloudpickle
import numpy as np
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from bandviz.arrays import Array
from bandviz.errors import warn
from bandviz.model.experiment import Batch, Experiment

# Observations in one batch: enough to amortise Python, few enough to stay in the cache.
_BATCH_VALUES = 2**15

# The work is cut into about this many jobs: enough to balance a cluster, and each worth sending.
_JOBS = 512

_seconds_left = ContextVar("seconds_left", default=inf)


class Unfinished(Exception):
    """The time is used up. What was done is kept, so asking again goes further."""


@contextmanager
def steps_limited_to(seconds: float) -> Iterator[None]:
    """After so much processor time in resumable steps, the next one raises `Unfinished`."""
    token = _seconds_left.set(seconds)
    try:
        yield
    finally:
        _seconds_left.reset(token)


@contextmanager
def resumable_step() -> Iterator[None]:
    """Around a piece of long work whose outcome the caller keeps."""
    if _seconds_left.get() <= 0:
        raise Unfinished
    began = time.thread_time()
    yield
    _seconds_left.set(_seconds_left.get() - (time.thread_time() - began))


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


# It takes a part's number to its task.
Plan = Callable[[int], Task]
# `Task.run` or `Task.batch_sums`.
Report = Callable[[Task, range], Iterator[Array]]


def run_parts(
    plan: Plan, wanted: Sequence[range], report: Report, executor: Executor | None = None
) -> Iterator[tuple[int, Array]]:
    """Each part's number with the `report` of each batch of its `wanted` replicates, in order."""
    parts = [(part, replicates) for part, replicates in enumerate(wanted) if replicates]
    with _blas().limit(limits=1):
        if executor is None:
            for part, replicates in parts:
                yield from ((part, found) for found in report(plan(part), replicates))
            return
        # The standard pickle cannot carry a user's lambda, or a function from a notebook.
        recipe, jobs = cloudpickle.dumps((plan, report)), []
        try:
            for part, replicates in parts:
                batch = plan(part).batch_size
                step = batch * ceil(len(replicates) * len(parts) / (batch * _JOBS))
                for start in range(0, len(replicates), step):
                    chunk = replicates[start : start + step]
                    jobs.append((part, executor.submit(_run_job, recipe, part, chunk)))
            for part, job in jobs:
                yield from ((part, found) for found in job.result())
        finally:
            for _, job in jobs:
                job.cancel()


def _run_job(recipe: bytes, part: int, replicates: range) -> list[Array]:
    plan, report = _unpacked(recipe)
    with _blas().limit(limits=1):
        return list(report(plan(part), replicates))


# A worker keeps the plan, and with it whatever its tasks have cached.
_unpacked = lru_cache(maxsize=1)(pickle.loads)
# The number of BLAS threads can change the last digit of a result.
_blas = cache(ThreadpoolController)


def progress_bar(total: int, wanted: bool = False) -> tqdm:
    """It shows on a terminal, or anywhere if it is `wanted`, once the count has taken a second."""
    hidden = not (wanted or sys.stderr.isatty())
    return tqdm(total=total, unit=" replicates", leave=False, delay=1, disable=hidden)


def warn_of_interruption(done: int, total: int) -> None:
    warn(f"Interrupted after {done:,} of {total:,} replicates.")
