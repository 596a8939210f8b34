"""Marks and axes for the charts of studies and diagnostics."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array
from bandviz.figures.look import Look, Trace
from bandviz.figures.traces import named


def dots(x: ArrayLike, y: ArrayLike, look: Look, role: str, name: str = "", **marker: Any) -> Trace:
    style = {"color": look.colour(role), **marker, "size": marker.get("size", 9) * look.scale}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": style} | named(name, role)


def whiskers(middle: Array, low: Array, high: Array, look: Look, role: str) -> dict[str, Any]:
    """A trace's `error_x` or `error_y`."""
    reach = {"array": high - middle, "arrayminus": middle - low, "width": 3}
    return reach | {"color": look.colour(role, 0.7), "thickness": 1.5 * look.scale}


def bars(edges: Array, heights: Array, look: Look, role: str, name: str = "") -> Trace:
    """A histogram as one outline, which suits a log axis too."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.repeat(edges, 2),
        "y": np.pad(np.repeat(heights, 2), 1),
        "fill": "toself",
        "fillcolor": look.colour(role, 0.25),
        "line": look.line(role, 1),
    } | named(name, role)


def guide(axis: str, at: float, look: Look, role: str = "muted", text: str = "") -> dict[str, Any]:
    """A shape: the dashed line across the plot where `axis`, "x" or "y", equals `at`."""
    across = "y" if axis == "x" else "x"
    label = {"text": text, "font": look.font(role, 12), "textangle": 0}
    place = {"textposition": "end", "xanchor": "left", "yanchor": "top"} if axis == "x" else {}
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": look.line(role, 1.2, dash="dash"),
        "label": label | place,
    }


def log_axis(look: Look, title: str, low: float, high: float, **more: Any) -> dict[str, Any]:
    """A log axis over [low, high], with few enough ticks for a small plot."""
    span = np.log10([low, high]).tolist()
    decades = span[1] - span[0]
    step = "D1" if decades < 0.7 else "D2" if decades < 2.2 else int(np.ceil(decades / 5))
    ticks = {"dtick": step, "minorloglabels": "complete", "exponentformat": "power"}
    return look.axis(title, type="log", **fixed(*span), **ticks, **more)


def percent_axis(look: Look, title: str, low: float = 0, high: float = 1) -> dict[str, Any]:
    pad = 0.04 * (high - low)
    return look.axis(title, tickformat=".3~%", **fixed(low - pad, high + pad))


def fixed(low: float, high: float) -> dict[str, Any]:
    """An axis's exact span. A page may hold a `range` still, which suits only plots of data."""
    return {"autorangeoptions": {"minallowed": low, "maxallowed": high}}
