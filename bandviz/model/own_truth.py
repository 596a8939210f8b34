"""What a user's curves have in common, and a Python function as one of them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, cast

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.designs import Design
from bandviz.model.parameters import PARAMETER_A, PARAMETER_B
from bandviz.model.streams import Stream, generator
from bandviz.model.truths import RandomTruth, Truth, TruthFamily
from bandviz.settings.kinds import acts_if

# A function of an array of x in [0, 1], or of one x. It may also take the parameters a and b,
# and a generator `rng`, which makes it a new random curve in each replicate.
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


@dataclass(frozen=True, eq=False)
class OwnRandomTruth(RandomTruth):
    """It is drawn at the design points alone, as a user's code may be slow on a fine grid."""

    function: "OwnFunction"

    def at_design(self, seed: int, replicates: range, x: Array) -> Array:
        streams = (partial(generator, seed, replicate, Stream.PRIOR) for replicate in replicates)
        return np.array([self.function.checked(x, stream) for stream in streams])


@dataclass(frozen=True, eq=False)
class _Stretched(RandomTruth):
    truth: RandomTruth
    to_unit: Callable[[Array], Array]

    def at_design(self, seed: int, replicates: range, x: Array) -> Array:
        return self.truth.at_design(seed, replicates, self.to_unit(x))

    def on_grid(self, seed: int, replicates: range, x: Array, drawn: Array, grid: Array) -> Array:
        return self.truth.on_grid(seed, replicates, self.to_unit(x), drawn, self.to_unit(grid))


def stretched(truth: Truth | RandomTruth, design: Design, x: Array) -> Truth | RandomTruth:
    """A truth on [0, 1], laid over the range of a design whose `x` are in other units."""
    if isinstance(truth, RandomTruth):
        return _Stretched(truth, design.on_unit_interval)
    singular = np.interp(truth.singular_points, (0, 1), x[[0, -1]])
    return replace(
        truth,
        function=lambda points: truth.function(design.on_unit_interval(points)),
        singular_points=tuple(singular.tolist()),
    )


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
        if list(_signature(truth.function))[:1] == ["rng"]:
            raise InputError("A random truth must take x first: truth(x, rng).")
        taken = _parameters(truth.function)
        defaults = {key: value for key, value in taken.items() if isinstance(value, Real)}
        return replace(cls(given=truth, parameters=tuple(taken)), **cast(Any, defaults))

    def truth(self) -> Truth | RandomTruth:
        if "rng" in _signature(self.given.function):
            return OwnRandomTruth(self)
        return replace(self.given, function=self.checked)

    def checked(self, x: Array, stream: Callable[[], np.random.Generator] | None = None) -> Array:
        """The values at `x`. Each call gets a fresh generator, so that all see one curve."""
        given = {key: getattr(self, key) for key in self.parameters}

        def function(points: Any) -> Any:
            return self.given.function(points, **given, **({"rng": stream()} if stream else {}))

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


def _signature(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:
        # Some compiled functions have no signature.
        return {}


def _parameters(function: Callable[..., Any]) -> dict[str, Any]:
    """The default of each of a and b that it takes after x, if that is a number or is missing."""
    return {
        p.name: p.default
        for p in list(_signature(function).values())[1:]
        if p.name in ("a", "b")
        and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
        and (p.default is p.empty or isinstance(p.default, Real))
    }
