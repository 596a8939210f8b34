"""Work that goes in short steps, with all of its progress in one small array."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.scene import Scene

Row = dict[str, Any]


class Resumable(ABC):
    """Replicate k depends on (seed, k) alone, so any process can carry on from `tally`."""

    scene: Scene
    # A row for each part of the work: the replicates that it has had, then its running sums.
    tally: Array

    @property
    @abstractmethod
    def wanted(self) -> Array:
        """The replicates that each row of `tally` is to have."""

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Work for about `seconds`, on one replicate at least unless finished."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """The result so far, as a table."""

    @abstractmethod
    def summary(self) -> str:
        """What the result so far says, in a sentence or two."""

    @property
    def done(self) -> int:
        return int(self.tally[:, 0].sum())

    @property
    def total(self) -> int:
        return int(self.wanted.sum())

    def resume(self, tally: Array) -> Self:
        """Carry on from the `tally` of the same work, done elsewhere."""
        if tally.size == self.tally.size:
            tally = tally.reshape(self.tally.shape)
            reps = tally[:, 0]
            if not np.isnan(tally).any() and np.all(
                (reps >= 0) & (reps <= self.wanted) & (reps == np.floor(reps))
            ):
                self.tally = tally.copy()
                return self
        raise InputError("The saved progress does not belong to these settings; start again.")

    def run(self, progress: Callable[[int], object] | None = None) -> Self:
        """Finish, telling `progress` how many replicates each step added."""
        while (before := self.done) < self.total:
            self.advance(0.2)
            if progress:
                progress(self.done - before)
        return self

    def csv(self) -> str:
        rows, text = self.rows(), io.StringIO()
        writer = csv.DictWriter(text, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()


def rows_of(columns: dict[str, NDArray[Any]]) -> list[Row]:
    """Columns of one length as rows of plain numbers, with None for NaN."""
    lists = [np.ma.masked_array(column, np.isnan(column)).tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def signed(value: float) -> str:
    """Three significant digits for a sentence, with a true minus sign and no rounding dust."""
    return f"{round(value, 12) + 0.0:.3g}".replace("-", "−")
