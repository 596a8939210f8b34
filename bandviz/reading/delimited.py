"""Text files as rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import cast

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Kind, Row, Rows, is_comment, kind_of
from bandviz.reading.layout import Layout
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
_GROUPED = re.compile(r"[-+$€£]*[1-9]\d{0,2},\d{3}(\.\d+)?")
_LONGEST_LINE = 100_000
# Lines that a file may have besides its rows, before it is refused unread.
_SPARE_LINES = 1000
_HEAD_LINES = 1000
_SCORED_CHARACTERS = 20_000


class Text:
    def __init__(self, data: bytes, limits: Limits) -> None:
        # Its tables are slow to load, and most commands read no file.
        import chardet

        limits.check_rows(max(data.count(b"\n"), data.count(b"\r")) - _SPARE_LINES)
        encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError("The file is neither text nor a workbook: save it as CSV or .xlsx.")
        self.data, self.encoding = data, encoding

    def rows(self, delimiter: str) -> Rows:
        return lambda: _split(self.lines(), delimiter, b'"' in self.data)

    def shows_row_names(self) -> bool:
        return bool(_ROW_NAMES.match("".join(islice(self.lines(), 2))))

    def lines(self) -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, errors="replace")
        blocks = iter(partial(stream.readlines, _LONGEST_LINE), [])
        lines = chain.from_iterable(map(_checked, blocks))
        head = list(islice(lines, 3))
        if all(map(_WRAPPED.fullmatch, head)):
            return (line.strip()[1:-1].replace('""', '"') + "\n" for line in chain(head, lines))
        return chain(head, lines)


def check_split_numbers(rows: Rows, lines: list[int], last: int, layout: Layout) -> None:
    """An unquoted 1,204.5 up to column `last` pushes a number into a column that has few."""
    width, places, kept = len(layout.names), set(range(last + 1)), set(lines)
    kinds = [line.kinds + [Kind.MISSING] * width for line in layout.head]
    free = next((i for i in range(last + 1, width) if any(k[i] != Kind.NUMBER for k in kinds)), 0)
    split: dict[int, Row] = {}
    for line, row in rows():
        if not (free and places):
            return
        pushed = free < len(row) and str(row[free]).lstrip("-")[:1].isdigit()
        if (pushed or split or line < _HEAD_LINES) and line in kept:
            grouped = {i for i in places if _GROUPED.fullmatch(",".join(map(str, row[i : i + 2])))}
            places = grouped if pushed else places - grouped
            split |= {line: row} if pushed else {}
    if split and places:
        line, row, i = min(split), split[min(split)], max(places)
        if len(row) > width or 2 * len(split) <= len(lines):
            raise InputError(
                f"{row[i]},{row[i + 1]} on line {line} may be one number or two cells: remove its "
                "comma, or set --delimiter to comma if they are two."
            )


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


def find_delimiter(text: Text) -> str:
    """The one that puts the most characters into numbers and dates.

    General sniffers look for equal counts of cells, which decimal commas also give.
    """
    filled = (line for line in text.lines() if line.strip() and not is_comment([line]))
    head = list(islice(filled, _HEAD_LINES))
    # The last lines of the head are the furthest from any title.
    scored, size = [], 0
    while head and size < _SCORED_CHARACTERS:
        scored.append(head.pop())
        size += len(scored[-1])

    def total(delimiter: str) -> int:
        return sum(_score(row) for x in scored for _, row in _split([x], delimiter, '"' in x))

    return max(_SIGNS, key=total)


def _score(row: Row) -> int:
    values = [str(cell).strip() for cell, _ in map(split_unit, row) if kind_of(cell) in VALUES]
    # In "1, 2" the comma is no decimal mark.
    lengths = [len(value) for value in values if not value.endswith(",")]
    return sum(lengths) if len(lengths) >= 2 else 0
