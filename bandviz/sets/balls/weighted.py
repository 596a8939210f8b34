"""The pivot ball under weighted loss: any design, unequal or correlated errors."""

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.sets.balls.base import Samples
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.results import Ball, Metric


def weighted_ball(
    x: Array,
    y: Array,
    errors: ArrayLike,
    level: float = 0.95,
    corrected: bool = True,
    guarded: bool = True,
) -> Ball:
    """The ball around the nested centre, for ascending `x` (n,).

    `errors` is one standard deviation, one for each point, or a covariance matrix, and is taken
    as known. Distances and the radius are in units of the errors. Unless `guarded`, the
    corrected radius is the published one with a floor, and covers only if the curve's coefficients
    drop sharply.
    """
    n = len(x)
    if n < 4 or np.shape(y) != (n,) or not np.isfinite([x, y]).all() or (np.diff(x) <= 0).any():
        raise InputError("A ball needs at least 4 finite points (x, y), with x strictly ascending.")
    radius = "corrected" if corrected else "published"
    samples = Samples(x, y[None], Metric.from_errors(errors, n), np.ones(1), balanced=False)
    return PivotBall(level=level, radius=radius, guarded=guarded).ball(samples)
