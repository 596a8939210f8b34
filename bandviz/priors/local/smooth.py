"""The default band on own data: a smoothing spline that turns rough only where the data pay for it.

The prior is a local linear trend. Over a gap h_i the slope takes a step of variance (G_b + b_i)·h_i
and the level one of variance (G_a + a_i)·h_i. With R_i a step's squared score, E_i the score's
variance and S `window_sums`, each round multiplies

    a_i by S[a·R]_i / (S[a·E]_i + toll),

and likewise the others. This is the Fellner–Schall update with a toll, in degrees of freedom: a
variance dies out unless it explains more than that. The band is the posterior's, plus a margin for
each way in which the fit can be wrong. The constants come from simulation; there is no theorem.

References
----------
Wood and Fasiolo (2017), A generalized Fellner–Schall method for smoothing parameter optimization,
Biometrics 73, 1071–1081.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandviz.arrays import Array, interpolate_rows
from bandviz.priors.local.envelope import (
    LEAST_FREEDOM,
    Allowance,
    Limits,
    global_scale,
    window_sums,
)
from bandviz.priors.local.integrated import IntegratedSteps
from bandviz.priors.local.likelihood import Likelihood

_MANY_ROWS = 1000
_ROUNDS = 8
# The tolls reach their full size in this round, so that a feature first has time to show.
_FULL_TOLL_ROUND = 3
# In degrees of freedom: the toll on each variance, and the windows of the two local ones.
_LOCAL_LEVEL_TOLL, _GLOBAL_LEVEL_TOLL, _LOCAL_SLOPE_TOLL = 1.9, 1.5, 1.0
_LEVEL_WINDOW, _SLOPE_WINDOW = 2.5, 3.0
# The window and toll of the slope where it must follow every feature alone.
_WITHOUT_JUMPS = 1.5, 0.4
# Over the data's information: the level's first variance for each row, and the least variance of
# the slope, below which a weak signal is fitted as a line.
_FIRST_LEVEL = 12
_LEAST_SLOPE = 400
# No variance dies out altogether, which would end in 0/0.
_TINY = 1e-30


class Variances(NamedTuple):
    """G_a (R, 1), a_i (R, n − 1), G_b and b_i, for each unit of x."""

    global_level: Array
    local_level: Array
    global_slope: Array
    local_slope: Array

    def posterior(self, data: Likelihood) -> IntegratedSteps:
        level, slope = self.global_level + self.local_level, self.global_slope + self.local_slope
        return IntegratedSteps(data, slope, level)


def fit_variances(data: Likelihood, jumps: bool) -> Variances:
    """Without `jumps` the level takes no steps, so that the curve has a slope."""
    least_slope = _LEAST_SLOPE / data.information
    global_slope = global_scale(IntegratedSteps, data, least_slope, step=3.0)
    level = _first_level_variances(data) if jumps else (np.zeros_like(least_slope),) * 2
    found = Variances(*level, global_slope, global_slope)
    for done in range(_ROUNDS):
        share_of_toll = min((done + 1) / _FULL_TOLL_ROUND, 1)
        # Squared factors converge in half the rounds; the first round is too far off for them.
        found = _updated(found, data, jumps, share_of_toll, power=min(done + 1, 2))
        found = found._replace(global_slope=np.maximum(found.global_slope, least_slope))
    return found


def _first_level_variances(data: Likelihood) -> tuple[Array, Array]:
    rows = data.counts.sum()
    overall = _FIRST_LEVEL * min(rows, _MANY_ROWS) / data.information
    noise = data.variance * data.counts
    # A feature among noisy rows is taller than one among quiet rows, and must start so.
    local = overall * _larger_of_pairs(noise) / np.median(noise, axis=1, keepdims=True)
    if rows > _MANY_ROWS:
        # However many rows there are, a feature of a few must be able to pay its toll.
        step = _FIRST_LEVEL / _MANY_ROWS * data.inflation * _larger_of_pairs(data.variance)
        local = step / np.maximum(data.gaps, data.resolution)
    return overall, local


def _updated(
    old: Variances, data: Likelihood, jumps: bool, share_of_toll: float, power: int
) -> Variances:
    posterior = old.posterior(data)
    level, slope = posterior.level_scores, posterior.slope_scores
    freedom = np.maximum(posterior.jumps * level[1] + posterior.c * slope[1], LEAST_FREEDOM)

    def paid(variance: Array, sums: Array, toll: float) -> Array:
        explained, expected = sums
        return np.asarray(
            variance * (explained / (expected + share_of_toll * toll)) ** power + _TINY
        )

    level_near = window_sums(old.local_level * level, freedom / _LEVEL_WINDOW)
    slope_window, slope_toll = (_SLOPE_WINDOW, _LOCAL_SLOPE_TOLL) if jumps else _WITHOUT_JUMPS
    slope_near = window_sums(old.local_slope * slope, freedom / slope_window)
    level_total, slope_total = level.sum(axis=2, keepdims=True), slope.sum(axis=2, keepdims=True)
    return Variances(
        paid(old.global_level, old.global_level * level_total, _GLOBAL_LEVEL_TOLL),
        paid(old.local_level, level_near, _LOCAL_LEVEL_TOLL),
        old.global_slope * slope_total[0] / slope_total[1],
        paid(old.local_slope, slope_near, slope_toll),
    )


@dataclass(frozen=True)
class Margins:
    """The weight of each margin that `SmoothFit` describes under the same name."""

    sharper_features: float = 0.92
    rough_curve: float = 0.85
    finer_detail: float = 2.5
    leaning_residuals: float = 7.5
    ends: float = 1.5
    hinted_jumps: float = 3.7
    rough_neighbourhood: float = 2.1
    skewed_noise: float = 0.52
    correlated_noise: float = 0.7


# The margins do some of the work of the simultaneous quantile, which is cut to this share.
_QUANTILE_SHARE = 0.855


@dataclass(frozen=True, eq=False)
class SmoothFit:
    """The fitted variances of R samples, and their band. Build it with `of`.

    A margin is in posterior deviations: (R, n) for both sides, or (2, R, n) for below and above.
    """

    # The design before any pooling.
    x: Array
    data: Likelihood
    outliers: bool
    # Whether the level may take steps. Without them the curve has a slope.
    jumps: bool = True
    margins: Margins = Margins()

    @classmethod
    def of(cls, data: Likelihood, outliers: bool = False) -> "SmoothFit":
        """With `outliers`, lone points count for less in choosing the variances, and only there."""
        return cls(data.x, data.pooled(), outliers)

    @cached_property
    def variances(self) -> Variances:
        return fit_variances(self._seen, self.jumps)

    @cached_property
    def posterior(self) -> IntegratedSteps:
        return self.variances.posterior(self.data)

    @property
    def scales(self) -> Array:
        """The slope's variance, plus that which would give a spline the level's freedom."""
        density = self.posterior.jumps * self.posterior.level_scores[1] / self.data.gaps
        return np.asarray(self.posterior.c + 64 * density**4 / self.data.information)

    @property
    def typical(self) -> Array:
        return np.asarray(np.median(self.scales, axis=1, keepdims=True))

    def band(
        self, level: float, points: Array | None = None, allowance: Allowance = np.asarray
    ) -> Limits:
        posterior, weight = self.posterior, self.margins
        q = allowance(posterior.simultaneous_quantile(level))[:, None]
        pointed = (
            weight.sharper_features * self._beyond(self._sharper_features, q, q)
            + weight.rough_curve * self._may_be_rough * self._beyond(self._rough_curve, q, q)
            + weight.finer_detail * self._beyond(self._finer_detail, 0.55 * q, q)
            + weight.leaning_residuals * self._leaning_residuals
            + weight.ends * self._ends
        )
        missed = (
            self._rounded(pointed)
            + weight.hinted_jumps * self._hinted_jumps
            + weight.rough_neighbourhood * q * self._rough_neighbourhood
        )
        multiples = (
            _QUANTILE_SHARE * q
            + np.minimum(missed, self._most_missed)
            + weight.skewed_noise * self._skewed_noise
            + weight.correlated_noise * self.data.rho
        )
        if points is None and len(self.x) == len(self.data.x):
            centre, (below, above) = posterior.mean, multiples * posterior.sd
        else:
            points = self.x if points is None else points
            centre, (below, above) = posterior.mean_at(points), self._widths_at(points, multiples)
        return Limits(centre, centre - below, centre + above)

    def slope_band(self, level: float, allowance: Allowance = np.asarray) -> Limits:
        """The band for f′ at the design points, from a fit in which the level takes no steps.

        The prior takes the slope to be far rougher than most are, so few margins are needed.
        """
        fit = self._without_jumps
        slope, local = fit.posterior.slope, fit.variances.local_slope
        sharper = replace(fit.posterior, c=fit.posterior.c + 3 * local).slope
        q = allowance(slope.simultaneous_quantile(level))[:, None]
        reach = (_both_sides(sharper.mean - slope.mean) + 0.6 * q * sharper.sd) / slope.sd
        multiples = np.maximum(0.8 * q, 1.25 * reach) + 5 * fit._ends
        centre = slope.mean_at(self.x)
        below, above = interpolate_rows(self.data.x, multiples * slope.sd, self.x)
        return Limits(centre, centre - below, centre + above)

    @cached_property
    def _without_jumps(self) -> "SmoothFit":
        return replace(self, jumps=False)

    @cached_property
    def _sharper_features(self) -> IntegratedSteps:
        """A fit that makes up for the tolls on the local variances, and allows a likely jump."""
        squared, variance = self.posterior.level_scores
        hinted = 0.3 * np.maximum(squared / variance - 2.5**2, 0) / variance
        _, level, _, slope = self.variances
        sharper = self.variances._replace(local_level=4 * level + hinted, local_slope=17 * slope)
        return sharper.posterior(self.data)

    @cached_property
    def _rough_curve(self) -> IntegratedSteps:
        """A curve that is faintly rough all along cannot pay the toll, so this fit asks none."""
        freedom = self._leverage.sum(axis=1, keepdims=True)
        # Brownian motion with this variance has about as much freedom as the fit.
        level = np.maximum(self.variances.global_level, 5 * freedom**2 / self.data.information)
        trial = self.variances._replace(global_level=level).posterior(self._seen)
        explained, expected = trial.level_scores.sum(axis=2, keepdims=True)
        # One long step of the update, and then an upper bound rather than an estimate.
        level = 6 * level * np.minimum(explained / expected, 3) ** 5
        return self.variances._replace(global_level=level).posterior(self.data)

    @cached_property
    def _may_be_rough(self) -> Array:
        """About 1 if the fit looks like a rough curve's, and less otherwise.

        A rough curve is fitted as nearly a line if faint, and else as many bends or jumps. It
        seldom looks like a few bends, or like a few features with calm between them.
        """
        freedom = self._leverage.sum(axis=1, keepdims=True)
        of_jumps, of_bends = (
            (local * scores[1]).sum(axis=1, keepdims=True)
            for local, scores in [
                (self.variances.local_level, self.posterior.level_scores),
                (self.variances.local_slope, self.posterior.slope_scores),
            ]
        )
        no_jumps = np.interp(of_jumps, [0, 2.5], [1, 0])
        nearly_a_line = np.interp(freedom, [5, 9], [1, 0]) * no_jumps
        bent_all_along = np.interp(freedom - of_jumps - of_bends, [7, 12], [0, 1])
        many_jumps = np.interp(freedom, [9, 12], [0, 1]) * (1 - no_jumps)
        return np.asarray(0.18 + 0.73 * nearly_a_line + 0.82 * bent_all_along + 0.25 * many_jumps)

    @cached_property
    def _most_missed(self) -> Array:
        """Detail of over 2.5 deviations of the noise would show, and less where y is followed."""
        leverage = self._leverage / self.data.counts
        deviations = 2.5 - 1.5 * np.minimum(leverage, 1)
        # A stretch may be quiet by chance, so it counts as no quieter than the median.
        quietness = np.minimum(self.data.variance * self.data.counts, 1)
        return np.asarray(deviations / np.sqrt(leverage * quietness))

    @cached_property
    def _hinted_jumps(self) -> Array:
        """How far the score of a step in the level exceeds 1.5 of its standard errors, nearby."""
        squared, variance = self.posterior.level_scores
        excess = np.pad(np.maximum(np.sqrt(squared / variance) - 1.5, 0), ((0, 0), (1, 1)))
        terms = np.stack([_larger_of_pairs(excess), np.ones_like(self._leverage)])
        total, weight = window_sums(terms, self._leverage / 0.3)
        return np.asarray(total / weight)

    @cached_property
    def _leaning_residuals(self) -> Array:
        """Smoothing the residuals shows what smoothing took away, as at the tip of a cusp."""
        missed = replace(self.posterior, data=self.data.with_values(self.posterior.residuals)).mean
        return np.maximum(_both_sides(missed / self.posterior.sd) - 0.35, 0)

    @cached_property
    def _finer_detail(self) -> IntegratedSteps:
        """A fit that follows detail less than half as wide."""
        return replace(self.posterior, c=30 * self.posterior.c)

    @cached_property
    def _rough_neighbourhood(self) -> Array:
        """Next to a stretch of fine detail there is often more of it, too faint to be fitted."""
        counts = np.broadcast_to(self.data.counts, self._leverage.shape)
        sd = self.posterior.sd
        # The mean of the posterior's variance nearby, under the weights of the data.
        terms = np.stack([np.minimum(self._leverage, 0.3 * counts), self._leverage / sd**2])
        leverage, precision = window_sums(terms, counts / (0.05 * len(self.x)))
        return np.asarray(np.maximum(np.sqrt(leverage / precision) / sd - 1.15, 0))

    @cached_property
    def _ends(self) -> Array:
        """A bend at an end has data on one side only, and is the hardest to see."""
        along = np.cumsum(self._leverage, axis=1) - self._leverage / 2
        distance = np.minimum(along - along[:, :1], along[:, -1:] - along)
        return np.asarray(np.exp(-distance / 0.3))

    @cached_property
    def _skewed_noise(self) -> Array:
        """The residuals' skewness, on the side of the long tail, if that side is clear.

        A stretch that lacks its share of rare large values looks both low and quiet.
        """
        residuals = self.posterior.residuals / np.sqrt(self.data.variance)
        residuals = residuals - residuals.mean(axis=1, keepdims=True)
        second, third = (np.mean(residuals**k, axis=1, keepdims=True) for k in (2, 3))
        skewness = np.clip(third / (second + _TINY) ** 1.5, -5, 5)
        # Under symmetric noise, the share of residuals below their mean varies by about 0.3/√n.
        below = np.mean(residuals < 0, axis=1, keepdims=True)
        lopsided = (below - 0.5) / 0.3 * np.sqrt(len(self.data.x) / self.data.inflation)
        clear = np.clip(lopsided * np.sign(skewness) - 2, 0, 1)
        return np.maximum(_both_sides(clear * skewness), 0)

    def _beyond(self, other: IntegratedSteps, other_q: Array, q: Array) -> Array:
        """How far the `other` posterior's band reaches past this one's."""
        reach = _both_sides(other.mean - self.posterior.mean) + other_q * other.sd
        return np.maximum(reach / self.posterior.sd - q, 0)

    def _rounded(self, margins: Array) -> Array:
        """Smoothed, so that the edges have no horns."""
        lengths, sd = np.minimum(self._leverage / 0.15, 1.5), self.posterior.sd
        sums = window_sums(np.concatenate([margins * sd, np.ones_like(sd)[None]]), lengths)
        sums = window_sums(sums, lengths)
        return np.asarray(sums[:2] / sums[2] / sd)

    def _widths_at(self, points: Array, multiples: Array) -> Array:
        """Straight between design points, but bulging in a long gap and past the ends.

        In a short gap the posterior's bulge would only put a spike on either side of a jump.
        """
        data, sd = self.data, self.posterior.sd
        widths = interpolate_rows(data.x, multiples * sd, points)
        step, _, beyond = data.locate(points)
        around = np.pad(data.gaps, 1, mode="reflect")
        # Long means beside the range, the usual gap and the next. Doses that double have none.
        usual = np.maximum(4 * np.minimum(around[:-2], around[2:]), 2 * np.median(data.gaps))
        long = np.clip(data.gaps / np.maximum(usual, 0.02) - 1, 0, 1)
        share = np.where(beyond == 0, long[step], 1.0)
        at = points[bulging := share > 0]
        bulge = np.maximum(self.posterior.sd_at(at) - interpolate_rows(data.x, sd, at), 0)
        widths[..., bulging] += share[bulging] * bulge * interpolate_rows(data.x, multiples, at)
        return widths

    @cached_property
    def _leverage(self) -> Array:
        """Each point's degrees of freedom: exact for independent noise, and roughly otherwise."""
        noise = self.data.unit**2 * self.data.variance * self.data.inflation
        return np.maximum(self.posterior.sd**2 / noise, LEAST_FREEDOM)

    @cached_property
    def _seen(self) -> Likelihood:
        return self.data.discounting_outliers() if self.outliers else self.data


def _both_sides(values: Array) -> Array:
    """(2, R, n): how far `values` lie below 0, and above."""
    return np.stack([-values, values])


def _larger_of_pairs(values: Array) -> Array:
    return np.maximum(values[:, :-1], values[:, 1:])
