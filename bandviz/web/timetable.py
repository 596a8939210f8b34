"""How counters and studies share a server: each is told when to come back for its next slice.

Every request books the processor time that it took, at the end of one timetable. Background work
waits for its booking, so it goes round in turn and fills only the time that sliders leave.
"""

import mmap
import time

import numpy as np

# The share of each worker's time that is booked. The rest keeps queues short.
_USE = 0.75
# Reading a request and sending its reply take about this long, outside the handler.
_OVERHEAD = 0.001
_LONGEST_WAIT = 8.0
# With more than this booked ahead the server is crowded, and slices are short.
_CROWDED = 0.15


class Timetable:
    def __init__(self) -> None:
        self.workers = 1
        # Forked workers share this memory. A booking that is lost in a race does no harm.
        self._booked_until = np.frombuffer(mmap.mmap(-1, 8), dtype=float)

    @property
    def backlog(self) -> float:
        return float(np.clip(self._booked_until[0] - time.monotonic(), 0, _LONGEST_WAIT))

    def book(self, seconds: float) -> float:
        """Book a request's processor time, and give the wait before its sender's next one."""
        wait = self.backlog
        self._booked_until[0] = (
            time.monotonic() + wait + (seconds + _OVERHEAD) / (_USE * self.workers)
        )
        return wait

    def slice_seconds(self, first: bool = False) -> float:
        """How long a step may compute. A `first` step is unbooked, so a crowd's is shortest."""
        if self.backlog < _CROWDED:
            return 0.04
        return 0.001 if first else 0.015


TIMETABLE = Timetable()
