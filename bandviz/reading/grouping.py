"""Columns of labels, which divide the rows into groups."""

from dataclasses import replace
from itertools import compress

import numpy as np

from bandviz.errors import InputError
from bandviz.model.columns import MOST_GROUPS, label_text
from bandviz.model.observations import FEWEST_DISTINCT
from bandviz.reading.cells import Kind
from bandviz.reading.selection import Dropped, Selection
from bandviz.reading.table import Table

_MOST_CANDIDATES = 4


def label_columns(table: Table) -> list[int]:
    """The first columns of text that have few values in the table's first rows."""
    layout = table.layout
    in_date = table.date_parts.positions.values() if table.date_parts else ()
    texts = [i for i, kind in enumerate(layout.kinds) if kind == Kind.TEXT and i not in in_date]
    few = (
        i
        for i in texts
        if len({cell for line in layout.head for cell in line.cells[i:][:1]}) <= MOST_GROUPS
    )
    return list(few)[:_MOST_CANDIDATES]


def pooling_note(names: list[str], selection: Selection) -> list[str]:
    """A sentence, if one of the selection's columns of labels looks like groups."""
    for name, cells in zip(names, selection.labels, strict=True):
        values = len(set(map(label_text, set(cells))) - {""})
        if 2 <= values <= min(MOST_GROUPS, len(cells) // FEWEST_DISTINCT):
            return [
                f"The rows are pooled over the {values} values of {name!r}; for a band each, set "
                "--group to that column."
            ]
    return []


def without_unlabelled(selection: Selection, name: str) -> Selection:
    """Only an empty cell is no label, since "none" and "NA" may well be groups."""
    kept = np.array([bool(label_text(cell)) for cell in selection.labels[0]], dtype=bool)
    if kept.all():
        return selection
    lines = selection.lines[~kept].tolist()
    if 2 * len(lines) > len(kept):
        raise InputError(
            f"{name!r} is empty in {len(lines):,} of {len(kept):,} rows, the first on line "
            f"{lines[0]}: write the group in every row."
        )
    return replace(
        selection,
        values=[values[kept] for values in selection.values],
        lines=selection.lines[kept],
        dropped=[*selection.dropped, Dropped(f"{name!r} is missing", lines)],
        labels=[list(compress(selection.labels[0], kept))],
    )
