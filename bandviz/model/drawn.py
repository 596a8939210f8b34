"""A curve drawn through handles, and the handles that trace a given curve."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.model.own_truth import MAX_HEIGHT, OwnCurve
from bandviz.model.truths import TRUTHS, Truth
from bandviz.settings.configurable import by_name
from bandviz.settings.kinds import Choice, Text

MAX_HANDLES = 60
# A hand places a handle on one of this many steps of x.
HAND_STEPS = 1000
_LEAST_GAP = 1e-6

_NUMBER = r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
# The first form needs no escaping in a link; the second is how Python prints a pair.
_HANDLE = re.compile(
    rf"(?:{_NUMBER}_{_NUMBER}|[(\[]\s*{_NUMBER}\s*,\s*{_NUMBER}\s*[)\]])(?:[\s,;]+|$)", re.ASCII
)

# A tracing has few enough handles to grab, and no long stretch without one.
_MOST_TRACED = 20
_TRACING_ERROR = 0.02
_WIDEST_STRETCH = 0.2


def parse_handles(text: str) -> tuple[Array, Array]:
    """The handles' x, ascending, and their y."""
    text = text.replace("\N{MINUS SIGN}", "-").rstrip()
    pairs, place = [], len(text) - len(text.lstrip())
    while place < len(text):
        found = _HANDLE.match(text, place)
        if not found:
            raise InputError(f"Character {place + 1} does not start a handle such as 0.5_-1.2.")
        pairs.append([float(number) for number in found.groups() if number])
        place = found.end()
    if not 2 <= len(pairs) <= MAX_HANDLES:
        raise InputError(f"A drawing has from 2 to {MAX_HANDLES} handles; got {len(pairs)}.")
    x, y = np.array(sorted(pairs)).T
    if x[0] < 0 or x[-1] > 1:
        raise InputError(f"Each x must be from 0 to 1; got {x[0] if x[0] < 0 else x[-1]:g}.")
    if np.abs(y).max() > MAX_HEIGHT:
        raise InputError(f"Each y must stay within ±{MAX_HEIGHT:,.0f}.")
    if (gaps := np.diff(x)).min() < _LEAST_GAP / 2:
        raise InputError(f"Two handles are at x = {x[gaps.argmin()]:.6g}; move one aside.")
    return x, y


def _joined(x: Array, y: Array, joins: str) -> Callable[[Array], Array]:
    """Neither kind overshoots a handle, so the curve has just the peaks that were drawn."""
    if joins == "straight":
        return partial(_straight, x, y)
    # A slope that underflows only makes the curve level at that handle.
    with np.errstate(over="ignore"):
        return partial(_level_beyond_the_ends, scipy.interpolate.PchipInterpolator(x, y))


def _straight(x: Array, y: Array, at: Array) -> Array:
    return np.interp(at, x, y)


def _level_beyond_the_ends(curve: "scipy.interpolate.PchipInterpolator", x: Array) -> Array:
    return np.asarray(curve(np.clip(x, curve.x[0], curve.x[-1])))


class Drawn(OwnCurve):
    name = "drawn"
    label = "Your drawing"

    handles: str = Text(
        "Handles",
        "The points that a drawn truth passes through.",
        f"2 to {MAX_HANDLES} points x_y with spaces between, such as 0_0 0.5_1.2 1_-1",
        parse_handles,
        50 * MAX_HANDLES,
        is_list=True,
        implies={"truth": "drawn"},
    ).default("0_0 0.2_1 0.4_1.5 0.6_0 0.8_-1 1_0")
    joins: str = Choice(
        "Between handles",
        "How a drawn truth runs from one handle to the next.",
        {"smooth": "Smooth", "straight": "Straight"},
    ).default("smooth")

    def truth(self) -> Truth:
        x, y = parse_handles(self.handles)
        return Truth(_joined(x, y, self.joins), tuple(x.tolist()))


def trace(grid: Array, curve: Array, sigma: float, joins: str) -> str:
    """Handles for a drawing that follows the curve. Each goes where the last drawing was worst."""
    x = np.arange(HAND_STEPS + 1) / HAND_STEPS
    span = max(float(np.ptp(curve)), sigma / 100)
    digits = 3 - int(np.floor(np.log10(span)))
    y = np.interp(x, grid, curve).round(digits) + 0.0
    chosen = np.array([0, HAND_STEPS])

    def errors(handles: Index) -> Array:
        return np.asarray(np.abs(_joined(x[handles], y[handles], joins)(x) - y))

    tolerance = _TRACING_ERROR * span
    while len(chosen) < _MOST_TRACED and (error := errors(chosen)).max() > tolerance:
        chosen = np.union1d(chosen, error.argmax())
    # Later handles can make an earlier one needless.
    for handle in chosen[1:-1]:
        if errors(fewer := chosen[chosen != handle]).max() <= tolerance:
            chosen = fewer
    while (gaps := np.diff(chosen)).max() > _WIDEST_STRETCH * HAND_STEPS:
        chosen = np.union1d(chosen, chosen[gaps.argmax()] + gaps.max() // 2)
    return " ".join(f"{x[handle]:g}_{y[handle]:.12g}" for handle in chosen)


TRUTHS.update(by_name(Drawn))
