"""Tasks run to their end, here or on any executor.

Both ways report the same batches in the same order, so even sums agree to the last digit.
"""

import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cache, lru_cache
from math import ceil

import cloudpickle
from threadpoolctl import ThreadpoolController

from bandviz.analysis.runner import Task
from bandviz.arrays import Array

# The work is cut into about this many jobs: enough to balance a cluster, and each worth sending.
_JOBS = 512
_INTERRUPTED = threading.Event()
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
    batches = []
    with _blas().limit(limits=1):
        for found in report(plan(part), replicates):
            if _INTERRUPTED.is_set():
                raise KeyboardInterrupt
            batches.append(found)
    return batches


def stop_at_ctrl_c() -> None:
    """For a worker process: after Ctrl-C, each job ends with its next batch."""
    signal.signal(signal.SIGINT, lambda *_: _INTERRUPTED.set())


# A worker keeps the plan, and with it whatever its tasks have cached.
_unpacked = lru_cache(maxsize=1)(pickle.loads)
# The number of BLAS threads can change the last digit of a result.
_blas = cache(ThreadpoolController)
