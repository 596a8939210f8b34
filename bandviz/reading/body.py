"""One pass over a table's rows, keeping the cells of the chosen columns."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import compress, islice
from operator import itemgetter

from bandviz.errors import InputError
from bandviz.reading.cells import VALUES, Kind, Row, Rows, filled_width, is_comment, text_of
from bandviz.reading.layout import SHORTEST_TABLE, Layout, Line
from bandviz.reading.numbers import Cell
from bandviz.reading.summaries import final_summaries, subtotals

_TAIL_ROWS = 30
_BLOCK = 128
# Rows that must be looked at cell by cell are slow; this bounds the time that they take.
_MOST_ODD_CELLS = 400_000
# In a block of cells, each after a line break.
_NO_VALUE = re.compile(r"\n(?![-+.$€£]*\d)")
_A_VALUE = re.compile(r"\n[-+.$€£]*\d")
_COMMENT, _NOTE = re.compile(r"\n\s*[#%/!]"), re.compile(r":(\s|$)")


class Body:
    """With `one_of_many`, a second table ends this one; without, it is an error."""

    def __init__(
        self, rows: Rows, layout: Layout, chosen: list[int], spaced: bool, one_of_many: bool
    ) -> None:
        self._layout, self._chosen, self._spaced = layout, chosen, spaced
        self._width = len(layout.names)
        self._valued = [i for i, kind in enumerate(layout.kinds) if kind in VALUES]
        self._labelled = [i for i, kind in enumerate(layout.kinds) if kind == Kind.TEXT][:1]
        self.lines: list[int] = []
        self.columns: list[list[Cell]] = [[] for _ in chosen]
        self._ragged: list[int] = []
        self._prose: list[int] = []
        self._summaries: list[int] = []
        self._commented: list[int] = []
        # Line to label, where that mentions a total.
        self._totals: dict[int, str] = {}
        self._tail: deque[Row] = deque(maxlen=_TAIL_ROWS)
        self._odd_cells = 0
        self._second_header: int | None = None

        source = rows()
        while block := list(islice(source, _BLOCK)):
            numbers, cells = zip(*block, strict=True)
            if numbers[0] >= layout.first_line and self._is_plain(cells):
                self._keep(numbers, cells)
                continue
            for number, row in block:
                if number >= layout.first_line:
                    self._sort(number, row)
        if not self._end_at_second_table(one_of_many):
            self._drop_summaries()
        self._check_ragged()

    @property
    def dropped(self) -> dict[str, list[int]]:
        """Reason to line numbers."""
        return {
            "the row has too few or too many cells": self._ragged,
            "the row is text, not data": self._prose[: len(self._prose) - len(self.footer)],
            "the row is a summary": self._summaries,
            "the row starts with a comment mark": self._commented,
        }

    @property
    def footer(self) -> list[int]:
        """Lines of text below the last row."""
        last = self.lines[-1] if self.lines else 0
        return [number for number in self._prose if number > last]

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
            if self._labelled == [0] and len(row) == self._width and _A_VALUE.search(text):
                self._commented.append(number)
            return
        if not any(map(str.isalnum, text)):
            return
        self._odd_cells += len(row)
        if self._odd_cells > _MOST_ODD_CELLS:
            raise InputError(
                f"Up to line {number:,}, thousands of rows are text or do not have the table's "
                f"{self._width} cells: remove them, or set --delimiter."
            )
        line, header = Line.of(number, row), self._layout.header
        if header and list(map(text_of, row)) == list(map(text_of, header.cells)):
            return
        if self._is_prose(line):
            self._prose.append(number)
            if self._second_header is None and self._layout.is_header(line):
                self._second_header = number
        elif self._fits(line):
            self._keep([number], [row + [""] * (self._width - len(row))])
        else:
            self._ragged.append(number)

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

    def _end_at_second_table(self, one_of_many: bool) -> bool:
        end = self._second_header
        if end is None or sum(n > end for n in self.lines + self._ragged) < SHORTEST_TABLE:
            return False
        if not one_of_many:
            raise InputError(
                f"A second table starts on line {end}: set --header to the line that names the "
                "columns of the one to read."
            )
        self._keep_first(sum(number < end for number in self.lines))
        self._ragged = [number for number in self._ragged if number < end]
        self._prose = [number for number in self._prose if number < end]
        return True

    def _drop_summaries(self) -> None:
        ending = self.lines[len(self.lines) - final_summaries(self._tail) :]
        if summaries := subtotals(self._totals).union(ending):
            kept = [number not in summaries for number in self.lines]
            self._summaries = sorted(summaries)
            self.lines = list(compress(self.lines, kept))
            self.columns = [list(compress(cells, kept)) for cells in self.columns]

    def _check_ragged(self) -> None:
        if len(self._ragged) > max(SHORTEST_TABLE, len(self.lines) // 4):
            raise InputError(
                f"{len(self._ragged):,} rows, the first on line {self._ragged[0]}, do not have the "
                f"table's {self._width} cells: quote cells that hold the delimiter, fill empty "
                "ones, or set --delimiter."
            )

    def _keep_first(self, count: int) -> None:
        del self.lines[count:]
        for cells in self.columns:
            del cells[count:]


def _may_be_remark(first_cells: str) -> bool:
    # Two searches, each for a fixed first character, are far quicker than one for either.
    return bool(_COMMENT.search(first_cells) or _NOTE.search(first_cells))
