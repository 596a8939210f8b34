"""A whole catalog at a glance: size and simulated coverage against the assumption."""

from typing import Any

import numpy as np

from bandviz.analysis.catalogs.base import Catalog
from bandviz.analysis.catalogs.study import CatalogStudy
from bandviz.analysis.coverage import wilson_interval
from bandviz.figures.charts import log_axis
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.marks import guide, top_label
from bandviz.figures.traces import curve, dots, level_line


def size_figure(
    study: CatalogStudy, look: Look, own: float | None = None, beside_talk: bool = False
) -> Figure:
    """`own` is the strongest assumption that the truth meets."""
    catalog, rows = study.catalog, study.entries
    sizes = [row.size for row in rows if row.size]
    logarithmic = catalog.logarithmic and bool(sizes) and all(row.size != 0 for row in rows)
    top = max(sizes, default=1.0)
    low, high = (min(sizes) / 1.5, top * 1.2) if logarithmic else (-0.08 * top, 1.12 * top)
    # An empty result has no size, and is marked along the bottom.
    floor = low * (high / low) ** 0.06 if logarithmic else 0.0

    def marks(status: str, name: str, role: str, symbol: str) -> Trace:
        chosen = [row for row in rows if row.status == status]
        x, y = [row.value for row in chosen], [row.size or floor for row in chosen]
        return dots(x, y, look, role, name, symbol=symbol, size=7)

    sized = np.array([(row.value, row.size) for row in rows if row.size is not None]).reshape(-1, 2)
    published = {row.value: row.published for row in rows if row.published and beside_talk}
    x, y = list(published), list(published.values())
    markers = [
        dots(x, y, look, "draws", "talk", symbol="circle-open", size=8),
        marks("stands", "ours" if published else "entry", "estimate", "circle"),
        marks("rejected", "rejected", "probe", "diamond"),
        marks("refuted", "✕ refuted", "miss", "x"),
    ]
    traces = [curve(sized[:, 0], sized[:, 1], look, "estimate", width=1.4)]
    traces += [trace for trace in markers if trace["x"]]
    y_axis = _axis(look, catalog.size_axis, low, high, logarithmic)
    return {"data": traces, "layout": _layout(catalog, look, own, y_axis)}


def coverage_figure(study: CatalogStudy, look: Look, own: float | None = None) -> Figure:
    catalog, counted = study.catalog, study.tally[:, 0] > 0
    x, tally = np.array(catalog.values, dtype=float)[counted], study.tally[counted]
    rate = tally[:, 1] / tally[:, 0]
    low, high = np.array([wilson_interval(hits, reps) for reps, hits, _ in tally]).reshape(-1, 2).T
    bars = {"array": high - rate, "arrayminus": rate - low, "width": 0, "thickness": look.scale}
    rates = curve(x, rate, look, "estimate", "covered", width=1.4) | {
        "mode": "lines+markers",
        "marker": {"size": 6 * look.scale},
        "error_y": bars | {"color": look.colour("estimate")},
    }
    ends = list(_extent(catalog, own))
    target = level_line(ends, catalog.level, look, "muted", "level", width=1, dash="dash")
    y_axis = _axis(look, "", -0.06, 1.06, False) | {"tickformat": ".0%", "dtick": 0.5}
    return {"data": [rates, target], "layout": _layout(catalog, look, own, y_axis)}


def _axis(look: Look, title: str, low: float, high: float, logarithmic: bool) -> dict[str, Any]:
    if not logarithmic:
        return look.axis(title, range=[low, high], fixedrange=True, nticks=4 if look.large else 7)
    return log_axis(look, title, low, high, ticks=4 if look.large else 6) | {
        "fixedrange": True,
        "tickangle": 0,
    }


def _extent(catalog: Catalog, own: float | None) -> tuple[float, float]:
    """The entries' range, stretched to the truth's own value if that is near."""
    low, high = min(catalog.values), max(catalog.values)
    if own is not None and low / 3 <= own <= 3 * high:
        low, high = min(low, own), max(high, own)
    return (low / 1.2, high * 1.2) if catalog.logarithmic else (low - 0.5, high + 0.5)


def _layout(
    catalog: Catalog, look: Look, own: float | None, y_axis: dict[str, Any]
) -> dict[str, Any]:
    low, high = _extent(catalog, own)
    x_axis = _axis(look, catalog.axis, low, high, catalog.logarithmic)
    if not catalog.logarithmic:
        labels = [catalog.label_of(v).removeprefix(f"{catalog.symbol} = ") for v in catalog.values]
        x_axis |= {"tickvals": list(catalog.values), "ticktext": labels}
    layout = look.layout(xaxis=x_axis, yaxis=y_axis)
    layout["margin"] |= {"t": 20 * look.scale, "l": 56 * look.scale}
    for axis in (x_axis, y_axis):
        axis["title"]["font"] = look.font()
    if own is None:
        return layout
    text, share = f"true {catalog.label_of(float(f'{own:.3g}'))}", float(own > high)
    if low <= own <= high:
        scale = np.log if catalog.logarithmic else float
        share = float((scale(own) - scale(low)) / (scale(high) - scale(low)))
        layout["shapes"].append(guide("x", own, look, "truth", dash="dot"))
    else:
        text = f"{text} →" if own > high else f"← {text}"
    layout["annotations"].append(top_label(text, share, look, "truth", size=12, yanchor="bottom"))
    return layout
