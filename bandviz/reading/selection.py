"""Chosen columns as numbers, with an account of every row that was left out."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import compress, starmap
from reprlib import repr as brief

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.reading.body import MARKED, PROSE, RAGGED, SUMMARY, Body
from bandviz.reading.cells import VALUES, Kind, kind_of, text_of
from bandviz.reading.clocks import read_times
from bandviz.reading.dates import read_dates
from bandviz.reading.layout import SHORTEST_TABLE, Layout
from bandviz.reading.numbers import MARKS, Cell, DecimalEvidence, decimal_mark, joined, read_numbers
from bandviz.reading.options import ReadOptions
from bandviz.reading.summaries import computed_rows

_CELLS_POLLED = 500
_RUNS_LISTED = 12
_NINES = re.compile(r"-99|-9\.99+|-?999+(\.9+)?|-99\.9+")


@dataclass(frozen=True)
class Dropped:
    """Lines left out for one reason."""

    reason: str
    lines: list[int]

    def __str__(self) -> str:
        """As in "lines 3, 7–9: the row is a summary"."""
        runs = np.split(self.lines, np.flatnonzero(np.diff(self.lines) != 1)[:_RUNS_LISTED] + 1)
        shown = [f"{r[0]}–{r[-1]}" if len(r) > 1 else str(r[0]) for r in runs[:_RUNS_LISTED]]
        more = f" and {len(runs[-1]):,} more" if len(runs) > _RUNS_LISTED else ""
        return f"line{'s' * (len(self.lines) > 1)} {', '.join(shown)}{more}: {self.reason}"


@dataclass(frozen=True, eq=False)
class Selection:
    names: list[str]
    # Dates are days since 1970, and times are hours.
    values: list[Array]
    kinds: list[Kind]
    # The line that each kept row stands on.
    lines: Index
    dropped: list[Dropped]
    # Lines that are no rows of the table, such as titles and comments.
    passed_over: list[Dropped]
    # The cells of the columns that were asked for as labels.
    labels: list[list[Cell]]

    @property
    def rows_dropped(self) -> int:
        return sum(len(group.lines) for group in self.dropped)


def convert(
    body: Body, names: list[str], layout: Layout, options: ReadOptions, semicolons: bool
) -> Selection:
    lines = np.array(body.lines, dtype=np.intp)
    left_out = defaultdict(list)
    for line, reason in sorted(body.left_out.items()):
        left_out[reason].append(line)
    if len(ragged := left_out.get(RAGGED, [])) > max(SHORTEST_TABLE, len(lines) // 4):
        raise InputError(
            f"{len(ragged):,} rows, the first on line {ragged[0]}, do not have the table's "
            f"{len(layout.names)} cells: quote cells that hold the delimiter, fill empty ones, or "
            "set --delimiter."
        )
    of_rows = [reason for reason in (RAGGED, PROSE, SUMMARY, MARKED) if reason in left_out]
    dropped = [Dropped(reason, left_out.pop(reason)) for reason in of_rows]
    table = DecimalEvidence.of([cell for line in layout.head for cell in line.cells])
    kept = np.ones(len(lines), dtype=bool)
    columns, kinds = [], []
    for name, cells in zip(names, body.columns, strict=False):
        kind = _column_kind(name, cells, body.lines)
        if kind == Kind.NUMBER:
            mark = MARKS.get(options.decimal) or decimal_mark(cells, body.lines, table, semicolons)
            values = read_numbers(cells, mark)
        elif kind == Kind.DATE:
            values = read_dates([str(cell).strip() for cell in cells], body.lines, options)
        else:
            values = read_times([str(cell).strip() for cell in cells])
            _check_one_clock(name, cells, values)
        faults = _faults(name, kind, cells, values)
        if kind == Kind.NUMBER:
            stated = options.missing_codes()
            advice = "" if stated else " (set --missing to none to keep it)"
            for code in _missing_codes(name, values, lines) if stated is None else stated:
                coded = np.flatnonzero(values == code)
                faults[f"{name!r} is {code:.10g}, a code for missing{advice}"] = coded
                values[coded] = np.nan
            if "%" in joined(cells):
                _check_percentages(cells, values, body.lines)
        for reason, rows in faults.items():
            if (fresh := rows[kept[rows]]).size:
                dropped.append(Dropped(reason, lines[fresh].tolist()))
                kept[fresh] = False
        columns.append(values)
        kinds.append(kind)
    last_rows = kept[len(kept) - len(body.doubtful_labels) :]
    labels = list(compress(body.doubtful_labels, last_rows))
    if count := computed_rows(np.column_stack(columns)[kept], labels):
        last = np.flatnonzero(kept)[-count:]
        dropped.append(Dropped("the row is computed from those above", lines[last].tolist()))
        kept[last] = False
    others = list(starmap(Dropped, left_out.items()))
    texts = [list(compress(cells, kept.tolist())) for cells in body.columns[len(names) :]]
    return Selection(names, [v[kept] for v in columns], kinds, lines[kept], dropped, others, texts)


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


def _missing_codes(name: str, values: Array, lines: Index) -> list[float]:
    """Negative values such as −999 that lie far from the rest. A price may well be 9999."""
    known = np.unique(values[np.isfinite(values)])
    ends = np.union1d(known[:2], known[-2:]).tolist()
    nines = [end for end in ends if _NINES.fullmatch(f"{end:.15g}")]
    rest, codes = known[~np.isin(known, nines)], []
    for code in nines if rest.size else []:
        gap, spread = max(rest[0] - code, code - rest[-1]), rest[-1] - rest[0]
        if code < 0 and gap > spread * (1 if rest[0] >= 0 else 5):
            codes.append(code)
        elif gap > spread or code < 0 <= rest[0]:
            raise InputError(
                f"{name!r} is {code:.15g} on line {lines[values == code][0]}, unlike its other "
                f"values: set --missing to {code:.15g} if that means missing, or else to none."
            )
    return codes


def _check_percentages(cells: list[Cell], values: Array, lines: list[int]) -> None:
    """Among 12% and 15%, a bare 4 may mean 4 or 0.04."""
    marked = np.array(["%" in cell.partition("#")[0] for cell in map(str, cells)], dtype=bool)
    counted = np.isfinite(values) & (values != 0)
    if (bare := np.flatnonzero(counted & ~marked)).size and (counted & marked).any():
        raise InputError(
            f"Line {lines[bare[0]]} has {values[bare[0]]:g} in a column of percentages: write the "
            "% sign in every cell or in none."
        )


def _check_one_clock(name: str, cells: list[Cell], hours: Array) -> None:
    """A stopwatch writes 59:30 and then 1:00:10, where h:mm would be a misreading."""
    short = np.array([str(cell).count(":") == 1 and "." not in str(cell) for cell in cells])
    if (hours[short] >= 24).any() and np.isfinite(hours[~short]).any():
        raise InputError(f"Column {name!r} mixes mm:ss with h:mm:ss: write every time in full.")


def _faults(name: str, kind: Kind, cells: list[Cell], values: Array) -> dict[str, Index]:
    """Reasons to leave rows out, each with its rows."""
    bad = np.flatnonzero(~np.isfinite(values))
    known_kind = cache(kind_of)
    absent = np.array([known_kind(cells[row]) == Kind.MISSING for row in bad], dtype=bool)
    faults = {f"{name!r} is missing": bad[absent]}
    if (unread := bad[~absent]).size:
        faults[f"{name!r} is not a {kind}, as in {brief(text_of(cells[unread[0]]))}"] = unread
    return faults
