"""Endpoints that read a user's file."""

import re
from dataclasses import asdict, replace
from typing import Any

from bandviz import examples
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.observations import Observations
from bandviz.model.subsets import log_x_advice, split
from bandviz.reading.cells import text_of
from bandviz.reading.loading import NO_SUBJECT, ROLES, Pick, choose_columns, load
from bandviz.reading.options import OPTIONS, UPLOAD_LIMITS, ReadOptions, flag
from bandviz.reading.snapshot import read_snapshot, snapshot_reading, write_snapshot
from bandviz.reading.table import Table, read_table
from bandviz.scene import Scene
from bandviz.scene.sources import defaults_on
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import missing_from
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.uploads import hand_over, take_back

_PREVIEW_ROWS = 6
_PREVIEW_CELL = 40
_LABELS = {flag(key): option.label for key, option in OPTIONS.items()} | {
    "--x": "x",
    "--y": "y",
    "--group": "Groups",
    "--subject": "Subjects",
}


@endpoint("reader")
def describe_reader(request: Request) -> Reply:
    """What the dialog needs before any file is chosen."""
    options = {key: asdict(option) for key, option in OPTIONS.items()}
    return Reply(data={"options": options, "limits": asdict(UPLOAD_LIMITS)})


@endpoint("example")
def example_file(request: Request) -> Reply:
    return Reply(data={"name": examples.GAPMINDER_TITLE, "text": examples.gapminder_csv()})


@endpoint("read")
def read_upload(request: Request) -> Reply:
    """As much as can be read: the preview stays on show when the chosen columns fail."""
    found: dict[str, Any] = {}
    try:
        picks, options = reading_of(request)
        table = read_table(request.file("file"), options, UPLOAD_LIMITS)
        found |= _preview(table)
        chosen = choose_columns(table, *picks)
        declined = {"subject": NO_SUBJECT} if picks[ROLES.index("subject")] == NO_SUBJECT else {}
        found["picks"] = chosen | declined
        loaded = load(table, *map(found["picks"].get, ROLES))
    except InputError as error:
        return Reply(data=found | {"problem": _in_dialog_words(str(error))})
    stated = asdict(replace(options, sheet=table.sheet))
    reading = {role: table.reference(position) for role, position in chosen.items()}
    found["reading"] = reading | declined | {key: value for key, value in stated.items() if value}
    found["remarks"] = [_in_dialog_words(sentence) for sentence in loaded.remarks()]
    return Reply(data=found | {"upload": for_browser(loaded.observations)})


@endpoint("snapshot")
def take_snapshot(request: Request) -> Reply:
    rows = take_back(request.body.get("source"))
    return Reply(data={"csv": write_snapshot(rows), "reading": snapshot_reading(rows)})


@endpoint("borrow")
def open_snapshot(request: Request) -> Reply:
    rows = read_snapshot(request.text("csv"))
    return Reply(data=for_browser(rows) | {"reading": snapshot_reading(rows)})


def for_browser(observations: Observations) -> dict[str, Any]:
    needs = {
        name: missing_from(Observed(), Scene(set=name).setup(observations).method) for name in SETS
    }
    return hand_over(observations) | {
        "defaults": defaults_on(observations),
        "rowsUsed": observations.rows_used,
        "rowsDropped": observations.rows_dropped,
        "groups": list(split(observations).parts) if observations.groups else [],
        "logAdvice": log_x_advice(observations),
        "unavailable": {name: need for name, need in needs.items() if need},
    }


def reading_of(request: Request) -> tuple[list[Pick], ReadOptions]:
    reading = request.body.get("reading")
    if not isinstance(reading, dict) or not all(type(v) in (str, int) for v in reading.values()):
        raise InputError("reading must be an object of texts and whole numbers.")
    options = {key: value for key, value in reading.items() if key not in ROLES}
    return [reading.get(role) for role in ROLES], ReadOptions.of(options)


def _preview(table: Table) -> dict[str, Any]:
    rows = [
        [line.number, *(text_of(cell)[:_PREVIEW_CELL] for cell in line.cells[: len(table.names)])]
        for line in table.layout.head[:_PREVIEW_ROWS]
    ]
    if date := table.date_parts:
        for row in rows:
            row += [""] * (len(table.columns) - len(row))
            row.append(" ".join(str(row[1 + i]) for i in date.positions.values()))
    return {"names": table.columns, "rows": rows, "sheets": table.sheets, "sheet": table.sheet}


def _in_dialog_words(message: str) -> str:
    """The reader names flags, and the dialog has a field for each."""
    return re.sub(
        r"--[a-z]+(-[a-z]+)?",
        lambda found: f"“{_LABELS[found[0]]}”" if found[0] in _LABELS else found[0],
        message,
    )
