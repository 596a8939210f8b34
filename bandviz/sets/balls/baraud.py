"""Balls that are exact at every n: the χ² ball around the data, and Baraud's smaller one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import special

from bandviz.arrays import Array, Index, Mask, frozen
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import Balls, ExactBall, Samples
from bandviz.sets.results import Ball

# The level γ of the tests changes the radius, but not the coverage.
TEST_LEVEL = 0.1
_COARSE_CELLS, _FINE_CELLS = 50, 40


def chi2_radius(n: int, level: float, noise_freedom: DegreesOfFreedom = KNOWN) -> float:
    """In units of σ."""
    return float(np.sqrt(noise_freedom.sum_of_squares(n, 1 - level) / n))


class Chi2Ball(ExactBall):
    """The ball around Y with r² = σ²·χ²ₙ(1 − α)/n.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk).
    """

    name = "chi2-ball"
    label = "χ² ball (around the raw data)"
    smooths = False

    def fit(self, samples: Samples) -> Balls:
        return Balls(samples.y, samples.sigma * chi2_radius(samples.n, self.level, samples.freedom))


def squared_radius(n: int, dimension: int, miss: float, test_level: float = TEST_LEVEL) -> float:
    """ρ² in units of σ², such that P(the subspace is accepted and its ball misses) ≤ `miss`."""
    if dimension == n:
        return float(special.chdtri(n, miss))
    critical = special.chdtri(n - dimension, test_level)

    def noise_allowance(bias: Array) -> Array:
        accepted = special.chndtr(critical, n - dimension, bias)
        return np.asarray(special.chdtri(dimension, np.minimum(miss / accepted, 1)))

    # ρ² is the supremum of bias + allowance, up to the bias that passes the test with probability
    # `miss`. The allowance falls, so a cell's right bias and left allowance bound it from above.
    edges = np.linspace(0, special.chndtrinc(critical, n - dimension, miss), _COARSE_CELLS + 1)
    allowance = noise_allowance(edges)
    open_cells = edges[1:] + allowance[:-1] >= np.max(edges + allowance)
    fine = np.linspace(edges[:-1][open_cells], edges[1:][open_cells], _FINE_CELLS + 1)
    return float(np.max(fine[1:] + noise_allowance(fine[:-1])))


@lru_cache(maxsize=64)
def subspace_radii(
    n: int, most: int, level: float, noise_freedom: DegreesOfFreedom = KNOWN
) -> tuple[Index, Array]:
    """The dimensions 1, 2, 4, … ≤ `most`, then n, and each one's radius over σ."""
    dimensions = [*(2**k for k in range(most.bit_length())), n]
    miss = (1 - level) / len(dimensions)
    squares = np.array([squared_radius(n, dimension, miss) for dimension in dimensions])
    # An estimated σ turns each ball's χ² allowance for the noise into an F.
    squares += noise_freedom.sum_of_squares(dimensions, miss) - KNOWN.sum_of_squares(
        dimensions, miss
    )
    return frozen(np.array(dimensions)), frozen(np.sqrt(squares / n))


@dataclass(frozen=True, eq=False)
class Pretests(Balls):
    dimensions: Index
    # Each sample accepts some dimensions (R, len(dimensions)), and uses one of them (R,).
    accepted: Mask
    chosen: Index


class BaraudBall(ExactBall):
    """The smallest ball around a projection on D = 1, 2, 4, … cosines that a χ² test accepts.

    With b the squared bias over σ², nr²/σ² = sup_b [b + χ²_D(1 − α_D/P(accept | b))].

    References
    ----------
    Baraud (2004), as given in Genovese and Wasserman, Uniform Confidence Sets for Nonparametric
    Regression (talk).
    """

    name = "baraud-ball"
    label = "Baraud's ball (tested fit)"

    def fit(self, samples: Samples) -> Pretests:
        basis, n = samples.cosines(), samples.n
        z, rest = basis.expand(samples.y)
        dimensions, radii = subspace_radii(n, min(n // 2, z.shape[1]), self.level, samples.freedom)
        tails = np.pad(np.cumsum(z[:, ::-1] ** 2, axis=1)[:, ::-1], ((0, 0), (0, 1)))
        statistics = n * (tails[:, dimensions[:-1]] + rest[:, None]) / samples.sigma[:, None] ** 2
        passed = statistics <= special.chdtri(n - dimensions[:-1], TEST_LEVEL)
        accepted = np.pad(passed, ((0, 0), (0, 1)), constant_values=True)
        best = np.where(accepted, radii, np.inf).argmin(axis=1)
        chosen = dimensions[best]
        projections = basis.curves(z * (np.arange(z.shape[1]) < chosen[:, None]))
        centres = np.where(chosen[:, None] == n, samples.y, projections)
        absorbed_bias = samples.absorbed_bias(samples.sigma**2) * (chosen < n)
        sizes = np.hypot(samples.sigma * radii[best], np.sqrt(absorbed_bias))
        return Pretests(centres, sizes, dimensions, accepted, chosen)

    def build(self, sample: Sample) -> Ball:
        samples = Samples.of(sample)
        tests = self.fit(samples)
        accepted, chosen = tests.accepted[0], tests.chosen.item()
        facts = {
            "dimension": str(chosen),
            "accepted": _listed(tests.dimensions[accepted]),
            "rejected": _listed(tests.dimensions[~accepted]),
        }
        return replace(tests.ball(samples, 0), facts=facts, terms=chosen)


def _listed(dimensions: Iterable[int]) -> str:
    return ", ".join(map(str, dimensions)) or "none"
