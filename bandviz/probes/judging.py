"""Whether a probe's answer is right about a known truth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bandviz.arrays import Array, Mask, interpolate_rows
from bandviz.probes.linear import Span
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, curve_peak, probe_peaks, window_points
from bandviz.sets.balls.base import Fits, Rows
from bandviz.sets.balls.cosines import orthonormal_cosines
from bandviz.sets.results import Ball

# A truth this near a family, as a share of its own variation, is a member of it.
_MEMBER = 1e-6
# A witness is the truth, moved sideways by this share of the range of x.
_NUDGE = 0.002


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
    return 0.0 if _negligible(gap, ball, curve) else gap


def witnessed(rows: Rows, fits: Fits, windows: list[Span], terms: int, truth: Array) -> Mask:
    """Replicates whose peak probes are sure to be right, found without the search.

    They are right if the ball holds two sums of cosines that peak at the true height, one on either
    side of the true location. The truth, moved a little each way, nearly always gives such a pair.
    """
    x, metric, sure = rows.x, rows.metric, np.ones(len(truth), dtype=bool)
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
            sure &= metric.norm(witness + lift - fits.centres) < fits.radii
    return sure


def peaks_right(ball: Ball, windows: list[Span], terms: int, truth: Array) -> bool:
    peaks = probe_peaks(ball, windows, terms=terms)
    if peaks[0].refuted:
        # All that a refuted probe says is that the assumption is false.
        return cosine_gap(ball, truth, terms) > 0
    return all(peak_holds(peak, ball.x, truth) for peak in peaks)


def wronged(check: Callable[[Ball], ModelCheck], ball: Ball, truth: Array) -> bool:
    """Whether the ball rejects a family to which the truth belongs."""
    if not check(ball).rejected:
        return False
    return _negligible(check(replace(ball, centre=truth)).distance, ball, truth)


def _negligible(distance: float, ball: Ball, curve: Array) -> bool:
    variation = ball.metric.norm(curve - curve.mean())
    return bool(distance <= _MEMBER * variation + 1e-12 * ball.metric.norm(curve))
