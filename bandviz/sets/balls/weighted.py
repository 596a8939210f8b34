"""The pivot ball under weighted loss: any design, unequal or correlated errors."""

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.sets.balls.cosines import Cosines
from bandviz.sets.balls.modulators import modulate
from bandviz.sets.metric import Metric
from bandviz.sets.results import Ball


def weighted_ball(
    x: Array, y: Array, errors: ArrayLike, level: float = 0.95, corrected: bool = True
) -> Ball:
    """The ball around the nested centre, for ascending `x` (n,).

    `errors` is one standard deviation, one for each point, or a covariance matrix, and is taken
    as known. Distances and the radius are in units of the errors.
    """
    n = len(x)
    if n < 4 or np.shape(y) != (n,) or not np.isfinite([x, y]).all() or (np.diff(x) <= 0).any():
        raise InputError("A ball needs at least 4 finite points (x, y), with x strictly ascending.")
    basis = Cosines.weighted(x, Metric.from_errors(errors, n))
    pivot = modulate(*basis.expand(y[None]), n, np.array([1 / n]), monotone=False)
    return Ball(
        x,
        basis.curves(pivot.estimate)[0],
        pivot.radius(level, corrected).item(),
        metric=basis.metric,
        terms=round(pivot.freedom.item()),
    )
