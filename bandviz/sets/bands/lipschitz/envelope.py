"""Bounds at knots, carried to every x by bounds on the slope."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Mask


@dataclass(frozen=True)
class SlopeLimits:
    """The curves that rise no faster than `rise` and fall no faster than `fall`."""

    rise: float
    fall: float

    @classmethod
    def of(cls, lipschitz: float, trend: str = "any") -> "SlopeLimits":
        return cls(lipschitz * (trend != "falling"), lipschitz * (trend != "rising"))

    @property
    def lipschitz(self) -> float:
        return max(self.rise, self.fall)

    @property
    def middle(self) -> float:
        return (self.rise - self.fall) / 2

    @property
    def half_range(self) -> float:
        """The Lipschitz constant of such a curve once the line of slope `middle` is taken away."""
        return (self.rise + self.fall) / 2

    def mirrored(self) -> "SlopeLimits":
        """The limits of −f."""
        return SlopeLimits(self.fall, self.rise)


@dataclass(frozen=True, eq=False)
class Envelope:
    """The highest and lowest curves within `limits` through intervals (..., knots) at the knots."""

    knots: Array
    limits: SlopeLimits
    lower: Array
    upper: Array

    @classmethod
    def through(cls, knots: Array, limits: SlopeLimits, lower: Array, upper: Array) -> "Envelope":
        run = knots - knots[0]
        floor = -_under_cones(-lower, run, limits.mirrored())
        return cls(knots, limits, floor, _under_cones(upper, run, limits))

    @property
    def empty(self) -> Mask:
        """Whether no such curve exists."""
        return np.asarray((self.lower > self.upper).any(axis=-1))

    def at(self, x: Array) -> tuple[Array, Array]:
        """The lower and upper edge at `x` within the knots. Chords would carry no guarantee."""
        left = np.searchsorted(self.knots[1:-1], x, side="right")
        after, before = x - self.knots[left], self.knots[left + 1] - x

        def ceiling(values: Array, limits: SlopeLimits) -> Array:
            from_left = values.take(left, axis=-1) + limits.rise * after
            from_right = values.take(left + 1, axis=-1) + limits.fall * before
            return np.asarray(np.minimum(from_left, from_right))

        return -ceiling(-self.lower, self.limits.mirrored()), ceiling(self.upper, self.limits)

    def corners(self) -> Array:
        """Every x at which an edge of a single envelope bends."""
        limits = self.limits
        if limits.lipschitz == 0:
            return self.knots
        left, right = self.knots[:-1], self.knots[1:]
        room = np.outer([limits.fall, limits.rise], right - left)
        shifts = (np.diff([self.upper, -self.lower]) + room) / (limits.rise + limits.fall)
        return np.union1d(self.knots, np.clip(left + shifts, left, right))


def _under_cones(values: Array, run: Array, limits: SlopeLimits) -> Array:
    """The highest curve within `limits` under `values`, by one running pass in each direction."""
    # A knot's own value stays out of the passes, where a large rise would round it away.
    result, rise, fall = values.copy(), limits.rise * run, limits.fall * run
    from_left = np.minimum.accumulate(values - rise, axis=-1)[..., :-1] + rise[1:]
    from_right = np.minimum.accumulate((values + fall)[..., :0:-1], axis=-1)[..., ::-1] - fall[:-1]
    np.minimum(result[..., 1:], from_left, out=result[..., 1:])
    np.minimum(result[..., :-1], from_right, out=result[..., :-1])
    return result
