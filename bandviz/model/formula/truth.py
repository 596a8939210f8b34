"""A typed formula as the truth, with the points where it kinks, jumps or blows up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.model.formula.parser import MAX_LENGTH, Variables, parse, tokenise
from bandviz.model.own_truth import MAX_HEIGHT, CurveWithParameters
from bandviz.model.truths import TRUTHS, Truth
from bandviz.settings.configurable import by_name
from bandviz.settings.kinds import Text

# For x of any shape, a list of labels of that shape. The curve is smooth while none changes.
Branches = Callable[[Array], list[Array]]

_PROBES = np.linspace(0, 1, 2049)
MOST_BREAKS = 200
# A break can reveal others beside it, as the kink in |x - 0.3| < 1e-6 reveals two jumps.
_ROUNDS = 3
# Nine cuts into 32 take a cell of the probes down to neighbouring floats.
_CUTS, _PIECES = 9, 32
_SAME_POINT = 1e-13
# The distances from a break at which the curve is watched as it closes in.
_APPROACH = 10.0 ** -np.arange(8, 13)
_BESIDE_A_JUMP = 1e-9


def find_breaks(branches: Branches) -> Array:
    """0, 1 and the points between at which a label changes, to the last bit."""
    probes, found = _PROBES, np.array([0.0, 1.0])
    for _ in range(_ROUNDS):
        cells = np.flatnonzero(_changes(branches, probes) & (np.diff(probes) > _SAME_POINT))
        room = MOST_BREAKS - len(found)
        if not len(cells) or room <= 0:
            break
        cells = cells[:: -(-len(cells) // room)]
        low, high = probes[cells], probes[cells + 1]
        rows = np.arange(len(cells))
        for _ in range(_CUTS):
            cuts = np.linspace(low, high, _PIECES + 1, axis=1)
            first = _changes(branches, cuts).argmax(axis=1)
            low, high = cuts[rows, first], cuts[rows, first + 1]
        probes = np.union1d(probes, np.concatenate([low, high]))
        found = np.union1d(found, high)
        found = found[np.diff(found, prepend=-1) > _SAME_POINT]
    return found


def _changes(branches: Branches, x: Array) -> Mask:
    """Whether any label differs between neighbours along the last axis."""
    changed = np.zeros(x[..., 1:].shape, dtype=bool)
    for label in branches(x):
        changed |= label[..., 1:] != label[..., :-1]
    return changed


@dataclass(frozen=True)
class Roughness:
    # The breaks, and a point on either side of each jump.
    points: Array
    poles: Array
    # The least Hölder order: 0 at a jump, and None if the slope is bounded at every break.
    holder: float | None


def roughness(function: Callable[[Array], Array], breaks: Array) -> Roughness:
    """Near a break f moves like distance^order, so each tenfold approach shows the order."""
    at, side = np.repeat(breaks, 2), np.tile([-1.0, 1.0], len(breaks))
    inside = np.abs(at + side * _APPROACH[0] - 0.5) < 0.5
    at, side = at[inside], side[inside]
    near = function(at[:, None] + side[:, None] * _APPROACH)
    with np.errstate(all="ignore"):
        rounding = 1e-13 * np.abs(near[:, 0]) + 1e-15
        steps = np.diff(near, axis=1)
        orders = np.log10(steps[:, :-1] / steps[:, 1:])
        # Rounding errors, and oscillations without end, show no steady order.
        steady = (np.ptp(orders, axis=1) < 0.15) & (np.abs(steps[:, -1]) > rounding)
        order = np.where(steady, orders[:, -1], 1.0)
        gaps = np.abs(near - function(at)[:, None])
        jumps = (gaps[:, -1] > 1e4 * rounding) & (np.abs(gaps[:, -2] / gaps[:, -1] - 1) < 0.01)
    least = 0.0 if jumps.any() else round(float(order.min(initial=1.0)), 2)
    points = np.union1d(breaks, (at + side * _BESIDE_A_JUMP)[jumps])
    return Roughness(points, at[order < 1e-3], least if least < 1 else None)


class Formula(CurveWithParameters):
    name = "formula"
    label = "Your formula"

    formula: str = Text(
        "Formula f(x)",
        "The truth for x from 0 to 1. It may use the parameters a and b.",
        f"a formula in x of at most {MAX_LENGTH} characters, such as a*sin(2*pi*x)",
        parse,
        MAX_LENGTH,
        implies={"truth": "formula"},
    ).default("a*exp(-((x-0.5)/b)^2)")

    def uses(self, parameter: str) -> bool:
        return any(token.word == parameter for token in tokenise(self.formula))

    def truth(self) -> Truth:
        breaks = find_breaks(self._branches)
        self._finite(breaks)
        found = roughness(self._values, breaks)
        if len(found.poles):
            raise InputError(f"The formula grows without bound near x = {found.poles[0]:.6g}.")
        return Truth(self._checked, tuple(found.points.tolist()), found.holder)

    def _variables(self, x: Array | float) -> Variables:
        return {"x": x, "a": self.a, "b": self.b}

    def _values(self, x: Array) -> Array:
        return parse(self.formula).values(self._variables(x))

    def _branches(self, x: Array) -> list[Array]:
        labels: list[Array] = []
        parse(self.formula).values(self._variables(x), labels)
        return labels

    def _finite(self, x: Array) -> Array:
        values = self._values(x)
        if not (finite := np.isfinite(values)).all():
            place = float(x[~finite][0])
            culprit = parse(self.formula).culprit(self._variables(place))
            raise InputError(
                f"The formula has no finite value at x = {place:.6g}, because of {culprit}. "
                "To give it one, use if(condition, value, otherwise)."
            )
        return values

    def _checked(self, x: Array) -> Array:
        values = self._finite(x)
        if (heights := np.abs(values)).max(initial=0) > MAX_HEIGHT:
            top = heights.argmax()
            raise InputError(
                f"The formula reaches {values.flat[top]:.3g} at x = {x.flat[top]:.6g}; "
                f"it must stay within ±{MAX_HEIGHT:,.0f}."
            )
        return values


TRUTHS.update(by_name(Formula))
