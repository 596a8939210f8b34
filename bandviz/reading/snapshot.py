"""Observations as CSV text of x, y and perhaps the error and the group, for a deck to carry."""

import csv
import io
from dataclasses import replace
from typing import Any

from bandviz.model.axes import date_texts
from bandviz.model.observations import Observations
from bandviz.reading.loading import load
from bandviz.reading.options import UPLOAD_LIMITS, ReadOptions
from bandviz.reading.table import read_table

_AS_WRITTEN = ReadOptions(header="1", delimiter="comma", decimal="point", missing="none")
# It starts the heading of a last column that holds groups.
_GROUP = "group: "


def write_snapshot(observations: Observations) -> str:
    axes, error = observations.axes, observations.error
    x = date_texts(observations.x) if axes.dates else observations.x
    columns = [x, observations.y, *([] if error is None else [error])]
    names = [axes.x, axes.y, "error"][: len(columns)]
    cells: list[list[Any]] = [column.tolist() for column in columns]
    if groups := observations.groups:
        names.append(_GROUP + groups.column.removeprefix(_GROUP))
        cells.append(groups.labels())
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(names)
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue()


def read_snapshot(text: str) -> Observations:
    table = read_table(text.encode(errors="replace"), _AS_WRITTEN, UPLOAD_LIMITS)
    last = len(table.names) - 1
    group = last if last > 1 and table.names[last].startswith(_GROUP) else None
    rows = load(table, 0, 1, 2 if last > 1 and group != 2 else None, group).observations
    if text.startswith("# "):
        # The reader takes that for the mark of a comment, which a snapshot never has.
        rows = replace(rows, axes=replace(rows.axes, x=next(csv.reader(io.StringIO(text)))[0]))
    if not rows.groups:
        return rows
    return replace(rows, groups=replace(rows.groups, column=table.names[last].removeprefix(_GROUP)))


def snapshot_reading(observations: Observations) -> dict[str, int | str]:
    """The columns and options with which the reader takes a snapshot of these rows back."""
    roles = ["x", "y", *["error"] * (observations.error is not None)]
    roles += ["group"] if observations.groups else []
    return {"header": 1, "missing": "none", **{role: place for place, role in enumerate(roles)}}
