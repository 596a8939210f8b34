"""Model checks: does any member of a family of curves lie in the ball?"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike
from scipy import linalg

from bandviz.arrays import Array, on_unit_interval
from bandviz.errors import InputError
from bandviz.sets.results import Ball

MAX_DEGREE = 20

# A truth this near a family, as a share of its own variation, is a member of it.
_MEMBER = 1e-6


@dataclass(frozen=True, eq=False)
class ModelCheck:
    """The member of a family that lies nearest the ball's centre."""

    # A noun in the singular, such as "straight line".
    family: str
    nearest: Array
    distance: float
    radius: float
    # False where `nearest` comes from a local search, which may miss a nearer member.
    exact: bool = True
    parameters: tuple[float, ...] = ()

    @classmethod
    def of(cls, ball: Ball, family: str, nearest: Array, **more: Any) -> "ModelCheck":
        return cls(family, nearest, ball.distance(nearest), ball.radius, **more)

    @property
    def rejected(self) -> bool:
        return self.distance > self.radius

    @property
    def verdict(self) -> str:
        if not self.rejected:
            return f"Not rejected: the ball holds a {self.family}. That does not confirm the model."
        found = "the ball holds no" if self.exact else "the search of the ball found no"
        return f"Rejected: {found} {self.family}."


def check_polynomial(ball: Ball, degree: int) -> ModelCheck:
    """Polynomials of at most `degree`: 0 for constants, 1 for straight lines."""
    if not isinstance(degree, Integral) or not 0 <= degree <= MAX_DEGREE:
        raise InputError(f"The degree must be a whole number from 0 to {MAX_DEGREE}.")
    columns = np.polynomial.legendre.legvander(2 * on_unit_interval(ball.x, ball.x) - 1, degree)
    whiten = ball.metric.whiten
    coefficients = linalg.lstsq(whiten(columns.T).T, whiten(ball.centre))[0]
    family = {0: "constant", 1: "straight line"}.get(degree, f"polynomial of degree {degree}")
    return ModelCheck.of(ball, family, columns @ coefficients)


def check_monotone(ball: Ball) -> ModelCheck:
    """Curves that never fall or never rise."""
    rising, falling = _nearest_rising(ball, ball.centre), -_nearest_rising(ball, -ball.centre)
    return ModelCheck.of(ball, "monotone curve", min(rising, falling, key=ball.distance))


def _nearest_rising(ball: Ball, curve: Array) -> Array:
    metric, n = ball.metric, len(curve)
    if not metric.correlated:
        weights = metric.whiten(np.ones(n)) ** 2
        return np.asarray(scipy.optimize.isotonic_regression(curve, weights=weights).x)
    # A rising curve is a constant of either sign plus upward steps.
    steps = np.vstack([-np.ones(n), np.triu(np.ones((n, n)))])
    sizes, _ = scipy.optimize.nnls(metric.whiten(steps).T, metric.whiten(curve), maxiter=30 * n)
    return np.asarray(sizes @ steps)


def check_family(
    ball: Ball,
    family: Callable[..., ArrayLike],
    starts: Iterable[Sequence[float]],
    bounds: tuple[ArrayLike, ArrayLike] = (-np.inf, np.inf),
    name: str = "member of the family",
) -> ModelCheck:
    """Curves `family(x, *parameters)`, searched by least squares from each of `starts`."""

    def member(parameters: Array) -> Array:
        values = np.asarray(family(ball.x, *parameters), dtype=float)
        if values.shape not in ((), ball.x.shape):
            raise InputError(f"The family must give one value for each x; got {values.shape}.")
        return np.broadcast_to(values, ball.x.shape)

    # The optimiser's tolerance is absolute, so residuals are scaled to be near 1 in any units.
    unit = ball.radius or 1.0

    def residuals(parameters: Array) -> Array:
        return ball.metric.whiten(member(parameters) - ball.centre) / unit

    points = [np.atleast_1d(np.asarray(start, dtype=float)) for start in starts]
    fits = [
        scipy.optimize.least_squares(residuals, point, bounds=bounds, x_scale="jac")
        for point in points
        if np.isfinite(member(point)).all()
    ]
    if not fits:
        raise InputError("The search needs a start at which the family is finite.")
    best = min(fits, key=lambda fit: fit.cost).x
    return ModelCheck.of(ball, name, member(best), exact=False, parameters=tuple(best.tolist()))


def check_bump(ball: Ball) -> ModelCheck:
    """a + b·exp(−(x − m)²/2w²) with b ≥ 0 and m within the design; `parameters` is (a, b, m, w)."""
    u, whiten = on_unit_interval(ball.x, ball.x), ball.metric.whiten
    level = whiten(np.ones_like(u))

    def split(curve: Array) -> tuple[float, Array]:
        """The nearest constant, and what it leaves, whitened."""
        whitened = whiten(curve)
        constant = float(whitened @ level / (level @ level))
        return constant, whitened - constant * level

    mean, target = split(ball.centre)

    def profile(point: Array) -> tuple[float, float, Array]:
        """The best a and b for a middle and a log width, which are linear, and the residuals."""
        constant, shape = split(_bell(u, point[0], np.exp(point[1])))
        energy = float(shape @ shape)
        height = max(float(shape @ target), 0.0) / energy if energy > 1e-200 else 0.0
        return mean - height * constant, height, (height * shape - target) / (ball.radius or 1.0)

    narrowest = np.log(0.25 / len(u))
    best = min(
        (
            scipy.optimize.least_squares(
                lambda point: profile(point)[2], start, bounds=([0, narrowest], [1, 2]), max_nfev=25
            )
            for start in _bump_starts(u, level, target)
        ),
        key=lambda fit: fit.cost,
    ).x
    (base, height, _), middle, width = profile(best), best[0], np.exp(best[1])
    nearest, span = base + height * _bell(u, middle, width), ball.x[-1] - ball.x[0]
    parameters = (base, height, float(ball.x[0] + middle * span), float(width * span))
    return ModelCheck.of(ball, "Gaussian bump", nearest, exact=False, parameters=parameters)


def _bump_starts(u: Array, level: Array, target: Array) -> list[Array]:
    """The most promising (middle, log width) at a few widths, by a scan with boxes."""
    mass, signal = (np.pad(np.cumsum(level * values), (1, 0)) for values in (level, target))
    middles, scored = u[:: 1 + len(u) // 2000], []
    for width in np.geomspace(0.5 / len(u), 0.25, 12):
        first, stop = np.searchsorted(u, [middles - 1.4 * width, middles + 1.4 * width])
        inside = mass[stop] - mass[first]
        spread = np.maximum(inside * (1 - inside / mass[-1]), 1e-12 * mass[-1])
        score = (signal[stop] - signal[first]) / np.sqrt(spread)
        scored.append((score.max(), np.array([middles[score.argmax()], np.log(width)])))
    scored.sort(key=lambda entry: -entry[0])
    return [start for _, start in scored[:3]] + [np.array([0.5, 0.0])]


def _bell(u: Array, middle: float, width: float) -> Array:
    return np.asarray(np.exp(-0.5 * np.minimum(((u - middle) / width) ** 2, 400)))


def falsely_rejected(check: Callable[[Ball], ModelCheck], ball: Ball, truth: Array) -> bool:
    """Whether the ball rejects a family to which the truth belongs."""
    if not check(ball).rejected:
        return False
    return is_negligible(check(replace(ball, centre=truth)).distance, ball, truth)


def is_negligible(distance: float, ball: Ball, curve: Array) -> bool:
    variation = ball.metric.norm(curve - curve.mean())
    return bool(distance <= _MEMBER * variation + 1e-12 * ball.metric.norm(curve))
