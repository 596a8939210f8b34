"""Running a command's count: over several processes, under a progress bar, until Ctrl-C."""

import argparse
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext

from bandviz.coverage.runner import progress_bar, stop_at_ctrl_c
from bandviz.coverage.study import MonteCarlo
from bandviz.errors import InputError

# Windows allows no more.
_MOST_JOBS = 61


def add_jobs_flag(parser: argparse.ArgumentParser) -> None:
    text = "processes to count in, with the same result (default: 1)"
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help=text)


def count(work: MonteCarlo, options: argparse.Namespace) -> None:
    """After Ctrl-C the command goes on to report the count so far, and then ends as interrupted."""
    if not 1 <= options.jobs <= _MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {_MOST_JOBS}; got {options.jobs}.")
    try:
        with _processes(options.jobs) as executor, progress_bar(work.total) as bar:
            work.run(bar.update, executor=executor)
    except BrokenExecutor:
        raise InputError("A counting process stopped, perhaps for lack of memory.") from None
    options.interrupted = work.interrupted


def _processes(jobs: int) -> AbstractContextManager[Executor | None]:
    return ProcessPoolExecutor(jobs, initializer=stop_at_ctrl_c) if jobs > 1 else nullcontext()
