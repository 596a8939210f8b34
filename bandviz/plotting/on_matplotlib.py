"""Results on Matplotlib's axes, with no title, key or style of ours, so that they compose."""

import html
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from bandviz.errors import InputError
from bandviz.plotting.look import Figure

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

# Above this many points, a vector file keeps them as an image.
_MOST_VECTOR_POINTS = 5000


def new_axes() -> "Axes":
    try:
        from matplotlib import pyplot
    except ImportError:
        raise InputError("plot needs Matplotlib: install it, or use figure().") from None
    return pyplot.subplots()[1]


def plot_band(
    ax: "Axes", band: "pd.DataFrame", points: tuple[Any, Any] | None, **line: Any
) -> None:
    """`band` has the columns x and centre, and perhaps lower and upper. All share one colour."""
    (centre,) = ax.plot(band["x"], band["centre"], **line)
    colour = centre.get_color()
    if points:
        many = len(points[0]) > _MOST_VECTOR_POINTS
        size = np.clip(200 / len(points[0]) ** 0.5, 1, 16)
        ax.scatter(*points, s=size, color=colour, alpha=0.45, linewidths=0, rasterized=many)
    if "lower" in band:
        ax.fill_between(band["x"], band["lower"], band["upper"], color=colour, alpha=0.2, lw=0)


def plot_chart(ax: "Axes", figure: Figure, **line: Any) -> None:
    """The traces on the first pair of axes of a Plotly `figure`."""
    for trace in figure["data"]:
        if (trace.get("xaxis", "x"), trace.get("yaxis", "y")) != ("x", "y"):
            continue
        x, y, mode = np.asarray(trace["x"]), np.asarray(trace["y"], float), trace.get("mode", "")
        if figure["layout"]["xaxis"].get("type") == "date":
            x = x.astype("datetime64[ms]")
        if trace["type"] == "heatmap":
            ax.pcolormesh(x, y, np.asarray(trace["z"], float), shading="nearest", cmap="Blues")
        elif np.isnan(y).all() or trace.get("marker", {}).get("opacity") == 0:
            continue
        elif trace.get("fill"):
            ax.fill(x, y, color=line.get("color", "C0"), alpha=0.2, lw=0)
        else:
            style = "o" * ("markers" in mode) + "-" * ("lines" in mode)
            ax.plot(x, y, style, **{"markersize": 3, "label": trace.get("name")} | line)
    for name in "xy":
        axis = figure["layout"][f"{name}axis"]
        ax.set(**{f"{name}label": _from_plotly((axis.get("title") or {}).get("text") or "")})
        if axis.get("type") == "log":
            ax.set(**{f"{name}scale": "log"})
        if "ticktext" in axis:
            # Such as the 0 of a control, which stands at a small x of a logarithmic axis.
            ticks = getattr(ax, f"{name}axis")
            ticks.set_ticks(axis["tickvals"], list(map(_from_plotly, axis["ticktext"])))
            ticks.set_ticks([], minor=True)


def as_label(text: str) -> str:
    """Matplotlib would read what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")


def _from_plotly(plotly_text: str) -> str:
    return as_label(html.unescape(re.sub("</?su[bp]>", "", plotly_text)))
