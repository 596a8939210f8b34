"""The posterior under any Gaussian prior, by dense algebra in O(n³).

With K the prior's covariance, N the noise's and T the free terms, it solves the kriging system
[[K + N, T], [Tᵀ, 0]]. A new prior needs no other solver, and the tests hold every fast one
against this.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.empirical import Evidence, choose_scale, diagonal_evidence

MOST_POINTS = 1000
_QUANTILE_DRAWS = 4000


def dense_evidence(y: Array, sigma: float | Array, gram: Array, terms: Array) -> Evidence:
    """The restricted likelihood is that of the whitened contrasts, which the free terms leave."""
    unit = np.median(sigma)
    errors = np.broadcast_to(np.ravel(sigma), len(gram)) / unit
    contrasts = linalg.null_space((terms / errors[:, None]).T).T / errors
    spectrum, vectors = linalg.eigh(contrasts @ gram @ contrasts.T)
    return diagonal_evidence(np.maximum(spectrum, 0), vectors.T @ contrasts @ y.ravel() / unit)


@dataclass(frozen=True)
class DensePosterior:
    """One sample's posterior under f = free terms + σ̄·(a centred process), σ̄ the median noise."""

    x: Array
    c: Array
    unit: float
    # The process's covariance at this c, and the free terms (points, p), as functions of points.
    covariance: Callable[[Array, Array], Array]
    free_terms: Callable[[Array], Array]
    # The inverse of the kriging system [[K + noise, T], [Tᵀ, 0]], and its product with (y, 0).
    inverse: Array
    weights: Array

    @classmethod
    def fit(
        cls,
        x: Array,
        y: Array,
        sigma: float | Array,
        c: float | str,
        covariance: Callable[[Array, Array], Array],
        free_terms: Callable[[Array], Array],
        span: tuple[float, float],
    ) -> "DensePosterior":
        """The process has c times `covariance`. An estimate of c is sought within `span`."""
        unit, terms = float(np.median(sigma)), free_terms(x)
        errors, gram = np.broadcast_to(np.ravel(sigma), x.shape) / unit, covariance(x, x)
        if isinstance(c, str):
            c = choose_scale(dense_evidence(y, sigma, gram, terms), c, 1, span).item()
        scale, none = np.array([[c]]), np.zeros((terms.shape[1],) * 2)
        system = np.block([[scale * gram + np.diag(errors**2), terms], [terms.T, none]])
        inverse = np.asarray(np.linalg.inv(system), dtype=float)
        weights = inverse[:, : len(x)] @ y.ravel()
        return cls(
            x, scale, unit, lambda s, t: scale * covariance(s, t), free_terms, inverse, weights
        )

    @property
    def mean(self) -> Array:
        return self.mean_at(self.x)

    @property
    def sd(self) -> Array:
        return self.sd_at(self.x)

    def mean_at(self, points: Array) -> Array:
        return (self._cross(points) @ self.weights)[None]

    def sd_at(self, points: Array) -> Array:
        blocks = np.array_split(points, 1 + len(points) // 128)
        variance = np.concatenate([np.diag(self.covariance_at(block)) for block in blocks])
        return np.asarray(self.unit * np.sqrt(np.maximum(variance, 0)))[None]

    def covariance_at(self, points: Array) -> Array:
        """In units of σ̄²."""
        cross = self._cross(points)
        return self.covariance(points, points) - cross @ self.inverse @ cross.T

    def simultaneous_quantile(self, level: float) -> Array:
        """Over the design points, from draws whose seed is fixed so that a band is repeatable."""
        deviations = self._deviations(self.x, _QUANTILE_DRAWS, np.random.default_rng(0))
        return np.quantile(np.abs(deviations / self.sd).max(axis=1), [level])

    def draws_at(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        """Exact at up to `MOST_POINTS` of the points, and straight between those."""
        knots = points[:: 1 + (len(points) - 1) // MOST_POINTS]
        deviations = interpolate_rows(knots, self._deviations(knots, count, rng), points)
        return self.mean_at(points) + deviations

    def _cross(self, points: Array) -> Array:
        return np.hstack([self.covariance(points, self.x), self.free_terms(points)])

    def _deviations(self, points: Array, count: int, rng: np.random.Generator) -> Array:
        return self.unit * gaussian_draws(self.covariance_at(points), count, rng)


def gaussian_draws(covariance: Array, count: int, rng: np.random.Generator) -> Array:
    """Centred rows. The symmetric root moves smoothly with the covariance, and so do they."""
    variances, vectors = linalg.eigh(covariance)
    root = vectors * np.sqrt(np.maximum(variances, 0)) @ vectors.T
    return np.asarray(rng.standard_normal((count, len(root))) @ root)
