"""What a user's curves have in common, and a Python function as one of them."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, cast

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.parameters import PARAMETER_A, PARAMETER_B
from bandviz.model.truths import Truth, TruthFamily
from bandviz.settings.kinds import acts_if

# A function of an array of x in [0, 1], or of one x. It may also take the parameters a and b.
OwnTruth = Callable[..., Any] | Truth


# Above this, rounding would begin to show beside the least noise.
MAX_HEIGHT = 1e9


class OwnCurve(TruthFamily):
    @classmethod
    def defaults(cls) -> dict[str, Any]:
        # It need not start at 0, and a band pinned there would miss for that reason alone.
        return {"start": "free"}


class CurveWithParameters(OwnCurve):
    a: float = acts_if(lambda curve: curve.uses("a"), PARAMETER_A)
    b: float = acts_if(lambda curve: curve.uses("b"), PARAMETER_B)

    def uses(self, parameter: str) -> bool:
        raise NotImplementedError


class OwnFunction(CurveWithParameters):
    """The function is checked each time that it is called."""

    name = label = "your own function"
    given: Truth
    # Those of a and b that the function takes after x.
    parameters: tuple[str, ...] = ()

    def uses(self, parameter: str) -> bool:
        return parameter in self.parameters

    @classmethod
    def of(cls, given: OwnTruth) -> "OwnFunction":
        if not (isinstance(given, Truth) or callable(given)):
            raise InputError("truth must be a function of x; a built-in one is named in the Scene.")
        truth = given if isinstance(given, Truth) else Truth(given)
        taken = _parameters(truth.function)
        defaults = {key: value for key, value in taken.items() if isinstance(value, Real)}
        return replace(cls(given=truth, parameters=tuple(taken)), **cast(Any, defaults))

    def truth(self) -> Truth:
        return replace(self.given, function=self._checked)

    def _checked(self, x: Array) -> Array:
        function = partial(self.given.function, **{k: getattr(self, k) for k in self.parameters})
        try:
            values = np.asarray(function(x.copy()))
        except (TypeError, ValueError):
            # It takes one number at a time, as math.sin does, or anything with an `if`.
            points: list[Any] = x.ravel().tolist()
            values = np.reshape([function(point) for point in points], x.shape)
        if values.shape not in ((), x.shape):
            raise InputError(f"The truth must give one value for each x; it gave {values.shape}.")
        if values.dtype.kind not in "biuf":
            raise InputError(f"The truth must give real numbers; it gave {values.flat[0]}.")
        values = np.full(x.shape, values, dtype=float)
        if (bad := np.flatnonzero(~np.isfinite(values))).size:
            raise InputError(f"The truth must be finite, but is {values[bad[0]]} at {x[bad[0]]:g}.")
        return values


def _parameters(function: Callable[..., Any]) -> dict[str, Any]:
    """The default of each of a and b that it takes after x, if that is a number or is missing."""
    try:
        _, *others = inspect.signature(function).parameters.values()
    except ValueError:
        # Some compiled functions have no signature.
        return {}
    return {
        p.name: p.default
        for p in others
        if p.name in ("a", "b")
        and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        and (p.default is p.empty or isinstance(p.default, Real))
    }
