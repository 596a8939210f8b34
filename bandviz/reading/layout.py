"""Where the table lies among titles, comments and notes, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass

from bandviz.errors import InputError
from bandviz.reading.cells import (
    VALUES,
    Kind,
    Row,
    Rows,
    filled_width,
    is_comment,
    kind_of,
    text_of,
)
from bandviz.reading.options import MOST_COLUMNS
from bandviz.reading.units import are_units

_HEAD_ROWS = 1000
_HEAD_CELLS = 40_000
_LONGEST_NAME = 100
# Fewer rows than this above another header are facts about the table, not a table.
SHORTEST_TABLE = 3
YEAR = re.compile(r"(1[6-9]|20)\d\d")
_COMMENTED = re.compile(r"#[#%]* (?!of\b)", re.IGNORECASE)
_PROSE = re.compile(r"\b(the|of|and|by|from|for|with|is|are)\b|=|: ")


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
    # A header of several rows: a column answers to its cell in any of them.
    other_names: list[list[str]]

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
        others: list[list[str]] = []
    else:
        heading = ([], []) if header == "none" else (above, comments)
        found, names, others = _header(*heading, widths, body[0], spaced)
    if not (found or header) and _is_header_of_numbers(body):
        return find_layout(rows, str(body[0].number), spaced, row_names)
    if names:
        width = len(names)
    elif not spaced:
        width = max(width, Counter(len(line.cells) for line in body).most_common(1)[0][0])
    kinds = (_column_kinds(body) + [Kind.MISSING] * width)[:width]
    preamble = [line.number for line in above if Kind.TEXT in line.kinds or line is found]
    names += [""] * (width - len(names))
    return Layout(names, kinds, found, body, max(preamble, default=0) + 1, others)


def _is_header_of_numbers(body: list[Line]) -> bool:
    """Whether the first row names the columns by years, or by 0, 1, … as pandas does."""
    first, numbers = body[0], body[0].numbers
    counts = numbers == list(map(str, range(len(numbers))))
    years = all(map(YEAR.fullmatch, numbers)) and numbers != numbers[:1] * len(numbers)
    if len(numbers) < max(2, first.values) or not (counts or years):
        return False
    years_below = any(YEAR.fullmatch(cell) for line in body[1:3] for cell in line.numbers)
    if first.cells[0] == "" if counts else len(numbers) < len(first.cells) and not years_below:
        return True
    raise InputError(
        f"Line {first.number} ({', '.join(numbers[:3])}) may name the columns or be data: set "
        f"--header to {first.number} or to none."
    )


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
    above: list[Line], comments: list[Line], widths: range, first: Line, spaced: bool
) -> tuple[Line | None, list[str], list[list[str]]]:
    """The line that names the columns, the names, and the header's other rows."""
    texts = [line for line in above if Kind.TEXT in line.kinds or line is above[0]]
    fitting = [(line, names) for line in texts if (names := _names(line, widths, spaced))]
    if fitting:
        return _merged(fitting)
    if comments:
        names = _names(comments[-1], widths, spaced)
        # A cell of its own, "#" heads the row numbers.
        is_prose = _PROSE.search(" ".join(names)) and not re.match(r"#$|# [Oo]f ", names[0])
        if names and not is_prose and Kind.TEXT in map(kind_of, names):
            return comments[-1], names, []
    count = sum(bool(text_of(cell)) for cell in texts[-1].cells) if texts else 0
    if spaced and count == 1 and re.search(r"\w[,;]\w", " ".join(map(text_of, texts[-1].cells))):
        raise InputError(
            f"The header on line {texts[-1].number} is not divided by spaces, but only spaces "
            f"divide line {first.number} into numbers or dates: check its values."
        )
    if count >= 2:
        raise InputError(
            f"The header on line {texts[-1].number} has {count} names, but line {first.number} "
            f"has {filled_width(first.cells)} cells: mend the file, or set --header to none and "
            "pick the columns by number."
        )
    return None, [], []


def _merged(fitting: list[tuple[Line, list[str]]]) -> tuple[Line, list[str], list[list[str]]]:
    """The last row that is not of units gives the names. One just above may fill its gaps."""
    last = len(fitting) - 1
    while last and are_units(fitting[last][1]):
        last -= 1
    line, names = fitting[last]
    upper = [row for other, row in fitting[:last] if line.number - other.number == 1]
    lower = [row for _, row in fitting[last + 1 :]]
    for row in upper:
        names = [name or "".join(row[i : i + 1]) for i, name in enumerate(names)]
    for row in lower[:1]:
        units = [unit.strip("()[]-") for unit in row] + [""] * len(names)
        names = [f"{n} ({unit})" if unit else n for n, unit in zip(names, units, strict=False)]
    return line, names, upper + lower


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
