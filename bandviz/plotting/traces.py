"""Traces that every plot of data shares. Their size is bounded whatever n is."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandviz.arrays import Array, Index
from bandviz.model.sample import Sample
from bandviz.plotting.look import Look, Trace

# Above this many points, markers are too slow to draw and too dense to read.
MOST_MARKERS = 1200
_COLUMNS = 360
# Beyond the band and the truth, the data get at most this share of their span on each side.
_ROOM_FOR_DATA = 0.16


def named(name: str, role: str) -> Trace:
    """Puts a trace in the key: as coloured words on a page, in the legend of a saved figure."""
    return {"name": name, "meta": {"role": role}, "showlegend": bool(name)}


def thin(x: Array, y: Array, columns: int = _COLUMNS) -> tuple[Array, Array]:
    """The lowest and highest point of a curve in each column, so that no cusp is lost."""
    if len(x) <= 2 * columns:
        return x, y
    starts = _distinct(np.searchsorted(x, np.linspace(x[0], x[-1], columns, endpoint=False)))
    sizes, gaps = np.append(starts[1:], len(x)) - starts, np.isnan(y)
    kept = [np.array([0, len(x) - 1])]
    for extreme in (np.fmin, np.fmax):
        attained = (y == np.repeat(extreme.reduceat(y, starts), sizes)) | gaps
        where = np.flatnonzero(attained)
        kept.append(where[np.searchsorted(where, starts)])
    index = _distinct(np.sort(np.concatenate(kept)))
    return x[index], y[index]


def _distinct(ascending: Index) -> Index:
    # np.unique hashes, which costs several times as much.
    return np.concatenate([ascending[:1], ascending[1:][ascending[1:] > ascending[:-1]]])


def polyline(
    x: ArrayLike, y: ArrayLike, look: Look, role: str, name: str = "", **line: Any
) -> Trace:
    """A line through every one of the points, broken at each NaN."""
    style = look.line(role, **line)
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style} | named(name, role)


def dots(x: ArrayLike, y: ArrayLike, look: Look, role: str, name: str = "", **marker: Any) -> Trace:
    style = {"color": look.colour(role), **marker, "size": marker.get("size", 9) * look.scale}
    trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": style}
    return trace | named(name, role)


def crosses(x: Array, y: Array, look: Look) -> Trace:
    """Misses, which differ from every other mark by shape as well as by colour."""
    return dots(x, y, look, "miss", "✕ miss", symbol="x", size=13, line=look.rim)


def unkeyed(trace: Trace) -> Trace:
    """For a mark that is labelled where it is."""
    return trace | {"meta": {}, "showlegend": False}


def words_at(text: str, x: float, y: float, look: Look, role: str, position: str) -> Trace:
    """A label at Plotly's text `position` from a point, such as "top right".

    It is a trace because a page can move a trace without laying the plot out again.
    """
    paper = look.colour("paper")
    halo = ", ".join(f"{across}px {up}px 2px {paper}" for across in (-2, 2) for up in (-2, 2))
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": np.array([x]),
        "y": np.array([y]),
        "text": f"<b>{text}</b>",
        # An unseen marker keeps the words clear of the mark that they name.
        "marker": {"size": 14 * look.scale, "opacity": 0},
        "textposition": position,
        "textfont": look.font(role, 16) | {"shadow": halo},
        "cliponaxis": False,
    } | named("", role)


def roomy_side(sample: Sample, x: float) -> str:
    """The side of `x` on which a label stays within the plot."""
    return "left" if x > (sample.grid[0] + sample.grid[-1]) / 2 else "right"


def curve(x: Array, y: Array, look: Look, role: str, name: str = "", **line: Any) -> Trace:
    return polyline(*thin(x, y), look, role, name, **line)


def level_line(
    ends: ArrayLike, y: float, look: Look, role: str, name: str = "", **line: Any
) -> Trace:
    return polyline(ends, [y, y], look, role, name, **line)


def truth_curve(sample: Sample, look: Look, reveal: bool) -> list[Trace]:
    """Empty if the truth is unknown or hidden."""
    if sample.truth is None or not reveal:
        return []
    return [curve(sample.grid, sample.truth, look, "truth", "truth", width=1.8)]


def curves(x: Array, rows: Array, look: Look, role: str, name: str = "", **line: Any) -> Trace:
    """Many curves as one trace."""
    pieces = [thin(x, row, _COLUMNS // 2) for row in rows]
    xs, ys = (np.concatenate([np.append(p[axis], np.nan) for p in pieces]) for axis in (0, 1))
    return polyline(xs, ys, look, role, name, **line)


def ribbon(
    x: Array,
    lower: Array,
    upper: Array,
    look: Look,
    role: str = "estimate",
    name: str = "",
    columns: int = _COLUMNS,
) -> Trace:
    """The area between two finite curves, as one closed polygon."""
    (top_x, top), (bottom_x, bottom) = thin(x, upper, columns), thin(x, lower, columns)
    around = np.concatenate([top_x, bottom_x[::-1]]), np.concatenate([top, bottom[::-1]])
    edge = polyline(*around, look, role, name, width=0.8, opacity=0.55)
    return edge | {"fill": "toself", "fillcolor": look.colour(role, 0.2)}


def drawable(edge: Array, y_range: tuple[float, float]) -> Array:
    """An unbounded edge runs off the plot."""
    low, high = y_range
    return np.nan_to_num(edge, posinf=high + 9 * (high - low), neginf=low - 9 * (high - low))


def data_points(x: Array, y: Array, look: Look, y_range: tuple[float, float]) -> Trace:
    """Markers, or for large n the density of all the points: thinning them would mislead."""
    if len(x) <= MOST_MARKERS:
        size = float(np.clip(15 * len(x) ** -0.21, 3.5, 8))
        colour = look.colour("data", 0.5 if len(x) > 150 else 0.8)
        return dots(x, y, look, "data", "data", size=size, color=colour)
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
        least, most = _finite_extremes(values)
        low, high = min(low, max(least, low - span)), max(high, min(most, high + span))
    return float(low - 0.04 * span), float(high + 0.04 * span)


def _finite_extremes(values: Array) -> tuple[float, float]:
    finite = np.isfinite(values)
    kept = values if finite.all() else values[finite]
    return float(kept.min(initial=np.inf)), float(kept.max(initial=-np.inf))


def band_range(sample: Sample, lower: Array, upper: Array) -> tuple[float, float]:
    """`sample_range`, drawn in where simulated data would dwarf the band and the truth."""
    low, high = sample_range(sample, lower, upper)
    if sample.truth is None:
        return low, high
    bottom = max(low, float(min(sample.truth.min(), np.fmin.reduce(lower))))
    top = min(high, float(max(sample.truth.max(), np.fmax.reduce(upper))))
    room = _ROOM_FOR_DATA * (top - bottom) or np.inf
    return max(low, bottom - room), min(high, top + room)


def x_range(sample: Sample) -> list[float]:
    left, right = float(sample.grid[0]), float(sample.grid[-1])
    pad = 0.008 * (right - left)
    return [left - pad, right + pad]


def sample_layout(sample: Sample, look: Look, y_range: tuple[float, float]) -> dict[str, Any]:
    # Plotly would add ticks for a density, which shifts the labels as n grows.
    xaxis = look.axis("x", range=x_range(sample), ticks="")
    return look.layout(xaxis=xaxis, yaxis=look.axis("y", range=list(y_range), ticks=""))
