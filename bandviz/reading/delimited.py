"""Text files as rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import cast

import chardet

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Row, Rows, is_comment, kind_of
from bandviz.reading.options import Limits
from bandviz.reading.units import split_unit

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


@dataclass(frozen=True)
class Text:
    data: bytes
    encoding: str

    @classmethod
    def of(cls, data: bytes, limits: Limits) -> "Text":
        limits.check_rows(max(data.count(b"\n"), data.count(b"\r")) - _SPARE_LINES)
        encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError(
                "The file is neither text nor an .xlsx workbook: save it as CSV or .xlsx."
            )
        return cls(data, encoding)

    def rows(self, delimiter: str) -> Rows:
        quoted = b'"' in self.data
        return lambda: _split(self._lines(), delimiter, quoted)

    def find_delimiter(self) -> str:
        return _find_delimiter(self._lines())

    def shows_row_names(self) -> bool:
        return bool(_ROW_NAMES.match("".join(islice(self._lines(), 2))))

    def _lines(self) -> Iterator[str]:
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


def _split(lines: Iterable[str], delimiter: str, quoted: bool = True) -> Iterator[tuple[int, Row]]:
    if delimiter == "space":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    elif delimiter in _GAPS:
        lines = (_GAPS[delimiter].sub("\t", line.strip()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=_SIGNS[delimiter], skipinitialspace=True)
    rows = cast(Iterator[Row], reader)
    # Without quotes, each line is a row.
    return _numbered(rows, lambda: reader.line_num, delimiter) if quoted else enumerate(rows, 1)


def _numbered(
    rows: Iterator[Row], lines_read: Callable[[], int], delimiter: str
) -> Iterator[tuple[int, Row]]:
    start = 1
    try:
        for row in rows:
            end = lines_read()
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
        return sum(
            _score(row) for line in scored for _, row in _split([line], delimiter, '"' in line)
        )

    return max(_SIGNS, key=total)


def _score(row: Row, words_allowed: bool = True) -> int:
    bare = [split_unit(cell)[0] for cell in row]
    values = [str(cell).strip() for cell in bare if kind_of(cell) in VALUES]
    # In "1, 2" the comma is no decimal mark.
    values = [value for value in values if not value.endswith(",")]
    enough = 2 if words_allowed else max(2, len(row))
    return sum(map(len, values)) if len(values) >= enough else 0
