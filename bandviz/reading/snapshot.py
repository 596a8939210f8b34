"""Observations as CSV of x, y and perhaps the error, group and subject, for a deck to carry."""

import csv
import io
from dataclasses import replace
from typing import Any

from bandviz.model.axes import date_texts
from bandviz.model.observations import Observations
from bandviz.reading.loading import NO_SUBJECT, Pick, load
from bandviz.reading.options import UPLOAD_LIMITS, ReadOptions
from bandviz.reading.table import read_table

_AS_WRITTEN = ReadOptions(header="1", delimiter="comma", decimal="point", missing="none")
# These start the headings of the last columns, which hold labels.
_PREFIXES = {"group": "group: ", "subject": "subject: "}


def write_snapshot(observations: Observations) -> str:
    axes, error = observations.axes, observations.error
    x = date_texts(observations.x) if axes.dates else observations.x
    columns = [x, observations.y, *([] if error is None else [error])]
    names = [axes.x, axes.y, "error"][: len(columns)]
    cells: list[list[Any]] = [column.tolist() for column in columns]
    if groups := observations.groups:
        names.append(_heading("group", groups.column))
        cells.append(groups.labels())
    if subjects := observations.subjects:
        names.append(_heading("subject", subjects.column))
        cells.append((subjects.index + 1).tolist())
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(names)
    writer.writerows(zip(*cells, strict=True))
    return text.getvalue()


def read_snapshot(text: str) -> Observations:
    table = read_table(text.encode(errors="replace"), _AS_WRITTEN, UPLOAD_LIMITS)
    picks: dict[str, Pick] = {"subject": NO_SUBJECT}
    named = {}
    for place, name in enumerate(table.names[2:], 2):
        role = next((role for role, start in _PREFIXES.items() if name.startswith(start)), "error")
        if role != "error" or place == 2:
            picks[role], named[role] = place, name.removeprefix(_PREFIXES.get(role, ""))
    rows = load(table, 0, 1, **picks).observations
    if text.startswith("# "):
        # The reader takes that for the mark of a comment, which a snapshot never has.
        rows = replace(rows, axes=replace(rows.axes, x=next(csv.reader(io.StringIO(text)))[0]))
    return replace(
        rows,
        groups=rows.groups and replace(rows.groups, column=named["group"]),
        subjects=rows.subjects and replace(rows.subjects, column=named["subject"]),
    )


def _heading(role: str, column: str) -> str:
    return _PREFIXES[role] + column.removeprefix(_PREFIXES[role])


def snapshot_reading(observations: Observations) -> dict[str, int | str]:
    """The columns and options with which the reader takes a snapshot of these rows back."""
    roles = ["x", "y", *["error"] * (observations.error is not None)]
    roles += ["group"] if observations.groups else []
    roles += ["subject"] if observations.subjects else []
    return {"header": 1, "missing": "none", **{role: place for place, role in enumerate(roles)}}
