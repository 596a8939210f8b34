"""Traces that every plot of data shares. Their size is bounded whatever n is."""

import textwrap
from typing import Any

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.figures.look import Look, Trace
from bandviz.model.sample import Sample

# Above this many points, markers are too slow to draw and too dense to read.
MOST_MARKERS = 1200
_COLUMNS = 360


def named(name: str, role: str) -> Trace:
    """Puts a trace in the key: as coloured words on a page, in the legend of a saved figure."""
    return {"name": name, "meta": {"role": role}, "showlegend": bool(name)}


def thin(x: Array, y: Array, columns: int = _COLUMNS) -> tuple[Array, Array]:
    """The lowest and highest point of a curve in each column, so that no cusp is lost."""
    if len(x) <= 2 * columns:
        return x, y
    starts = _distinct(np.searchsorted(x, np.linspace(x[0], x[-1], columns, endpoint=False)))
    sizes = np.diff(starts, append=len(x))
    kept = [np.array([0, len(x) - 1])]
    for extreme in (np.fmin, np.fmax):
        attained = (y == np.repeat(extreme.reduceat(y, starts), sizes)) | np.isnan(y)
        where = np.flatnonzero(attained)
        kept.append(where[np.searchsorted(where, starts)])
    index = _distinct(np.sort(np.concatenate(kept)))
    return x[index], y[index]


def _distinct(ascending: Index) -> Index:
    # np.unique hashes, which costs several times as much.
    return ascending[np.diff(ascending, prepend=-1) > 0]


def curve(x: Array, y: Array, look: Look, role: str, name: str = "", **line: Any) -> Trace:
    x, y = thin(x, y)
    style = look.line(role, **line)
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style} | named(name, role)


def curves(x: Array, rows: Array, look: Look, role: str, name: str = "", **line: Any) -> Trace:
    """Many curves as one trace."""
    pieces = [thin(x, row, _COLUMNS // 2) for row in rows]
    xs, ys = (np.concatenate([np.append(p[axis], np.nan) for p in pieces]) for axis in (0, 1))
    style = look.line(role, **line)
    return {"type": "scatter", "mode": "lines", "x": xs, "y": ys, "line": style} | named(name, role)


def ribbon(
    x: Array, lower: Array, upper: Array, look: Look, role: str = "estimate", name: str = ""
) -> Trace:
    """The area between two finite curves, as one closed polygon."""
    (top_x, top), (bottom_x, bottom) = thin(x, upper), thin(x, lower)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.concatenate([top_x, bottom_x[::-1]]),
        "y": np.concatenate([top, bottom[::-1]]),
        "fill": "toself",
        "fillcolor": look.colour(role, 0.2),
        "line": look.line(role, 0.8, opacity=0.55),
    } | named(name, role)


def data_points(x: Array, y: Array, look: Look, y_range: tuple[float, float]) -> Trace:
    """Markers, or for large n the density of all the points: thinning them would mislead."""
    if len(x) <= MOST_MARKERS:
        size = float(np.clip(15 * len(x) ** -0.21, 3.5, 8)) * look.scale
        marker = {"color": look.colour("data", 0.5 if len(x) > 150 else 0.8), "size": size}
        trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
        return trace | named("data", "data")
    columns, rows = 200, 100
    low, high = y_range
    left, width, height = x.min(), np.ptp(x) / columns, (high - low) / rows
    inside = (y >= low) & (y < high)
    column = np.minimum((x[inside] - left) / width, columns - 1).astype(np.intp)
    row = np.minimum((y[inside] - low) / height, rows - 1).astype(np.intp)
    counts = np.bincount(row * columns + column, minlength=rows * columns).reshape(rows, columns)
    full = max(float(np.quantile(counts, 0.995)), 2.0)
    return {
        "type": "heatmap",
        "x": left + width * (np.arange(columns) + 0.5),
        "y": low + height * (np.arange(rows) + 0.5),
        "z": counts.astype(float),
        "zmin": 0,
        "zmax": full,
        "zsmooth": "fast",
        "colorscale": [[0, look.colour("data", 0)], [1, look.colour("data", 0.6)]],
        "showscale": False,
        "hoverinfo": "skip",
    } | named("data density", "data")


def sample_range(sample: Sample, *also: Array) -> tuple[float, float]:
    """A y range that the noise barely moves, stretched within reason to hold `also`."""
    if sample.truth is not None:
        margin = 3.2 * float(np.max(sample.sigma))
        low, high = sample.truth.min() - margin, sample.truth.max() + margin
    else:
        low, high = sample.y.min(), sample.y.max()
    span = high - low
    for values in also:
        reach = np.clip(values[np.isfinite(values)], low - span, high + span)
        low, high = reach.min(initial=low), reach.max(initial=high)
    return float(low - 0.04 * span), float(high + 0.04 * span)


def sample_layout(sample: Sample, look: Look, y_range: tuple[float, float]) -> dict[str, Any]:
    left, right = float(sample.grid[0]), float(sample.grid[-1])
    pad = 0.008 * (right - left)
    return look.layout(
        xaxis=look.axis("x", range=[left - pad, right + pad]),
        yaxis=look.axis("y", range=list(y_range)),
        shapes=[],
        annotations=[],
    )


def banner(text: str, look: Look, role: str = "miss") -> dict[str, Any]:
    """An annotation across the top of the plot."""
    return {
        "text": text,
        "xref": "paper",
        "yref": "paper",
        "x": 0.5,
        "y": 0.97,
        "showarrow": False,
        "font": look.font(role, 15),
        "bgcolor": look.colour("paper", 0.9),
        "bordercolor": look.colour(role),
        "borderpad": 6,
    }


def verdict_banner(title: str, reason: str, look: Look, role: str = "miss") -> dict[str, Any]:
    """A banner with a heading, in lines short enough for a phone."""
    return banner("<br>".join([f"<b>{title}</b>", *textwrap.wrap(reason, 32)]), look, role)


def veil(start: float, end: float, look: Look) -> dict[str, Any]:
    """A shape that greys out a stretch of x about which nothing is said."""
    place = {"type": "rect", "yref": "paper", "x0": start, "x1": end, "y0": 0, "y1": 1}
    return place | {"fillcolor": look.colour("muted", 0.13), "line": {"width": 0}, "layer": "above"}
