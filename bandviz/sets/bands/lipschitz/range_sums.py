"""Sums over ranges of points, free of the cancellation that differences of prefix sums suffer."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Index


@dataclass(frozen=True, eq=False)
class Ranges:
    """Ranges of indices, each split at a point inside it, its pivot."""

    first: Index
    last: Index
    pivot: Array


class RangeTable:
    """A disjoint sparse table over ascending `x`: O(m log m) to fill, O(1) for each range.

    Row r cuts the points into blocks of 2^r and holds running sums outwards from the middle of
    each. A range is two such sums, in the one row where it straddles a middle, so no point
    outside the range enters its total.
    """

    def __init__(self, x: Array) -> None:
        self._rows = max(len(x) - 1, 1).bit_length() + 1
        self._size = 1 << (self._rows - 1)
        padded = np.pad(x, (0, self._size - len(x)), mode="edge")
        row = np.arange(self._rows)[:, None]
        self._pivots = padded[(np.arange(self._size) >> row << row) + (1 << row) // 2]
        self._offsets = padded - self._pivots

    def fill(self, weights: Array, power: int) -> Array:
        """The table of Σ weight·(x − pivot)^power, for `weights` (..., m)."""
        *batch, count = weights.shape
        # One more cell, which stays 0, stands for an empty sum.
        table = np.zeros((*batch, self._rows * self._size + 1))
        for row in range(self._rows):
            cells = table[..., row * self._size : (row + 1) * self._size]
            cells[..., :count] = weights * self._offsets[row, :count] ** power if power else weights
            if row > 1:
                halves = cells.reshape(*batch, -1, 2, 1 << (row - 1))
                for half in (halves[..., 0, ::-1], halves[..., 1, :]):
                    np.cumsum(half, axis=-1, out=half)
        return table

    def locate(self, start: Index, stop: Index) -> Ranges:
        """The ranges start ≤ i < stop, which may be empty."""
        filled = start < stop
        first, last = start * filled, (stop - 1) * filled
        row = np.frexp(first ^ last)[1].astype(np.intp)
        return Ranges(
            np.where(filled, row * self._size + first, -1),
            np.where(first < last, row * self._size + last, -1),
            self._pivots[row, first],
        )


def range_sums(table: Array, ranges: Ranges) -> Array:
    return table.take(ranges.first, axis=-1) + table.take(ranges.last, axis=-1)
