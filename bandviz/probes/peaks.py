"""Peak probes: the location and height of a window's greatest value, under an assumption.

The bare ball holds a tall spike anywhere, so each probe states a number of cosines J or a bound
on the curvature. The answers hold whenever the ball covers and the assumption is true.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, isfinite, nan
from numbers import Integral

import numpy as np

from bandviz.arrays import Array, Mask, interpolate_rows
from bandviz.errors import InputError
from bandviz.probes.linear import Span
from bandviz.probes.models import is_negligible
from bandviz.probes.peaks_search import CosineSlice, Region, cosine_slice, curvature_region
from bandviz.sets.balls.base import Balls, Samples
from bandviz.sets.balls.cosines import affordable_terms, orthonormal_cosines
from bandviz.sets.results import Ball

_MOST_TERMS = 128
# `surely_right` shifts the truth sideways by this share of the range of x.
_NUDGE = 0.002


@dataclass(frozen=True)
class Peak:
    """What a ball allows of the greatest value at the design points in a window."""

    # The first and the last design point in the window.
    window: Span
    # Where the ball's centre is greatest, and its value there.
    centre_location: float
    centre_height: float
    # NaN if refuted.
    location: Span = (nan, nan)
    height: Span = (nan, nan)
    # Why no curve in the ball meets the assumption.
    refuted: str | None = None
    # Under J, curves in the ball that attain the ends: earliest, latest, lowest and highest.
    curves: Mapping[str, Array] = field(default_factory=dict, compare=False, repr=False)
    # −1 for a trough, where the fields describe the least value.
    sign: int = 1

    @property
    def unconstrained(self) -> bool:
        """Whether `location` reaches an edge, so that there may be no peak inside the window."""
        return self.location[0] <= self.window[0] or self.location[1] >= self.window[1]

    @property
    def status(self) -> str:
        return "refuted" if self.refuted else "unconstrained" if self.unconstrained else "located"

    def place(self, write: Callable[[float], str]) -> str:
        """`location` in words, with `write` for each end."""
        edge = ", which reaches the window's edge" if self.unconstrained else ""
        (start, end), fitted = self.location, self.centre_location
        moved = f", as the assumption rules out the fitted curve's {write(fitted)}"
        return f"{write(start)} to {write(end)}{edge}{'' if start <= fitted <= end else moved}"


def most_terms(n: int) -> int:
    """The largest J that the probes accept on `n` points."""
    return affordable_terms(n, min(n, _MOST_TERMS))


def window_points(x: Array, window: Span) -> slice:
    """The design points from one end of `window` to the other, both included."""
    if np.shape(window) != (2,) or np.isnan(window).any():
        raise InputError("A window must be two numbers, its ends.")
    low, high = sorted(window)
    first, stop = int(np.searchsorted(x, low)), int(np.searchsorted(x, high, side="right"))
    if stop - first < 3:
        held = ("no design point", "one design point", "two design points")[stop - first]
        raise InputError(
            f"The window from {low:.6g} to {high:.6g} holds {held}, and a peak needs three: "
            f"the design runs from {x[0]:.6g} to {x[-1]:.6g}."
        )
    return slice(first, stop)


def curve_peak(x: Array, values: Array, window: Span, sign: int = 1) -> tuple[float, float]:
    """The location and height of one curve's peak: what the probes' intervals are for."""
    points = window_points(x, window)
    top = points.start + (sign * values[points]).argmax()
    return float(x[top]), float(values[top])


def probe_peaks(
    ball: Ball, windows: Sequence[Span], *, terms: int | None = None, curvature: float | None = None
) -> list[Peak]:
    """The peak in each window, under exactly one assumption.

    `terms`: f is a sum of the first J cosines. `curvature`: |f″| is at most this within each
    window, in units of y per x².
    """
    _check_assumption(len(ball.x), terms, curvature)
    points = [window_points(ball.x, window) for window in windows]
    peaks = [
        Peak((float(ball.x[held][0]), float(ball.x[held][-1])), *curve_peak(ball.x, ball.centre, w))
        for held, w in zip(points, windows, strict=True)
    ]
    if ball.radius <= 0:
        return [replace(peak, refuted="The ball is empty: its radius is 0.") for peak in peaks]

    # Both assumptions allow any constant, and a large one would swamp the rounding allowance.
    offset = float(np.median(ball.centre))
    level = replace(ball, centre=ball.centre - offset)
    if curvature is not None:
        reason = f"No curve in the ball has |f″| ≤ {curvature:.3g} throughout the window."
        regions = [curvature_region(level, held, curvature) for held in points]
        return [
            replace(peak, refuted=reason) if region.is_empty() else _search(peak, region, offset)
            for peak, region in zip(peaks, regions, strict=True)
        ]
    assert terms is not None
    within = cosine_slice(level, int(terms))
    if within is None:
        reason = f"No curve in the ball is a sum of the first {terms} cosines."
        return [replace(peak, refuted=reason) for peak in peaks]
    return [
        _search(peak, within.region(held), offset, within)
        for peak, held in zip(peaks, points, strict=True)
    ]


def _check_assumption(n: int, terms: object, curvature: float | None) -> None:
    if (terms is None) == (curvature is None):
        raise InputError("A peak needs one assumption: give terms or curvature.")
    if curvature is not None:
        if not (isfinite(curvature) and curvature >= 0):
            raise InputError(f"The curvature bound must be finite and at least 0; got {curvature}.")
    elif not (isinstance(terms, Integral) and 1 <= int(terms) <= most_terms(n)):
        raise InputError(
            f"Peak probes on {n:,} points take J from 1 to {most_terms(n)}; got {terms}."
        )


def _search(peak: Peak, region: Region, offset: float, within: CosineSlice | None = None) -> Peak:
    location, low, high = region.locations(), region.least_height(), region.greatest_height()
    curves = {}
    if within:
        ends = region.witnesses(location, low)
        curves = {end: offset + within.centre + within.axes @ z for end, z in ends.items()}
    return replace(peak, location=location, height=(offset + low, offset + high), curves=curves)


def probe_troughs(
    ball: Ball, windows: Sequence[Span], *, terms: int | None = None, curvature: float | None = None
) -> list[Peak]:
    """The trough in each window, found as the peak of −f."""
    mirrored = replace(ball, centre=-ball.centre)
    opposite = {"lowest": "highest", "highest": "lowest"}
    return [
        replace(
            peak,
            centre_height=-peak.centre_height,
            height=(-peak.height[1], -peak.height[0]),
            curves={opposite.get(end, end): -values for end, values in peak.curves.items()},
            sign=-1,
        )
        for peak in probe_peaks(mirrored, windows, terms=terms, curvature=curvature)
    ]


def height_ratio(numerator: Peak, denominator: Peak) -> Span:
    """An outer bound on the ratio of two heights.

    It is infinite if the denominator may be 0, and NaN if either peak's assumption is refuted.
    """
    if numerator.refuted or denominator.refuted:
        return nan, nan
    if denominator.height[0] <= 0 <= denominator.height[1]:
        return -inf, inf
    corners = [top / bottom for top in numerator.height for bottom in denominator.height]
    return min(corners), max(corners)


def peak_holds(peak: Peak, x: Array, truth: Array) -> bool:
    """Whether the true peak's height and location lie in their intervals."""
    location, height = curve_peak(x, truth, peak.window, peak.sign)
    return peak.location[0] <= location <= peak.location[1] and (
        peak.height[0] <= height <= peak.height[1]
    )


def cosine_gap(ball: Ball, curve: Array, terms: int) -> float:
    """The distance from `curve` to the sums of the first `terms` cosines; 0 if it is one."""
    columns, whitened = orthonormal_cosines(ball.x, ball.metric, terms), ball.metric.whiten(curve)
    gap = float(np.sqrt(np.mean((whitened - columns @ (whitened @ columns)) ** 2)))
    return 0.0 if is_negligible(gap, ball, curve) else gap


def surely_right(
    samples: Samples, balls: Balls, windows: list[Span], terms: int, truth: Array
) -> Mask:
    """Replicates whose peak probes are sure to be right, found without the search.

    They are right if the ball holds two sums of cosines that peak at the true height, one on either
    side of the true location. The truth, moved a little each way, nearly always gives such a pair.
    """
    x, metric, sure = samples.x, samples.metric, np.ones(len(truth), dtype=bool)
    if not windows:
        return sure
    columns = orthonormal_cosines(x, metric, terms)
    for side in (-1, 1):
        moved = interpolate_rows(x, truth, x - side * _NUDGE * np.ptp(x))
        witness = metric.colour(metric.whiten(moved) @ columns @ columns.T)
        for points in (window_points(x, window) for window in windows):
            true, found = truth[:, points], witness[:, points]
            lift = true.max(axis=1, keepdims=True) - found.max(axis=1, keepdims=True)
            sure &= side * (found.argmax(axis=1) - true.argmax(axis=1)) >= 0
            sure &= metric.norm(witness + lift - balls.centres) < balls.radii
    return sure


def peaks_right(ball: Ball, windows: list[Span], terms: int, truth: Array) -> bool:
    peaks = probe_peaks(ball, windows, terms=terms)
    if peaks[0].refuted:
        # All that a refuted probe says is that the assumption is false.
        return cosine_gap(ball, truth, terms) > 0
    return all(peak_holds(peak, ball.x, truth) for peak in peaks)
