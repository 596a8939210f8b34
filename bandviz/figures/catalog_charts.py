"""A whole catalog at a glance: size and simulated coverage against the assumption."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandviz.analysis.catalogs.base import Catalog
from bandviz.analysis.catalogs.study import CatalogStudy, Summary
from bandviz.analysis.coverage import wilson_interval
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import curve, named


def size_figure(study: CatalogStudy, look: Look, own: float | None = None) -> Figure:
    """`own` is the strongest assumption that the truth meets."""
    catalog, rows = study.catalog, study.entries
    sizes = [row.size for row in rows if row.size]
    logarithmic = catalog.logarithmic and bool(sizes) and all(row.size != 0 for row in rows)
    top = max(sizes, default=1.0)
    low, high = (min(sizes) / 1.5, top * 1.2) if logarithmic else (-0.08 * top, 1.12 * top)
    # An empty result has no size, and is marked along the bottom.
    floor = low * (high / low) ** 0.06 if logarithmic else 0.0

    def marks(status: str, name: str, role: str, symbol: str) -> list[Trace]:
        points = [(row.value, row.size or floor) for row in rows if row.status == status]
        return _markers(points, look, role, name, symbol)

    sized = np.array([(row.value, row.size) for row in rows if row.size is not None]).reshape(-1, 2)
    published = [(row.value, row.published) for row in rows if row.published]
    traces = [
        curve(sized[:, 0], sized[:, 1], look, "estimate", width=1.4),
        *_markers(published, look, "draws", "talk", "circle-open", size=8),
        *marks("stands", "ours" if published else "entry", "estimate", "circle"),
        *marks("rejected", "rejected", "probe", "diamond"),
        *marks("refuted", "✕ refuted", "miss", "x"),
    ]
    y_axis = _axis(look, catalog.size_axis, low, high, logarithmic)
    return {"data": traces, "layout": _layout(catalog, rows, look, own, y_axis)}


def coverage_figure(study: CatalogStudy, look: Look, own: float | None = None) -> Figure:
    catalog, rows, counted = study.catalog, study.entries, study.tally[:, 0] > 0
    x, tally = np.array(catalog.values, dtype=float)[counted], study.tally[counted]
    rate = tally[:, 1] / tally[:, 0]
    low, high = np.array([wilson_interval(hits, reps) for reps, hits, _ in tally]).reshape(-1, 2).T
    bars = {"array": high - rate, "arrayminus": rate - low, "width": 0, "thickness": look.scale}
    rates = curve(x, rate, look, "estimate", "covered", width=1.4) | {
        "mode": "lines+markers",
        "marker": {"size": 6 * look.scale},
        "error_y": bars | {"color": look.colour("estimate")},
    }
    ends, level = np.array(_extent(catalog, rows, own)), catalog.level
    target = curve(ends, np.full(2, level), look, "muted", "level", width=1, dash="dash")
    y_axis = _axis(look, "", -0.06, 1.06, False) | {"tickformat": ".0%", "dtick": 0.5}
    return {"data": [rates, target], "layout": _layout(catalog, rows, look, own, y_axis)}


def _markers(
    points: Sequence[tuple[float, float]],
    look: Look,
    role: str,
    name: str,
    symbol: str,
    size: float = 7,
) -> list[Trace]:
    if not points:
        return []
    x, y = np.array(points, dtype=float).T
    marker = {"symbol": symbol, "size": size * look.scale, "color": look.colour(role)}
    trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
    return [trace | named(name, role)]


def _axis(look: Look, title: str, low: float, high: float, logarithmic: bool) -> dict[str, Any]:
    if not logarithmic:
        return look.axis(title, range=[low, high], fixedrange=True, nticks=7)
    decades = np.log10([low, high])
    span = decades[1] - decades[0]
    leading = (1, 1.5, 2, 3, 5, 7) if span < 0.7 else (1, 2, 5) if span < 2 else (1,)
    powers = np.arange(np.floor(decades[0]), decades[1], 1 + span // 5)
    ticks = [first * 10.0**power for power in powers for first in leading]
    labels = {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks], "tickangle": 0}
    return look.axis(title, type="log", range=list(decades), fixedrange=True, **labels)


def _extent(catalog: Catalog, rows: Sequence[Summary], own: float | None) -> tuple[float, float]:
    """The entries' range, stretched to the truth's own value if that is near."""
    low, high = min(row.value for row in rows), max(row.value for row in rows)
    if own is not None and low / 3 <= own <= 3 * high:
        low, high = min(low, own), max(high, own)
    return (low / 1.2, high * 1.2) if catalog.logarithmic else (low - 0.5, high + 0.5)


def _layout(
    catalog: Catalog, rows: Sequence[Summary], look: Look, own: float | None, y_axis: dict[str, Any]
) -> dict[str, Any]:
    low, high = _extent(catalog, rows, own)
    x_axis = _axis(look, catalog.axis, low, high, catalog.logarithmic)
    if not catalog.logarithmic:
        labels = [catalog.label_of(row.value).removeprefix(f"{catalog.symbol} = ") for row in rows]
        x_axis |= {"tickvals": [row.value for row in rows], "ticktext": labels}
    layout = look.layout(xaxis=x_axis, yaxis=y_axis, shapes=[], annotations=[])
    layout["margin"] |= {"t": 20 * look.scale, "l": 56 * look.scale}
    for axis in (x_axis, y_axis):
        axis["title"]["font"] = look.font()
    if own is None:
        return layout
    label: dict[str, Any] = {
        "text": f"true {catalog.label_of(float(f'{own:.3g}'))}",
        "font": look.font("truth", 12),
    }
    label |= {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False, "xref": "paper"}
    share = float(own > high)
    if low <= own <= high:
        scale = np.log if catalog.logarithmic else float
        share = float((scale(own) - scale(low)) / (scale(high) - scale(low)))
        line = {"type": "line", "yref": "paper", "x0": own, "x1": own, "y0": 0, "y1": 1}
        layout["shapes"].append(line | {"line": look.line("truth", 1.2, dash="dot")})
    else:
        label["text"] = f"{label['text']} →" if own > high else f"← {label['text']}"
    anchor = "left" if share < 0.2 else "right" if share > 0.8 else "center"
    layout["annotations"].append(label | {"x": share, "xanchor": anchor})
    return layout
