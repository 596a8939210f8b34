"""How counters and studies share a worker: each is told when to come back for its next slice.

Every request books the processor time that it took, at the end of the worker's timetable. Long
work waits for its booking, so it goes round in turn and fills only the time that sliders leave.
"""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

# The share of the worker's time that is booked. The rest keeps queues short.
_USE = 0.75
# Reading a request and sending its reply take about this long, outside the handler.
_OVERHEAD = 0.001
_LONGEST_WAIT = 8.0
# With more seconds than this booked ahead, the worker is crowded.
_CROWDED = 0.15
# With this many requests in hand, others are waiting for a thread.
_QUEUE = 4
_LONG_SLICE, _SHORT_SLICE, _LEAST_SLICE = 0.04, 0.015, 0.001
# Beside a job of this many seconds, a full garbage collection costs little.
_COLLECTED_AFTER = 0.5

Outcome = TypeVar("Outcome")


class Timetable:
    def __init__(self) -> None:
        # A booking that is lost in a race between threads does no harm.
        self._booked_until = 0.0
        self._busy_threads: set[int] = set()

    @property
    def backlog(self) -> float:
        return min(max(self._booked_until - time.monotonic(), 0), _LONGEST_WAIT)

    @property
    def crowded(self) -> bool:
        return self.backlog > _CROWDED

    @property
    def has_spare_time(self) -> bool:
        """On a machine that others load, requests queue long before much is booked."""
        return not self.crowded and len(self._busy_threads) < _QUEUE - 1

    @contextmanager
    def working(self) -> Iterator[None]:
        self._busy_threads.add(threading.get_ident())
        try:
            yield
        finally:
            self._busy_threads.remove(threading.get_ident())

    def book(self, seconds: float, long_work: bool = False) -> float:
        """Book a request's processor time, and give the wait before its sender's next one."""
        wait, now = self.backlog, time.monotonic()
        # With nothing booked, the time that the request has just had counts as its own.
        start = now + wait if wait else max(self._booked_until, now - seconds)
        if long_work and self.crowded:
            # A step that was cut short still pays in full, or a crowd would come back at once.
            seconds = max(seconds, _SHORT_SLICE)
        self._booked_until = start + (seconds + _OVERHEAD) / _USE
        return wait

    def slice_seconds(self, first: bool = False) -> float:
        """How long a step may compute. A `first` step is unbooked, so a crowd's is shortest."""
        if len(self._busy_threads) >= _QUEUE or (first and self.crowded):
            return _LEAST_SLICE
        return _SHORT_SLICE if self.crowded else _LONG_SLICE


def _run_and_free(job: Callable[[], Outcome]) -> Outcome:
    """A slow job leaves few but large arrays in cycles, and the collector goes by their number."""
    began = time.thread_time()
    outcome = job()
    if time.thread_time() - began > _COLLECTED_AFTER:
        gc.collect()
    return outcome


class Lane:
    """One thread for slow jobs, with a short queue, which leaves a worker's other threads free.

    One job at a time bounds their memory too, and one thread reuses what the last job freed.
    """

    def __init__(self, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)
        # Its thread starts with the first job, and so after the worker has been forked.
        self._thread = ThreadPoolExecutor(1)

    def run(self, job: Callable[[], Outcome]) -> Outcome | None:
        """None, at once, if every place is taken."""
        if not self._places.acquire(blocking=False):
            return None
        try:
            return self._thread.submit(copy_context().run, _run_and_free, job).result()
        finally:
            self._places.release()


TIMETABLE = Timetable()
# One visitor may have a picture, a count and a panel on their way together.
COSTLY, DOWNLOADS = Lane(places=3), Lane(places=1)
