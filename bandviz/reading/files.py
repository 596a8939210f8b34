"""Text files and .xlsx workbooks as rows of cells."""

import csv
import datetime
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Row, Rows, is_comment, kind_of, split_unit
from bandviz.reading.dates import DAY_ZERO, SERIALS
from bandviz.reading.numbers import Cell
from bandviz.reading.options import Limits

Source = bytes | str | os.PathLike[str] | IO[bytes] | IO[str]

_GZIP, _ZIP, _OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# Tabs may be doubled to line cells up.
# Spaces may also lie within cells: single ones between wider gaps, or one before a time of day.
_GAPS = {
    "tabs": re.compile(r"\t+"),
    "aligned": re.compile(r"\s{2,}"),
    "stamped": re.compile(r"\s(?!(?<=[-/.]\d\d\s)\d\d?:\d\d|(?<=[-/.]\d{4}\s)\d\d?:\d\d)\s*"),
}
SPACED = ("space", *_GAPS)
# In order of precedence.
_SIGNS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SIGNS |= dict.fromkeys(_GAPS, "\t")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# R quotes its row names but no numbers. Printed, it and pandas indent the header alone.
_ROW_NAMES = re.compile(r'".*\n"[^"]+".*[ ,;\t]-?\d| +\S.*\n\S')
# A spreadsheet that took each row for one cell saves it in quotes.
_WRAPPED = re.compile(r'"(?=.*[,;\t])(?:[^"]|"")*+"\n')
_LONGEST_LINE = 100_000
# Lines that a file may have besides its rows, before it is refused unread.
_SPARE_LINES = 1000
_HEAD_LINES = 1000
_SCORED_CHARACTERS = 20_000

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+)(\d{1,9})["'][^>/]*>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<[^<>]*>\s*(\d{1,9})""")
# A sheet is held as a full rectangle, at about this many bytes a cell.
_CELL_BYTES = 20
# Formats that show a time without a date: Excel's own, by number, and a user's.
_BUILT_IN_TIME = re.compile(rb"""(xf [^>]*numFmtId=["'])(?:1[89]|2[01]|4[57])\b""")
_CUSTOM_TIME = re.compile(rb'(?i)formatCode="(?=[^"]*[hm]\\?:[ms])(?:\[[^\]"]*\]|[^"dy\[])*"')
_DAMAGED = "The workbook is damaged or protected by a password"


def open_file(source: Source, limits: Limits) -> "Text | Workbook":
    """The contents tell the format."""
    data = _unpack(source, limits)
    if data.startswith(_OLD_OFFICE):
        raise InputError("The workbook is .xls or protected: save it as plain .xlsx or CSV.")
    return Workbook(data, limits) if data.startswith(_ZIP) else Text(data, limits)


def _unpack(source: Source, limits: Limits) -> bytes:
    if isinstance(source, bytes):
        data = source
    elif isinstance(source, str | os.PathLike):
        path = Path(source)
        # Excel's lock file ~$book.xlsx names no home folder.
        with suppress(RuntimeError):
            path = path.expanduser()
        try:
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


class Text:
    def __init__(self, data: bytes, limits: Limits) -> None:
        # Its tables are slow to load, and most commands read no file.
        import chardet

        limits.check_rows(max(data.count(b"\n"), data.count(b"\r")) - _SPARE_LINES)
        found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))
        if (encoding := found["encoding"]) is None:
            raise InputError("The file is neither text nor a workbook: save it as CSV or .xlsx.")
        self.data, self.encoding = data, encoding

    def rows(self, delimiter: str) -> Rows:
        return lambda: _split(self.lines(), delimiter, b'"' in self.data)

    def shows_row_names(self) -> bool:
        return bool(_ROW_NAMES.match("".join(islice(self.lines(), 2))))

    def likeliest_delimiter(self) -> str:
        """The one that puts the most characters into numbers and dates.

        General sniffers look for equal counts of cells, which decimal commas also give.
        """
        filled = (line for line in self.lines() if line.strip() and not is_comment([line]))
        head = list(islice(filled, _HEAD_LINES))
        # The last lines of the head are the furthest from any title.
        scored, size = [], 0
        while head and size < _SCORED_CHARACTERS:
            scored.append(head.pop())
            size += len(scored[-1])

        def total(delimiter: str) -> int:
            return sum(_score(row) for x in scored for _, row in _split([x], delimiter, '"' in x))

        return max(_SIGNS, key=total)

    def lines(self) -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors="replace")
        blocks = iter(partial(stream.readlines, _LONGEST_LINE), [])
        lines = chain.from_iterable(map(_checked, blocks))
        head = list(islice(lines, 3))
        if all(map(_WRAPPED.fullmatch, head)):
            return (line.strip()[1:-1].replace('""', '"') + "\n" for line in chain(head, lines))
        return chain(head, lines)


def _checked(lines: list[str]) -> list[str]:
    if max(map(len, lines)) > _LONGEST_LINE:
        raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
    if "#" not in "".join(lines):
        return lines
    # A quote in a comment opens no cell.
    return [x.replace('"', "") if x[0] == "#" and x.count('"') % 2 else x for x in lines]


def _split(lines: Iterable[str], delimiter: str, quoted: bool) -> Iterator[tuple[int, Row]]:
    if delimiter == "space":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif delimiter in _GAPS:
        lines = (_GAPS[delimiter].sub("\t", line.strip()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=(sign := _SIGNS[delimiter]), skipinitialspace=True)
    rows = cast(Iterator[Row], reader)
    # Without quotes, each line is a row.
    if not quoted:
        yield from enumerate(rows, 1)
        return
    start = 1
    try:
        for row in rows:
            if reader.line_num > start and any(
                _swallows_rows(cell, sign, len(row)) for cell in map(str, row) if "\n" in cell
            ):
                raise csv.Error
            yield start, row
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(f'A quote (") on line {start} is not closed: remove or pair it.') from None


def _swallows_rows(cell: str, sign: str, width: int) -> bool:
    """Whether a cell of several lines opens with a lone quote, or holds a row of the table."""
    parts = cell.replace("\n", sign).split(sign)[:50]
    is_ditto = not parts[0] and (sign in cell or not parts[-1])
    return is_ditto or (cell.count(sign) >= max(1, width - 1) and _score(list(parts)) > 0)


def _score(row: Row) -> int:
    values = [str(cell).strip() for cell, _ in map(split_unit, row) if kind_of(cell) in VALUES]
    # In "1, 2" the comma is no decimal mark.
    lengths = [len(value) for value in values if not value.endswith(",")]
    return sum(lengths) if len(lengths) >= 2 else 0


class Workbook:
    def __init__(self, data: bytes, limits: Limits) -> None:
        try:
            parts = _checked_parts(zipfile.ZipFile(io.BytesIO(data)), limits)
            self._book = CalamineWorkbook.from_filelike(_with_times_as_durations(parts))
        except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"{_DAMAGED}: {error}.") from None
        from_1904 = re.search(rb"date1904=.(1|true)", parts["xl/workbook.xml"])
        self.day_zero = datetime.datetime(1904, 1, 1) if from_1904 else DAY_ZERO
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        # Hidden sheets come last, so that none is the default.
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = [sheet.name for sheet in sheets]

    def rows(self, name: str) -> Rows:
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise InputError(f"{_DAMAGED}: {error}.") from None

        def read() -> Iterator[tuple[int, Row]]:
            if sheet.start is None:
                return
            # Empty rows at the top are kept, and empty columns at the left are not.
            margin: Row = [""] * sheet.start[1]
            for line, cells in enumerate(sheet.iter_rows(), 1):
                yield line, margin + [c if type(c) is float else self._cell(c) for c in cells]

        return read

    def _cell(self, value: object) -> Cell:
        if not isinstance(value, datetime.timedelta):
            return float(value) if type(value) is int else str(value)
        # A moment whose format hides its date.
        if SERIALS[0] <= value.days <= SERIALS[1]:
            return str(self.day_zero + value)
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"


def _with_times_as_durations(parts: dict[str, bytes]) -> io.BytesIO:
    """A copy with [h]:mm for h:mm, under which calamine loses a time's sign and its whole days."""
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as book:
        for name, content in parts.items():
            if name.endswith("styles.xml"):
                content = _BUILT_IN_TIME.sub(rb"\g<1>46", content)
                content = _CUSTOM_TIME.sub(b'formatCode="[h]:mm"', content)
            book.writestr(name, content)
    copy.seek(0)
    return copy


def _checked_parts(archive: zipfile.ZipFile, limits: Limits) -> dict[str, bytes]:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("The file is a zip archive, not an .xlsx workbook: unpack or convert it.")
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    parts = {part.filename: archive.open(part).read(part.file_size) for part in archive.infolist()}
    shared = b"".join(parts[name] for name in parts if name.lower().endswith("sharedstrings.xml"))
    sizes = list(map(len, _SHARED_TEXT.split(shared)[1:]))
    for content in parts.values():
        # A text is stored once, but is unpacked for each cell that shows it.
        uses = (int(found[1]) for found in _SHARED_USE.finditer(content))
        if sum(sizes[i] for i in uses if i < len(sizes)) > limits.size:
            raise InputError(f"The cells hold more text than the limit of {limits.megabytes} MB.")
        letters, rows = set(), 0
        for found in _FILLED_CELL.finditer(content):
            letters.add(found[1])
            rows = max(rows, int(found[2]))
        columns = max((column_number(name[:4].decode()) for name in letters), default=0)
        if rows * columns * _CELL_BYTES > limits.size:
            raise InputError(
                f"A sheet spans {rows:,} rows by {columns:,} columns, past the limit of "
                f"{limits.size // _CELL_BYTES:,} cells: clear any stray cell far from the table."
            )
    return parts


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(sign) - 64) * 26**place for place, sign in enumerate(letters.upper()[::-1]))
