"""A simultaneous band from posterior draws that came from elsewhere, such as PyMC or Stan.

The pointwise interval is stretched about the median, by one factor above and another below, so
the band keeps the draws' skew. Each draw is scored against an interval made without it, so the
factors hold `level` of new draws, and not only of those at hand.
"""

import math
from dataclasses import field
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.sample import Sample
from bandviz.sets.base import Claim, Guarantee, MethodAtLevel
from bandviz.sets.results import Band
from bandviz.wording import percent

# The names that ArviZ gives to the dimensions along which draws lie.
_DRAW_DIMENSIONS = ("chain", "draw", "sample")
_FOLDS = 5
# At least so many draws must fall outside the band, and there must be so many in all.
_FEWEST_OUTSIDE, _FEWEST_DRAWS = 10, 100
POINTWISE = "pointwise ribbon"


def as_draws(given: Any, points: int) -> Array:
    """(draws, points), from an array or an xarray, with each chain's draws kept in order."""
    if hasattr(given, "data_vars"):
        if len(names := list(given.data_vars)) != 1:
            choices = f": choose among {', '.join(map(repr, names))}" if names else ""
            raise InputError(f"The draws must be one variable, such as posterior['f']{choices}.")
        given = given[names[0]]
    if leading := [name for name in _DRAW_DIMENSIONS if name in getattr(given, "dims", ())]:
        given = given.transpose(*leading, ...)
        if given.ndim != len(leading) + 1:
            raise InputError(f"The draws need one dimension along x; they have {given.dims}.")
    try:
        draws: Array = np.ma.filled(np.ma.asarray(given, dtype=float), np.nan)
    except (TypeError, ValueError):
        raise InputError("The draws must be an array of numbers, with a row for each.") from None
    if draws.ndim == 2 and not leading and draws.shape[0] == points != draws.shape[1]:
        draws = draws.T
    if draws.ndim not in (2, 3) or draws.shape[-1] != points:
        raise InputError(
            f"For {points:,} values of x, the draws must have the shape (draws, {points}) or "
            f"(chains, draws, {points}); got {draws.shape}."
        )
    draws = draws.reshape(-1, points)
    if (bad := np.argwhere(~np.isfinite(draws))).size:
        row, column = bad[0]
        raise InputError(f"The draws must be finite, but draw {row} has {draws[row, column]}.")
    return np.asarray(draws)


def band_from_draws(x: Array, draws: Array, level: float) -> Band:
    """`draws` is (S, len(x)). The band's outline is the usual pointwise ribbon."""
    needed = max(math.ceil(round(_FEWEST_OUTSIDE / (1 - level), 6)), _FEWEST_DRAWS)
    if len(draws) < needed:
        raise InputError(
            f"A {percent(level)} band needs at least {needed:,} draws; got {len(draws):,}."
        )
    shares, extremes = [(1 - level) / 2, 0.5, (1 + level) / 2], np.ptp(draws, axis=0)

    def reaches(low: Array, median: Array, high: Array) -> Array:
        """Below and above. Where many draws tie with the median, their whole range stands in."""
        found = np.stack([median - low, high - median])
        return np.where(found > 0, found, extremes)

    scores = np.empty((2, len(draws)))
    # Folds are runs of draws, so that a draw's neighbours in its chain are left out with it.
    for fold in np.array_split(np.arange(len(draws)), _FOLDS):
        low, median, high = np.quantile(np.delete(draws, fold, axis=0), shares, axis=0)
        below, above = np.where(extremes > 0, reaches(low, median, high), 1)
        deviations = draws[fold] - median
        scores[:, fold] = (-deviations / below).max(axis=1), (deviations / above).max(axis=1)
    # Both factors have the same rank among their scores, so the band misses as often on each side.
    ordered = np.sort(scores)
    depths = np.sort(np.maximum(*map(np.searchsorted, ordered, scores)))
    factors = np.maximum(ordered[:, depths[math.ceil(level * (len(draws) + 1))]], 0)
    # Draws that tie at a bound such as 0 must not fall outside by rounding.
    factors *= 1 + 1e-12

    low, median, high = np.quantile(draws, shares, axis=0)
    below, above = factors[:, None] * reaches(low, median, high)

    def draw(count: int, rng: np.random.Generator) -> Array:
        return draws[rng.choice(len(draws), count, replace=False)]

    outlines = {POINTWISE: Band(x, median, low, high)}
    return Band(x, median, median - below, median + above, outlines=outlines, draw=draw)


class FromDraws(MethodAtLevel):
    name = "from-draws"
    label = "Band from your draws"

    # (S, n), at the sample's x.
    curves: Array = field(compare=False, repr=False)

    def claim(self, sample: Sample) -> Claim:
        text = (
            f"The band holds {percent(self.level)} of your posterior's whole curves, at all the "
            "given x at once. Whether it covers the truth depends on your model."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)

    def build(self, sample: Sample) -> Band:
        return band_from_draws(sample.x, self.curves, self.level)
