"""A file as a table, and chosen columns of it as numbers."""

import gzip
import io
import math
import os
import re
import unicodedata
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from reprlib import repr as brief
from typing import IO

from bandviz.errors import InputError
from bandviz.reading.body import Body
from bandviz.reading.cells import Rows
from bandviz.reading.date_parts import DateParts
from bandviz.reading.delimited import SPACED, Text, check_split_numbers, find_delimiter
from bandviz.reading.layout import Layout, NoTableError, find_layout
from bandviz.reading.options import FILE_LIMITS, Limits, ReadOptions
from bandviz.reading.selection import Selection, convert
from bandviz.reading.units import without_units
from bandviz.reading.workbook import Workbook, column_number

Source = bytes | str | os.PathLike[str] | IO[bytes] | IO[str]

_GZIP, _ZIP, _OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NAMES_LISTED = 25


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

    @property
    def names(self) -> list[str]:
        return [name or f"column {i + 1}" for i, name in enumerate(self.layout.names)]

    @cached_property
    def date_parts(self) -> DateParts | None:
        return DateParts.find(self.layout)

    @property
    def columns(self) -> list[str]:
        """What can be chosen: `names`, and then any date that is joined from several of them."""
        return self.names + ([self.date_parts.name] if self.date_parts else [])

    def find(self, column: int | str) -> int:
        """The position of a column given by position from 0, or as a user would type it.

        Text is a name in any case and spacing, with or without its unit, or else a number
        counted from 1, or a spreadsheet's letter.
        """
        names = self.columns
        position = int(column) if isinstance(column, Integral) else None
        for row in (names, *self.layout.other_names):
            if position is None:
                position = _match(str(column), row, "column")
        if position is None and re.fullmatch(r"[A-Z]{1,2}", str(column)):
            position = column_number(str(column)) - 1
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
        return convert(body, names, self.layout, self.options, self.delimiter == "semicolon")


def read_table(
    source: Source, options: ReadOptions | None = None, limits: Limits = FILE_LIMITS
) -> Table:
    """Find the table in a file's bytes, or in the file at a path. The contents tell the format."""
    options = options or ReadOptions()
    data = _unpack(source, limits)
    if data.startswith(_ZIP):
        return _read_sheet(Workbook(data, limits), options, limits)
    if data.startswith(_OLD_OFFICE):
        raise InputError("The workbook is .xls or protected: save it as plain .xlsx or CSV.")
    if options.sheet:
        raise InputError("--sheet is set, but the file is not a workbook.")
    return _read_text(Text(data, limits), options, limits)


def _read_text(text: Text, options: ReadOptions, limits: Limits) -> Table:
    def divided_by(delimiter: str) -> Table:
        rows = without_units(text.rows(delimiter))
        layout = find_layout(rows, options.header, delimiter in SPACED, text.shows_row_names())
        if delimiter == "comma" and not (layout.header or options.header):
            _check_two_columns(rows, layout)
        return Table(rows, layout, options, limits, delimiter)

    delimiter = options.delimiter or find_delimiter(text)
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


def _unpack(source: Source, limits: Limits) -> bytes:
    if isinstance(source, bytes):
        data = source
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        # Excel's lock file ~$book.xlsx names no home folder.
        with suppress(RuntimeError):
            path = path.expanduser()
        try:
            limits.check_size(path.stat().st_size)
            with path.open("rb") as stream:
                data = stream.read(limits.size + 1)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    elif hasattr(type(source), "read"):
        content = source.read(limits.size + 1)
        data = content.encode(errors="replace") if isinstance(content, str) else content
    else:
        raise InputError(f"Give a path, bytes or an open file, not a {type(source).__name__}.")
    limits.check_size(len(data))
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.size + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"The gzip file is damaged: {error}.") from None
        limits.check_size(len(data))
    if not data or data.isspace():
        raise InputError("The file is empty.")
    return data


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
            return Table(rows, layout, options, limits, sheet=sheet, sheets=book.sheets)
    raise InputError(f"No table with two columns of numbers or dates is in {_listed(candidates)}.")


def _match(wanted: str, names: list[str], noun: str) -> int | None:
    def plain(name: str) -> str:
        return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())

    def without_unit(name: str) -> str:
        return plain(re.sub(r"[(\[].*[)\]]$", "", name))

    def without_mark(name: str) -> str:
        """The first name of a commented header, "#x,y", answers to x."""
        return without_unit(name.lstrip("#"))

    for form in (str, plain, without_unit, without_mark):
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
