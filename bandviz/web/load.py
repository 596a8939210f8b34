"""Whose turn it is in one worker: sliders before counters."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class WorkerLoad:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running = 0

    @contextmanager
    def take(self, background: bool) -> Iterator[bool]:
        """Whether to go ahead. Background work starts only in a worker that is otherwise idle."""
        with self._lock:
            granted = not (background and self._running)
            self._running += granted
        try:
            yield granted
        finally:
            with self._lock:
                self._running -= granted
