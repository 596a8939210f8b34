"""A Brownian posterior between its knots, where the data say nothing more."""

import numpy as np

from bandviz.arrays import Array


def bridged_variance(
    knots: Array, variance: Array, covariance: Array, rate: Array, points: Array
) -> Array:
    """The interpolant's variance plus the Brownian bridge's; past the ends, that of free motion.

    `covariance` is each knot's with the next, and `rate` (R, 1) the prior's variance per unit of x.
    """
    inside, gaps = np.clip(points, knots[0], knots[-1]), np.diff(knots)
    left = np.minimum(np.searchsorted(knots, inside, side="right") - 1, len(gaps) - 1)
    share = (inside - knots[left]) / gaps[left]
    return np.asarray(
        (1 - share) ** 2 * variance[:, left]
        + share * (1 - share) * (2 * covariance + rate * gaps)[:, left]
        + share**2 * variance[:, left + 1]
        + rate * abs(points - inside)
    )
