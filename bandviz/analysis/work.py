"""Work that goes in short steps, with all of its progress in one small array."""

import base64
import time
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from bandviz.analysis.parallel import run_parts
from bandviz.analysis.runner import Task
from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.settings.configurable import Configurable
from bandviz.settings.kinds import Number

Row = dict[str, Any]
# Parts take turns of this length, so that a slow one cannot keep the others waiting.
_TURN_SECONDS = 0.1


class Work(Configurable):
    """Several parts, each a `Task` over replicates 0 to `reps` − 1. Any process can carry it on."""

    reps: int = Number(
        "Replicates",
        "How many samples to simulate for a panel, or for each cell of a study.",
        1,
        100_000,
        whole=True,
        log=True,
        slider=(20, 10_000),
        display_only=True,
    ).default(500)

    # The most replicates in one turn of a part.
    turn: ClassVar[int] = MAX_REPLICATE

    @property
    def wanted(self) -> list[int]:
        """The replicates that each part is to have."""
        raise NotImplementedError

    def width(self) -> int:
        """How many numbers a task measures on each replicate."""
        raise NotImplementedError

    def task(self, part: int) -> Task:
        raise NotImplementedError

    def rows(self) -> list[Row]:
        """The result so far, as a table."""
        raise NotImplementedError

    def summary(self) -> str:
        """What the result so far says, in a sentence or two."""
        raise NotImplementedError

    @cached_property
    def tally(self) -> Array:
        """For each part, its `Task.sums`."""
        return np.zeros((len(self.wanted), self.width() + 2))

    @property
    def done(self) -> int:
        return int(self.tally[:, 0].sum())

    @property
    def total(self) -> int:
        return sum(self.wanted)

    def advance(self, seconds: float) -> None:
        """Work for about `seconds`, on one replicate at least unless finished."""
        tally, wanted, deadline = self.tally, self.wanted, time.perf_counter() + seconds
        while (waiting := np.flatnonzero(tally[:, 0] < wanted)).size:
            part = waiting[tally[waiting, -1].argmin()]
            left = range(int(tally[part, 0]), wanted[part])[: self.turn]
            tally[part] += self.task(part).sums(left, min(seconds, _TURN_SECONDS))
            if (seconds := deadline - time.perf_counter()) <= 0:
                return

    def run(
        self, progress: Callable[[int], object] | None = None, executor: Executor | None = None
    ) -> Self:
        """Finish, telling `progress` how many replicates each batch added."""
        left = [
            range(int(done), most) for done, most in zip(self.tally[:, 0], self.wanted, strict=True)
        ]
        # A copy leaves behind what has been cached, which need not travel.
        plan = replace(self).task if executor else self.task
        for part, sums in run_parts(plan, left, Task.batch_sums, executor):
            self.tally[part] += sums
            if progress:
                progress(int(sums[0]))
        return self

    def saved(self) -> str:
        """The progress so far, as text."""
        # Bytes keep every digit, and the infinite size of an unbounded band, which JSON cannot.
        return base64.b64encode(self.tally.astype("<f8").tobytes()).decode()

    def resume(self, saved: str) -> Self:
        """Carry on from what the same work `saved` elsewhere."""
        with suppress(ValueError):
            tally = np.frombuffer(base64.b64decode(saved), "<f8").reshape(self.tally.shape)
            reps = tally[:, 0]
            whole = (reps >= 0) & (reps <= self.wanted) & (reps == np.floor(reps))
            if whole.all() and not np.isnan(tally).any():
                self.tally[:] = tally
                return self
        raise InputError("The saved progress does not belong to these settings; start again.")


def rows_of(columns: dict[str, NDArray[Any]]) -> list[Row]:
    """Columns of one length as rows of plain numbers, with None for NaN."""
    lists = [np.ma.masked_array(column, np.isnan(column)).tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
