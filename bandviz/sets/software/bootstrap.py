"""The studentised wild bootstrap around a local linear smoother."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bandviz.arrays import Array, shared_by_design
from bandviz.model.parameters import WHITE_NOISE
from bandviz.model.sample import Rows, Sample
from bandviz.sets.classical.tube import BANDWIDTH
from bandviz.sets.results import Band
from bandviz.sets.software.base import PlotPoints
from bandviz.sets.software.loess import LocalBand, Smoother, local_fit, reach_of_nearest

# Single precision is twice as fast, and its rounding is far below the resampling error.
Single = NDArray[np.float32]

RESAMPLES = 499
# A window reaches this many points at least.
_FEWEST_POINTS = 6
# The fit all but passes through a point whose residual keeps less than this of its variance.
_LEAST_SHARE = 0.05
# Larger blocks multiply more zeros, and smaller ones make more calls.
_BLOCK_ROWS = 24


class _BandedMatrix:
    """A matrix in blocks of rows, each cut to the columns that its windows reach."""

    def __init__(self, matrix: Array) -> None:
        self._length, self._blocks = len(matrix), []
        for start in range(0, len(matrix), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            used = np.flatnonzero(matrix[rows].any(axis=0))
            columns = slice(used[0], used[-1] + 1)
            self._blocks.append((rows, columns, matrix[rows, columns].astype(np.float32)))

    def __matmul__(self, values: Single) -> Single:
        product = np.empty((self._length, values.shape[1]), dtype=np.float32)
        for rows, columns, block in self._blocks:
            np.matmul(block, values[columns], out=product[rows])
        return product


@lru_cache(maxsize=2)
def _weights_and_squares(smoother: Smoother) -> tuple[_BandedMatrix, _BandedMatrix]:
    return _BandedMatrix(smoother.matrix), _BandedMatrix(smoother.matrix**2)


def _signs(rng: np.random.Generator, n: int) -> NDArray[np.int8]:
    """±1, (n, RESAMPLES): the top bit of each random byte, as `rng.integers(2)` has, but faster."""
    words = rng.bit_generator.random_raw(n * RESAMPLES // 8 + 1)
    signed = words.astype("<u8", copy=False).view(np.int8)[: n * RESAMPLES]
    return np.reshape(-2 * (signed >> 7) - 1, (n, RESAMPLES))


@shared_by_design
def _local_line(x: Array, weights: Array, points: Array, reach: float) -> Smoother:
    least = reach_of_nearest(x, _FEWEST_POINTS, points)
    values, _ = local_fit(x, weights, points, np.maximum(reach, least), 1)
    return Smoother(values.copy(), weights, bool((reach < least).any()))


class WildBootstrap(LocalBand):
    """f̂ ± q·se, where q is a quantile of |f̂* − f̂|/se* over resamples with random signs.

    A simultaneous band takes the quantile of that ratio's maximum over x.

    References
    ----------
    R's `npregfast` draws a band of this kind.
    """

    name = "bootstrap"
    label = "Wild bootstrap (like R's npregfast)"
    # The spread may vary. Random signs cannot imitate skew, so only normal noise is claimed.
    conditions = WHITE_NOISE

    bandwidth: float = BANDWIDTH

    def smoother(self, sample: Sample, plotted: PlotPoints) -> Smoother:
        reach = self.bandwidth * (sample.grid[-1] - sample.grid[0])
        return _local_line(sample.x, Rows.of(sample.rows, sample.n).weights, plotted.points, reach)

    def build(self, sample: Sample) -> Band:
        plotted, n, rows = PlotPoints.of(sample), sample.n, Rows.of(sample.rows, sample.n)
        smoother = self.smoother(sample, plotted)
        centre = smoother.matrix @ sample.y
        # A point's variance is estimated by its squared residual, corrected for leverage,
        # and pooled with the scatter of the rows that share its x.
        # A lone point's residual says nothing, so the sample's noise level stands in for it.
        share = smoother.residual_share
        lone = share < _LEAST_SHARE
        gain = ~lone / (rows.counts * np.maximum(share, _LEAST_SHARE))
        rest = (lone * sample.sigma**2 + rows.scatter / rows.weights) / rows.counts
        variance = gain * (sample.y - centre[:n]) ** 2 + rest
        sd = np.sqrt(np.einsum("ij,ij,j->i", smoother.matrix, smoother.matrix, variance))

        unit = max(variance.max(), np.finfo(float).tiny)
        weights, squares = _weights_and_squares(smoother)
        sizes, gains, rests = (
            column.astype(np.float32)[:, None]
            for column in (np.sqrt(variance / unit), gain, rest / unit)
        )
        noise = sizes * _signs(sample.rng(), n)
        errors = weights @ noise
        # Each resample estimates its own standard error. Without that the band is too narrow.
        # These arrays are large, so the steps work in place and keep t squared.
        residuals = np.subtract(noise, errors[:n], out=noise)
        residuals **= 2
        residuals *= gains
        variances = squares @ residuals
        variances += squares @ rests + 1e-30
        t_squared = np.divide(np.square(errors, out=errors), variances, out=errors)

        rank = min(int(np.ceil(self.level * (RESAMPLES + 1))), RESAMPLES) - 1
        facts = {"resamples": str(RESAMPLES)} | self.facts(smoother)
        if not self.simultaneous:
            t_squared.sort()
            return plotted.band(centre, np.sqrt(t_squared[:, rank]) * sd, facts=facts)
        q = float(np.sqrt(np.sort(t_squared[:n].max(axis=0))[rank]))
        return plotted.band(centre, q * sd, critical_value=q, facts=facts)
