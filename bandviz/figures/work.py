"""The charts of any study or diagnostic, apart or as one figure."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bandviz.analysis.work import Work
from bandviz.figures.look import Figure, Look
from bandviz.figures.panels.along_x import (
    error_figures,
    local_scale_figures,
    miss_figures,
    slope_figures,
    weight_figures,
)
from bandviz.figures.panels.scale import scale_figures
from bandviz.figures.panels.spectra import coefficient_figures, pivot_figures
from bandviz.figures.studies.map import map_figures
from bandviz.figures.studies.on_data import size_figures
from bandviz.figures.studies.sets import comparison_figures
from bandviz.figures.studies.sweep import sweep_figures
from bandviz.figures.studies.tables import table_figures

MOST_FIGURES = 3
# The diagnostics whose x is that of the data.
OVER_THE_DATA = ("error", "misses", "slope", "local-scale")
# On a page the key above each chart names these axes, but a file has one legend for all its charts.
_Y_TITLES = {
    "misses": ["share of replicates that miss"],
    "scale": ["criterion less its minimum", "bias term D₁ and variance term D₂", "share of ĉ"],
    "coefficients": ["size of the coefficient", "polished-tail ratio"],
    "pivot": ["size of the coefficient", "share that is kept", "density"],
}


def work_figures(work: Work, look: Look, reveal: bool = True) -> list[Figure]:
    charts: dict[str, Callable[[Any, Look], list[Figure]]] = {
        "error": error_figures,
        "misses": miss_figures,
        "slope": partial(slope_figures, reveal=reveal),
        "scale": scale_figures,
        "local-scale": local_scale_figures,
        "weights": weight_figures,
        "coefficients": coefficient_figures,
        "pivot": partial(pivot_figures, reveal=reveal),
        "sets": comparison_figures,
        "sets-on-data": size_figures,
        "map": map_figures,
        "sweep": sweep_figures,
        "tables": table_figures,
    }
    return charts[work.name](work, look)


def side_by_side(work: Work, look: Look, reveal: bool) -> Figure:
    return in_a_row(work_figures(work, look, reveal), _Y_TITLES.get(work.name, ()))


def in_a_row(figures: Sequence[Figure], y_titles: Sequence[str] = ()) -> Figure:
    """Several charts as one figure, with no invitation to click."""
    layout = figures[0]["layout"] | {"shapes": [], "annotations": []}
    # Each chart keeps room for its labels, and for whatever stands to its right.
    gap = 0.11 + layout["margin"]["r"] / 700
    width, traces = (1 + gap) / len(figures), []
    for index, figure in enumerate(figures):
        number, own = str(index + 1) if index else "", figure["layout"]
        x_title = own["xaxis"]["title"]["text"].partition(" (click")[0]
        y_title = y_titles[index] if y_titles else None
        domain = [index * width, min((index + 1) * width - gap, 1)]
        layout[f"xaxis{number}"] = _axis(own["xaxis"], x_title, f"y{number}") | {"domain": domain}
        layout[f"yaxis{number}"] = _axis(own["yaxis"], y_title, f"x{number}")
        axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        traces += [trace | axes for trace in figure["data"]]
        for kind in ("shapes", "annotations"):
            layout[kind] += [_on_axes(mark, number) for mark in own[kind]]
    return {"data": traces, "layout": layout | {"hovermode": False}}


def _axis(axis: dict[str, Any], title: str | None, anchor: str) -> dict[str, Any]:
    words = {"text": title or axis["title"].get("text"), "standoff": 8}
    return axis | {"title": words, "anchor": anchor, "automargin": True}


def _on_axes(mark: dict[str, Any], number: str) -> dict[str, Any]:
    return mark | {
        f"{axis}ref": f"{axis}{number}{' domain' * (mark.get(f'{axis}ref') == 'paper')}"
        for axis in "xy"
    }
