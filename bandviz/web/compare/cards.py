"""A card for each set: its small plot, its count and its guarantee."""

import math

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.analysis.coverage import Coverage
from bandviz.analysis.studies.on_data import Entry, SetsOnData
from bandviz.analysis.studies.study import SIZE_NAMES, Cell, Study
from bandviz.figures.studies.thumbnail import thumbnail
from bandviz.sets.registry import SETS
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.compare.tables import coverage_text, size_text
from bandviz.web.counter import target_label
from bandviz.web.parts import attributes, button, plot, section


def cards() -> Component:
    return html.Div([_card(name) for name in SETS], id="set-cards", className="offstage")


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


def card_texts(study: Study) -> dict[str, str]:
    texts = {}
    for cell, result in zip(study.cells, study.results(), strict=True):
        texts[f"count-{cell.method.name}"] = _count(cell, result)
        texts[f"terms-{cell.method.name}"] = cell.unavailable or _terms(cell, result)
    return texts


def own_card_texts(study: SetsOnData) -> dict[str, str]:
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
    reasons = cell.explanation.after_count(result.interval if result else (0, 1))
    return f"{target_label(cell.claim)}. {reasons}"


@endpoint("compare-card")
def small_plot(request: Request) -> Reply:
    scene, setup = request.scene, request.setup
    sample = setup.sample()
    figure = thumbnail(sample, setup.method.build(sample), scene, request.look)
    return Reply(figures={f"plot-{scene.set}": request.in_own_units(figure)})
