"""The rows that one fit sees: a single group's, with x on the scale that was asked for."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from bandviz.errors import InputError
from bandviz.model.observations import Observations

# Log x is suggested from this many decades on, if half of x lies in this share of the axis.
_DECADES, _CROWDED = 2, 0.15


@dataclass(frozen=True, eq=False)
class Split:
    """Each group's own rows, and for each group that cannot have a curve the reason."""

    parts: dict[str, Observations]
    left_out: dict[str, str]


# Samples and posteriors are cached by identity, so the same rows must be the same object.
_splits: WeakKeyDictionary[Observations, Split] = WeakKeyDictionary()
_logarithms: WeakKeyDictionary[Observations, Observations] = WeakKeyDictionary()


def subset(rows: Observations, group: int, log_x: bool) -> Observations:
    if log_x:
        _check_logarithm(rows)
    if rows.groups:
        rows = split(rows).parts[group_name(rows, group)]
    return on_log_x(rows) if log_x else rows


def group_name(rows: Observations, group: int) -> str:
    """`group` counts from 1 among those that can be fitted. Empty if there are no groups."""
    names = list(split(rows).parts) if rows.groups else [""]
    return names[min(group, len(names)) - 1]


def split(rows: Observations) -> Split:
    assert rows.groups
    if rows not in _splits:
        found = Split({}, {})
        for place, name in enumerate(rows.groups.names):
            try:
                found.parts[name] = rows.only(rows.groups.index == place)
            except InputError as problem:
                found.left_out[name] = str(problem)
        if not found.parts:
            name, reason = next(iter(found.left_out.items()))
            raise InputError(
                f"No group of {rows.groups.column!r} can be fitted. {name!r}: {reason}"
            )
        _splits[rows] = found
    return _splits[rows]


def on_log_x(rows: Observations) -> Observations:
    """The same rows against log₁₀ x."""
    if rows not in _logarithms:
        axes = replace(rows.axes, written=rows.x)
        _logarithms[rows] = Observations.of(
            np.log10(rows.x), rows.y, rows.error, axes, rows.rows_dropped
        )
    return _logarithms[rows]


def log_x_advice(rows: Observations) -> str:
    """A sentence if x spans decades and crowds at the left of a plain axis; else empty."""
    first, last = rows.x[0], rows.x[-1]
    if rows.axes.dates or first <= 0:
        return ""
    decades = np.log10(last) - np.log10(first)
    if decades < _DECADES or np.median(np.unique(rows.x)) - first > _CROWDED * (last - first):
        return ""
    return f"{rows.axes.x!r} spans {decades:.0f} decades and crowds at the left"


def _check_logarithm(rows: Observations) -> None:
    if rows.axes.dates:
        raise InputError("A logarithmic x is for numbers, and these x are dates.")
    if rows.x[0] <= 0:
        raise InputError(
            f"A logarithmic x needs every x above 0, but {rows.axes.x!r} is 0 or less in "
            f"{np.count_nonzero(rows.x <= 0):,} of {rows.rows_used:,} rows."
        )
