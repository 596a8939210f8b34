"""One pass over a table's rows, keeping the cells of the chosen columns."""

import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import dropwhile
from operator import itemgetter

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Kind, Row, Rows, filled_width, is_comment, text_of
from bandviz.reading.layout import SHORTEST_TABLE, Layout, Line
from bandviz.reading.numbers import Cell

_SUMMARY = re.compile(
    r"((grand|sub) ?)?(totals?|sum|summe|gesamt|mean|average|avg|median|min|max|std|sd|count):?",
    re.IGNORECASE,
)
_TAIL_ROWS = 30
_NUMERIC_START = frozenset("0123456789-+.$€£")
RAGGED = "the row has too few or too many cells"


@dataclass
class Body:
    lines: list[int] = field(default_factory=list)
    columns: list[list[Cell]] = field(default_factory=list)
    # Reason to line numbers.
    dropped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    # Lines of text below the last row.
    footer: list[int] = field(default_factory=list)


def read_body(
    rows: Rows, layout: Layout, chosen: list[int], spaced: bool, one_of_many: bool
) -> Body:
    """With `one_of_many`, a second table ends this one; without, it is an error."""
    body, width = Body(), len(layout.names)
    header = layout.header and [text_of(cell) for cell in layout.header.cells]
    cells: list[Cell] = []
    tail: deque[Row] = deque(maxlen=_TAIL_ROWS)
    # The line of a second header, and how many rows stood above it.
    second: tuple[int, int] | None = None
    words: list[int] = []
    places = [i for i, kind in enumerate(layout.kinds) if kind in VALUES] or [0]
    probe, spare = places[0], places[1 % len(places)]
    # With a single index, the getter would give no tuple.
    taken = chosen if len(chosen) > 1 else chosen * 2
    pick = itemgetter(*taken)
    for number, row in dropwhile(lambda entry: entry[0] < layout.first_line, rows()):
        # Nearly every row has the right length, and starts with a value.
        if len(row) != width or not (
            str(row[0])[:1] in _NUMERIC_START
            or (
                str(row[spare])[:1] in _NUMERIC_START
                and not (is_comment(row) or ": " in f"{row[0]} ")
            )
        ):
            if not any(map(str.isalnum, "".join(map(str, row)))) or is_comment(row):
                continue
            line = Line.of(number, row)
            if _is_prose(line, probe):
                if [text_of(cell) for cell in row] != header:
                    words.append(number)
                    if second is None and layout.is_header(line):
                        second = number, len(body.lines)
                continue
            if not _fits(line, width, spaced):
                body.dropped[RAGGED].append(number)
                continue
            row = row + [""] * (width - len(row))
        body.lines.append(number)
        cells += pick(row)
        tail.append(row)

    body.columns = [cells[i :: len(taken)] for i in range(len(chosen))]
    ragged_below = sum(number > second[0] for number in body.dropped[RAGGED]) if second else 0
    if second and len(body.lines) - second[1] + ragged_below >= SHORTEST_TABLE:
        if not one_of_many:
            raise InputError(
                f"A second table starts on line {second[0]}: set --header to the line that names "
                "the columns of the one to read."
            )
        _keep_first(body, second[1])
        body.dropped[RAGGED] = [number for number in body.dropped[RAGGED] if number < second[0]]
        words = [number for number in words if number < second[0]]
    else:
        _drop_summaries(body, list(tail))
    _check_ragged(body, width)
    last = body.lines[-1] if body.lines else 0
    body.footer = [number for number in words if number > last]
    body.dropped["the row is text, not data"] = [number for number in words if number < last]
    return body


def _is_prose(line: Line, first_value: int) -> bool:
    """Words alone, or a note such as "Source: a survey, 2020"."""
    noted = line.kinds[:1] == [Kind.TEXT] and re.search(r"\D:( |$)", str(line.cells[0]))
    return bool(noted and not first_value) or (Kind.TEXT in line.kinds and not line.values)


def _fits(line: Line, width: int, spaced: bool) -> bool:
    """Whether each of the line's first cells can only belong to the column that it stands in."""
    if len(line.cells) < width:
        return not spaced
    if filled_width(line.cells) <= width or is_comment(line.cells[width:]):
        return True
    # A remark after a full row of values.
    return Kind.TEXT not in line.kinds[:width] and line.kinds[width] == Kind.TEXT


def _check_ragged(body: Body, width: int) -> None:
    ragged = body.dropped[RAGGED]
    if len(ragged) > max(SHORTEST_TABLE, len(body.lines) // 4):
        raise InputError(
            f"{len(ragged):,} rows, the first on line {ragged[0]}, do not have the table's {width} "
            "cells: quote cells that hold the delimiter, fill empty ones, or set --delimiter."
        )


def _drop_summaries(body: Body, tail: list[Row]) -> None:
    """A row of totals can have numbers for both x and y. A label that recurs is a category."""
    labels = [
        next((str(cell).strip() for cell in row if _SUMMARY.fullmatch(str(cell).strip())), None)
        for row in tail
    ]
    count = 0
    for label in reversed(labels):
        if label is None or labels.count(label) > 1:
            break
        count += 1
    if count:
        body.dropped["the row is a summary"] = body.lines[-count:]
        _keep_first(body, len(body.lines) - count)


def _keep_first(body: Body, count: int) -> None:
    del body.lines[count:]
    for cells in body.columns:
        del cells[count:]
