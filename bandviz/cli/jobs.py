"""Running a command's count: over several processes, under a progress bar, until Ctrl-C."""

import argparse
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from bandviz.cli.plugins import load_plugins
from bandviz.coverage.runner import progress_bar
from bandviz.coverage.study import MonteCarlo
from bandviz.errors import InputError
from bandviz.scene.plugins import registered

# Windows allows no more.
_MOST_JOBS = 61


def add_jobs_flag(parser: argparse.ArgumentParser) -> None:
    text = "processes to count in, with the same result (default: 1)"
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help=text)


def count(work: MonteCarlo, options: argparse.Namespace) -> None:
    """After Ctrl-C the command goes on to report the count so far, and then ends as interrupted."""
    with processes(options) as executor, progress_bar(work.total) as bar:
        work.run(bar.update, executor=executor)
    options.interrupted = work.interrupted


@contextmanager
def processes(
    options: argparse.Namespace, plugins: Sequence[str] = ()
) -> Iterator[Executor | None]:
    """As many as --jobs asks for; None for one. Each loads the `plugins` that it lacks."""
    if not 1 <= (jobs := options.jobs) <= _MOST_JOBS:
        raise InputError(f"jobs must be from 1 to {_MOST_JOBS}; got {jobs}.")
    if jobs == 1:
        yield None
        return
    earlier = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(plugins,))
    try:
        yield executor
    except BrokenExecutor:
        raise InputError("A counting process stopped, perhaps for lack of memory.") from None
    finally:
        # After Ctrl-C or an error some jobs are still running, and they may hang.
        executor.shutdown(wait=False, cancel_futures=True)
        for worker in set(multiprocessing.active_children()) - earlier:
            worker.kill()
            worker.join()


def _start_worker(plugins: Sequence[str]) -> None:
    """A worker leaves Ctrl-C and standard output to the command, and ends if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # A forked process has the command's plug-ins already; one on macOS or Windows has none.
    if plugins and not registered():
        load_plugins(plugins)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
