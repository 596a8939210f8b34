"""A study's numbers under its charts on Compare: a table, and a card for each set."""

import math

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.coverage.causes import explanation
from bandviz.coverage.rate import SIZE_NAMES, Coverage
from bandviz.coverage.study import Study
from bandviz.sets.registry import SETS
from bandviz.studies.cells import Cell, CellStudy
from bandviz.studies.on_data import ComparisonResult, Entry, thumbnail
from bandviz.studies.sweep import Sweep
from bandviz.studies.tables import PUBLISHED_REPS, ROWS, N, TalkTables
from bandviz.web.api import Reply, Request, endpoint, on_screen
from bandviz.web.counter import target_label
from bandviz.web.finding import verdict
from bandviz.web.parts import attributes, button, plot, section, table
from bandviz.wording import rate_text

_BLANK = "–"


def coverage_text(result: Coverage) -> str:
    low, high = result.interval
    return f"{rate_text(result.rate)} ({rate_text(low)} to {rate_text(high)})"


def size_text(result: Coverage) -> str:
    if math.isinf(result.mean_size):
        return "unbounded"
    return f"{result.mean_size:.3g}" if result.built else _BLANK


def study_table(study: Study) -> Component | None:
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
        terms = on_screen(cell.unavailable or cell.claim.guarantee.value)
        rows.append([f"{value:,g}", *figures, terms])
    return [table([study.setting.label, "covered", "coverage", size, "guarantee"], rows)]


def _talk(study: TalkTables) -> list[Component]:
    rows = []
    for row, ours in zip(ROWS, study.comparisons(), strict=True):
        *figures, match = row.beside(ours)
        mark = html.Strong(match, className="role-miss") if match == "differs" else match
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


def sets_table() -> Component:
    """A row for each set, which replies fill and the browser sorts."""
    columns = {"name": "Set", "rate": "Coverage", "size": "Size", "verdict": "Guarantee"}
    sorters = [
        html.Th(html.Button(title, name="sort-sets"), scope="col") for title in columns.values()
    ]
    rows = [
        html.Tr(
            [html.Th(kind.label, scope="row")]
            + [html.Td(id=f"{column}-{name}") for column in list(columns)[1:]],
            **attributes(data_row=name),
        )
        for name, kind in SETS.items()
    ]
    parts = [html.Thead(html.Tr(sorters)), html.Tbody(rows)]
    listed = dbc.Table(parts, size="sm", hover=True, class_name="figures")
    return section("The sets' figures", listed, "offstage", id="set-table", tabIndex=0)


def cards() -> Component:
    grid = html.Div([_card(name) for name in SETS], id="set-cards")
    summary = html.Summary("Each set on one sample, with its terms")
    return html.Details([summary, grid], id="set-pictures", className="offstage")


def _card(name: str) -> Component:
    label = SETS[name].label
    opens = f"Open {label} in Explore"
    explore = button(opens, "explore", symbol="box-arrow-up-right", icon_only=True, value=name)
    parts = [
        dbc.Stack([html.H2(label), explore], direction="horizontal"),
        plot(f"plot-{name}", f"{label} on one sample"),
        html.P(id=f"count-{name}", className="card-count"),
        html.P(id=f"terms-{name}", className="quiet"),
    ]
    return section(label, parts, **attributes(data_set=name))


def card_texts(study: CellStudy) -> dict[str, str]:
    texts = {}
    for cell, result in zip(study.cells, study.results(), strict=True):
        texts[f"count-{cell.method.name}"] = _count(cell, result)
        texts[f"terms-{cell.method.name}"] = cell.unavailable or _terms(cell, result)
        texts |= _row_texts(cell, result)
    return texts


def _row_texts(cell: Cell, result: Coverage | None) -> dict[str, str]:
    name, size = cell.method.name, SIZE_NAMES[cell.method.shape].removeprefix("mean ")
    words = cell.unavailable or verdict(cell.claim, cell.setup, cell.assumptions)[1]
    return {
        f"rate-{name}": coverage_text(result) if result else _BLANK,
        f"size-{name}": f"{size_text(result)} ({size})" if result and result.built else _BLANK,
        f"verdict-{name}": words,
    }


def own_card_texts(study: ComparisonResult) -> dict[str, str]:
    texts = {}
    for entry in study.entries():
        texts[f"count-{entry.method.name}"] = _size(entry)
        claim = entry.claim and f"{entry.claim.text} Guarantee: {entry.claim.guarantee}."
        texts[f"terms-{entry.method.name}"] = entry.withheld or entry.refuted or claim or ""
    return texts


def _size(entry: Entry) -> str:
    if entry.size is None:
        return "Withheld" if entry.withheld else "Refuted" if entry.refuted else "Not yet built"
    name = "radius" if entry.method.shape == "ball" else SIZE_NAMES["band"]
    return "unbounded" if math.isinf(entry.size) else f"{name} {entry.size:.3g}"


def _count(cell: Cell, result: Coverage | None) -> str:
    if result is None:
        return "Cannot run in this scene" if cell.unavailable else "Not yet counted"
    parts = [f"covered {coverage_text(result)}"]
    if result.built:
        parts.append(f"{SIZE_NAMES[cell.method.shape]} {size_text(result)}")
    if result.refuted:
        parts.append(f"refuted in {result.refuted:,} of {result.reps:,}")
    return "\n".join(parts)


def _terms(cell: Cell, result: Coverage | None) -> str:
    reasons = explanation(cell.setup, result)
    return f"{target_label(cell.claim)}. {reasons}"


@endpoint("compare-card")
def small_plot(request: Request) -> Reply:
    scene, setup = request.scene, request.setup
    sample = setup.sample()
    figure = thumbnail(sample, setup.method.set_for(sample), scene, request.look)
    return Reply(figures={f"plot-{scene.set}": request.in_own_units(figure)})
