"""One pass over a table's rows, keeping the cells of the chosen columns."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import compress, islice
from operator import itemgetter

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Kind, Row, Rows, filled_width, is_comment, text_of
from bandviz.reading.layout import Layout, Line
from bandviz.reading.numbers import Cell
from bandviz.reading.summaries import final_labels, is_summary, subtotals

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
SUMMARY, MARKED = "the row is a summary", "the row starts with a comment mark"
REPEATED_HEADER = "the header again"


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
        # Line to label, where that mentions a total.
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
        self._drop_summaries()

    def _is_plain(self, rows: Sequence[Row]) -> bool:
        """A quick sign that all these are rows of data, as nearly all are."""

        def column(position: int) -> str:
            return "\n" + "\n".join(map(str, map(itemgetter(position), rows)))

        if set(map(len, rows)) != {self._width} or _may_be_remark(first := column(0)):
            return False
        texts = (column(position) if position else first for position in self._valued[:2])
        return not all(map(_NO_VALUE.search, texts))

    def _keep(self, numbers: Sequence[int], rows: Sequence[Row]) -> None:
        self.lines += numbers
        self._tail += rows
        for position in self._labelled:
            labels = [str(row[position]) for row in rows]
            if "total" in "".join(labels).lower():
                pairs = zip(numbers, labels, strict=True)
                self._totals |= {n: text.strip() for n, text in pairs if "total" in text.lower()}
        for cells, position in zip(self.columns, self._chosen, strict=True):
            cells.extend(map(itemgetter(position), rows))

    def _sort(self, number: int, row: Row) -> None:
        text = "\n" + "\n".join(map(str, row))
        whole = len(row) == self._width or (len(row) < self._width and not self._spaced)
        if whole and _A_VALUE.search(text) and not _may_be_remark(f"\n{row[0]}"):
            self._keep([number], [row + [""] * (self._width - len(row))])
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
            self._keep([number], [row + [""] * (self._width - len(row))])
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
        if self._labelled == [last] and Kind.TEXT not in line.kinds[:last]:
            remark = line.kinds[last:width]
            if remark == [Kind.TEXT] or len(line.cells) == last:
                return True
        if len(line.cells) < width:
            return not self._spaced
        if filled_width(line.cells) <= width or is_comment(line.cells[width:]):
            return True
        # A remark after a full row of values.
        return Kind.TEXT not in line.kinds[:width] and line.kinds[width] == Kind.TEXT

    def _drop_summaries(self) -> None:
        labels = final_labels(self._tail)
        certain = next((i for i, label in enumerate(labels) if is_summary(label)), len(labels))
        # Words such as Max may be names, so the numbers in their rows must decide.
        self.doubtful_labels = labels[:certain]
        ending = self.lines[len(self.lines) - len(labels) + certain :]
        if summaries := subtotals(self._totals).union(ending):
            kept = [number not in summaries for number in self.lines]
            self.left_out |= dict.fromkeys(summaries, SUMMARY)
            self.lines = list(compress(self.lines, kept))
            self.columns = [list(compress(cells, kept)) for cells in self.columns]


def _may_be_remark(first_cells: str) -> bool:
    # Two searches, each for a fixed first character, are far quicker than one for either.
    return bool(_COMMENT.search(first_cells) or _NOTE.search(first_cells))
