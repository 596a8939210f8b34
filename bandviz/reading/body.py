"""One pass over a table's rows, keeping the chosen columns and finding what is no data."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter

import numpy as np

from bandviz.arrays import Array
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
from bandviz.reading.layout import Layout, Line
from bandviz.reading.numbers import Cell, read_number

_TAIL_ROWS = 30
_BLOCK = 128
# Rows that must be looked at cell by cell are slow; this bounds the time that they take.
_MOST_ODD_CELLS = 400_000
# In a block of cells, each after a line break.
_NO_VALUE = re.compile(r"\n(?![-+.$€£]*\d)")
_A_VALUE = re.compile(r"\n[-+.$€£]*\d")
_COMMENT, _NOTE = re.compile(r"\n\s*[#%/!]"), re.compile(r":(\s|$)")
# Why a row is dropped. Lines that are left out for any other reason are no rows of the table.
RAGGED, PROSE = "the row has too few or too many cells", "the row is text, not data"
MARKED = "the row starts with a comment mark"
REPEATED_HEADER = "the header again"

_SUMMARY = re.compile(
    r"(grand|sub)[- ]?(tota\w+|summ?\w?)|(tota\w+|sum) (of .*|for .*|g[ée]n[ée]ral|geral)"
    r"|gesamt\w*|mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|median"
    r"|overall|st(an)?d?(ard)?\.? ?dev\w*\.?"
)
# These may be names: the company Total, a model called Max, or SD for South Dakota.
_SUMMARY_OR_NAME = re.compile(
    r"(.+ )?total|totals|totaal|totale|totalt|sum|summ[ae]|som|somme|suma|min(imum)?|max(imum)?"
    r"|count|n|sd|std\.?|se|sem|cv|var|variance|range|st\w*\.? ?err\w*"
)
_GROUPED = re.compile(r"[-+$€£]*[1-9]\d{0,2},\d{3}(\.\d+)?")


class Body:
    """Each line but the header and empty ones is in `lines` or in `left_out`.

    Another table starts on line `end`.
    """

    def __init__(
        self, rows: Rows, layout: Layout, chosen: list[int], spaced: bool, end: float
    ) -> None:
        self._layout, self._chosen, self._spaced = layout, chosen, spaced
        self._width = len(layout.names)
        self._valued = [i for i, kind in enumerate(layout.kinds) if kind in VALUES]
        self._labelled = [i for i, kind in enumerate(layout.kinds) if kind == Kind.TEXT][:1]
        self.lines: list[int] = []
        self.columns: list[list[Cell]] = [[] for _ in chosen]
        # Line to reason.
        self.left_out: dict[int, str] = {}
        self.second_header = 0
        # Position among `lines` to the label, where that mentions a total.
        self._totals: dict[int, str] = {}
        self._tail: deque[Row] = deque(maxlen=_TAIL_ROWS)
        self._odd_cells = 0

        source = rows()
        while block := list(islice(source, _BLOCK)):
            numbers, cells = zip(*block, strict=True)
            if layout.first_line <= numbers[0] and numbers[-1] < end and self._is_plain(cells):
                self._keep(numbers, cells)
                continue
            for number, row in block:
                if layout.first_line <= number < end:
                    self._sort(number, row)
                elif filled_width(row) and not (layout.header and layout.header.number == number):
                    self.left_out[number] = "above the data" if number < end else "another table"
        rows_of_any_width = self.lines + [n for n, why in self.left_out.items() if why == RAGGED]
        last = max(rows_of_any_width, default=0)
        footer = [n for n, why in self.left_out.items() if why == PROSE and n > last]
        self.left_out |= dict.fromkeys(footer, "a footer")
        if self.second_header and sum(n > self.second_header for n in rows_of_any_width) < 2:
            self.second_header = 0

    @np.errstate(all="ignore")
    def summaries(self, values: Array, keep_sums: bool) -> tuple[list[int], list[str]]:
        """The rows of `values` that summarise the others, and notes on those that only seem to."""
        labels = self._summary_labels()
        if not (labels or keep_sums) and len(values) > 5:
            sums = np.nansum(values[:-1], axis=0)
            if sums.all() and np.allclose(sums, values[-1], rtol=1e-9, atol=0):
                if any(not text_of(self._tail[-1][position]) for position in self._labelled):
                    return [len(values) - 1], []
                raise InputError(
                    f"Line {self.lines[-1]} is the sum of the rows above: delete it if it is a "
                    "total, or set --missing to none if it is data."
                )
        # A label that may be a name needs another summary above it, or numbers that bear it out.
        found = {row for row in labels if _SUMMARY.fullmatch(labels[row]) or row - 1 in labels}
        subtotals = {row for row in labels if labels[row].endswith(" total")}
        found |= subtotals if len(subtotals) > 1 else set()
        others = np.delete(values, list(labels), axis=0)
        found |= {row for row in labels.keys() - found if _summarises(values[row], others)}
        kept = (row for row in labels if row not in found and np.isfinite(values[row]).all())
        note = "Line {} is kept, since its numbers are no {!r} of the other rows."
        return sorted(found), [note.format(self.lines[row], labels[row]) for row in kept]

    def _summary_labels(self) -> dict[int, str]:
        """Position to label, for totals anywhere and for other summaries at the end."""
        labels = {row: _summary_label(text) for row, text in self._totals.items()}
        for back, row in enumerate(reversed(self._tail), 1):
            if not (label := next(filter(None, map(_summary_label, row)), "")):
                break
            labels[len(self.lines) - back] = label
        # A label that recurs is a category.
        counts = Counter(labels.values())
        once = {label for label in counts if counts[label] == 1 or label.startswith("sub")} - {""}
        return {row: label for row, label in sorted(labels.items()) if label in once}

    def _is_plain(self, rows: Sequence[Row]) -> bool:
        """A quick sign that all these are rows of data, as nearly all are."""

        def column(position: int) -> str:
            return "\n" + "\n".join(map(str, map(itemgetter(position), rows)))

        if set(map(len, rows)) != {self._width} or _may_be_remark(first := column(0)):
            return False
        texts = (column(position) if position else first for position in self._valued[:2])
        return not all(map(_NO_VALUE.search, texts))

    def _keep(self, numbers: Sequence[int], rows: Sequence[Row]) -> None:
        for position in self._labelled:
            labels = [str(row[position]) for row in rows]
            if "total" in "".join(labels).lower():
                numbered = enumerate(labels, len(self.lines))
                self._totals |= {i: text for i, text in numbered if "total" in text.lower()}
        self.lines += numbers
        self._tail += rows
        for cells, position in zip(self.columns, self._chosen, strict=True):
            cells.extend(map(itemgetter(position), rows))

    def _sort(self, number: int, row: Row) -> None:
        text, padded = "\n" + "\n".join(map(str, row)), row + [""] * (self._width - len(row))
        whole = len(row) == self._width or (len(row) < self._width and not self._spaced)
        if whole and _A_VALUE.search(text) and not _may_be_remark(f"\n{row[0]}"):
            self._keep([number], [padded])
            return
        if is_comment(row):
            # Among labels, "#4" may be one.
            is_row = self._labelled == [0] and len(row) == self._width and _A_VALUE.search(text)
            self.left_out[number] = MARKED if is_row else "a comment"
            return
        if not any(map(str.isalnum, text)):
            if filled_width(row):
                self.left_out[number] = "no values"
            return
        self._odd_cells += len(row)
        if self._odd_cells > _MOST_ODD_CELLS:
            raise InputError(
                f"Up to line {number:,}, thousands of rows are text or do not have the table's "
                f"{self._width} cells: remove them, or set --delimiter."
            )
        line, header = Line.of(number, row), self._layout.header
        if header and list(map(text_of, row)) == list(map(text_of, header.cells)):
            self.left_out[number] = REPEATED_HEADER
        elif self._is_prose(line):
            self.left_out[number] = PROSE
            if not self.second_header and self._layout.is_header(line):
                self.second_header = number
        elif self._fits(line):
            self._keep([number], [padded])
        else:
            self.left_out[number] = RAGGED

    def _is_prose(self, line: Line) -> bool:
        """Words alone, or a note such as "Source: a survey, 2020" where a value belongs."""
        noted = line.kinds[0] == Kind.TEXT and re.search(r"\D:( |$)", str(line.cells[0]))
        return bool(noted and 0 in self._valued) or (Kind.TEXT in line.kinds and not line.values)

    def _fits(self, line: Line) -> bool:
        """Whether each of the line's first cells can only belong to the column it stands in."""
        width = self._width
        # Free text in the last column may be absent, or hold the delimiter.
        last = width - 1
        has_remark = self._labelled == [last] and Kind.TEXT not in line.kinds[:last]
        if has_remark and (line.kinds[last:width] == [Kind.TEXT] or len(line.cells) == last):
            return True
        if len(line.cells) < width:
            return not self._spaced
        if filled_width(line.cells) <= width or is_comment(line.cells[width:]):
            return True
        # A remark after a full row of values.
        return Kind.TEXT not in line.kinds[:width] and line.kinds[width] == Kind.TEXT


def _may_be_remark(first_cells: str) -> bool:
    # Two searches, each for a fixed first character, are far quicker than one for either.
    return bool(_COMMENT.search(first_cells) or _NOTE.search(first_cells))


def _summarises(row: Array, others: Array) -> bool:
    """Whether the row holds one column's sum, or the same statistic of every column."""
    whole = others[np.isfinite(others).all(axis=1)]
    if len(whole) < 2:
        return False
    spread = whole.std(axis=0, ddof=1)
    statistics = (whole.mean(axis=0), whole.min(axis=0), whole.max(axis=0), spread, len(whole))
    is_sum = np.isclose(row, np.nansum(others, axis=0), rtol=0.01, atol=0) & (row != 0)
    return bool(is_sum.any()) or any((abs(row - s) <= spread / 50).all() for s in statistics)


def _summary_label(cell: Cell) -> str:
    """The cell in lower case, if it may label a summary."""
    label = text_of(cell).lower().removesuffix(":")
    return label if _SUMMARY.fullmatch(label) or _SUMMARY_OR_NAME.fullmatch(label) else ""


def check_split_numbers(rows: Rows, lines: list[int], last: int, layout: Layout) -> None:
    """An unquoted 1,204.5 up to column `last` pushes a number into a column that has few."""
    width, places = len(layout.names), set(range(last + 1))
    free = next((i for i in range(last + 1, width) if not _holds_own_numbers(layout, i)), 0)
    kept = set(lines if free else ())
    split: dict[int, Row] = {}
    for line, row in rows():
        if not (free and places):
            return
        pushed = free < len(row) and str(row[free]).lstrip("-")[:1].isdigit()
        if (pushed or split or line <= layout.head[-1].number) and line in kept:
            grouped = {i for i in places if _GROUPED.fullmatch(",".join(map(str, row[i : i + 2])))}
            places = grouped if pushed else places - grouped
            split |= {line: row} if pushed else {}
    if split and places:
        line, row, i = min(split), split[min(split)], max(places)
        # Two real columns, the second with gaps, leave the first alike in all rows.
        largest = max(read_number(cells[i], ".") for cells in split.values())
        others = [x.cells[i] for x in layout.head if x.number not in split and i < len(x.cells)]
        alike = any(str(cell).isdecimal() and int(cell) <= largest for cell in others)
        if len(row) > width or 2 * len(split) <= len(lines) or not alike:
            raise InputError(
                f"{row[i]},{row[i + 1]} on line {line} may be one number or two cells: remove its "
                "comma, or set --delimiter to comma if they are two."
            )


def _holds_own_numbers(layout: Layout, position: int) -> bool:
    """Whether each of the first rows has a number there, and none such as 004.5."""
    cells = [cell for cell in layout.first_cells(position) if not re.match(r"0\d\d\.", cell)]
    return list(map(kind_of, cells)) == [Kind.NUMBER] * len(layout.head)
