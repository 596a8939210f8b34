"""What a single cell holds."""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum

from bandviz.reading.clocks import is_time
from bandviz.reading.dates import is_date
from bandviz.reading.numbers import Cell, is_number

Row = list[Cell]
# Starts a pass over a table's rows, each with its line number.
Rows = Callable[[], Iterator[tuple[int, Row]]]

_MISSING = re.compile(
    r"[\W_]*|[-+]?nan|n\.?/?[adv]\.?|#n/?[av]|<na>|\\n|nat|null|none|nil|missing|no data|unknown"
    r"|#(div/0|value|ref|num|null|name)[!?]",
    re.IGNORECASE,
)
_COMMENT_MARKS = ("#", "%", "//", "!")


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    MISSING = "missing"
    TEXT = "text"


VALUES = frozenset({Kind.NUMBER, Kind.DATE, Kind.TIME})


def kind_of(cell: Cell) -> Kind:
    if isinstance(cell, float):
        return Kind.NUMBER
    text = cell.strip()
    if _MISSING.fullmatch(text):
        return Kind.MISSING
    if is_number(text):
        return Kind.NUMBER
    return Kind.DATE if is_date(text) else Kind.TIME if is_time(text) else Kind.TEXT


def text_of(cell: Cell) -> str:
    """The cell on one line, without characters that do not print."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "".join(filter(str.isprintable, " ".join(cell.split())))


def is_comment(row: Row) -> bool:
    first = str(row[0]).strip() if row else ""
    # A spreadsheet's #N/A is a missing value.
    is_error = first[1:2].isalpha() and _MISSING.fullmatch(first)
    return first.startswith(_COMMENT_MARKS) and not is_error


def filled_width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row)
    while width and not str(row[width - 1]).strip():
        width -= 1
    return width
