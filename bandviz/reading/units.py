"""Units: in a row below the names, or after every number of a column."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bandviz.reading.cells import Kind, Row, Rows, kind_of
from bandviz.reading.numbers import Cell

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
