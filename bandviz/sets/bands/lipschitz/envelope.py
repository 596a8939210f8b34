"""Bounds at knots, carried to every x by the Lipschitz assumption."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Envelope:
    """The highest and lowest L-Lipschitz curves through intervals (..., knots) at the knots."""

    knots: Array
    lipschitz: float
    lower: Array
    upper: Array

    @classmethod
    def through(cls, knots: Array, lipschitz: float, lower: Array, upper: Array) -> "Envelope":
        rise = lipschitz * (knots - knots[0])
        return cls(knots, lipschitz, -_under_cones(-lower, rise), _under_cones(upper, rise))

    @property
    def empty(self) -> Mask:
        """Whether no such curve exists."""
        return np.asarray((self.lower > self.upper).any(axis=-1))

    def at(self, x: Array) -> tuple[Array, Array]:
        """The lower and upper edge at `x` within the knots. Chords would carry no guarantee."""
        left = np.searchsorted(self.knots[1:-1], x, side="right")
        from_left = self.lipschitz * (x - self.knots[left])
        from_right = self.lipschitz * (self.knots[left + 1] - x)

        def ceiling(values: Array) -> Array:
            edge = values.take(left, axis=-1) + from_left
            return np.asarray(np.minimum(edge, values.take(left + 1, axis=-1) + from_right))

        return -ceiling(-self.lower), ceiling(self.upper)

    def corners(self) -> Array:
        """Every x at which an edge of a single envelope bends."""
        if self.lipschitz == 0:
            return self.knots
        left, right = self.knots[:-1], self.knots[1:]
        shifts = np.diff([self.upper, -self.lower]) / (2 * self.lipschitz)
        return np.union1d(self.knots, np.clip(left + (right - left) / 2 + shifts, left, right))


def _under_cones(values: Array, rise: Array) -> Array:
    """min over g of values_g + |rise − rise_g|, by one running pass in each direction."""
    # A knot's own value stays out of the passes, where a large rise would round it away.
    result = values.copy()
    from_left = np.minimum.accumulate(values - rise, axis=-1)[..., :-1] + rise[1:]
    from_right = np.minimum.accumulate((values + rise)[..., :0:-1], axis=-1)[..., ::-1] - rise[:-1]
    np.minimum(result[..., 1:], from_left, out=result[..., 1:])
    np.minimum(result[..., :-1], from_right, out=result[..., :-1])
    return result
