"""Local polynomial regression with tricube weights, and R's loess with its t intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from bandviz.arrays import Array, Index, on_unit_interval, shared_by_design
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import WHITE_NOISE, Condition
from bandviz.model.sample import Rows, Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes
from bandviz.sets.results import Band
from bandviz.sets.software.base import FamiliarBand, PlotPoints, judge_at_design
from bandviz.settings.kinds import Number
from bandviz.wording import percent

# A window's furthest points get no weight. With fewer than these, the quadratic would pass
# through all the rest and leave no residual, or would not be determined.
_FEWEST_ROWS, _FEWEST_DISTINCT = 6, 4
# From this many rows on, ggplot's geom_smooth draws mgcv's GAM and not loess.
_GGPLOT_ROWS = 1000

# R's constants (a, b, c) in its formula for δ₁ and δ₂, for a quadratic in one predictor.
_DELTA_CONSTANTS = np.array([[0.1611761, 0.3091323, 0.4401023], [0.2075670, 0.2822574, 0.2369957]])
# The correction g(z) in that formula at z = 0, 0.1, …, 1, read off R's output.
_DELTA_CORRECTION = [-0.02, 0.11, 0.027, -0.038, -0.061, -0.063, -0.051, -0.025, 0.02, 0.038, 0]


@dataclass(frozen=True, eq=False)
class Smoother:
    """A linear fit to points whose noise has variance in proportion to 1/`weights`."""

    # The smoother matrix: rows for the design points, then for any other points.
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
        n = len(self.weights)
        return np.asarray(1 - 2 * self.matrix.diagonal() + self.weights * self.sd[:n] ** 2)


def reach_of_nearest(x: Array, count: int, points: Array) -> Array:
    """The distance from each of `points` to the furthest of its `count` nearest ascending `x`."""
    count = min(count, len(x))
    first = np.searchsorted((x[: len(x) - count] + x[count:]) / 2, points)
    return np.asarray(np.maximum(points - x[first], x[first + count - 1] - points))


def local_fit(x: Array, weights: Array, points: Array, reach: Array, degree: int) -> Array:
    """The two matrices that take y to each local polynomial's value and slope at its centre."""
    u = (x - points[:, None]) / reach[:, None]
    taper = np.maximum(1 - np.abs(u * u * u), 0)
    local = taper * taper * taper * weights
    local /= local.sum(axis=1, keepdims=True)

    def mean(a: Array, b: Array) -> Array:
        return np.asarray(np.einsum("ij,ij,ij->i", local, a, b)[:, None])

    # Polynomials that are orthogonal in each window stay accurate where its points cluster.
    # Each is kept with its value and slope at the window's centre, and its mean square.
    one, zero = np.ones((len(u), 1)), np.zeros((len(u), 1))
    values, at_centre = np.broadcast_to(1.0, u.shape), np.stack([one, zero])
    polynomials = [(values, at_centre, one)]
    matrices = at_centre * values
    for _ in range(degree):
        values, at_centre = u * values, np.stack([zero, at_centre[0]])
        for lower, lower_at_centre, square in polynomials:
            share = mean(values, lower) / square
            values -= share * lower
            at_centre -= share * lower_at_centre
        square = mean(values, values)
        # Points that agree to rounding determine no further term.
        square[square < 1e-24] = np.inf
        polynomials.append((values, at_centre, square))
        matrices += at_centre / square * values
    matrices[1] /= reach[:, None]
    return np.asarray(matrices * local)


def _tree_vertices(x: Array, span: float) -> Array:
    """Where R fits: it halves the ascending rows `x` until a cell has a fifth of a window."""
    margin = 0.005 * (x[-1] - x[0])
    vertices = {x[0] - margin, x[-1] + margin}
    cell_rows, most_cells = int(len(x) * (span * 0.2)), max(len(x), 200)
    cells = [(0, len(x) - 1)]
    for first, last in cells:
        if last - first < max(cell_rows, 1) or len(cells) + 2 > most_cells:
            continue
        cut = _cut_between_ties(x, first, last)
        if x[cut] not in vertices:
            vertices.add(x[cut])
            cells += [(first, cut), (cut + 1, last)]
    return np.array(sorted(vertices))


def _cut_between_ties(x: Array, first: int, last: int) -> int:
    """The nearest row to the cell's middle that ends a run of ties; failing that, the middle."""
    middle, offset = (first + last) // 2, 0
    while first <= middle + offset < last:
        if x[middle + offset] != x[middle + offset + 1]:
            return middle + offset
        offset = -offset if offset > 0 else 1 - offset
    return middle


@shared_by_design
def _interpolated_fit(
    x: Array, counts: Index, weights: Array, points: Array, span: float
) -> Smoother:
    every_x = np.repeat(x, counts)
    vertices = _tree_vertices(every_x, span)
    # The small term keeps a product such as 0.29 × 100 from rounding down.
    reach = reach_of_nearest(every_x, max(int(len(every_x) * span + 1e-5), 1), vertices)
    least = np.maximum(
        reach_of_nearest(every_x, _FEWEST_ROWS, vertices),
        reach_of_nearest(x, _FEWEST_DISTINCT, vertices),
    )
    values, slopes = local_fit(x, weights, vertices, np.maximum(reach, least), 2)
    # The cubics are built on a unit range, since the cube of a user's x could overflow.
    cubics = scipy.interpolate.CubicHermiteSpline(
        on_unit_interval(vertices, x), values, slopes * np.ptp(x)
    )
    return Smoother(cubics(on_unit_interval(points, x)), weights, bool((reach < least).any()))


def _approximate_deltas(trace: float, n: int) -> tuple[float, float]:
    """R's δₖ ≈ n − tr L·exp(a zᵇ (1 − z)ᶜ exp g(z)), for δₖ = tr((I − L)(I − L)ᵀ)ᵏ.

    z runs from 0, where the smoother L interpolates, to 1, where it fits one quadratic.
    """
    z = np.interp(np.sqrt(3 / max(trace, 3)), [np.sqrt(3 / n), 1], [0, 1])
    correction = np.exp(np.interp(z, np.linspace(0, 1, 11), _DELTA_CORRECTION))
    a, b, c = _DELTA_CONSTANTS.T
    first, second = n - trace * np.exp(a * z**b * (1 - z) ** c * correction)
    # Where the fit all but interpolates, the formula can fall below these exact bounds.
    first = max(first, (n - trace) ** 2 / n)
    return first, max(second, first**2 / n)


class LocalBand(FamiliarBand):
    """A band around a local fit, which estimates the noise from residuals and ignores bias."""

    max_n = 2000

    def smoother(self, sample: Sample, plotted: PlotPoints) -> Smoother:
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
        smoother, truth = self.smoother(sample, PlotPoints.of(sample)), sample.truth_at(sample.x)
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
    """The ribbon of R's `loess` with its defaults: Ly ± t·s·‖row of L‖.

    L fits a local quadratic at each vertex of a k-d tree, and joins the fits' values and slopes
    by cubics. s² = RSS/δ₁, and Student's t has δ₁²/δ₂ degrees of freedom.

    References
    ----------
    Cleveland, Grosse and Shyu's `loess`, as in R 4.2.2 (`stats::loess`, `predict.loess`).
    """

    name = "loess"
    label = "Loess band (R's local quadratic)"
    conditions = WHITE_NOISE | {Condition.CONSTANT_NOISE}

    span: float = Number(
        "Span",
        "The share of the data in each local quadratic fit. A smaller span follows the data "
        "more closely.",
        0.02,
        1,
    ).default(0.75)

    def smoother(self, sample: Sample, plotted: PlotPoints) -> Smoother:
        rows = Rows.of(sample.rows, sample.n)
        return _interpolated_fit(sample.x, rows.counts, rows.weights, plotted.points, self.span)

    def build(self, sample: Sample) -> Band:
        plotted = PlotPoints.of(sample)
        smoother = self.smoother(sample, plotted)
        centre, scale, q = self._fit(smoother, sample, sample.y[None])
        facts = {"residual standard error": f"{scale.item():.3g}"} | self.facts(smoother)
        rows = Rows.of(sample.rows, sample.n).counts.sum()
        if rows < _GGPLOT_ROWS and not (self.simultaneous or smoother.widened):
            facts["same as"] = "ggplot's ribbon for these rows"
        return plotted.band(centre[0], q * scale * smoother.sd, critical_value=q, facts=facts)

    def judge(self, batch: Batch) -> Outcomes:
        first = batch.sample(0)
        smoother = self.smoother(first, PlotPoints.of(first))
        centre, scale, q = self._fit(smoother, first, batch.y)
        width = q * np.outer(scale, smoother.sd[: first.n])
        return judge_at_design(centre[:, : first.n], width, batch)

    def _fit(self, smoother: Smoother, sample: Sample, y: Array) -> tuple[Array, Array, float]:
        """For each row of `y` the fit and the residual scale; and the critical value."""
        rows, centre = Rows.of(sample.rows, sample.n), y @ smoother.matrix.T
        squares = (y - centre[:, : sample.n]) ** 2 @ rows.weights + rows.scatter.sum()
        first, second = _approximate_deltas(smoother.matrix.trace(), rows.counts.sum())
        q = studentised(self.normal_quantile(smoother.neighbour_correlation), first**2 / second)
        return centre, np.sqrt(squares / first), float(q)
