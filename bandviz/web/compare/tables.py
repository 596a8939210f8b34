"""The figures behind a sweep's charts and the talk's tables."""

import math

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.coverage import Coverage
from bandviz.analysis.published import PUBLISHED_REPS, ROWS, N
from bandviz.analysis.studies.study import SIZE_NAMES
from bandviz.analysis.studies.sweep import Sweep
from bandviz.analysis.studies.tables import TalkTables
from bandviz.analysis.work import Work
from bandviz.web.parts import (
    section,
    table,
)
from bandviz.wording import rate_text

_BLANK = "–"


def coverage_text(result: Coverage) -> str:
    low, high = result.interval
    return f"{rate_text(result.rate)} ({rate_text(low)} to {rate_text(high)})"


def size_text(result: Coverage) -> str:
    if math.isinf(result.mean_size):
        return "unbounded"
    return f"{result.mean_size:.3g}" if result.built else _BLANK


def study_table(study: Work) -> Component | None:
    if isinstance(study, Sweep):
        parts = _sweep(study)
    elif isinstance(study, TalkTables):
        parts = _talk(study)
    else:
        return None
    return section("The study's figures", parts, "offstage", tabIndex=0)


def _sweep(study: Sweep) -> list[Component]:
    size = SIZE_NAMES[study.cells[0].method.shape]
    rows = []
    for value, cell, result in zip(study.values, study.cells, study.results(), strict=True):
        figures = [_BLANK] * 3
        if result:
            count = f"{result.hits:,} of {result.reps:,}"
            figures = [count, coverage_text(result), size_text(result)]
        terms = cell.unavailable or cell.claim.guarantee.value
        rows.append([f"{value:,g}", *figures, terms])
    return [table([study.setting.label, "covered", "coverage", size, "guarantee"], rows)]


def _talk(study: TalkTables) -> list[Component]:
    rows = []
    for row, ours in zip(ROWS, study.comparisons(), strict=True):
        *figures, verdict = row.beside(ours)
        mark = html.Strong(verdict, className="role-miss") if verdict == "differs" else verdict
        rows.append([row.table, row.method, row.truth, *figures, mark])
    header = [
        "noise",
        "method",
        "truth",
        "talk's coverage",
        "ours",
        "talk's radius",
        "ours",
        "verdict",
    ]
    notes = [
        f"The published radius at n = {N}; the talk ran {PUBLISHED_REPS:,} replicates a row. "
        "± is one Monte Carlo standard error, and our radius is the root mean square.",
        *dict.fromkeys(row.note for row in ROWS if row.note),
    ]
    return [table(header, rows), html.P(" ".join(notes), className="quiet")]
