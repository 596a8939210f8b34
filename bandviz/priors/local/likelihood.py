"""Samples in standard units, with noise that is AR(1) in row order and of any size at each x."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.model.correlation import variance_inflation
from bandviz.priors.empirical import standardise


@dataclass(frozen=True, eq=False)
class Likelihood:
    """R samples at distinct ascending `x` (n,). Build it with `of`.

    `y` and the noise's `variance` are (R, n), about `level` and in units of `unit`. Those two and
    `rho` are (R, 1).
    """

    x: Array
    y: Array
    variance: Array
    rho: Array
    level: Array
    unit: Array
    # The length of x that counts as 1.
    span: float
    # Whether the first point is no observation, but the prior's f = 0 at the start of the domain.
    zero_start: bool = False

    @classmethod
    def of(cls, x: Array, y: Array, sigma: float | Array, rho: float | Array = 0.0) -> "Likelihood":
        """`y` is (R, n) or (n,), `sigma` is one point's standard deviation, `rho` () or (R,)."""
        scaled, variance, level, unit = standardise(np.atleast_2d(y), sigma)
        each_rho = np.zeros_like(unit) + np.reshape(rho, (-1, 1))
        return cls(x, scaled, variance, each_rho, level, unit, float(x[-1] - x[0]))

    def on_domain(self, start: float, end: float, zero_start: bool) -> "Likelihood":
        """With this domain scaled to [0, 1]. A zero start is a 0 seen with next to no noise."""
        if not zero_start:
            return replace(self, span=end - start)
        y = np.hstack([-self.level / self.unit, self.y])
        variance = np.pad(self.variance, ((0, 0), (1, 0)), constant_values=1e-14)
        x = np.append(start, self.x)
        return replace(self, x=x, y=y, variance=variance, span=end - start, zero_start=True)

    @cached_property
    def gaps(self) -> Array:
        """The steps of x (n − 1,), as shares of `span`."""
        return np.diff(self.x) / self.span

    @cached_property
    def rises(self) -> Array:
        """The steps of y (R, n − 1)."""
        return np.diff(self.y)

    @cached_property
    def diagonal(self) -> Array:
        """The diagonal of the noise's precision (R, n)."""
        diagonal = (1 + self.rho**2) / self.variance
        diagonal[:, [0, -1]] /= 1 + self.rho**2
        return np.asarray(diagonal / (1 - self.rho**2))

    @cached_property
    def coupling(self) -> Array:
        """Minus its off-diagonal (R, n − 1)."""
        sd = np.sqrt(self.variance)
        return np.asarray(self.rho / (1 - self.rho**2) / (sd[:, :-1] * sd[:, 1:]))

    @property
    def resolution(self) -> float:
        """A share so small that n of them are lost in the error of a mean of n points."""
        return min(1e-9, 1 / len(self.x) ** 2)

    @cached_property
    def least_variance(self) -> Array:
        """A floor (R, n − 1) for the prior variance of a step.

        Where two x nearly tie, the prior's precision would swamp the data's in rounding.
        """
        quieter = np.minimum(self.variance[:, :-1], self.variance[:, 1:])
        return self.resolution * variance_inflation(self.rho) * quieter

    def locate(self, points: Array) -> tuple[Index, Array, Array]:
        """For each of `points`: the nearest step, the share of that step which lies before it, and
        its signed distance beyond the design, in the units of `gaps`.
        """
        inside = np.clip(points, self.x[0], self.x[-1])
        step = np.clip(np.searchsorted(self.x, points, side="right") - 1, 0, len(self.x) - 2)
        return step, (inside - self.x[step]) / np.diff(self.x)[step], (points - inside) / self.span

    def refine(self, points: Array) -> tuple[Array, Index, Index, Index]:
        """The design cut again at `points`: the new gaps, the step that each belongs to, and the
        places of x and of `points` among the cuts.
        """
        cuts = np.union1d(self.x, points)
        places = np.searchsorted(cuts, self.x), np.searchsorted(cuts, points)
        return np.diff(cuts) / self.span, self.locate(cuts[:-1])[0], *places
