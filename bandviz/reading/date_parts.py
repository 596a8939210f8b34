"""A date that is spread over neighbouring columns: year, month, day and the like."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.reading.cells import Kind, text_of
from bandviz.reading.dates import month_number
from bandviz.reading.layout import Layout
from bandviz.reading.numbers import Cell

# From the coarsest part to the finest: its names, and its least and greatest value.
_PARTS = {
    "year": (r"year|yr|yy(yy)?|jahr|ann[ée]e|a[ñn]n?o|jaar", 1000, 2999),
    "quarter": (r"quarter|qtr", 1, 4),
    "month": (r"month|mon?|mm|monat|mois|m[eê]se?|maand", 1, 12),
    "week": (r"week", 1, 53),
    "doy": (r"doy|day.of.year", 1, 366),
    "day": (r"day|dd|dy|tag|jour|d[ií]a|giorno|dag", 1, 31),
    "hour": (r"hour|hh|hr", 0, 24),
    "minute": (r"minute|mm|mn", 0, 59),
    "second": (r"second|ss", 0, 60),
}
# A date is the first two or more of one of these.
_FORMS = (
    ("year", "month", "day", "hour", "minute", "second"),
    ("year", "doy", "hour", "minute", "second"),
    ("year", "week"),
    ("year", "quarter"),
)
_UNIT = re.compile(r" \(.*\)$")
_WHOLE = re.compile(r"q?(\d{1,4})(\.0*)?", re.IGNORECASE)


def is_date_part(name: str) -> bool:
    return bool(_parts_named(name))


@dataclass(frozen=True)
class DateParts:
    # Each part's column, from the coarsest part to the finest.
    positions: dict[str, int]
    # What the joined column is called.
    name: str

    @classmethod
    def find(cls, layout: Layout) -> "DateParts | None":
        """Where the header names such parts and the first rows bear it out."""
        found: dict[str, int] = {}
        for position, name in enumerate(layout.names):
            # The first mm is the month, and a second the minute.
            free = [part for part in _parts_named(name) if part not in found]
            if free and _holds(layout, position, free[0]):
                found[free[0]] = position
        for form in _FORMS:
            parts = form[: next((i for i, p in enumerate(form) if p not in found), len(form))]
            if len(parts) > 1 and Kind.DATE not in layout.kinds:
                names = ", ".join(_UNIT.sub("", layout.names[found[part]]) for part in parts)
                return cls({part: found[part] for part in parts}, f"date ({names})")
        return None

    def joined(self, columns: list[list[Cell]], lines: list[int]) -> list[Cell]:
        """Each row's date as text. One that is no date keeps its cells, for the message."""
        parts = tuple(self.positions)
        # A column has few different cells, however many rows it has.
        number, written, as_text = cache(_number), cache(text_of), cache(_text)
        values = np.array([list(map(number, cells)) for cells in columns], dtype=float)
        for index in range(len(parts) - 1):
            blank = np.array([not written(cell) for cell in columns[index]], dtype=bool)
            if 2 * blank.sum() >= len(lines) > 0:
                _fill_down(values, index, blank, lines, parts[index])
        rows = np.nan_to_num(values).astype(int).tolist()
        dates: list[Cell] = [as_text(parts, row) for row in zip(*rows, strict=True)]
        for row in np.flatnonzero(np.isnan(values).any(axis=0)):
            dates[row] = " / ".join(written(cells[row]) for cells in columns)
        return dates


def _parts_named(name: str) -> list[str]:
    bare = _UNIT.sub("", name)
    return [part for part, (names, *_) in _PARTS.items() if re.fullmatch(names, bare, re.I)]


def _holds(layout: Layout, position: int, part: str) -> bool:
    cells = [cell for line in layout.head for cell in line.cells[position:][:1] if text_of(cell)]
    _, low, high = _PARTS[part]
    return sum(low <= _number(cell) <= high for cell in cells) > 0.8 * len(cells)


def _number(cell: Cell) -> float:
    text = text_of(cell)
    return float(found[1]) if (found := _WHOLE.fullmatch(text)) else month_number(text)


def _fill_down(values: Array, index: int, blank: Mask, lines: list[int], part: str) -> None:
    """A part that is written once holds for the rows below it, if the next part keeps its order."""
    written = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
    values[index] = values[index, written]
    steps = np.where(blank, np.diff(values[index + 1], prepend=np.nan), np.nan)
    forwards, backwards = np.flatnonzero(steps > 0), np.flatnonzero(steps < 0)
    if (against := min(backwards, forwards, key=len)).size:
        raise InputError(
            f"The {part} is written once for several rows, but the dates turn back on line "
            f"{lines[against[0]]}: write the {part} there."
        )


def _text(names: tuple[str, ...], values: tuple[int, ...]) -> str:
    """In a form that `read_dates` knows, which refuses a day that does not exist."""
    parts = dict(zip(names, values, strict=True))
    year = parts["year"]
    if "quarter" in parts:
        return f"{year}-Q{parts['quarter']}"
    if "week" in parts:
        return f"{year}-W{parts['week']:02}"
    day = f"{year}-{parts.get('month', 1):02}-{parts.get('day', 1):02}"
    if "doy" in parts:
        found = str(np.datetime64(f"{year:04}-01-01") + (parts["doy"] - 1))
        day = found if found.startswith(str(year)) else f"day {parts['doy']} of {year}"
    if "hour" not in parts:
        return day
    return f"{day} {parts['hour']:02}:{parts.get('minute', 0):02}:{parts.get('second', 0):02}"
