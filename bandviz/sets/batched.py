"""Bands whose formula takes a batch of replicates at once, and their simultaneous quantile."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bandviz.arrays import Array, Mask
from bandviz.model.experiment import Batch
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.base import MethodAtLevel, Outcomes, UnderCorrelation
from bandviz.sets.results import Band

_GROUPS = 32
_TABLE_POINTS = 96


def bonferroni(miss: float, count: int) -> float:
    return float(-special.ndtri(miss / (2 * count)))


def sidak(miss: ArrayLike, count: int) -> Array:
    """q with P(max|Z| > q) ≤ `miss` for `count` standard normals, however they are correlated."""
    return np.asarray(-special.ndtri(-np.expm1(special.log1p(-np.asarray(miss)) / count) / 2))


def chain_quantile(miss: ArrayLike, neighbour_correlation: Array) -> Array:
    """q with P(max|Z| > q) ≤ `miss` for a row of standard normals, given each adjacent pair's ρ.

    Either the first exceeds q or some step crosses ±q (Hunter and Worsley), which bounds the
    probability by 2Φ(−q) + 4 Σ T(q, a), with Owen's T and a² = (1 − |ρ|)/(1 + |ρ|).
    """
    rho = np.abs(neighbour_correlation)
    # Neighbours that agree to rounding are one variable.
    rho = rho[rho < 1 - 1e-14]
    ceiling = sidak(miss, len(rho) + 1)
    if not len(rho):
        return ceiling
    # T is concave in a, so a group's mean a can only raise the bound.
    steps = np.sort(np.sqrt((1 - rho) / (1 + rho)))
    edges = np.linspace(0, len(steps), min(_GROUPS, len(steps)) + 1).astype(int)
    counts = np.diff(edges)
    means = np.add.reduceat(steps, edges[:-1]) / counts
    q = np.linspace(sidak(miss, 1).min(), ceiling.max(), _TABLE_POINTS)
    tail = 2 * special.ndtr(-q) + 4 * special.owens_t(q[:, None], means) @ counts
    # q² is all but linear in the logarithm of the bound.
    root = np.sqrt(np.interp(-np.log(miss), -np.log(tail), q**2))
    return np.asarray(np.minimum(root, ceiling))


@dataclass(frozen=True, eq=False)
class Edges:
    """The bands `centre` ± `width`, (R, n); `width` may broadcast to that."""

    centre: Array
    width: Array
    # (R,), or False for a band that is never empty. Widths are never negative.
    refuted: Mask | bool = False

    @classmethod
    def between(cls, lower: Array, upper: Array) -> "Edges":
        crossed = np.asarray((lower > upper).any(axis=1))
        return cls((lower + upper) / 2, np.abs(upper - lower) / 2, crossed)


class BatchedBand(MethodAtLevel):
    under_correlation = UnderCorrelation.WIDENS
    # The message for a band whose edges cross.
    refutation: ClassVar[str] = "No curve that meets the assumption fits these data."

    def edges(self, y: Array, sigma: Array) -> Edges:
        """`y` is (R, n) and `sigma` (R, 1), or (R, n) if the set takes a user's data."""
        raise NotImplementedError

    def normal_quantile(self, n: int) -> float:
        """How many standard deviations of noise the band allows for; by default Bonferroni's."""
        return bonferroni(1 - self.level, n)

    def critical_value(self, sample: Sample) -> float:
        return float(sample.freedom.critical_value(self.normal_quantile(sample.n)))

    def widened(self, sample: Sample) -> Array:
        """σ for `edges`: an estimate is raised until the normal quantile acts as Student's."""
        widening = self._widening(sample.n, sample.freedom)
        return np.asarray(np.atleast_2d(sample.sigma) * widening, dtype=float)

    def _widening(self, n: int, freedom: DegreesOfFreedom) -> float:
        q = self.normal_quantile(n)
        return float(freedom.critical_value(q)) / q

    def describe(self, sample: Sample, band: Band) -> Band:
        """`band` with the facts that go beside it."""
        return band

    def band(self, sample: Sample) -> Band:
        edges = self.edges(sample.y[None], self.widened(sample))
        lower, upper = (edges.centre - edges.width)[0], (edges.centre + edges.width)[0]
        return Band(
            sample.x,
            edges.centre[0],
            lower,
            upper,
            refuted=self.refutation if np.any(edges.refuted) else None,
        )

    def build(self, sample: Sample) -> Band:
        return self.describe(sample, self.band(sample))

    def judge(self, batch: Batch) -> Outcomes:
        widening = self._widening(len(batch.x), batch.freedom)
        edges = self.edges(batch.y, batch.sigma * widening)
        inside = (np.abs(edges.centre - batch.truth) <= edges.width).all(axis=1)
        sizes = np.where(edges.refuted, 0, edges.width.mean(axis=1))
        return Outcomes(inside & np.logical_not(edges.refuted), sizes)
