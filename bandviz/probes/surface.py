"""Curves from the surface of a ball."""

import numpy as np

from bandviz.arrays import Array
from bandviz.sets.balls.cosines import cosine_columns
from bandviz.sets.results import Ball

_TERMS = 8


def surface_curves(ball: Ball, count: int, rng: np.random.Generator) -> Array:
    """(count, n): the centre plus, in turn, a slow wave, a narrow spike and a ripple.

    Uniform draws from the surface would all be white noise, and hide what else it holds.
    """
    u = (ball.x - ball.x[0]) / np.ptp(ball.x)
    waves, departures = cosine_columns(ball.x, _TERMS), np.empty((count, len(u)))
    for row in range(count):
        weights, middle = rng.normal(size=_TERMS), u[int(rng.uniform(0.1, 0.9) * len(u))]
        if row % 3 == 0:
            departures[row] = waves @ weights
        elif row % 3 == 1:
            departures[row] = np.copysign(1 / (1 + ((u - middle) / 0.012) ** 4), weights[0])
        else:
            departures[row] = np.cos((70 + 10 * weights[0]) * (u - middle))
    return ball.centre + ball.radius * departures / ball.metric.norm(departures)[:, None]
