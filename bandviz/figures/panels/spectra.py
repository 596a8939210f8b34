"""Diagnostics in the space of coefficients."""

from typing import Any

import numpy as np

from bandviz.analysis.diagnostics.coefficients import TruthCoefficients
from bandviz.analysis.diagnostics.pivot import BallPivot
from bandviz.arrays import Array
from bandviz.figures.charts import bars, log_axis
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import guide
from bandviz.figures.traces import curve, dots, thin

_COLUMNS = 150
_MOST_DECADES = 9


def coefficient_figures(panel: TruthCoefficients, look: Look) -> list[Figure]:
    sizes = np.abs(panel.values)
    traces = [dots(*_by_index(sizes), look, "truth", "|fⱼ|", size=3.5)]
    for order, role, name, dash in (
        (panel.order, "model", "slope −½ − β", "solid"),
        (panel.fitted_order, "probe", "fitted", "dash"),
    ):
        if order is not None:
            ends = panel.j[[0, -1]], panel.power_law(order)[[0, -1]]
            traces.append(curve(*ends, look, role, name, dash=dash))
    xaxis = _index_axis(look, "j", len(sizes))
    decay = look.layout(
        xaxis=xaxis,
        yaxis=_size_axis(look, sizes, panel.noise_level),
        shapes=[guide("y", panel.noise_level, look, text="noise")],
    )
    ratio = curve(*_by_index(panel.tail_ratio), look, "estimate", "polished-tail ratio")
    top = np.nanmax(panel.tail_ratio, initial=2.5)
    tail = look.layout(
        xaxis=_index_axis(look, "m", len(sizes)), yaxis=log_axis(look, "", 0.95, 1.2 * top, 4)
    )
    return [{"data": traces, "layout": decay}, {"data": [ratio], "layout": tail}]


def pivot_figures(panel: BallPivot, look: Look, reveal: bool) -> list[Figure]:
    sizes, noise = np.abs(panel.pivot.coefficients[0]), float(np.sqrt(panel.pivot.noise[0]))
    terms = [dots(*_by_index(sizes), look, "data", "|Zⱼ|", size=3.5, opacity=0.6)]
    if reveal:
        truth = _by_index(np.abs(panel.truth_coefficients))
        terms.append(dots(*truth, look, "model", "the truth's", size=3.5))
    xaxis = _index_axis(look, "j", len(sizes))
    terms_layout = look.layout(
        xaxis=xaxis,
        yaxis=_size_axis(look, np.maximum(sizes, noise / 50), noise),
        shapes=[guide("y", noise, look)],
    )
    kept = curve(*_by_index(panel.pivot.shrinkage[0]), look, "estimate", "shrinkage bⱼ")
    kept_layout = look.layout(xaxis=xaxis, yaxis=look.axis(range=[-0.05, 1.05]))
    return [
        {"data": terms, "layout": terms_layout},
        {"data": [kept], "layout": kept_layout},
        _pivot_histogram(panel, look),
    ]


def _pivot_histogram(panel: BallPivot, look: Look) -> Figure:
    edges = panel.edges
    smooth = np.linspace(edges[0], edges[-1], 101)
    normal = np.exp(-(smooth**2) / 2) / np.sqrt(2 * np.pi)
    traces = [
        bars(edges, panel.shares / np.diff(edges), look, "estimate", "pivot"),
        curve(smooth, normal, look, "truth", "N(0, 1)", width=1.5),
    ]
    layout = look.layout(
        xaxis=look.axis("(loss − S)/√V"),
        yaxis=look.axis(rangemode="tozero"),
        shapes=[guide("x", panel.critical_value, look, "miss", "z")],
    )
    return {"data": traces, "layout": layout}


def _by_index(values: Array) -> tuple[Array, Array]:
    """Indices from 1 with their values, thinned for a log axis."""
    log_j, kept = thin(np.log(np.arange(1, len(values) + 1)), values, _COLUMNS)
    return np.exp(log_j), kept


def _index_axis(look: Look, title: str, count: int) -> dict[str, Any]:
    return log_axis(look, title, 0.85, 1.15 * count, 4)


def _size_axis(look: Look, sizes: Array, noise: float) -> dict[str, Any]:
    top = max(sizes.max(), noise)
    bottom = max(min(np.quantile(sizes, 0.05), noise), top / 10**_MOST_DECADES)
    return log_axis(look, "", bottom / 2, 2 * top, 4)
