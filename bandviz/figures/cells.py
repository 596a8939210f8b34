"""The geometry that charts made of cells share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.figures.charts import log_axis
from bandviz.figures.look import Look, Trace
from bandviz.figures.traces import dots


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
