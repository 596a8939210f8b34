"""What a single cell holds, and the unit that may follow its number."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import islice

from bandviz.reading.dates import is_date, is_time
from bandviz.reading.numbers import Cell, either_number

Row = list[Cell]
# Starts a pass over a table's rows, each with its line number.
Rows = Callable[[], Iterator[tuple[int, Row]]]

_MISSING = re.compile(
    r"[\W_]*|[-+]?nan|n\.?/?[adv]\.?|#n/?[av]|<na>|\\n|nat|null|none|nil|missing|no data|unknown"
    r"|#(div/0|value|ref|num|null|name)[!?]",
    re.IGNORECASE,
)
_COMMENT_MARKS = ("#", "%", "//", "!")

_UNIT = re.compile(
    r"[(\[].*[)\]]|\S*[/°%µ²³]\S*|[kcmnu]?(s|m|g|l|L|Hz|Pa|V|W|AU|bar)|[KCFAN]|mA|sec|min|h|hr|d|yr"
    r"|ppm|ppb|hPa|psi|rpm|dB|USD|EUR|UTC|(?i:yy\S*|mm|dd|hh\S*)"
    r"|(?i:deg ?[CF]?|(second|minute|hour|day|year|met(er|re)|unit|volt|amp|degree)s?)"
    # What data loggers and the USGS write below their names.
    r"|TS|RN|Avg|Smp|Tot|\d+[sdn]"
)
_QUANTITY = re.compile(r"(?P<number>[-+−]?[\d.,' \xa0\u202f]*\d)(?P<suffix>\s?[^\d\s.,;|]{1,8}\.?)")
_ROWS_POLLED = 200
_CELLS_POLLED = 10_000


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
    if not math.isnan(either_number(text)):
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


def are_units(names: list[str]) -> bool:
    filled = [name for name in names if name.strip("-")]
    return 3 * sum(bool(_UNIT.fullmatch(name)) for name in filled) >= 2 * len(filled)


def split_unit(cell: Cell) -> tuple[Cell, str]:
    """The number and the unit of 3.5 kg. A label such as 3A or 1st has no unit."""
    found = _QUANTITY.fullmatch(cell.strip()) if isinstance(cell, str) else None
    if not found or kind_of(cell) != Kind.TEXT:
        return cell, ""
    suffix = found["suffix"]
    is_unit = suffix[0].isspace() or (suffix not in "ACFN" and _UNIT.fullmatch(suffix))
    return (found["number"], suffix) if is_unit else (cell, "")


def without_units(rows: Rows) -> Rows:
    """The rows without any unit that a column repeats. Mixed units are left, to be refused."""
    polled: list[Row] = []
    for _, row in islice(rows(), _ROWS_POLLED):
        polled.append(row)
        if len(polled) * len(row) > _CELLS_POLLED:
            break
    polled = polled[len(polled) // 3 :]
    suffixes = {}
    for i in range(max(map(len, polled), default=0)):
        counts = Counter(split_unit(row[i])[1] for row in polled if i < len(row))
        bare = counts.pop("", 0)
        if len(counts) == 1 and counts.total() > max(bare, 2):
            (suffixes[i],) = counts

    def stripped() -> Iterator[tuple[int, Row]]:
        for number, row in rows():
            for i, suffix in suffixes.items():
                if i < len(row) and isinstance(cell := row[i], str):
                    bare = cell.rstrip().removesuffix(suffix)
                    row[i] = bare if bare[-1:].isdigit() else cell
            yield number, row

    return stripped if suffixes else rows
