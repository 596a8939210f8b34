"""Linear probes: the range of t·f over a ball, in closed form."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Index, on_unit_interval
from bandviz.errors import InputError
from bandviz.sets.balls.cosines import cosine_columns
from bandviz.sets.results import Ball, Metric

Span = tuple[float, float]

_TERMS = 8


@dataclass(frozen=True, eq=False)
class Interval:
    """The range of a functional over a ball, and the curves in the ball that attain its ends."""

    estimate: float
    low: float
    high: float
    lowest: Array
    highest: Array

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class Boxcar:
    """The tallest box that fits on the centre, up or down, for each position `x` of its middle."""

    x: Array
    height: Array
    # Each box holds the design points first ≤ i < stop.
    first: Index
    stop: Index


def half_range(metric: Metric, weights: Array) -> Array:
    """How far t·f moves over a ball of radius 1, for each row t of `weights` (..., n)."""
    whitened = metric.whiten_functional(weights)
    return np.asarray(np.sqrt(weights.shape[-1] * np.sum(whitened**2, axis=-1)))


def linear_probe(ball: Ball, weights: Array) -> Interval:
    """The range of Σ weights·f."""
    weights = np.asarray(weights, dtype=float)
    if weights.shape != ball.x.shape or not np.isfinite(weights).all() or not weights.any():
        raise InputError(f"A linear probe needs {len(ball.x)} finite weights, not all zero.")
    steepest = ball.metric.colour(ball.metric.whiten_functional(weights))
    step = ball.radius * steepest / ball.metric.norm(steepest)
    estimate, half = float(weights @ ball.centre), float(weights @ step)
    return Interval(
        estimate, estimate - half, estimate + half, ball.centre - step, ball.centre + step
    )


def block_weights(x: Array, block: Span, minus: Span | None = None) -> Array:
    """The weights of the average over `block`, less the average over `minus`; ends included."""
    inside = (x >= min(block)) & (x <= max(block))
    if not inside.any():
        raise InputError("The block holds no design point: widen it.")
    weights = inside / inside.sum()
    if minus is not None:
        weights -= block_weights(x, minus)
        if not weights.any():
            raise InputError("The two blocks hold the same points, so their difference is zero.")
    return np.asarray(weights)


def block_average(ball: Ball, block: Span) -> Interval:
    """The average of f over the design points in `block`."""
    return linear_probe(ball, block_weights(ball.x, block))


def block_difference(ball: Ball, block: Span, minus: Span) -> Interval:
    """The average over `block`, less the average over `minus`."""
    return linear_probe(ball, block_weights(ball.x, block, minus))


def boxcar_sweep(ball: Ball, width: float, positions: int = 200) -> Boxcar:
    """Slide a box of `width`, in the units of x, from one end of the design to the other.

    The height is infinite where the box holds no design point.
    """
    x, n = ball.x, len(ball.x)
    span = x[-1] - x[0]
    if not 0 < width <= span:
        raise InputError(f"The boxcar's width must be above 0 and at most {span:.6g}.")
    starts = np.linspace(x[0], x[-1] - width, positions)
    # Boxes are half-open and clear of rounding, so that equal spacing gives each as many points.
    first, stop = np.searchsorted(x, np.array([starts, starts + width]) - 1e-9 * width)
    if ball.metric.correlated:
        index = np.arange(n)
        boxes = (index >= first[:, None]) & (index < stop[:, None])
        norms = ball.metric.norm(boxes.astype(float))
    else:
        precision = ball.metric.whiten(np.ones(n)) ** 2
        norms = np.sqrt([precision[a:b].sum() / n for a, b in zip(first, stop, strict=True)])
    height = np.divide(ball.radius, norms, out=np.full(positions, np.inf), where=norms > 0)
    return Boxcar(starts + width / 2, height, first, stop)


def surface_curves(ball: Ball, count: int, rng: np.random.Generator) -> Array:
    """(count, n): the centre plus, in turn, a slow wave, a narrow spike and a ripple.

    Uniform draws from the surface would all be white noise, and hide what else it holds.
    """
    u = on_unit_interval(ball.x, ball.x)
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
