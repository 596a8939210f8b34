"""The charts of any study or diagnostic, apart or as one figure."""

from collections.abc import Callable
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


def side_by_side(work: Work, title: str, look: Look, reveal: bool) -> Figure:
    """The charts in a row, under one title and one legend, with no invitation to click."""
    figures = work_figures(work, look, reveal)
    heading = {"text": title, "font": look.font("ink", 17), "x": 0.01, "y": 0.97}
    layout = figures[0]["layout"] | {"shapes": [], "annotations": [], "title": heading}
    # Each chart keeps room for its labels, and for whatever stands to its right.
    gap = 0.08 + layout["margin"]["r"] / 1000
    width, traces, keyed = (1 + gap) / len(figures), [], {""}
    for index, figure in enumerate(figures):
        number, own = str(index + 1) if index else "", figure["layout"]
        x_title = own["xaxis"]["title"]["text"].partition(" (click")[0]
        y_title = _Y_TITLES[work.name][index] if work.name in _Y_TITLES else None
        domain = [index * width, min((index + 1) * width - gap, 1)]
        layout[f"xaxis{number}"] = _axis(own["xaxis"], x_title, f"y{number}") | {"domain": domain}
        layout[f"yaxis{number}"] = _axis(own["yaxis"], y_title, f"x{number}")
        for trace in figure["data"]:
            name, axes = trace.get("name", ""), {"xaxis": f"x{number}", "yaxis": f"y{number}"}
            traces.append(trace | axes | {"showlegend": name not in keyed})
            keyed.add(name)
            if trace.get("mode") == "text":
                # A legend would put the letters "Aa" before words that belong to no one trace.
                traces[-1]["mode"] = "none"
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
