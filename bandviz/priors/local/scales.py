"""The prior's scale along x: the Fellner–Schall update for a variance component, made local."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from bandviz.arrays import Array
from bandviz.model.correlation import variance_inflation
from bandviz.priors.local.brownian import BrownianSteps
from bandviz.priors.local.integrated import IntegratedSteps
from bandviz.priors.local.likelihood import Likelihood

StepPosterior = BrownianSteps | IntegratedSteps

# Rounding can leave a step with no degrees of freedom, or with fewer.
_LEAST_FREEDOM = 1e-14
# In log c.
_SCAN_STEP = 2.0

# In standard deviations of the noise.
_FARTHEST = 2.5


@dataclass(frozen=True)
class LocalScales:
    """How the scales are fitted. `window` and `pull` are in degrees of freedom."""

    prior: type[StepPosterior]
    # The weight of a step falls by e over this distance.
    window: float
    # The weight that the typical scale has in each local one.
    pull: float
    rounds: int

    def fit(self, data: Likelihood) -> tuple[Array, Array]:
        """The scale of each step (R, n − 1), and their harmonic mean (R, 1)."""
        least = self.prior.scale_range(data)[0] * variance_inflation(data.rho)
        c = typical = self._start(data, least)
        for _ in range(self.rounds):
            squares, freedom = self.prior(data, c).roughness()
            freedom = np.maximum(freedom, _LEAST_FREEDOM)
            typical = freedom.sum(axis=1, keepdims=True) / (freedom / c).sum(axis=1, keepdims=True)
            seen, expected = window_sums(np.stack([squares * c, freedom]), freedom / self.window)
            c = np.maximum((seen + self.pull * typical) / (expected + self.pull), least)
        return c, typical

    def _start(self, data: Likelihood, least: Array) -> Array:
        """Roughly the likelihood's global scale (R, 1), at a fraction of the cost of finding it."""
        low, high = self.prior.scale_range(data)
        scan: list[Array] = []
        for step in np.arange(0, np.log(high / low), _SCAN_STEP):
            determinant, form = self.prior(data, least * np.exp(step)).evidence()
            scan.append(determinant + form)
            # The determinant only grows and the form is positive, so no later scale can be best.
            if len(scan) > 2 and (determinant > np.min(scan, axis=0)).all():
                break
        best = np.argmin(scan, axis=0)
        middle = np.clip(best, 1, len(scan) - 2)
        before, at, after = (np.array(scan)[middle + k, np.arange(len(best))] for k in (-1, 0, 1))
        vertex = middle + (before - after) / (2 * np.maximum(before - 2 * at + after, 1e-9))
        position = np.clip(vertex, np.maximum(best - 0.5, 0), best + 0.5)
        return np.asarray(least * np.exp(_SCAN_STEP * position)[:, None])


def window_sums(values: Array, lengths: Array) -> Array:
    """Σ_j values_j·exp(−d_ij) for (k, R, m) values, on cells of these `lengths` (R, m).

    d_ij runs from the middle of cell i to that of cell j. The kernel is the covariance of a Markov
    chain, so applying it is one solve with factors that are known.
    """
    distance = np.full(lengths.shape, np.inf)
    distance[:, :-1] = (lengths[:, :-1] + lengths[:, 1:]) / 2
    lost = -np.expm1(-distance.ravel())
    columns = values.reshape(len(values), -1).T
    sums, _ = lapack.dpttrs(1 / (lost * (2 - lost)), lost[:-1] - 1, columns)
    return np.asarray(sums).T.reshape(values.shape)


def outlier_variance(y: Array, variance: Array) -> Array:
    """`variance` (R, n), raised to d² where a point lies far beyond both its neighbours, by d."""
    before, after = y[:, :-2], y[:, 2:]
    median = np.clip(y[:, 1:-1], np.minimum(before, after), np.maximum(before, after))
    squares = np.pad((y[:, 1:-1] - median) ** 2, ((0, 0), (1, 1)))
    return np.where(squares > _FARTHEST**2 * variance, squares, variance)
