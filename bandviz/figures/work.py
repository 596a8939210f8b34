"""The charts of any study or diagnostic, apart or as one figure."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bandviz.analysis.work import Work
from bandviz.figures.look import Figure, Look
from bandviz.figures.panels.along_x import error_figures, miss_figures, weight_figures
from bandviz.figures.panels.scale import scale_figures
from bandviz.figures.panels.spectra import coefficient_figures, pivot_figures
from bandviz.figures.studies.map import map_figures
from bandviz.figures.studies.sets import comparison_figures
from bandviz.figures.studies.sweep import sweep_figures
from bandviz.figures.studies.tables import table_figures

MOST_FIGURES = 3


def work_figures(work: Work, look: Look, reveal: bool = True) -> list[Figure]:
    charts: dict[str, Callable[[Any, Look], list[Figure]]] = {
        "error": error_figures,
        "misses": miss_figures,
        "scale": scale_figures,
        "weights": weight_figures,
        "coefficients": coefficient_figures,
        "pivot": partial(pivot_figures, reveal=reveal),
        "sets": comparison_figures,
        "map": map_figures,
        "sweep": sweep_figures,
        "tables": table_figures,
    }
    return charts[work.name](work, look)


def side_by_side(figures: list[Figure]) -> Figure:
    """Charts with one pair of axes each, in a row."""
    layout, traces = figures[0]["layout"] | {"shapes": [], "annotations": []}, []
    # Each chart keeps room for its labels, and for whatever stands to its right.
    gap = 0.08 + layout["margin"]["r"] / 1000
    width = (1 + gap) / len(figures)
    for index, figure in enumerate(figures):
        number, own = str(index + 1) if index else "", figure["layout"]
        domain = [index * width, min((index + 1) * width - gap, 1)]
        layout[f"xaxis{number}"] = own["xaxis"] | {"domain": domain, "anchor": f"y{number}"}
        layout[f"yaxis{number}"] = own["yaxis"] | {"anchor": f"x{number}"}
        traces += [t | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for t in figure["data"]]
        for kind in ("shapes", "annotations"):
            layout[kind] += [_on_axes(mark, number) for mark in own.get(kind, ())]
    return {"data": traces, "layout": layout}


def _on_axes(mark: dict[str, Any], number: str) -> dict[str, Any]:
    return mark | {
        f"{axis}ref": f"{axis}{number}{' domain' * (mark.get(f'{axis}ref') == 'paper')}"
        for axis in "xy"
    }
