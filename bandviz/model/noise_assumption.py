"""What a method is told of the noise, which need not be the truth."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array
from bandviz.model.correlation.estimate import estimate_correlation, line_residual_share
from bandviz.model.correlation.process import variance_inflation


@dataclass(frozen=True)
class NoiseAssumption:
    # A number, or "auto" to estimate ρ from each sample.
    correlation: float | str = 0.0
    # A method made for independent noise is told a σ that bounds the correlated noise's effect.
    widened: bool = False
    # A method made for constant noise is told its root mean square.
    pooled: bool = False

    def told(self, x: Array, y: Array, sigma: Array, estimated: bool) -> tuple[Array, Array]:
        """σ and ρ (R,) for the rows of `y`. An `estimated` σ has taken the noise as independent."""
        if self.pooled and sigma.shape[1] > 1:
            sigma = np.sqrt(np.mean(sigma**2, axis=1, keepdims=True))
        if isinstance(self.correlation, str):
            rho = estimate_correlation(x, y, np.broadcast_to(sigma, y.shape))
        else:
            rho = np.full(len(y), self.correlation, dtype=float)
        if not rho.any():
            return sigma, rho
        factor = variance_inflation(rho) if self.widened else np.ones(len(y))
        if estimated:
            factor = factor / line_residual_share(x, rho)
        return sigma * np.sqrt(factor)[:, None], rho

    def allows_for(self, correlation: float) -> bool:
        if isinstance(self.correlation, str):
            return False
        return self.correlation >= correlation if self.widened else self.correlation == correlation
