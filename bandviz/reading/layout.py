"""Where the table lies among titles, comments and notes, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.errors import InputError
from bandviz.reading.cells import (
    VALUES,
    Kind,
    Row,
    Rows,
    are_units,
    filled_width,
    is_comment,
    kind_of,
    text_of,
)
from bandviz.reading.dates import month_number
from bandviz.reading.numbers import Cell, either_number
from bandviz.reading.options import MOST_COLUMNS

_HEAD_ROWS = 1000
_HEAD_CELLS = 40_000
_LONGEST_NAME = 100
# Fewer rows than this above another header are facts about the table, not a table.
SHORTEST_TABLE = 3
YEAR = re.compile(r"(1[6-9]|20)\d\d")
_COMMENTED = re.compile(r"#[#%]* (?!of\b)", re.IGNORECASE)
_PROSE = re.compile(r"\b(the|of|and|by|from|for|with|is|are)\b|=|: ")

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
_BRACKETED_UNIT = re.compile(r" \(.*\)$")
_WHOLE = re.compile(r"q?(\d{1,4})(\.0*)?", re.IGNORECASE)


class NoTableError(InputError):
    pass


@dataclass(frozen=True)
class Line:
    number: int
    cells: Row
    kinds: list[Kind]

    @property
    def values(self) -> int:
        return sum(kind in VALUES for kind in self.kinds)

    @property
    def numbers(self) -> list[str]:
        return [text_of(c) for c, k in zip(self.cells, self.kinds, strict=True) if k == Kind.NUMBER]

    @classmethod
    def of(cls, number: int, cells: Row) -> "Line":
        return cls(number, cells, [kind_of(cell) for cell in cells])


@dataclass(frozen=True)
class Layout:
    # "" for a column without one.
    names: list[str]
    kinds: list[Kind]
    header: Line | None
    # The first rows of data.
    head: list[Line]
    # The body starts here, perhaps with rows that lack values.
    first_line: int

    def first_cells(self, position: int) -> list[str]:
        """The cells of one column in the first rows, without empty ones."""
        cells = (line.cells[position] for line in self.head if position < len(line.cells))
        return list(filter(None, map(text_of, cells)))

    def is_header(self, line: Line) -> bool:
        return _heads(line, [i for i, kind in enumerate(self.kinds) if kind in VALUES])


def find_layout(rows: Rows, header: str, spaced: bool, row_names: bool = False) -> Layout:
    """`header` is a line number, "none" or "". In a `spaced` table no cell can be empty.

    With `row_names`, the header may lack a cell for a first column that numbers the rows.
    """
    named_line = int(header) if header.isdecimal() else 0
    lines, comments = _head(rows, named_line)
    data = [line for line in lines if line.values >= 2 and line.number != named_line]
    if not data:
        example = " ".join(map(text_of, lines[-1].cells)).strip()[:60] if lines else ""
        raise NoTableError(
            "No row holds two numbers or dates, which x and y need"
            + (f": line {lines[-1].number} is {example!r}" if example else "")
            + ". Remove any words from the values, or set --delimiter or --header."
        )
    if named_line:
        # A later table must not outvote the one that was asked for.
        data = data[: 2 * SHORTEST_TABLE]
    columns = [i for i, kind in enumerate(_column_kinds(data)) if kind in VALUES]
    start = _first_row(lines, columns, named_line, header == "none")
    above, body = lines[:start], _until_next_header(lines[start:], columns)
    if not body:
        raise NoTableError("The table has no rows below its header.")
    width = Counter(filled_width(line.cells) for line in body).most_common(1)[0][0]
    # Text after the last value is a remark, which a row may lack or split into several cells.
    valued = Counter(map(_valued_width, body)).most_common(1)[0][0]
    longest = max(len(line.cells) for line in body)
    if spaced:
        longest = max(width, valued + any(Kind.TEXT in line.kinds[valued:] for line in body))
    comments = [line for line in comments if line.number < body[0].number]
    widths = range(min(width, valued + 1), longest + 1)
    found: Line | None
    if header != "none" and above and _lacks_corner(above[-1], body, width, spaced, row_names):
        found, names = above[-1], ["", *_names(above[-1], range(width - 1, width), spaced)]
    else:
        heading = ([], []) if header == "none" else (above, comments)
        typical = next(line for line in body if filled_width(line.cells) == width)
        found, names = _header(*heading, widths, typical, spaced)
    if not (found or header) and _is_header_of_numbers(body):
        return find_layout(rows, str(body[0].number), spaced, row_names)
    if names:
        width = len(names)
    elif not spaced:
        width = max(width, Counter(len(line.cells) for line in body).most_common(1)[0][0])
    kinds = (_column_kinds(body) + [Kind.MISSING] * width)[:width]
    preamble = [line.number for line in above if Kind.TEXT in line.kinds or line is found]
    names += [""] * (width - len(names))
    return Layout(names, kinds, found, body, max(preamble, default=0) + 1)


def _is_header_of_numbers(body: list[Line]) -> bool:
    """Whether the first row names the columns by years, or by 0, 1, … as pandas does.

    Other numbers, such as wavelengths or doses, may be names where they are unlike those below.
    """
    first, numbers = body[0], body[0].numbers
    counts = numbers == list(map(str, range(len(numbers))))
    years = all(map(YEAR.fullmatch, numbers)) and numbers != numbers[:1] * len(numbers)
    if len(numbers) < max(2, first.values) or not (counts or years or _starts_unlike(body)):
        return False
    has_label = len(numbers) < len(first.cells)
    years_below = any(YEAR.fullmatch(cell) for line in body[1:3] for cell in line.numbers)
    if (counts and first.cells[0] == "") or (years and has_label and not years_below):
        return True
    raise InputError(
        f"Line {first.number} ({', '.join(numbers[:3])}) may name the columns or be data: set "
        f"--header to {first.number} or to none."
    )


def _starts_unlike(body: list[Line]) -> bool:
    """Whether two columns start far from their other values, or whole above fractions."""
    rows = [line.numbers for line in body if line.kinds == body[0].kinds]
    values = np.array([[either_number(cell) for cell in row] for row in rows])
    first, below = values[0], values[1:]
    if len(below) < SHORTEST_TABLE or not np.isfinite(values).all() or not np.ptp(first):
        return False
    gap = np.maximum(below.min(axis=0) - first, first - below.max(axis=0))
    whole = np.char.isdecimal(rows[0]) & (first > 0) & ((below % 1 > 0).mean(axis=0) > 0.8)
    apart = gap > np.ptp(below, axis=0)
    return bool(apart.sum() >= 2 or (whole.all() and Kind.TEXT in body[0].kinds))


def _valued_width(line: Line) -> int:
    return max(i + 1 for i, kind in enumerate(line.kinds) if kind in VALUES)


def _lacks_corner(line: Line, body: list[Line], width: int, spaced: bool, numbered: bool) -> bool:
    """Whether the line names every column but a first one of row names."""
    labels = {text_of(row.cells[0]) for row in body}
    if len(labels) < len(body) or not _names(line, range(width - 1, width), spaced):
        return False
    if numbered and all(map(str.isdecimal, labels)):
        return True
    # A second column of words may be the rest of a name that holds the delimiter.
    return all(row.kinds[0] == Kind.TEXT and (numbered or row.kinds[1] in VALUES) for row in body)


def _head(rows: Rows, named_line: int) -> tuple[list[Line], list[Line]]:
    """The first lines that are neither empty nor comments, and the last comment of each block."""
    lines: list[Line] = []
    comments: dict[int, tuple[int, Row]] = {}
    cells = 0
    for number, row in rows():
        if number < named_line or not filled_width(row):
            continue
        if is_comment(row) and number != named_line:
            if any(str(cell).strip("#%/!-=*_ ") for cell in row):
                comments[len(lines)] = number, row
            continue
        if len(row) > MOST_COLUMNS:
            raise InputError(f"Line {number} has more than the limit of {MOST_COLUMNS:,} columns.")
        lines.append(Line.of(number, row))
        cells += len(row)
        if len(lines) == _HEAD_ROWS or cells > _HEAD_CELLS:
            break
    if named_line and not (lines and lines[0].number == named_line):
        raise InputError(f"--header is {named_line}, but that line is empty or past the end.")
    return lines, [Line(number, row, []) for number, row in comments.values()]


def _column_kinds(lines: list[Line]) -> list[Kind]:
    counts: list[Counter[Kind]] = [Counter() for _ in range(max(len(x.cells) for x in lines))]
    for line in lines:
        for count, kind in zip(counts, line.kinds, strict=False):
            count[kind] += kind != Kind.MISSING
    return [count.most_common(1)[0][0] if count.total() else Kind.MISSING for count in counts]


def _heads(line: Line, columns: list[int]) -> bool:
    """Whether the line has distinct words where the table has values."""
    words = {line.cells[i] for i in columns if line.kinds[i : i + 1] == [Kind.TEXT]}
    return len(words) >= 2 and not line.values


def _first_row(lines: list[Line], columns: list[int], named_line: int, headless: bool) -> int:
    def is_data(i: int) -> bool:
        line = lines[i]
        kinds = [line.kinds[column] for column in columns if column < len(line.kinds)]
        if not VALUES.intersection(kinds) or filled_width(line.cells) == 1:
            return False
        if Kind.TEXT not in kinds or kinds[0] in VALUES:
            return True
        # Words beside values: a row with a stray word, unless it is a header that names years.
        if i and _heads(lines[i - 1], columns):
            return not all(map(YEAR.fullmatch, line.numbers))
        return i == 0 and not all(map(str.isdecimal, line.numbers))

    rows = [i for i, line in enumerate(lines) if line.number != named_line and is_data(i)]
    if not rows:
        return len(lines)
    if not (named_line or headless):
        full = [i for i in rows if lines[i].values >= 2] or rows
        for i in reversed(range(rows[0], full[:SHORTEST_TABLE][-1])):
            if _heads(lines[i], columns) and all(lines[i].cells != x.cells for x in lines[:i]):
                return next(row for row in rows if row > i)
    return rows[0]


def _until_next_header(lines: list[Line], columns: list[int]) -> list[Line]:
    heads = (i for i, line in enumerate(lines) if i >= SHORTEST_TABLE and _heads(line, columns))
    return [line for line in lines[: next(heads, None)] if line.values]


def _header(
    above: list[Line], comments: list[Line], widths: range, typical: Line, spaced: bool
) -> tuple[Line | None, list[str]]:
    """The line that names the columns, and the names."""
    texts = [line for line in above if Kind.TEXT in line.kinds or line is above[0]]
    fitting = [(line, names) for line in texts if (names := _names(line, widths, spaced))]
    if fitting:
        return _merged(fitting)
    if comments:
        names = _names(comments[-1], widths, spaced)
        # A cell of its own, "#" heads the row numbers.
        is_prose = _PROSE.search(" ".join(names)) and not re.match(r"#$|# [Oo]f ", names[0])
        if names and not is_prose and Kind.TEXT in map(kind_of, names):
            return comments[-1], names
    count = sum(bool(text_of(cell)) for cell in texts[-1].cells) if texts else 0
    if spaced and count == 1 and re.search(r"\w[,;]\w", " ".join(map(text_of, texts[-1].cells))):
        raise InputError(
            f"The header on line {texts[-1].number} is not divided by spaces, but only spaces "
            f"divide line {typical.number} into numbers or dates: check its values."
        )
    if count >= 2:
        raise InputError(
            f"The header on line {texts[-1].number} has {count} names, but line {typical.number} "
            f"has {filled_width(typical.cells)} cells: name every column, and put quotes around "
            'any number that holds the delimiter, as in "1,204.5" or "3,5".'
        )
    return None, []


def _merged(fitting: list[tuple[Line, list[str]]]) -> tuple[Line, list[str]]:
    """The last row that is not of units gives the names. One just above may fill its gaps."""
    last = len(fitting) - 1
    while last and are_units(fitting[last][1]):
        last -= 1
    line, names = fitting[last]
    upper = [row for other, row in fitting[:last] if line.number - other.number == 1]
    for row in upper:
        names = [name or "".join(row[i : i + 1]) for i, name in enumerate(names)]
    for _, row in fitting[last + 1 : last + 2]:
        units = [unit.strip("()[]-") for unit in row] + [""] * len(names)
        names = [f"{n} ({unit})" if unit else n for n, unit in zip(names, units, strict=False)]
    return line, names


def _names(line: Line, widths: range, spaced: bool) -> list[str]:
    """The line's cells as names, if there are as many as the table has columns."""
    names = [text_of(cell)[:_LONGEST_NAME] for cell in line.cells]
    # Programs write "# x,y" as a comment, but "#cases" and "# of cases" are names.
    if names[0].startswith(("#", "%")) if spaced else _COMMENTED.match(names[0]):
        names[0] = names[0].lstrip("#% ") or ("" if spaced else names[0])
    if spaced:
        # "time (s)" is one name.
        names = re.sub(r"\n(?=[(\[])", " ", "\n".join(filter(None, names))).split("\n")
    named = sum(map(bool, names))
    while len(names) > widths.start and not names[-1]:
        names.pop()
    # A title fills the first cell alone, even where a spreadsheet has padded its row.
    is_title = named == 1 and (bool(names[0]) or len(names) > 2)
    return names if len(names) in widths and named and not is_title else []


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
                names = ", ".join(
                    _BRACKETED_UNIT.sub("", layout.names[found[part]]) for part in parts
                )
                return cls({part: found[part] for part in parts}, f"date ({names})")
        return None

    def joined(self, columns: list[list[Cell]], lines: list[int]) -> list[Cell]:
        """Each row's date as text. One that is no date keeps its cells, for the message."""
        parts = tuple(self.positions)
        # A column has few different cells, however many rows it has.
        number, written, as_text = cache(_part_number), cache(text_of), cache(_date_text)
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
    bare = _BRACKETED_UNIT.sub("", name)
    return [part for part, (names, *_) in _PARTS.items() if re.fullmatch(names, bare, re.I)]


def _holds(layout: Layout, position: int, part: str) -> bool:
    cells, (_, low, high) = layout.first_cells(position), _PARTS[part]
    return sum(low <= _part_number(cell) <= high for cell in cells) > 0.8 * len(cells)


def _part_number(cell: Cell) -> float:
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


def _date_text(names: tuple[str, ...], values: tuple[int, ...]) -> str:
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
