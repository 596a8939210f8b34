"""A file as a table, and chosen columns as numbers, with every dropped row accounted for."""

import datetime
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, compress, starmap
from numbers import Integral
from reprlib import repr as brief

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.errors import InputError
from bandviz.reading.body import MARKED, PROSE, RAGGED, Body, check_split_numbers
from bandviz.reading.cells import VALUES, Kind, Rows, kind_of, text_of, without_units
from bandviz.reading.dates import DAY_ZERO, read_dates, read_times
from bandviz.reading.files import SPACED, Source, Text, Workbook, column_number, open_file
from bandviz.reading.layout import SHORTEST_TABLE, DateParts, Layout, NoTableError, find_layout
from bandviz.reading.numbers import MARKS, Cell, DecimalEvidence, decimal_mark, joined, read_numbers
from bandviz.reading.options import FILE_LIMITS, Limits, ReadOptions

_NAMES_LISTED = 25
_CELLS_POLLED = 500
_RUNS_LISTED = 12
# Beyond what an instrument can measure: <2, >100, "below the limit of detection", "not detected".
_CENSORED = re.compile(r"[<>≤≥](?!na>).+|n\.?d\.?|b[dq]l|blq|l?lo[dq]|trace|not detected", re.I)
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
    notes: list[str]

    @property
    def rows_dropped(self) -> int:
        return sum(len(group.lines) for group in self.dropped)


@dataclass(frozen=True, eq=False)
class Table:
    rows: Rows
    layout: Layout
    options: ReadOptions
    limits: Limits
    # "" for a workbook.
    delimiter: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    day_zero: datetime.datetime = DAY_ZERO

    @property
    def names(self) -> list[str]:
        return [name or f"column {i + 1}" for i, name in enumerate(self.layout.names)]

    @cached_property
    def date_parts(self) -> DateParts | None:
        return DateParts.find(self.layout)

    @cached_property
    def decimals(self) -> DecimalEvidence:
        return DecimalEvidence.of([cell for line in self.layout.head for cell in line.cells])

    @property
    def columns(self) -> list[str]:
        """What can be chosen: `names`, and then any date that is joined from several of them."""
        return self.names + ([self.date_parts.name] if self.date_parts else [])

    def find(self, column: int | str) -> int:
        """The position of a column given by position from 0, or as a user would type it.

        Text is a name in any case and spacing, with or without its unit, or else a number
        counted from 1, or a spreadsheet's letter.
        """
        names, text = self.columns, str(column)
        position = int(column) if isinstance(column, Integral) else _match(text, names, "column")
        if position is None and re.fullmatch(r"[A-Z]{1,2}", text):
            position = column_number(text) - 1
        if position is None or not 0 <= position < len(names):
            wanted = brief(column) if isinstance(column, str) else f"at position {column}, from 0"
            raise InputError(f"There is no column {wanted}. The columns are {_listed(names)}.")
        return position

    def reference(self, position: int) -> int | str:
        """The column's name, if `find` takes it back to this position."""
        name = self.columns[position]
        return name if self.columns.count(name) == 1 else position

    def select(
        self, columns: Sequence[int | str], end: float = math.inf, labels: Sequence[int] = ()
    ) -> Selection:
        """The rows in which all these columns have a value. Another table starts on line `end`.

        The columns `labels` are kept as text, and only the first of `columns` may be a joined date.
        """
        if end < math.inf and not self.options.header.isdecimal():
            raise InputError(
                f"A second table starts on line {end}: set --header to the line that names the "
                "columns of the one to read."
            )
        chosen = [self.find(column) for column in columns]
        if len(self.names) in (*chosen[1:], *labels):
            raise InputError(f"Column {self.columns[-1]!r} holds dates, which only x may be.")
        date = self.date_parts if chosen[0] == len(self.names) else None
        first = list(date.positions.values()) if date else chosen[:1]
        read = [*first, *chosen[1:]]
        body = Body(self.rows, self.layout, [*read, *labels], self.delimiter in SPACED, end)
        if body.second_header:
            return self.select(chosen, body.second_header, labels)
        self.limits.check_rows(len(body.lines))
        if self.delimiter == "comma" and not self.options.delimiter:
            check_split_numbers(self.rows, body.lines, max(read), self.layout)
        if date:
            body.columns[: len(first)] = [date.joined(body.columns[: len(first)], body.lines)]
        names = [self.columns[i] for i in chosen]
        return _convert(self, body, names)


def read_table(
    source: Source, options: ReadOptions | None = None, limits: Limits = FILE_LIMITS
) -> Table:
    """Find the table in a file's bytes, or in the file at a path."""
    options, file = options or ReadOptions(), open_file(source, limits)
    if isinstance(file, Workbook):
        return _read_sheet(file, options, limits)
    if options.sheet:
        raise InputError("--sheet is set, but the file is not a workbook.")
    return _read_text(file, options, limits)


def _read_text(text: Text, options: ReadOptions, limits: Limits) -> Table:
    def divided_by(delimiter: str) -> Table:
        rows = without_units(text.rows(delimiter))
        layout = find_layout(rows, options.header, delimiter in SPACED, text.shows_row_names())
        if delimiter == "comma" and not (layout.header or options.header):
            _check_two_columns(rows, layout)
        return Table(rows, layout, options, limits, delimiter)

    delimiter = options.delimiter or text.likeliest_delimiter()
    try:
        return divided_by(delimiter)
    except InputError:
        # Which gaps divide cells may show only in whether the header fits.
        for other in SPACED if delimiter in SPACED else ["tabs"] * (delimiter == "tab"):
            with suppress(InputError):
                return divided_by(other)
        raise


def _check_two_columns(rows: Rows, layout: Layout) -> None:
    """One name above 3,1 and 2,75 may head one column with decimal commas."""
    if layout.head[0].number != 2 or len(next(rows())[1]) != 1 or layout.first_line != 2:
        return
    if all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(map(str, x.cells))) for x in layout.head):
        raise InputError(
            "Line 1 names one column, so the commas may be decimal marks: add a column for x, or "
            "set --header to none if there are two."
        )


def _read_sheet(book: Workbook, options: ReadOptions, limits: Limits) -> Table:
    """The sheet asked for, or else the first that holds a table."""
    candidates = book.sheets
    if options.sheet:
        position = _match(options.sheet, book.sheets, "sheet")
        if position is None or not 0 <= position < len(book.sheets):
            wanted = brief(options.sheet)
            raise InputError(f"There is no sheet {wanted}. The sheets are {_listed(book.sheets)}.")
        candidates = [book.sheets[position]]
    for sheet in candidates:
        rows = without_units(book.rows(sheet))
        with suppress(NoTableError):
            layout = find_layout(rows, options.header, spaced=False)
            return Table(rows, layout, options, limits, "", sheet, book.sheets, book.day_zero)
    raise InputError(f"No table with two columns of numbers or dates is in {_listed(candidates)}.")


def _match(wanted: str, names: list[str], noun: str) -> int | None:
    def plain(name: str) -> str:
        return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())

    def without_unit(name: str) -> str:
        """The first name of a commented header, "#x (s)", answers to x."""
        return plain(re.sub(r"^#+|[(\[].*[)\]]$", "", name))

    for form in (str, plain, without_unit):
        key = wanted if form is str else plain(wanted)
        found = [i for i, name in enumerate(names) if form(name) == key]
        if len(found) > 1:
            numbers = " or ".join(str(i + 1) for i in found[:_NAMES_LISTED])
            raise InputError(
                f"Several {noun}s are called {brief(wanted)}: give its number, {numbers}."
            )
        if found:
            return found[0]
    number = re.fullmatch(rf"(?:{noun})?(\d{{1,9}})", plain(wanted))
    return int(number[1]) - 1 if number and "-" not in wanted else None


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED:,} more" if len(names) > _NAMES_LISTED else ""
    return ", ".join(map(repr, names[:_NAMES_LISTED])) + more


def _convert(table: Table, body: Body, names: list[str]) -> Selection:
    lines = np.array(body.lines, dtype=np.intp)
    left_out = defaultdict(list)
    for line, reason in sorted(body.left_out.items()):
        left_out[reason].append(line)
    if len(ragged := left_out.get(RAGGED, [])) > max(SHORTEST_TABLE, len(lines) // 4):
        raise InputError(
            f"{len(ragged):,} rows, the first on line {ragged[0]}, do not have the table's "
            f"{len(table.names)} cells: quote cells that hold the delimiter, fill empty ones, or "
            "set --delimiter."
        )
    dropped = [
        Dropped(why, left_out.pop(why)) for why in (RAGGED, PROSE, MARKED) if why in left_out
    ]
    columns = [_Column(table, name, body.columns[i], body.lines) for i, name in enumerate(names)]
    if "censored" not in table.options.missing:
        columns[1].check_uncensored()
    numbers = np.column_stack([column.values for column in columns])
    summaries, notes = body.summaries(numbers, keep_sums=table.options.missing == "none")
    faults = [("the row is a summary", np.array(summaries, dtype=np.intp))]
    kept = np.ones(len(lines), dtype=bool)
    for reason, rows in chain(faults, *(column.faults.items() for column in columns)):
        if (fresh := rows[kept[rows]]).size:
            dropped.append(Dropped(reason, lines[fresh].tolist()))
            kept[fresh] = False
    values, kinds = [c.values[kept] for c in columns], [c.kind for c in columns]
    others = list(starmap(Dropped, left_out.items()))
    labels = [list(compress(cells, kept.tolist())) for cells in body.columns[len(names) :]]
    return Selection(names, values, kinds, lines[kept], dropped, others, labels, notes)


class _Column:
    """A column's `values`, and in `faults` the reasons to leave rows out, each with its rows."""

    def __init__(self, table: Table, name: str, cells: list[Cell], lines: list[int]) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.kind = self._commonest_kind()
        self.values = self._read(table)
        bad, known_kind = np.flatnonzero(~np.isfinite(self.values)), cache(kind_of)
        absent = np.array([known_kind(cells[row]) == Kind.MISSING for row in bad], dtype=bool)
        self.faults = {f"{name!r} is missing": bad[absent]}
        if (unread := bad[~absent]).size:
            example = brief(text_of(cells[unread[0]]))
            self.faults[f"{name!r} is not a {self.kind}, as in {example}"] = unread
        if self.kind == Kind.NUMBER:
            stated = table.options.missing_codes()
            advice = "" if stated else " (set --missing to none to keep it)"
            for code in self._missing_codes() if stated is None else stated:
                coded = np.flatnonzero(self.values == code)
                self.faults[f"{name!r} is {code:.10g}, a code for missing{advice}"] = coded
                self.values[coded] = np.nan
            if "%" in joined(cells):
                self._check_percentages()

    def check_uncensored(self) -> None:
        for row in np.flatnonzero(np.isnan(self.values)):
            if _CENSORED.fullmatch(cell := str(self.cells[row]).strip()):
                raise InputError(
                    f"{self.name!r} is censored, as in {brief(cell)} on line {self.lines[row]}, "
                    "and leaving such rows out biases the curve: replace them by numbers, such as "
                    "half the limit, or set --missing to censored to drop them."
                )

    def _commonest_kind(self) -> Kind:
        filled = [cell for cell in self.cells if cell != ""] if "" in self.cells else self.cells
        polled = filled[:: len(filled) // _CELLS_POLLED + 1]
        counts = Counter(map(kind_of, polled))
        kind = max(sorted(VALUES), key=counts.__getitem__)
        if counts[Kind.TEXT] > counts[kind]:
            text = next(cell for cell in polled if kind_of(cell) == Kind.TEXT)
            raise InputError(
                f"Column {self.name!r} holds text, not numbers or dates: line "
                f"{self.lines[self.cells.index(text)]} has {brief(text_of(text))}."
            )
        return kind if counts[kind] else Kind.NUMBER

    def _read(self, table: Table) -> Array:
        if self.kind == Kind.NUMBER:
            semicolons = table.delimiter == "semicolon"
            mark = MARKS.get(table.options.decimal)
            mark = mark or decimal_mark(self.cells, self.lines, table.decimals, semicolons)
            return read_numbers(self.cells, mark)
        texts = [str(cell).strip() for cell in self.cells]
        if self.kind == Kind.DATE:
            return read_dates(texts, self.lines, table.options)
        hours = read_times(texts)
        # A stopwatch writes 59:30 and then 1:00:10, where h:mm would be a misreading.
        short = np.array([text.count(":") == 1 and "." not in text for text in texts])
        if (hours[short] >= 24).any() and np.isfinite(hours[~short]).any():
            raise InputError(f"{self.name!r} mixes mm:ss with h:mm:ss: write every time in full.")
        return hours

    def _missing_codes(self) -> list[float]:
        """Negative values such as −999 that lie far from the rest. A price may well be 9999."""
        known = np.unique(self.values[np.isfinite(self.values)])
        ends = np.union1d(known[:2], known[-2:]).tolist()
        nines = [end for end in ends if _NINES.fullmatch(f"{end:.15g}")]
        rest, codes = known[~np.isin(known, nines)], []
        for code in nines if rest.size else []:
            gap, spread = max(rest[0] - code, code - rest[-1]), rest[-1] - rest[0]
            if code < 0 and gap > spread * (1 if rest[0] >= 0 else 5):
                codes.append(code)
            elif gap > spread or code < 0 <= rest[0]:
                line = self.lines[np.argmax(self.values == code)]
                raise InputError(
                    f"{self.name!r} is {code:.15g} on line {line}, unlike its other values: set "
                    f"--missing to {code:.15g} if that means missing, or else to none."
                )
        return codes

    def _check_percentages(self) -> None:
        """Among 12% and 15%, a bare 4 may mean 4 or 0.04."""
        marked = np.array(["%" in cell.partition("#")[0] for cell in map(str, self.cells)])
        counted = np.isfinite(self.values) & (self.values != 0)
        if (bare := np.flatnonzero(counted & ~marked)).size and (counted & marked).any():
            raise InputError(
                f"Line {self.lines[bare[0]]} has {self.values[bare[0]]:g} in a column of "
                "percentages: write the % sign in every cell or in none."
            )
