"""The studentised wild bootstrap around a local linear smoother."""

import numpy as np

from bandviz.arrays import Array
from bandviz.model.parameters import WHITE_NOISE
from bandviz.model.sample import Rows, Sample
from bandviz.sets.classical.tube import BANDWIDTH
from bandviz.sets.results import Band
from bandviz.sets.software.base import PlotPoints, shared_by_design
from bandviz.sets.software.loess import LocalBand, Smoother, local_fit, reach_of_nearest

RESAMPLES = 499
# A window reaches this many points at least.
_FEWEST_POINTS = 6
# The fit all but passes through a point whose residual keeps less than this of its variance.
_LEAST_SHARE = 0.05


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
    label = "Bootstrap (wild, like R's npregfast)"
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
        sd = np.sqrt(smoother.matrix**2 @ variance)

        # Single precision is twice as fast, and its rounding is far below the resampling error.
        unit = max(variance.max(), np.finfo(float).tiny)
        matrix = smoother.matrix.astype(np.float32)
        sizes, gains, rests = (
            column.astype(np.float32)[:, None]
            for column in (np.sqrt(variance / unit), gain, rest / unit)
        )
        noise = sizes * (2 * sample.rng().integers(2, size=(n, RESAMPLES), dtype=np.int8) - 1)
        errors = matrix @ noise
        # Each resample estimates its own standard error. Without that the band is too narrow.
        variances = matrix**2 @ (gains * (noise - errors[:n]) ** 2 + rests)
        t = np.abs(errors) / np.sqrt(np.maximum(variances, 1e-30))

        rank = min(int(np.ceil(self.level * (RESAMPLES + 1))), RESAMPLES) - 1
        facts = {"resamples": str(RESAMPLES)} | self.facts(smoother)
        if not self.simultaneous:
            return plotted.band(centre, np.sort(t)[:, rank] * sd, facts=facts)
        q = float(np.sort(t[:n].max(axis=0))[rank])
        return plotted.band(centre, q * sd, critical_value=q, facts=facts)
