"""The bands of several groups in one plot, over the band for the difference of two."""

import numpy as np

from bandviz.analysis.groups import Comparison
from bandviz.arrays import Array
from bandviz.figures.answers import add_lower_panel, stretch_bars
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import MOST_MARKERS, curve, data_points, drawable, level_line, ribbon
from bandviz.figures.units import as_plotly_text
from bandviz.sets.results import Band

_ROLES = ("estimate", "probe", "model", "draws", "rose", "olive", "cyan", "muted")
# Groups differ by shape as well as by colour.
_SYMBOLS = (
    "circle",
    "triangle-up",
    "square",
    "diamond",
    "triangle-down",
    "star",
    "cross",
    "hexagon",
)
_PANEL = 0.3


def groups_figure(comparison: Comparison, look: Look) -> Figure:
    rows = [data for group in comparison.groups if (data := group.setup.observations)]
    x, y = np.concatenate([part.x for part in rows]), np.concatenate([part.y for part in rows])
    standing = [group.band for group in comparison.groups if not group.band.refuted]
    y_range = _range(y, standing)
    crowded = len(x) > MOST_MARKERS
    pooled = data_points(x, y, look, y_range)
    under, over = [pooled | {"name": "all rows"}] if crowded else [], []
    for group, part, role, symbol in zip(comparison.groups, rows, _ROLES, _SYMBOLS, strict=False):
        if not crowded:
            marker = pooled["marker"] | {"color": look.colour(role, 0.6), "symbol": symbol}
            points = {"x": part.x, "y": part.y, "marker": marker, "showlegend": False}
            under.append(pooled | points | {"name": "", "meta": {}})
        if not group.band.refuted:
            over += _band_traces(group.band, group.name, y_range, look, role)
    pad = 0.008 * np.ptp(x)
    layout = look.layout(
        xaxis=look.axis("x", range=[x.min() - pad, x.max() + pad]),
        yaxis=look.axis("y", range=list(y_range)),
    )
    figure = {"data": under + over, "layout": layout}
    if isinstance(band := comparison.difference, Band):
        reach = _range(np.append(band.centre, 0), [band], float(np.ptp(y)))
        traces = _band_traces(band, comparison.difference_name, reach, look, "ink")
        traces.append(level_line(band.x[[0, -1]], 0, look, "muted", width=1.2, dash="dash"))
        if apart := sorted(span for spans in comparison.signs().values() for span in spans):
            key = {"meta": {"role": "rose"}, "showlegend": True}
            traces.append(stretch_bars(apart, 0, look, "rose", "zero excluded") | key)
        add_lower_panel(
            figure, traces, _PANEL, look.axis("difference", range=list(reach), nticks=4)
        )
    return figure


def _band_traces(
    band: Band, name: str, y_range: tuple[float, float], look: Look, role: str
) -> list[Trace]:
    edges = drawable(band.lower, y_range), drawable(band.upper, y_range)
    area = ribbon(band.x, *edges, look, role, as_plotly_text(name))
    # The page's key writes `label` as plain text.
    area |= {"meta": {"role": role, "label": name}, "fillcolor": look.colour(role, 0.15)}
    return [area, curve(band.x, band.centre, look, role, width=2.2)]


def _range(values: Array, bands: list[Band], room: float = 0.0) -> tuple[float, float]:
    """It holds the values, and the bands as far as they stay within reason."""
    low, high, room = values.min(), values.max(), room or np.ptp(values)
    edges = np.concatenate([values, *(edge for band in bands for edge in (band.lower, band.upper))])
    reach = np.clip(edges[np.isfinite(edges)], low - room, high + room)
    return float(reach.min() - 0.08 * np.ptp(reach)), float(reach.max() + 0.04 * np.ptp(reach))
