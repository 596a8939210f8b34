"""The linear estimator that gives the narrowest band over a Lipschitz class."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Index, evenly_spread
from bandviz.sets.batched import chain_quantile, sidak

MOST_KNOTS = 2048
_GAP_POINTS = 257
# The weights stop changing outside this range of L·span over the mean's standard error.
_SLOPE_RANGE = (1e-9, 1e10)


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


@dataclass(frozen=True, eq=False)
class Sums:
    """Range tables of y less `offset`, and of its first moment in x."""

    offset: Array
    mass: Array
    first: Array


class Cells:
    """Knots chosen without looking at y, and the observations pooled between them.

    A cell lies on one side of every knot, so its weighted mean has the same worst-case bias there
    as one observation at its centre. Pooling therefore bounds the cost and loses no guarantee.
    """

    def __init__(self, x: Array, precision: Array, domain: tuple[float, float]) -> None:
        self.knots = _knots(x, domain)
        self.span = domain[1] - domain[0]
        self._starts = np.unique(np.searchsorted(x, self.knots[:-1], side="right"))
        self._starts = np.union1d(0, self._starts[self._starts < len(x)])
        self._point_precision = precision
        self.precision = np.add.reduceat(precision, self._starts)
        # Measuring from each cell's first point keeps a large offset in x from costing digits.
        firsts = x[self._starts]
        within = self.pool(x - np.repeat(firsts, np.diff(self._starts, append=len(x))))
        self.t = (self.knots - domain[0]) / self.span
        self.u = ((firsts - domain[0]) + within / self.precision) / self.span
        self.table = RangeTable(self.u)
        self.moments = np.stack([self.table.fill(self.precision, power) for power in range(3)])
        # For each knot, the first cell to its right.
        self.split = np.searchsorted(self.u, self.t, side="right")

    def pool(self, values: Array) -> Array:
        """Σ precision·value in each cell, for `values` (..., n)."""
        return np.add.reduceat(values * self._point_precision, self._starts, axis=-1)

    def sums(self, y: Array) -> Sums:
        """The running sums of `y` (..., n) from which a smoother of any bandwidth is read."""
        # Measuring from the first value keeps a large offset in y from costing digits.
        offset = y[..., :1]
        pooled = self.pool(y - offset)
        return Sums(offset, self.table.fill(pooled, 0), self.table.fill(pooled, 1))


def _knots(x: Array, domain: tuple[float, float]) -> Array:
    knots = np.union1d(x[evenly_spread(len(x), MOST_KNOTS)], domain)
    gaps = np.diff(knots)
    lattice, step = np.linspace(*domain, _GAP_POINTS, retstep=True)
    inner = lattice[1:-1]
    in_gap = gaps[np.searchsorted(knots[1:-1], inner)] > max(2 * step, 4 * np.median(gaps))
    return np.union1d(knots, inner[in_gap])


class _Triangles:
    """The weights (h − |u − t|)₊ at every knot t, as a rising and a falling side."""

    def __init__(self, cells: Cells, h: Array) -> None:
        self.cells, self.h = cells, h
        self.start = np.searchsorted(cells.u, cells.t - h, side="left")
        self.stop = np.searchsorted(cells.u, cells.t + h, side="right")
        self.sides = cells.table.locate(
            np.stack([self.start, cells.split]), np.stack([cells.split, self.stop])
        )
        self.signs = np.array([[1.0], [-1.0]])
        self.heights = h + self.signs * (self.sides.pivot - cells.t)
        mass, first, second = range_sums(cells.moments, self.sides)
        first *= self.signs
        totals = self.heights * mass + first
        squares = self.heights**2 * mass + 2 * self.heights * first + second
        self.total, self.squares = totals.sum(axis=0), squares.sum(axis=0)
        # Σ weight·|u − t| on each side, since |u − t| is h less the triangle's height.
        self.distances = np.maximum(h * totals - squares, 0)

    def neighbour_correlation(self) -> Array:
        """The product of two adjacent triangles is quadratic before, between and after them."""
        cells, h, t = self.cells, self.h, self.cells.t
        start = np.maximum(self.start[:-1], self.start[1:])
        stop = np.maximum(np.minimum(self.stop[:-1], self.stop[1:]), start)
        cuts = np.clip([start, cells.split[:-1], cells.split[1:], stop], start, stop)
        pieces = cells.table.locate(cuts[:-1], cuts[1:])
        mass, first, second = range_sums(cells.moments, pieces)
        slope, next_slope = np.array([[1, -1, -1], [1, 1, -1]])[..., None]
        height = h[:-1] + slope * (pieces.pivot - t[:-1])
        next_height = h[1:] + next_slope * (pieces.pivot - t[1:])
        inner = height * next_height * mass + slope * next_slope * second
        inner += (height * next_slope + next_height * slope) * first
        norms = np.sqrt(self.squares)
        return np.asarray(inner.sum(axis=0) / (norms[:-1] * norms[1:]))


@dataclass(frozen=True, eq=False)
class Smoother:
    """At each knot, |estimate − f| ≤ L·`bias` + `q`·σ·`sd`, all at once, at the chosen level."""

    cells: Cells
    q: float
    bias: Array
    # The weighted mean of x − t, which is the estimate's error on a line of slope 1.
    line_bias: Array
    sd: Array
    # Each side of each triangle weights a cell by level + tilt·(u − pivot).
    sides: Ranges
    level: Array
    tilt: Array

    def width(self, lipschitz: float, sigma: float | Array) -> Array:
        return lipschitz * self.bias + self.q * sigma * self.sd

    def estimate(self, sums: Sums) -> Array:
        """(..., knots)."""
        mass, first = range_sums(sums.mass, self.sides), range_sums(sums.first, self.sides)
        return np.asarray((self.level * mass + self.tilt * first).sum(axis=-2) + sums.offset)


def optimal_smoother(cells: Cells, slope: float, level: float) -> Smoother:
    """The best weights for L/σ = `slope`. Their bound holds for any other L and σ as well."""
    error = cells.precision.sum() ** -0.5
    slope = float(np.clip(slope * cells.span / error, *_SLOPE_RANGE)) * error
    q = float(sidak(1 - level, len(cells.t)))
    neighbours: Index = np.clip([cells.split - 1, cells.split], 0, len(cells.u) - 1)
    # Either neighbouring cell alone would give this bandwidth, so the root lies below it.
    alone = np.abs(cells.u[neighbours] - cells.t) + q / slope / np.sqrt(cells.precision[neighbours])
    triangles = _Triangles(cells, alone.min(axis=0))
    # q and the weights depend on each other weakly. The last q is that of the last weights, and
    # the bias is worked out from them, so the guarantee does not rest on convergence.
    for _ in range(8):
        triangles = _solve_bandwidths(triangles, q / slope)
        previous, q = q, float(chain_quantile(1 - level, triangles.neighbour_correlation()))
        if abs(q - previous) < 2e-3:
            break
    total, squares = triangles.total, triangles.squares
    return Smoother(
        cells,
        q,
        bias=cells.span * np.maximum(triangles.h - squares / total, 0),
        line_bias=cells.span * (triangles.distances[1] - triangles.distances[0]) / total,
        sd=np.sqrt(squares) / total,
        sides=triangles.sides,
        level=triangles.heights / total,
        tilt=triangles.signs / total,
    )


def _solve_bandwidths(triangles: _Triangles, target: float) -> _Triangles:
    """Newton's method on the norm of the weights, which is convex and rises with h."""
    for _ in range(60):
        norm = np.sqrt(triangles.squares)
        if np.abs(norm / target - 1).max() < 1e-4:
            break
        step = (norm - target) * norm / triangles.total
        triangles = _Triangles(triangles.cells, triangles.h - step)
    return triangles
