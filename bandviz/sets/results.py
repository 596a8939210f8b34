"""The two shapes that a set can have, and how a ball measures distance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.model.sample import Sample

# Takes a count and a generator to that many curves on a set's `x`.
Sampler = Callable[[int, np.random.Generator], Array]


@dataclass(frozen=True, eq=False)
class Metric:
    """‖v‖² = mean((L⁻¹v)²): root-mean-square distance, in units of the errors L.

    Methods act on the last axis of (..., n) arrays.
    """

    # L: one number, its diagonal (n,), or a lower Cholesky factor (n, n).
    scale: Array = field(default_factory=lambda: np.array(1.0))

    @classmethod
    def from_errors(cls, errors: ArrayLike, n: int) -> "Metric":
        """From one standard deviation, one for each point, or an n × n covariance matrix."""
        given = np.asarray(errors, dtype=float)
        if given.shape not in ((), (n,), (n, n)):
            raise InputError(
                f"The errors must be one number, {n} standard deviations or a {n} × {n} "
                f"covariance matrix; got shape {given.shape}."
            )
        if not np.isfinite(given).all():
            raise InputError("The errors must be finite.")
        if given.ndim < 2:
            if (given <= 0).any():
                raise InputError("The errors must be positive.")
            return cls(given)
        deviations = np.sqrt(np.abs(np.diag(given)))
        if (np.abs(given - given.T) > 1e-8 * np.outer(deviations, deviations)).any():
            raise InputError("The covariance matrix must be symmetric.")
        try:
            return cls(linalg.cholesky(given, lower=True))
        except linalg.LinAlgError:
            raise InputError("The covariance matrix must be positive definite.") from None

    @property
    def correlated(self) -> bool:
        return self.scale.ndim == 2

    @property
    def plain(self) -> bool:
        """Whether distances are in the units of y."""
        return self.scale.ndim == 0 and bool(self.scale == 1)

    def whiten(self, values: Array) -> Array:
        """L⁻¹v, for one curve (n,) or rows (k, n)."""
        if self.correlated:
            return np.asarray(linalg.solve_triangular(self.scale, values.T, lower=True).T)
        return values / self.scale

    def colour(self, whitened: Array) -> Array:
        """Lw, the inverse of `whiten`."""
        return whitened @ self.scale.T if self.correlated else whitened * self.scale

    def whiten_functional(self, weights: Array) -> Array:
        """Lᵀt: the weights that give t·v when applied to `whiten(v)`."""
        return weights @ self.scale if self.correlated else weights * self.scale

    def norm(self, values: Array) -> Array:
        return np.asarray(np.sqrt(np.mean(self.whiten(values) ** 2, axis=-1)))


@dataclass(frozen=True, eq=False)
class Band:
    """`lower` ≤ `upper` at the points `x`, which include every design point."""

    x: Array
    centre: Array
    lower: Array
    upper: Array
    # The points at which the band is judged; None for all of `x`.
    claimed: Mask | None = None
    # The band claims nothing to the left of this x.
    claimed_from: float | None = None
    # Why the data refute the band's assumption. It then covers nothing, and is not drawn.
    refuted: str | None = None
    c: float | None = None
    critical_value: float | None = None
    # Short facts to show beside the plot, label to value.
    facts: Mapping[str, str] = field(default_factory=dict)
    # The numbers used for settings that may be left to the data, by key.
    estimates: Mapping[str, float] = field(default_factory=dict)
    # Other bands to outline for comparison, by label.
    outlines: Mapping[str, "Band"] = field(default_factory=dict)
    # Curves from the posterior, and from the prior.
    draw: Sampler | None = None
    draw_prior: Sampler | None = None
    # Where the curve's level is less sure than its shape: a band that holds the curve once that
    # is shifted up or down. Answers are read from it.
    shape: "Band | None" = None

    @property
    def size(self) -> float:
        """Mean half-width where the band is judged; 0 for a refuted band, which is empty."""
        if self.refuted:
            return 0.0
        return float(np.mean((self.upper - self.lower)[self.judged]) / 2)

    @property
    def judged(self) -> Mask:
        return np.ones(len(self.x), dtype=bool) if self.claimed is None else self.claimed

    def excess(self, sample: Sample) -> Array:
        """How far the truth lies outside the band at each `x`; negative inside."""
        truth = sample.truth_at(self.x)
        return np.asarray(np.maximum(self.lower - truth, truth - self.upper))

    def misses(self, sample: Sample) -> Mask:
        """The points of `x` at which the band makes a claim and the truth lies outside it."""
        return (self.excess(sample) > 0) & self.judged

    def covers(self, sample: Sample) -> bool:
        return not self.refuted and not self.misses(sample).any()

    def uncounted_excess(self, sample: Sample) -> Array:
        """On `sample.grid`: how far the truth leaves the drawn band where it is not judged."""
        grid, truth = sample.grid, sample.truth_at(sample.grid)
        if self.refuted or (len(self.x) == len(grid) and self.claimed is None):
            return np.zeros(len(grid))
        lower, upper, judged = self.lower, self.upper, self.judged
        if len(self.x) != len(grid):
            # The edges are drawn straight between the points of x, and not at all beyond them.
            lower = np.interp(grid, self.x, lower, left=-np.inf, right=-np.inf)
            upper = np.interp(grid, self.x, upper, left=np.inf, right=np.inf)
            judged = np.isin(grid, self.x[judged], assume_unique=True)
        return np.where(judged, 0, np.fmax(np.fmax(lower - truth, truth - upper), 0))


@dataclass(frozen=True, eq=False)
class Ball:
    """Curves on the design `x` within `radius` of `centre`, as `metric` measures it."""

    x: Array
    centre: Array
    radius: float
    facts: Mapping[str, str] = field(default_factory=dict)
    metric: Metric = field(default_factory=Metric)
    # The number of cosines in the centre, where it is a projection on the first few.
    terms: int | None = None
    # A credible ball has these as a band does; its posterior curves are those that lie in it.
    c: float | None = None
    estimates: Mapping[str, float] = field(default_factory=dict)
    draw: Sampler | None = None
    draw_prior: Sampler | None = None

    @property
    def size(self) -> float:
        return self.radius

    def distance(self, values: Array) -> float:
        return float(self.metric.norm(values - self.centre))

    def covers(self, sample: Sample) -> bool:
        return self.distance(sample.truth_at(self.x)) <= self.radius
