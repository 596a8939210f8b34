"""Text files as rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import cast

import chardet

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Row, Rows, is_comment, kind_of
from bandviz.reading.options import Limits

# Spaces may also lie within cells: single ones between wider gaps, or one before a time of day.
_GAPS = {
    "aligned": re.compile(r"\s{2,}"),
    "stamped": re.compile(r"\s(?!(?<=[-/.]\d\d\s)\d\d?:\d\d|(?<=[-/.]\d{4}\s)\d\d?:\d\d)\s*"),
}
SPACED = ("space", *_GAPS)
# In order of precedence.
_SIGNS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
_SIGNS |= dict.fromkeys(_GAPS, "\t")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LONGEST_LINE = 100_000
# Lines that a file may have besides its rows, before it is refused unread.
_SPARE_LINES = 1000
_HEAD_LINES = 1000
_SCORED_CHARACTERS = 20_000


def text_rows(data: bytes, delimiter: str, limits: Limits) -> tuple[Rows, str]:
    """The rows of a text file and the name of its delimiter, which is found unless given."""
    limits.check_rows(max(data.count(b"\n"), data.count(b"\r")) - _SPARE_LINES)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is neither text nor an .xlsx workbook: save it as CSV or .xlsx.")
    chosen = delimiter or _find_delimiter(_lines(data, encoding))
    return lambda: _split(_lines(data, encoding), chosen), chosen


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace")
    return chain.from_iterable(map(_checked, iter(partial(stream.readlines, _LONGEST_LINE), [])))


def _checked(lines: list[str]) -> list[str]:
    if max(map(len, lines)) > _LONGEST_LINE:
        raise InputError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
    if "#" not in "".join(lines):
        return lines
    # A quote in a comment opens no cell.
    return [x.replace('"', "") if x[0] == "#" and x.count('"') % 2 else x for x in lines]


def _split(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Row]]:
    if delimiter == "space":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif delimiter in _GAPS:
        lines = (_GAPS[delimiter].sub("\t", line.strip()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=_SIGNS[delimiter], skipinitialspace=True)
    start = 1
    try:
        for row in cast(Iterator[Row], reader):
            end = reader.line_num
            if end > start and _swallows_rows(row, delimiter):
                raise csv.Error
            yield start, row
            start = end + 1
    except csv.Error:
        raise InputError(f'A quote (") opens on line {start} and is not closed there.') from None


def _swallows_rows(row: Row, delimiter: str) -> bool:
    """Whether a cell of several lines holds what look like further rows of the table."""
    return any(
        _score(list(line.split(_SIGNS[delimiter])), words_allowed=delimiter not in SPACED)
        for cell in row
        for line in str(cell).split("\n")[1:4]
    )


def _find_delimiter(lines: Iterator[str]) -> str:
    """The one that puts the most characters into numbers and dates.

    General sniffers look for equal counts of cells, which decimal commas also give.
    """
    head: list[str] = []
    for line in lines:
        if line.strip() and not is_comment([line]):
            head.append(line)
        if len(head) == _HEAD_LINES:
            break
    # The last lines of the head are the furthest from any title.
    scored, size = [], 0
    while head and size < _SCORED_CHARACTERS:
        scored.append(head.pop())
        size += len(scored[-1])

    def total(delimiter: str) -> int:
        return sum(_score(row) for line in scored for _, row in _split([line], delimiter))

    return max(_SIGNS, key=total)


def _score(row: Row, words_allowed: bool = True) -> int:
    values = [str(cell).strip() for cell in row if kind_of(cell) in VALUES]
    # In "1, 2" the comma is no decimal mark.
    values = [value for value in values if not value.endswith(",")]
    enough = 2 if words_allowed else max(2, len(row))
    return sum(map(len, values)) if len(values) >= enough else 0
