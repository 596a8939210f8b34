"""Everything that a formula can do. Each operation is one pass over an array of floats."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from bandviz.arrays import Array


class Operation(NamedTuple):
    apply: Callable[..., Any]
    arity: int = 1
    # A label of the same arguments, which changes wherever the result may kink, jump or blow up.
    branch: Callable[..., Any] | None = None


def _side(left: Array, right: Array | float = 0.0) -> Any:
    return np.sign(left - right)


def _undefined_with(values: Array, *arguments: Array) -> Any:
    """NumPy would count an undefined number as false or true, and so hide the mistake."""
    return np.where(reduce(np.logical_or, map(np.isnan, arguments)), np.nan, values)


def _choose(test: Array, if_true: Array | float, if_false: Array | float) -> Any:
    return _undefined_with(np.where(test != 0, if_true, if_false), test)


_POWER = Operation(np.power, 2, lambda base, _: np.sign(base))
_REMAINDER = Operation(np.mod, 2, lambda u, v: np.floor(u / v))
NEGATE = Operation(np.negative)

COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
OPERATORS = {
    "+": Operation(np.add, 2),
    "-": Operation(np.subtract, 2),
    "*": Operation(np.multiply, 2),
    "/": Operation(np.divide, 2, lambda _, divisor: np.sign(divisor)),
    "%": _REMAINDER,
    "^": _POWER,
    "and": Operation(lambda u, v: _choose(u, _choose(v, 1.0, 0.0), 0.0), 2),
    "or": Operation(lambda u, v: _choose(u, 1.0, _choose(v, 1.0, 0.0)), 2),
}


def chain(words: list[str]) -> Operation:
    """Comparisons in a row, as in 0.2 < x <= 0.5. All must hold."""

    def apply(*terms: Array) -> Any:
        pairs = zip(words, pairwise(terms), strict=True)
        holds = reduce(np.logical_and, (COMPARISONS[word](*pair) for word, pair in pairs))
        return _undefined_with(holds, *terms)

    def branch(*terms: Array) -> Any:
        return reduce(lambda label, side: 3 * label + side, starmap(_side, pairwise(terms)))

    return Operation(apply, len(words) + 1, branch)


FUNCTIONS = {
    "sin": Operation(np.sin),
    "cos": Operation(np.cos),
    "tan": Operation(np.tan, 1, lambda angle: np.sign(np.cos(angle))),
    "asin": Operation(np.arcsin),
    "acos": Operation(np.arccos),
    "atan": Operation(np.arctan),
    "sinh": Operation(np.sinh),
    "cosh": Operation(np.cosh),
    "tanh": Operation(np.tanh),
    "exp": Operation(np.exp),
    "log": Operation(np.log, 1, _side),
    "log2": Operation(np.log2, 1, _side),
    "log10": Operation(np.log10, 1, _side),
    "sqrt": Operation(np.sqrt, 1, _side),
    "cbrt": Operation(np.cbrt, 1, _side),
    "erf": Operation(special.erf),
    "abs": Operation(np.abs, 1, _side),
    "sign": Operation(np.sign, 1, _side),
    "floor": Operation(np.floor, 1, np.floor),
    "ceil": Operation(np.ceil, 1, np.ceil),
    "round": Operation(np.round, 1, np.round),
    "min": Operation(np.minimum, 2, _side),
    "max": Operation(np.maximum, 2, _side),
    "mod": _REMAINDER,
    "pow": _POWER,
    "if": Operation(_choose, 3),
}
CONSTANTS = {"pi": np.pi, "e": np.e}
VARIABLES = ("x", "a", "b")
