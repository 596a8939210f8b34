"""How a ball measures distance."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from bandviz.arrays import Array
from bandviz.errors import InputError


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
