"""What a user's curves have in common, and a Python function as one of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.truths import Truth, TruthFamily

# A function of an array of x in [0, 1], or of one x.
OwnTruth = Callable[[Any], Any] | Truth


# Above this, rounding would begin to show beside the least noise.
MAX_HEIGHT = 1e9


class OwnCurve(TruthFamily):
    @classmethod
    def defaults(cls) -> dict[str, Any]:
        # It need not start at 0, and a band pinned there would miss for that reason alone.
        return {"start": "free"}


class OwnFunction(OwnCurve):
    """The function is checked each time that it is called."""

    name = "your own function"
    given: Truth

    @classmethod
    def of(cls, given: OwnTruth) -> "OwnFunction":
        if not (isinstance(given, Truth) or callable(given)):
            raise InputError("truth must be a function of x; a built-in one is named in the Scene.")
        return cls(given=given if isinstance(given, Truth) else Truth(given))

    def truth(self) -> Truth:
        return replace(self.given, function=self._checked)

    def _checked(self, x: Array) -> Array:
        try:
            values = np.asarray(self.given.function(x.copy()))
        except (TypeError, ValueError):
            # It takes one number at a time, as math.sin does, or anything with an `if`.
            points: list[Any] = x.ravel().tolist()
            values = np.reshape([self.given.function(point) for point in points], x.shape)
        if values.shape not in ((), x.shape):
            raise InputError(f"The truth must give one value for each x; it gave {values.shape}.")
        if values.dtype.kind not in "biuf":
            raise InputError(f"The truth must give real numbers; it gave {values.flat[0]}.")
        values = np.full(x.shape, values, dtype=float)
        if (bad := np.flatnonzero(~np.isfinite(values))).size:
            raise InputError(f"The truth must be finite, but is {values[bad[0]]} at {x[bad[0]]:g}.")
        return values
