"""Local polynomial regression with tricube weights, and R's loess with its t intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import WHITE_NOISE, Condition
from bandviz.model.sample import Rows, Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes
from bandviz.sets.results import Band
from bandviz.sets.software.base import Canvas, FamiliarBand, kept
from bandviz.settings.kinds import Number
from bandviz.wording import percent

# A window's furthest points get no weight. With fewer than these, the quadratic would pass
# through all the rest and leave no residual, or would not be determined.
_FEWEST_ROWS, _FEWEST_DISTINCT = 7, 4


@dataclass(frozen=True, eq=False)
class Smoother:
    """A linear fit to points whose noise has variance in proportion to 1/`weights`."""

    # It takes y to the fit at the design points, and then at any others.
    matrix: Array
    weights: Array
    # Whether some window held too few points, and was made wider than asked.
    widened: bool

    @property
    def nbytes(self) -> int:
        return self.matrix.nbytes

    @cached_property
    def sd(self) -> Array:
        """The fit's standard deviation, where a point of weight 1 has noise 1."""
        return np.asarray(np.sqrt(self.matrix**2 @ (1 / self.weights)))

    @cached_property
    def neighbour_correlation(self) -> Array:
        n = len(self.weights)
        covariance = (self.matrix[1:n] * self.matrix[: n - 1]) @ (1 / self.weights)
        return np.asarray(covariance / (self.sd[1:n] * self.sd[: n - 1]))

    @cached_property
    def residual_share(self) -> Array:
        """Each residual's variance, as a share of its point's noise variance."""
        return np.asarray((self._residual_maker() ** 2).sum(axis=1))

    @cached_property
    def residual_spread(self) -> float:
        """Half the variance of the weighted residual sum of squares, for noise 1."""
        maker = self._residual_maker()
        return float(np.sum((maker @ maker.T) ** 2))

    def _residual_maker(self) -> Array:
        n, root = len(self.weights), np.sqrt(self.weights)
        return np.asarray(np.eye(n) - root[:, None] * self.matrix[:n] / root)


def reach_of_nearest(x: Array, count: int, points: Array) -> Array:
    """The distance from each of `points` to the furthest of its `count` nearest ascending `x`."""
    count = min(count, len(x))
    first = np.searchsorted((x[: len(x) - count] + x[count:]) / 2, points)
    return np.asarray(np.maximum(points - x[first], x[first + count - 1] - points))


@kept
def local_fit(
    x: Array, weights: Array, points: Array, reach: Array, least: Array, degree: int
) -> Smoother:
    """The fit at `points`, each from the data within the larger of `reach` and `least`."""
    u = (x - points[:, None]) / np.maximum(reach, least)[:, None]
    taper = np.maximum(1 - np.abs(u * u * u), 0)
    local = taper * taper * taper * weights
    local /= local.sum(axis=1, keepdims=True)

    def mean(a: Array, b: Array) -> Array:
        return np.asarray(np.einsum("ij,ij,ij->i", local, a, b)[:, None])

    # Polynomials that are orthogonal in each window stay accurate where its points huddle.
    # Each is kept with its value at the window's centre, and its mean square.
    ones = np.broadcast_to(1.0, u.shape)
    polynomials = [(ones, ones[:, :1], ones[:, :1])]
    matrix = np.ones(u.shape)
    for _ in range(degree):
        values, at_centre = u * polynomials[-1][0], np.zeros((len(u), 1))
        for lower, lower_at_centre, square in polynomials:
            share = mean(values, lower) / square
            values -= share * lower
            at_centre -= share * lower_at_centre
        square = mean(values, values)
        # Points that agree to rounding determine no further term.
        square[square < 1e-24] = np.inf
        polynomials.append((values, at_centre, square))
        matrix += at_centre / square * values
    return Smoother(matrix * local, weights, bool((reach < least).any()))


class LocalBand(FamiliarBand):
    """A band around a local fit. It finds the noise from its own residuals, and ignores bias."""

    max_n = 2000

    def smoother(self, sample: Sample, canvas: Canvas) -> Smoother:
        raise NotImplementedError

    def claim(self, sample: Sample) -> Claim:
        chance = f"with probability about {percent(self.level)}"
        if self.simultaneous:
            text = (
                f"The band covers the smoother's own expectation at all design points {chance}; "
                "for f itself, which the counter judges, it has no guarantee."
            )
            return Claim(text, Guarantee.NONE, self.level)
        text = (
            f"Each interval covers the smoother's own expectation at its own x {chance}; for f "
            "at all design points, as the counter reads them, they promise nothing."
        )
        return Claim(text, Guarantee.NONE, None)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        sample = experiment.sample()
        smoother, truth = self.smoother(sample, Canvas.of(sample)), sample.truth_at(sample.x)
        matrix = smoother.matrix[: sample.n]
        error = np.sqrt(matrix**2 @ np.broadcast_to(experiment.sigma**2, sample.n))
        bias = float(np.max(np.abs(matrix @ truth - truth) / error))
        if bias < 1e-6:
            return Assumptions(True, "The smoother has no bias on this truth: its target is f.")
        return Assumptions(
            False, f"On this truth the bias reaches {bias:,.3g} standard errors, and is ignored."
        )

    def facts(self, smoother: Smoother) -> dict[str, str]:
        return {"windows": "widened where points are few"} if smoother.widened else {}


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
