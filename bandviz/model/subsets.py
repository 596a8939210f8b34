"""The rows that one fit sees: a single group's, with x on the scale that was asked for."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.model.subjects import evidence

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
    part = split(rows).parts[group_name(rows, group)] if rows.groups else rows
    if log_x and part not in _logarithms:
        axes = replace(part.axes, written=part.x, zero_at=_place_of_zero(rows))
        _logarithms[part] = part.against(axes.logarithms(part.x), axes)
    return _logarithms[part] if log_x else part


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


def subject_evidence(rows: Observations, chance: float) -> float:
    """How clearly the rows' subjects explain the residuals from each group's curve; 0 if not."""
    parts = split(rows).parts.values() if rows.groups else [rows]
    if rows.groups and split(rows).left_out:
        return 0.0
    return evidence([part.subject_model for part in parts if part.subject_model], chance)


def _place_of_zero(rows: Observations) -> float | None:
    """In decades: a control at x = 0 is set apart from the other x, alike in every group."""
    if rows.x[0] > 0:
        return None
    logs = np.log10(rows.distinct_x[1:])
    return float(logs[0] - max(2 * np.median(np.diff(logs)), np.ptp(logs) / 8))


def log_x_advice(rows: Observations) -> str:
    """A sentence if x spans decades and crowds at the left of a plain axis; else empty."""
    if rows.axes.dates or rows.x[0] < 0:
        return ""
    first, last = rows.x[rows.x > 0][[0, -1]]
    decades = np.log10(last) - np.log10(first)
    if decades < _DECADES or np.median(np.unique(rows.x)) - first > _CROWDED * (last - first):
        return ""
    return f"{rows.axes.x!r} spans {decades:.0f} decades and crowds at the left"


def _check_logarithm(rows: Observations) -> None:
    if rows.axes.dates:
        raise InputError("A logarithmic x is for numbers, and these x are dates.")
    if rows.x[0] < 0:
        raise InputError(
            f"A logarithmic x needs every x to be 0 or more, but {rows.axes.x!r} is negative in "
            f"{np.count_nonzero(rows.x < 0):,} of {rows.rows_used:,} rows."
        )
