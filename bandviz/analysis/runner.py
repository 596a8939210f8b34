"""Work that goes in short steps, with all of its progress in one small array."""

import base64
import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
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
