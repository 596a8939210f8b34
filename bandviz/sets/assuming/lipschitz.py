"""The band that is honest over all curves with |f(x) − f(y)| ≤ L|x − y|, monotone if asked."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.model.designs import Regular
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.parameters import ANY_UNITS
from bandviz.model.sample import Sample
from bandviz.model.truths import RandomTruth
from bandviz.sets.assuming.lipschitz_kernel import Cells, Smoother, Sums, optimal_smoother
from bandviz.sets.assuming.shapes import Monotone
from bandviz.sets.base import Assumptions, Claim, MethodAtLevel, Outcomes, UnderCorrelation
from bandviz.sets.batched import bonferroni
from bandviz.sets.requirements import honest_claim, verdict
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number

TREND_WORDS = {"any": "", "rising": " and never falls", "falling": " and never rises"}

# Truths mark a jump by two grid points 1e-9 apart; points closer still differ by rounding alone.
_ROUNDING_GAP = 1e-12
_JUMP_SLOPE = 1e7


@dataclass(frozen=True)
class SlopeLimits:
    """The curves that rise no faster than `rise` and fall no faster than `fall`."""

    rise: float
    fall: float

    @classmethod
    def of(cls, lipschitz: float, trend: str = "any") -> "SlopeLimits":
        return cls(lipschitz * (trend != "falling"), lipschitz * (trend != "rising"))

    @property
    def lipschitz(self) -> float:
        return max(self.rise, self.fall)

    @property
    def middle(self) -> float:
        return (self.rise - self.fall) / 2

    @property
    def half_range(self) -> float:
        """The Lipschitz constant of such a curve once the line of slope `middle` is taken away."""
        return (self.rise + self.fall) / 2

    def mirrored(self) -> "SlopeLimits":
        """The limits of −f."""
        return SlopeLimits(self.fall, self.rise)


@dataclass(frozen=True, eq=False)
class Envelope:
    """The highest and lowest curves within `limits` through intervals (..., knots) at the knots."""

    knots: Array
    limits: SlopeLimits
    lower: Array
    upper: Array

    @classmethod
    def through(cls, knots: Array, limits: SlopeLimits, lower: Array, upper: Array) -> "Envelope":
        run = knots - knots[0]
        floor = -_under_cones(-lower, run, limits.mirrored())
        return cls(knots, limits, floor, _under_cones(upper, run, limits))

    @property
    def empty(self) -> Mask:
        """Whether no such curve exists."""
        return np.asarray((self.lower > self.upper).any(axis=-1))

    def at(self, x: Array) -> tuple[Array, Array]:
        """The lower and upper edge at `x` within the knots. Chords would carry no guarantee."""
        left = np.searchsorted(self.knots[1:-1], x, side="right")
        after, before = x - self.knots[left], self.knots[left + 1] - x

        def ceiling(values: Array, limits: SlopeLimits) -> Array:
            from_left = values.take(left, axis=-1) + limits.rise * after
            from_right = values.take(left + 1, axis=-1) + limits.fall * before
            return np.asarray(np.minimum(from_left, from_right))

        return -ceiling(-self.lower, self.limits.mirrored()), ceiling(self.upper, self.limits)

    def corners(self) -> Array:
        """Every x at which an edge of a single envelope bends."""
        limits = self.limits
        if limits.lipschitz == 0:
            return self.knots
        left, right = self.knots[:-1], self.knots[1:]
        room = np.outer([limits.fall, limits.rise], right - left)
        shifts = (np.diff([self.upper, -self.lower]) + room) / (limits.rise + limits.fall)
        return np.union1d(self.knots, np.clip(left + shifts, left, right))


def _under_cones(values: Array, run: Array, limits: SlopeLimits) -> Array:
    """The highest curve within `limits` under `values`, by one running pass in each direction."""
    # A knot's own value stays out of the passes, where a large rise would round it away.
    result, rise, fall = values.copy(), limits.rise * run, limits.fall * run
    from_left = np.minimum.accumulate(values - rise, axis=-1)[..., :-1] + rise[1:]
    from_right = np.minimum.accumulate((values + fall)[..., :0:-1], axis=-1)[..., ::-1] - fall[:-1]
    np.minimum(result[..., 1:], from_left, out=result[..., 1:])
    np.minimum(result[..., :-1], from_right, out=result[..., :-1])
    return result


@dataclass(frozen=True)
class Refutation:
    """Between the two places `x`, f must somewhere be as steep as the line through the two `y`."""

    x: tuple[float, float]
    y: tuple[float, float]

    @property
    def slope(self) -> float:
        return abs((self.y[1] - self.y[0]) / (self.x[1] - self.x[0]))


@dataclass(frozen=True, eq=False)
class KnotFit:
    """The estimate ± `width` at the knots, and the envelope that those intervals leave."""

    q: float
    centre: Array
    width: Array
    envelope: Envelope

    @classmethod
    def of(
        cls,
        smoother: Smoother,
        limits: SlopeLimits,
        sums: Sums,
        sigma: float | Array,
        freedom: DegreesOfFreedom,
    ) -> "KnotFit":
        centre = smoother.estimate(sums) - limits.middle * smoother.line_bias
        q = float(freedom.critical_value(smoother.q))
        width = smoother.width(limits.half_range, sigma * (q / smoother.q))
        envelope = Envelope.through(smoother.cells.knots, limits, centre - width, centre + width)
        return cls(q, centre, width, envelope)

    @property
    def typical_width(self) -> float:
        """The catalog's w: the median over the knots, which ignores the wider ends."""
        return float(np.median(self.width))

    def refutation(self) -> Refutation | None:
        """The near ends of the two intervals that a curve within the limits falls most short of."""
        envelope = self.envelope
        if not envelope.empty:
            return None
        knots, limits = envelope.knots, envelope.limits
        ahead = knots - knots[np.argmax(envelope.lower - envelope.upper)]
        lower, upper = self.centre - self.width, self.centre + self.width
        high = np.argmax(lower - np.maximum(limits.rise * ahead, -limits.fall * ahead))
        low = np.argmin(upper + np.maximum(limits.fall * ahead, -limits.rise * ahead))
        (x0, y0), (x1, y1) = sorted([(knots[high], lower[high]), (knots[low], upper[low])])
        return Refutation((float(x0), float(x1)), (float(y0), float(y1)))


class LipschitzBands:
    """One sample's bands for any L. What does not depend on L is worked out once."""

    def __init__(self, sample: Sample, level: float, trend: str = "any") -> None:
        self.sample, self.level, self.trend = sample, level, trend
        self.sigma = sample.least_sigma
        if sample.balanced:
            self.cells = _regular_cells(sample.n)
        else:
            domain = sample.grid[0], sample.grid[-1]
            self.cells = Cells(sample.x, sample.relative_precision, domain)

    @cached_property
    def sums(self) -> Sums:
        return self.cells.sums(self.sample.y)

    @property
    def faintest_slope(self) -> float:
        """The slope that adds up, over the whole span, to one standard error of the mean."""
        return float(self.sigma / np.sqrt(self.cells.precision.sum()) / self.cells.span)

    def smoother(self, lipschitz: float) -> Smoother:
        slope = SlopeLimits.of(lipschitz, self.trend).half_range / self.sigma
        if not self.sample.balanced:
            return optimal_smoother(self.cells, slope, self.level)
        if slope > 0 and not self.sample.freedom.known:
            # Replicates then share a few sets of weights; the width grows by under 0.1%.
            slope = 2 ** (round(4 * np.log2(slope)) / 4)
        return _regular_smoother(self.sample.n, slope, self.level)

    def fit(self, lipschitz: float) -> KnotFit:
        smoother, freedom = self.smoother(lipschitz), self.sample.freedom
        limits = SlopeLimits.of(lipschitz, self.trend)
        return KnotFit.of(smoother, limits, self.sums, self.sigma, freedom)

    def band(self, fit: KnotFit, lower_bound: float) -> Band:
        grid, envelope, lipschitz = self.sample.grid, fit.envelope, fit.envelope.limits.lipschitz
        centre = np.interp(grid, envelope.knots, fit.centre)
        refuted, per = None, self.sample.axes.per_unit()
        if envelope.empty:
            width = np.interp(grid, envelope.knots, fit.width)
            lower, upper = centre - width, centre + width
            kind = "curve" if self.trend == "any" else f"{self.trend} curve"
            refuted = f"No {kind} with slope at most {lipschitz:.3g}{per} fits these data."
        else:
            lower, upper = envelope.at(grid)
            if self.trend != "any":
                # Halfway between the nearest monotone curves above and below the estimate.
                around = Envelope.through(envelope.knots, envelope.limits, fit.centre, fit.centre)
                centre = np.interp(grid, envelope.knots, (around.lower + around.upper) / 2)
            centre = np.clip(centre, lower, upper)
        rejects = ", which rejects this L" if lipschitz < lower_bound else ""
        facts = {} if refuted else {"Half-width w": f"{fit.typical_width:.3g}"}
        facts["Lower confidence bound on L"] = f"{lower_bound:.3g}{per}{rejects}"
        return Band(grid, centre, lower, upper, refuted=refuted, critical_value=fit.q, facts=facts)


@lru_cache(maxsize=4)
def _regular_cells(n: int) -> Cells:
    return Cells(Regular().points(n, 0, Lipschitz.end_gap), np.ones(n), (0.0, 1.0))


# Enough for a catalog's entries and the search for its claim.
@lru_cache(maxsize=128)
def _regular_smoother(n: int, slope: float, level: float) -> Smoother:
    return optimal_smoother(_regular_cells(n), slope, level)


@dataclass(frozen=True)
class _Windows:
    """Weighted least-squares summaries of windows; `sxx` and `sxy` are about their means."""

    weight: Array
    x: Array
    y: Array
    sxx: Array
    sxy: Array

    def join(self, offset: int, stride: int) -> "_Windows":
        """Every `stride`-th window joined to the one `offset` further on (Chan's update)."""
        a, b = slice(None, -offset, stride), slice(offset, None, stride)
        weight = self.weight[a] + self.weight[b]
        share = self.weight[b] / weight
        dx, dy = self.x[b] - self.x[a], self.y[b] - self.y[a]
        cross = self.weight[a] * share * dx
        return _Windows(
            weight,
            self.x[a] + share * dx,
            self.y[a] + share * dy,
            self.sxx[a] + self.sxx[b] + cross * dx,
            self.sxy[a] + self.sxy[b] + cross * dy,
        )


def lipschitz_lower_bound(sample: Sample, level: float) -> float:
    """A bound that lies below f's Lipschitz constant with probability `level`."""
    return steepest_window(sample, level)[0]


def steepest_window(sample: Sample, level: float) -> tuple[float, Refutation]:
    """The lower bound on L, and the window of the data that gives it, in O(n).

    A window's least-squares slope has a weighted mean of f's slopes as its expectation.
    """
    n, span, weight = sample.n, sample.x[-1] - sample.x[0], sample.relative_precision
    x, y = (sample.x - sample.x[0]) / span, (sample.y - sample.y[0]) / sample.least_sigma
    lengths = [*(1 << np.arange(1, (n - 1).bit_length())), n]
    windows, stride = _Windows(weight, x, y, np.zeros(n), np.zeros(n)), 1
    bound, sign, window = 0.0, 1.0, slice(0, n)
    for length in lengths:
        sxx = sxy = np.empty(0)
        if length < n:
            wanted = max(1, length // 4)
            windows, stride = windows.join(length // 2 // stride, wanted // stride), wanted
            sxx, sxy = windows.sxx, windows.sxy
        if length == n or (n - length) % stride:
            last = slice(n - length, None)
            dx, dy = (v[last] - np.average(v[last], weights=weight[last]) for v in (x, y))
            sxx = np.append(sxx, weight[last] @ dx**2)
            sxy = np.append(sxy, weight[last] @ (dx * dy))
        z = sample.freedom.critical_value(bonferroni(1 - level, len(lengths) * len(sxx)))
        bounds = (np.abs(sxy) - z * np.sqrt(sxx)) / sxx
        best = int(bounds.argmax())
        if bounds[best] > bound:
            start = min(best * stride, n - length)
            bound, sign, window = bounds[best], np.sign(sxy[best]), slice(start, start + length)
    slope, ends = float(bound * sample.least_sigma / span), sample.x[window][[0, -1]]
    mean_x, mean_y = (np.average(v[window], weights=weight[window]) for v in (sample.x, sample.y))
    line = mean_y + sign * slope * (ends - mean_x)
    return slope, Refutation(tuple(ends.tolist()), tuple(line.tolist()))


def steepest_slope(grid: Array, curve: Array) -> float:
    """The curve's Lipschitz constant on the grid; infinite across a jump."""
    span, gaps = grid[-1] - grid[0], np.diff(grid)
    apart = gaps > _ROUNDING_GAP * span
    slope = float(np.max(np.abs(np.diff(curve))[apart] / gaps[apart]))
    return np.inf if slope * span > _JUMP_SLOPE * np.ptp(curve) else slope


def true_lipschitz(experiment: Experiment) -> float:
    """The truth's own constant, on the points where bands are judged; infinite if it has none."""
    truth = experiment.truth
    if isinstance(truth, RandomTruth) or (truth.holder is not None and truth.holder < 1):
        return np.inf
    assert experiment.curve is not None
    return steepest_slope(experiment.grid, experiment.curve)


class Lipschitz(MethodAtLevel):
    """The highest and lowest L-Lipschitz curves through f̂(t) ± w at the knots t.

    w solves Σ (w − L|xᵢ − t|)₊²/σᵢ² = q², and f̂(t) weights Yᵢ by (w − L|xᵢ − t|)₊/σᵢ². So w is the
    worst bias plus q standard deviations, where q is the Hunter–Worsley quantile.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk). The formula
    is ours.
    """

    name = "lipschitz"
    label = "Lipschitz band (limited slope)"
    under_correlation = UnderCorrelation.WIDENS
    family = "Bands under an assumption"

    lipschitz: float = Number(
        "Lipschitz constant L",
        "The steepest slope that the curve is assumed to have, in units of y for each unit of "
        "x. A smaller L gives a narrower band, which is right only if the curve obeys it.",
        0,
        ANY_UNITS,
        log=True,
        slider=(0.1, 100),
    ).default(12.0)
    trend: str = Choice(
        "Also monotone",
        "Assume as well that f never falls, or that it never rises.",
        {"any": "No", "rising": "Rising", "falling": "Falling"},
    ).default("any")

    def claim(self, sample: Sample) -> Claim:
        condition = (
            f"If f is nowhere steeper than L = {self.lipschitz:.3g}{sample.axes.per_unit()}"
            f"{TREND_WORDS[self.trend]}"
        )
        return honest_claim(self.level, sample, condition, "the whole curve, between the data too,")

    def assumptions(self, experiment: Experiment) -> Assumptions:
        own = true_lipschitz(experiment)
        if np.isinf(own):
            return verdict(False, "is not Lipschitz")
        if self.trend != "any":
            shape = Monotone(mirror=self.trend == "falling").assumptions(experiment)
            if not shape.hold:
                return shape
        fact = f"has L = {own:.3g}{TREND_WORDS[self.trend]}"
        return verdict(own <= self.lipschitz * (1 + 1e-6), fact)

    def build(self, sample: Sample) -> Band:
        bands = LipschitzBands(sample, self.level, self.trend)
        return bands.band(bands.fit(self.lipschitz), lipschitz_lower_bound(sample, self.level))

    def judge(self, batch: Batch) -> Outcomes:
        hits, sizes = np.empty(len(batch), dtype=bool), np.empty(len(batch))
        sigma, freedom = batch.sigma.min(axis=1, keepdims=True), batch.freedom
        limits = SlopeLimits.of(self.lipschitz, self.trend)
        for smoother, rows in self._rows_by_smoother(batch).items():
            fit = KnotFit.of(
                smoother, limits, smoother.cells.sums(batch.y[rows]), sigma[rows], freedom
            )
            lower, upper = fit.envelope.at(batch.experiment.grid)
            truth, refuted = batch.truth_on_grid[rows], fit.envelope.empty
            hits[rows] = ((lower <= truth) & (truth <= upper)).all(axis=1) & ~refuted
            sizes[rows] = np.where(refuted, 0, (upper - lower).mean(axis=1) / 2)
        return Outcomes(hits, sizes)

    def _rows_by_smoother(self, batch: Batch) -> dict[Smoother, list[int]]:
        """The replicates that share their weights: all of them, unless the noise is estimated."""

        def smoother(row: int) -> Smoother:
            bands = LipschitzBands(batch.sample(row), self.level, self.trend)
            return bands.smoother(self.lipschitz)

        if batch.same_noise:
            return {smoother(0): list(range(len(batch)))}
        groups: dict[Smoother, list[int]] = {}
        for row in range(len(batch)):
            groups.setdefault(smoother(row), []).append(row)
        return groups
