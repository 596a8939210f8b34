"""Model checks on the number of peaks: does the ball hold a curve with at most k of them?"""

from functools import cache

import numpy as np
import scipy

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.probes.models import ModelCheck
from bandviz.sets.results import Ball

# The search is quadratic in the number of peaks and of troughs that it tries.
_MOST_TURNS = 20


def check_peak_count(ball: Ball, peaks: int) -> ModelCheck:
    """Curves with at most `peaks` interior local maxima; an end of the design is not a peak.

    Such a curve falls, then rises, `peaks` + 1 times over. The nearest one turns only where the
    centre does, so a dynamic programme over the centre's turning points finds it.
    """
    if ball.metric.correlated or not 0 <= peaks <= 10:
        raise InputError("Counting peaks needs independent errors, and from 0 to 10 peaks.")
    centre, n = ball.centre, len(ball.x)
    weights = ball.metric.whiten(np.ones(n)) ** 2
    tops, bottoms = _turns(centre), _turns(-centre)
    cuts = sorted({0, n, *tops[:_MOST_TURNS].tolist(), *bottoms[:_MOST_TURNS].tolist()})

    def fit(start: int, stop: int, rising: bool) -> Array:
        part = slice(start, stop)
        fitted = scipy.optimize.isotonic_regression(
            centre[part], weights=weights[part], increasing=rising
        )
        return np.asarray(fitted.x)

    @cache
    def cost(start: int, stop: int, rising: bool) -> float:
        if start == stop:
            return 0.0
        return float(weights[start:stop] @ (fit(start, stop, rising) - centre[start:stop]) ** 2)

    # For each cut, the least cost up to it, and the pieces that achieve it.
    best: dict[int, tuple[float, list[tuple[int, int, bool]]]] = {0: (0.0, [])}
    for rising in [False, True] * (peaks + 1):
        best = {
            stop: min(
                (so_far + cost(start, stop, rising), [*pieces, (start, stop, rising)])
                for start, (so_far, pieces) in best.items()
                if start <= stop
            )
            for stop in cuts
        }
    nearest = np.concatenate([fit(*piece) for piece in best[n][1] if piece[0] < piece[1]])
    count = {0: "no peak", 1: "one peak only"}.get(peaks, f"at most {peaks} peaks")
    exact = max(len(tops), len(bottoms)) <= _MOST_TURNS
    return ModelCheck.of(ball, f"curve with {count}", nearest, exact=exact)


def _turns(curve: Array) -> Index:
    """The local maxima, the most prominent first."""
    where, properties = scipy.signal.find_peaks(curve, prominence=0)
    return np.asarray(where[np.argsort(-properties["prominences"], kind="stable")])
