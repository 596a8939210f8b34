"""Traces and axes for the charts of studies and diagnostics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.traces import dots, named, polyline

_TICKS_IN_A_DECADE = ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3), (1,))


def key_entry(name: str, look: Look, role: str = "muted", dash: str | None = None) -> Trace:
    """Words for the key that belong to no one trace, after a line if `dash` is given."""
    blank = {"type": "scatter", "x": [None], "y": [None], "mode": "lines" if dash else "text"}
    return blank | {"line": look.line(role, dash=dash or "solid")} | named(name, role)


def bars(edges: Array, heights: Array, look: Look, role: str, name: str = "") -> Trace:
    """A histogram as one outline, which suits a log axis too."""
    steps = polyline(
        np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1), look, role, name, width=1
    )
    return steps | {"fill": "toself", "fillcolor": look.colour(role, 0.25)}


def log_axis(look: Look, title: str, low: float, high: float, ticks: int = 8) -> dict[str, Any]:
    """A log axis over [low, high], with at most `ticks` round numbers on it."""
    span = np.log10([low, high]).tolist()
    powers = np.arange(np.floor(span[0]), np.ceil(span[1]) + 1)
    ladders = [np.outer(10**powers, steps).ravel() for steps in _TICKS_IN_A_DECADE]
    ladders += [10 ** powers[powers % stride == 0] for stride in range(2, len(powers) + 1)]
    inside = (ladder[(ladder >= low) & (ladder <= high)] for ladder in ladders)
    values = next(ladder for ladder in inside if len(ladder) <= ticks).tolist()
    labels = {"tickvals": values, "ticktext": [_tick_text(value) for value in values]}
    return look.axis(title, type="log", range=span, **labels)


def _tick_text(value: float) -> str:
    if 0.0009 < value < 100_001:
        return f"{value:,.6g}"
    digits, power = f"{value:.1e}".split("e")
    lead = "" if digits == "1.0" else f"{float(digits):g}·"
    return f"{lead}10<sup>{int(power)}</sup>".replace("-", "−")


def percent_axis(look: Look, title: str, low: float = 0, high: float = 1) -> dict[str, Any]:
    pad = 0.04 * (high - low)
    return look.axis(title, tickformat=".3~%", range=[low - pad, high + pad])


def cell_edges(centres: Sequence[float], logarithmic: bool) -> Array:
    """Halfway between ascending `centres`, where Plotly puts them."""
    places = np.log(centres) if logarithmic else np.array(centres, dtype=float)
    padded = np.pad(places, 1, mode="reflect", reflect_type="odd")
    edges = (padded[:-1] + padded[1:]) / 2 if len(places) > 1 else places + np.array([-0.5, 0.5])
    return np.asarray(np.exp(edges) if logarithmic else edges)


def cell_axis(
    look: Look, title: str, centres: Sequence[float], logarithmic: bool, ticks: int = 8
) -> dict[str, Any]:
    low, high = cell_edges(centres, logarithmic)[[0, -1]].tolist()
    # An outline along the border needs room for its whole width.
    pad = 0.005 * (high - low)
    linear = look.axis(title, range=[low - pad, high + pad])
    axis = log_axis(look, title, low, high, ticks) if logarithmic else linear
    return axis | {"showgrid": False, "fixedrange": True, "tickangle": 0}


def ring(x: float, y: float, look: Look, name: str, size: float) -> Trace:
    """Marks the scene's own pair of values, and lets a click through to the cell."""
    mark = dots([x], [y], look, "draws", name, symbol="circle-open", size=size)
    mark["marker"]["line"] = {"width": 2.5 * look.scale}
    return mark | {"hoverinfo": "skip"}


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
