"""Sheets of an .xlsx workbook as rows of cells."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bandviz.errors import InputError
from bandviz.reading.cells import Row, Rows
from bandviz.reading.numbers import Cell
from bandviz.reading.options import Limits

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+)(\d{1,9})["'][^>/]*>""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<[^<>]*>\s*(\d{1,9})""")
# A sheet is held as a full rectangle, at about this many bytes a cell.
_CELL_BYTES = 20
_ROWS_POLLED = 200
_DAMAGED = "The workbook is damaged or protected by a password"


class Workbook:
    def __init__(self, data: bytes, limits: Limits) -> None:
        try:
            _check_extent(zipfile.ZipFile(io.BytesIO(data)), limits)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"{_DAMAGED}: {error}.") from None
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
            columns = zip(*islice(sheet.iter_rows(), _ROWS_POLLED), strict=False)
            timed = [i for i, cells in enumerate(columns) if _are_durations(cells)]
            for line, cells in enumerate(sheet.iter_rows(), 1):
                for i in timed:
                    if isinstance(day := cells[i], datetime.date) and day.year == 1900:
                        # Excel counts a 29 February 1900.
                        start = datetime.datetime(1899, 12, 31 if day.month < 3 else 30)
                        cells[i] = datetime.datetime.fromisoformat(str(day)) - start
                yield line, margin + [c if type(c) is float else _cell(c) for c in cells]

        return read


def _are_durations(cells: tuple[object, ...]) -> bool:
    """Under the format h:mm, 24 hours and more arrive as dates in early 1900."""
    days = [str(cell) for cell in cells if isinstance(cell, datetime.date)]
    return datetime.time in map(type, cells) or (bool(days) and max(days) < "1900-03")


def _cell(value: object) -> Cell:
    if type(value) is int:
        return float(value)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(value)


def _check_extent(archive: zipfile.ZipFile, limits: Limits) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("The file is a zip archive, not an .xlsx workbook: unpack or convert it.")
    limits.check_size(sum(member.file_size for member in archive.infolist()))
    sizes: list[int] = []
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            sizes = list(map(len, _SHARED_TEXT.split(archive.open(member).read(limits.size))[1:]))
    for member in archive.infolist():
        content = archive.open(member).read(member.file_size)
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


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(sign) - 64) * 26**place for place, sign in enumerate(letters.upper()[::-1]))
