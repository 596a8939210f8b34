"""Chosen columns as numbers, with an account of every row that was left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from reprlib import repr as brief

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.reading.body import Body
from bandviz.reading.cells import VALUES, Kind, kind_of, text_of
from bandviz.reading.clocks import read_times
from bandviz.reading.dates import read_dates
from bandviz.reading.layout import Layout
from bandviz.reading.numbers import (
    MARKS,
    Cell,
    Spelling,
    check_percentages,
    decimal_mark,
    joined,
    missing_codes,
    read_numbers,
)
from bandviz.reading.options import ReadOptions
from bandviz.reading.summaries import ends_in_sums

_CELLS_POLLED = 500
_RUNS_LISTED = 12


@dataclass(frozen=True)
class Dropped:
    """Rows left out for one reason."""

    reason: str
    lines: list[int]

    def __str__(self) -> str:
        return f"{line_list(self.lines)}: {self.reason}"


@dataclass(frozen=True, eq=False)
class Selection:
    names: list[str]
    # Dates are days since 1970, and times are hours.
    values: list[Array]
    kinds: list[Kind]
    # The line that each kept row stands on.
    lines: Index
    dropped: list[Dropped]
    # Sentences on choices that the reader made.
    notes: list[str]

    @property
    def rows_dropped(self) -> int:
        return sum(len(group.lines) for group in self.dropped)


def line_list(lines: Sequence[int]) -> str:
    """As in "lines 3, 7–9"."""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) != 1)[:_RUNS_LISTED] + 1)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RUNS_LISTED]]
    more = f" and {len(runs[-1]):,} more" if len(runs) > _RUNS_LISTED else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(shown)}{more}"


def convert(
    body: Body, names: list[str], layout: Layout, options: ReadOptions, semicolons: bool
) -> Selection:
    lines = np.array(body.lines, dtype=np.intp)
    dropped = [Dropped(reason, where) for reason, where in body.dropped.items() if where]
    notes = [f"The text on {line_list(body.footer)} is taken as a footer."] if body.footer else []
    first = [text_of(cell) for cell in layout.head[0].cells]
    if not (layout.header or options.header) and first == list(map(str, range(len(first)))):
        line = layout.head[0].number
        notes.append(
            f"Line {line} is read as data; if it numbers the columns, set --header to {line}."
        )
    table = Spelling.of([cell for line in layout.head for cell in line.cells])
    kept = np.ones(len(lines), dtype=bool)
    columns, kinds = [], []
    for name, cells in zip(names, body.columns, strict=True):
        kind = _column_kind(name, cells, body.lines)
        if kind == Kind.NUMBER:
            text, stated = joined(cells), MARKS.get(options.decimal)
            mark = stated or decimal_mark(cells, text, body.lines, table, semicolons)
            values = read_numbers(cells, mark)
            if "%" in text:
                check_percentages(cells, values, body.lines)
        elif kind == Kind.DATE:
            values = read_dates([str(cell).strip() for cell in cells], body.lines, options)
        else:
            values = read_times([str(cell).strip() for cell in cells])
            _check_one_clock(name, cells, values)
        for reason, rows in _faults(name, kind, cells, values, options.missing_codes()).items():
            if (fresh := rows[kept[rows]]).size:
                dropped.append(Dropped(reason, lines[fresh].tolist()))
                kept[fresh] = False
        columns.append(values)
        kinds.append(kind)
    if set(kinds) == {Kind.NUMBER} and ends_in_sums([values[kept] for values in columns]):
        last = np.flatnonzero(kept)[-1]
        dropped.append(Dropped("the row is the sum of those above", [int(lines[last])]))
        kept[last] = False
    return Selection(names, [v[kept] for v in columns], kinds, lines[kept], dropped, notes)


def _column_kind(name: str, cells: list[Cell], lines: list[int]) -> Kind:
    filled = [cell for cell in cells if cell != ""] if "" in cells else cells
    polled = filled[:: len(filled) // _CELLS_POLLED + 1]
    counts = Counter(map(kind_of, polled))
    kind = max(sorted(VALUES), key=counts.__getitem__)
    if counts[Kind.TEXT] > counts[kind]:
        text = next(cell for cell in polled if kind_of(cell) == Kind.TEXT)
        raise InputError(
            f"Column {name!r} holds text, not numbers or dates: line {lines[cells.index(text)]} "
            f"has {brief(text_of(text))}."
        )
    return kind if counts[kind] else Kind.NUMBER


def _check_one_clock(name: str, cells: list[Cell], hours: Array) -> None:
    """A stopwatch writes 59:30 and then 1:00:10, where h:mm would be a misreading."""
    short = np.array([str(cell).count(":") == 1 and "." not in str(cell) for cell in cells])
    if (hours[short] >= 24).any() and np.isfinite(hours[~short]).any():
        raise InputError(f"Column {name!r} mixes mm:ss with h:mm:ss: write every time in full.")


def _faults(
    name: str, kind: Kind, cells: list[Cell], values: Array, codes: list[float] | None
) -> dict[str, Index]:
    """Reasons to leave rows out, each with its rows."""
    bad = np.flatnonzero(~np.isfinite(values))
    known_kind = cache(kind_of)
    absent = np.array([known_kind(cells[row]) == Kind.MISSING for row in bad], dtype=bool)
    faults = {f"{name!r} is missing": bad[absent]}
    if (unread := bad[~absent]).size:
        faults[f"{name!r} is not a {kind}, as in {brief(text_of(cells[unread[0]]))}"] = unread
    if kind == Kind.NUMBER:
        advice = "" if codes else " (set --missing to none to keep it)"
        for code in missing_codes(values) if codes is None else codes:
            reason = f"{name!r} is {code:.10g}, a code for missing{advice}"
            faults[reason] = np.flatnonzero(values == code)
    return faults
