"""The pivot ball under weighted loss: any design, unequal or correlated errors."""

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.sets.balls.cosines import Cosines
from bandviz.sets.balls.modulators import modulate
from bandviz.sets.balls.pivot import Guard, Pivot
from bandviz.sets.metric import Metric
from bandviz.sets.results import Ball


def nested_pivot(basis: Cosines, y: Array, guarded: bool = True) -> Pivot:
    """Of the rows `y` (R, n), whose errors are those of the basis's metric."""
    z, rest = basis.expand(y)
    pivot = modulate(z, rest, basis.n, np.full(len(y), 1 / basis.n), monotone=False)
    return pivot.guarded(Guard(basis.n, z.shape[1])) if guarded else pivot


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
    corrected radius ignores that the data chose the number of terms, and covers only if the curve's
    coefficients drop sharply.
    """
    n = len(x)
    if n < 4 or np.shape(y) != (n,) or not np.isfinite([x, y]).all() or (np.diff(x) <= 0).any():
        raise InputError("A ball needs at least 4 finite points (x, y), with x strictly ascending.")
    basis = Cosines.weighted(x, Metric.from_errors(errors, n))
    pivot = nested_pivot(basis, y[None], guarded)
    return Ball(
        x,
        basis.curves(pivot.estimate)[0],
        pivot.radius(level, corrected).item(),
        metric=basis.metric,
        terms=round(pivot.freedom.item()),
    )
