"""R's loess with its t intervals, which is the ribbon of ggplot2's geom_smooth."""

import numpy as np

from bandviz.arrays import Array
from bandviz.model.conditions import WHITE_NOISE, Condition
from bandviz.model.experiment import Batch
from bandviz.model.freedom import studentised
from bandviz.model.rows import Rows
from bandviz.model.sample import Sample
from bandviz.sets.base import Outcomes
from bandviz.sets.familiar.base import Canvas
from bandviz.sets.familiar.local_fit import LocalBand, Smoother, local_fit, reach_of_nearest
from bandviz.sets.results import Band
from bandviz.settings.kinds import Number

# A window's furthest points get no weight. With fewer than these, the quadratic would pass
# through all the rest and leave no residual, or would not be determined.
_FEWEST_ROWS, _FEWEST_DISTINCT = 7, 4


class Loess(LocalBand):
    name = "loess"
    label = "ggplot's ribbon (loess)"
    conditions = WHITE_NOISE | {Condition.CONSTANT_NOISE}

    span: float = Number(
        "Span",
        "The share of the data in each local quadratic fit. A smaller span follows the data "
        "more closely.",
        0.02,
        1,
    ).default(0.75)

    def smoother(self, sample: Sample, canvas: Canvas) -> Smoother:
        rows = Rows.of(sample.rows, sample.n)
        every_x = np.repeat(sample.x, rows.counts)
        # The small term keeps a product such as 0.29 × 100 from rounding down.
        nearest = max(int(len(every_x) * self.span + 1e-5), 1)
        points = canvas.points
        least = np.maximum(
            reach_of_nearest(every_x, _FEWEST_ROWS, points),
            reach_of_nearest(sample.x, _FEWEST_DISTINCT, points),
        )
        reach = reach_of_nearest(every_x, nearest, points)
        return local_fit(sample.x, rows.weights, points, reach, least, 2)

    def build(self, sample: Sample) -> Band:
        canvas = Canvas.of(sample)
        smoother = self.smoother(sample, canvas)
        centre, scale, q = self._fit(smoother, sample, sample.y[None])
        facts = {"residual standard error": f"{scale.item():.3g}"} | self.facts(smoother)
        return canvas.band(centre[0], q * scale * smoother.sd, critical_value=q, facts=facts)

    def judge(self, batch: Batch) -> Outcomes:
        first = batch.sample(0)
        smoother = self.smoother(first, Canvas.of(first))
        centre, scale, q = self._fit(smoother, first, batch.y)
        width = q * np.outer(scale, smoother.sd[: first.n])
        hits = (np.abs(centre[:, : first.n] - batch.truth) <= width).all(axis=1)
        return Outcomes(np.asarray(hits), width.mean(axis=1))

    def _fit(self, smoother: Smoother, sample: Sample, y: Array) -> tuple[Array, Array, float]:
        """For each row of `y` the fit and the residual scale; and the critical value."""
        rows, centre = Rows.of(sample.rows, sample.n), y @ smoother.matrix.T
        squares = (y - centre[:, : sample.n]) ** 2 @ rows.weights + rows.scatter.sum()
        # Cleveland's δ₁ and δ₂. Each further row at an x adds one degree of freedom to both.
        tied = rows.counts.sum() - sample.n
        first, second = smoother.residual_share.sum() + tied, smoother.residual_spread + tied
        q = studentised(self.normal_quantile(smoother.neighbour_correlation), first**2 / second)
        return centre, np.sqrt(squares / first), float(q)
