"""What a set is built from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index, Mask, frozen
from bandviz.model.axes import Axes
from bandviz.model.designs import Design, Regular
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.streams import Stream, generator
from bandviz.model.subjects import SubjectError

UNIFORM_POINTS = 4097
# An x is written to suit the spacing of the nearest one in this many design points.
_CROWD = 20
# On a span of this many gaps, the last digit written is no coarser than one gap.
_NEIGHBOUR_SPAN = 200
# Points closer than this share of the span need not be told apart.
_FINEST_GAP = 1e-4


@dataclass(frozen=True, eq=False)
class Rows:
    """One entry for each distinct x. A row's weight is 1, or in proportion to 1/error²."""

    counts: Index
    # The rows' total weight.
    weights: Array
    # Their weighted sum of squares about their mean.
    scatter: Array

    @classmethod
    def of(cls, rows: "Rows | None", n: int) -> "Rows":
        """`rows`, or else one row of weight 1 at each of `n` points."""
        return rows or cls(np.ones(n, dtype=np.intp), np.ones(n), np.zeros(n))


def grid_around(x: Array, domain: tuple[float, float], singular: Sequence[float] = ()) -> Array:
    """The design, uniform points on the `domain`, and a truth's `singular` points."""
    return frozen(np.union1d(x, np.concatenate([np.linspace(*domain, UNIFORM_POINTS), singular])))


@dataclass(frozen=True, eq=False)
class Sample:
    """Observations `y` (n,) at distinct ascending `x` (n,), in the units that they came in."""

    x: Array
    y: Array
    # The noise's standard deviation as the method assumes it: one number, or one for each point.
    sigma: float | Array
    # Ascending points, every x among them, on which a band is drawn and judged between the data.
    grid: Array
    design: Design = field(default_factory=Regular)
    freedom: DegreesOfFreedom = KNOWN
    # The true curve on `grid`, in a simulation.
    truth: Array | None = None
    axes: Axes = field(default_factory=Axes)
    seed: int = 0
    replicate: int = 0
    # The correlation of neighbours' noise that the method assumes, and whether that is an estimate.
    correlation: float = 0.0
    correlation_estimated: bool = False
    # Of a user's data, for methods that work from the rows as they came.
    rows: Rows | None = None
    # Where rows belong to subjects, `y` is without their offsets, and a set is widened by this.
    subjects: SubjectError | None = None

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def balanced(self) -> bool:
        """Whether the points are equally spaced and equally precise, as fast transforms need."""
        return self.design.equally_spaced and np.ndim(self.sigma) == 0

    @property
    def on_design(self) -> Mask:
        """Which points of `grid` are design points."""
        found = np.zeros(len(self.grid), dtype=bool)
        found[np.searchsorted(self.grid, self.x)] = True
        return found

    @property
    def noise_known(self) -> bool:
        return self.freedom.known and not self.correlation_estimated

    @property
    def noise_words(self) -> str:
        """The noise that a claim assumes, to follow "under"."""
        if not self.correlation:
            return "independent normal noise"
        return f"normal noise with correlation ρ = {self.correlation:.2g}"

    @property
    def least_sigma(self) -> float:
        return float(np.min(self.sigma))

    @property
    def relative_precision(self) -> Array:
        """Weights of at most 1, which no choice of units can overflow."""
        return np.broadcast_to((self.least_sigma / self.sigma) ** 2, self.n)

    @cached_property
    def daily(self) -> bool:
        """Whether x holds dates with no time of day."""
        return self.axes.dates and not (self.x % 1).any()

    def x_text(self, x: float) -> str:
        """A computed x, with no more digits than a reader can use: more where the design crowds."""
        return self._x_within(x, self._span_near(x))

    def point_text(self, x: float) -> str:
        """A design point, to three digits or as many as tell it from its neighbours."""
        gap = max(self._reach(x, 1), _FINEST_GAP * self._span_near(x))
        own_size = np.inf if self.axes.unit else max(2 * abs(x), gap)
        return self._x_within(x, min(_NEIGHBOUR_SPAN * gap, own_size))

    def _span_near(self, x: float) -> float:
        """Twice the span that the data would have, were they everywhere as dense as near `x`."""
        return 2 * _CROWD * self._reach(x, max(self.n // _CROWD, 1))

    def _reach(self, x: float, points: int) -> float:
        """The length that holds so many design points next to `x`, on their denser side."""
        at = min(int(np.searchsorted(self.x, x)), self.n - 1)
        reaches = np.abs(self.x[np.clip([at - points, at + points], 0, self.n - 1)] - self.x[at])
        return float(reaches[reaches > 0].min(initial=np.inf))

    def _x_within(self, x: float, span: float) -> str:
        """As if the data had this `span`, where it is less than theirs."""
        span = min(span, float(self.grid[-1] - self.grid[0]))
        return self.axes.x_rounded(float(np.round(x)) if self.daily else x, span)

    def rng(self, stream: Stream = Stream.METHOD) -> np.random.Generator:
        """For a method that draws at random; it depends on (seed, replicate) alone."""
        return generator(self.seed, self.replicate, stream)

    def truth_at(self, points: Array) -> Array:
        """The truth at `points`, exact for those on the grid."""
        if self.truth is None:
            raise ValueError("This sample has no known truth.")
        if points is self.grid:
            return self.truth
        return np.asarray(np.interp(points, self.grid, self.truth))
