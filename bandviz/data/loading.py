"""From a table and a choice of columns to observations."""

import re
from dataclasses import dataclass

import numpy as np

from bandviz.data.observations import Observations
from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Kind, text_of
from bandviz.reading.dates import compact_dates
from bandviz.reading.selection import Dropped, Selection
from bandviz.reading.table import Table
from bandviz.sampling.axes import Axes

ROLES = ("x", "y", "error")
# A column's position from 0, or its name.
Pick = int | str | None

_ROW_LABEL = re.compile(r"|#|id|index|row(names?)?|no\.?|nr\.?|obs|unnamed: 0", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Loaded:
    """Observations from a file, with what a user should know of how they were read."""

    observations: Observations
    # Role ("x", "y", "error") to the column's name.
    columns: dict[str, str]
    dropped: list[Dropped]
    notes: list[str]

    def remarks(self) -> list[str]:
        return [*self.notes, *(f"Dropped {group}." for group in self.dropped)]


def choose_columns(table: Table, x: Pick, y: Pick, error: Pick) -> dict[str, int]:
    """Role to position. An x or y not given is the column of that name, or the first that fits."""
    given = dict(zip(ROLES, (x, y, error), strict=True))
    chosen = {role: table.find(pick) for role, pick in given.items() if pick is not None}
    for role in ("x", "y"):
        named = [i for i in _candidates(table, role) if table.names[i].casefold() == role]
        if role not in chosen and len(named) == 1 and named[0] not in chosen.values():
            chosen[role] = named[0]
    # With one column of dates and one of numbers, in either order, only the numbers can be y.
    for role in ("y", "x") if len(_candidates(table, "y")) == 1 else ("x", "y"):
        if role not in chosen:
            free = [i for i in _candidates(table, role) if i not in chosen.values()]
            if not free:
                raise InputError(f"No column of numbers is left for {role}.{_words_in(table)}")
            chosen[role] = free[0]
    if len(set(chosen.values())) < len(chosen):
        raise InputError("One column is chosen twice: x, y and the error must all differ.")
    return {role: chosen[role] for role in given if role in chosen}


def load(table: Table, x: Pick = None, y: Pick = None, error: Pick = None) -> Loaded:
    chosen = choose_columns(table, x, y, error)
    selection = table.select(list(chosen.values()))
    (across, up, *errors), (x_name, y_name, *_) = selection.values, selection.names
    _check_measurements(selection)
    notes = list(selection.notes)
    if len(table.sheets) > 1 and not table.options.sheet:
        notes.append(f"The sheet is {table.sheet!r}; choose another with --sheet.")
    if None in (x, y) and len(_candidates(table, "x")) > len(chosen):
        notes.append(f"x is {x_name!r} and y is {y_name!r}; choose others with --x and --y.")
    dates = selection.kinds[0] == Kind.DATE
    if selection.kinds[0] == Kind.TIME:
        x_name += " (hours)"
    elif not dates and (days := compact_dates(across)) is not None:
        notes.append(
            f"{x_name!r} is read as dates, since every value is one, as in {across[0]:.0f}."
        )
        across, dates = days, True
    try:
        observations = Observations.of(
            across,
            up,
            next(iter(errors), None),
            Axes(x_name, y_name, dates),
            selection.rows_dropped,
        )
    except InputError as problem:
        reasons = "".join(f" Dropped {group}." for group in selection.dropped[:2])
        raise InputError(f"{problem}{reasons}") from None
    return Loaded(
        observations, dict(zip(chosen, selection.names, strict=True)), selection.dropped, notes
    )


def _words_in(table: Table) -> str:
    for name, kind, cell in zip(
        table.names, table.layout.kinds, table.layout.head[0].cells, strict=False
    ):
        if kind == Kind.TEXT:
            return f" Column {name!r} holds text, such as {text_of(cell)[:40]!r}."
    return ""


def _check_measurements(selection: Selection) -> None:
    for name, kind in zip(selection.names[1:], selection.kinds[1:], strict=True):
        if kind != Kind.NUMBER:
            raise InputError(f"Column {name!r} holds {kind}s, which only x may be.")
    for name, errors in zip(selection.names[2:], selection.values[2:], strict=True):
        if (bad := np.flatnonzero(errors <= 0)).size:
            value = f"{errors[bad[0]]:.10g}"
            raise InputError(
                f"An error must be above 0, but {name!r} is {value} on line "
                f"{selection.lines[bad[0]]}. If that means missing, set --missing to {value}."
            )


def _candidates(table: Table, role: str) -> list[int]:
    """Columns that could play `role`, without a first one that only numbers the rows."""
    layout = table.layout
    usable = [i for i, kind in enumerate(layout.kinds) if kind in VALUES]
    if len(usable) > 2 and table.has_header and _ROW_LABEL.fullmatch(layout.names[0]):
        labels = [text_of(line.cells[0]) for line in layout.head]
        if all(map(str.isdecimal, labels)) and (layout.names[0] or "1" in labels):
            usable = [i for i in usable if i]
    return [i for i in usable if role == "x" or layout.kinds[i] == Kind.NUMBER]
