"""A figure of a sample in its owner's terms: column names, dates, and every row of a tie."""

import html
from typing import Any

import numpy as np

from bandviz.model.axes import Axes, date_texts
from bandviz.model.observations import Observations
from bandviz.plotting.look import Figure, Trace
from bandviz.plotting.traces import MOST_MARKERS


def as_plotly_text(text: str) -> str:
    """Plotly reads tags in any label, TeX between dollar signs, and a template in %{…}."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def in_user_units(figure: Figure, axes: Axes) -> Figure:
    """Title the first pair of axes, and put the first x axis on its owner's scale."""
    layout = dict(figure["layout"])
    for key, name in (("xaxis", axes.x), ("yaxis", axes.y)):
        axis = layout.get(key, {})
        title = axis.get("title", {})
        if title.get("text") == key[0]:
            title = title | {"text": as_plotly_text(name), "standoff": 8}
        # Values with a large offset have long labels.
        layout[key] = axis | {"title": title, "automargin": True, "exponentformat": "power"}
    if axes.log:
        return _on_log_axis(figure["data"], _with_control(layout, axes))
    if not axes.dates:
        return {"data": figure["data"], "layout": layout}
    layout["xaxis"] = _dated(layout["xaxis"], "range") | {"type": "date"}
    for key, fields in (("shapes", ("x0", "x1")), ("annotations", ("x",))):
        layout[key] = [
            _dated(part, *fields) if part.get("xref", "x") == "x" else part
            for part in layout.get(key, [])
        ]
    traces = [_dated(t, "x") if t.get("xaxis", "x") == "x" else t for t in figure["data"]]
    return {"data": traces, "layout": layout}


def of_observations(figure: Figure, observations: Observations) -> Figure:
    """`in_user_units`, with the rows themselves in place of the means of tied rows."""
    traces, layout = list(figure["data"]), figure["layout"]
    altered = observations.has_ties or observations.subjects
    for i, trace in enumerate(traces):
        if trace.get("name") not in ("data", "data density") or not altered:
            continue
        if observations.rows_used > MOST_MARKERS:
            how = "less subjects' offsets" if observations.subjects else "ties averaged"
            traces[i] = trace | {"name": f"{trace['name']} ({how})"}
            continue
        traces[i] = trace | {"x": observations.x, "y": observations.y}
        (low, high), pad = layout["yaxis"]["range"], 0.04 * np.ptp(observations.y)
        held = [min(low, observations.y.min() - pad), max(high, observations.y.max() + pad)]
        layout = layout | {"yaxis": layout["yaxis"] | {"range": held}}
    return in_user_units({"data": traces, "layout": layout}, observations.axes)


def _with_control(layout: dict[str, Any], axes: Axes) -> dict[str, Any]:
    """A control at x = 0 gets its own tick, and a dotted line marks the break in the axis."""
    if axes.zero_at is None or axes.written is None:
        return layout
    first, last = np.log10(axes.written[axes.written > 0][[0, -1]])
    gap = (axes.zero_at + first) / 2
    decades = np.arange(np.floor(first), last + 1)
    ticks = np.outer(10**decades, [1, 2, 5] if last - first <= 3 else [1]).ravel()
    ticks = ticks[ticks > 10**gap][:: len(decades) // 10 + 1]
    texts = ["0", *(f"{tick:g}" for tick in ticks)]
    line = {"type": "line", "x0": gap, "x1": gap, "yref": "paper", "y0": 0, "y1": 1}
    line["line"] = {"color": "grey", "width": 1, "dash": "dot"}
    return layout | {
        "xaxis": layout["xaxis"] | {"tickvals": [10**axes.zero_at, *ticks], "ticktext": texts},
        "shapes": [*layout.get("shapes", []), line],
    }


def _on_log_axis(traces: list[Trace], layout: dict[str, Any]) -> Figure:
    """Plotly takes a logarithmic axis' range and annotations in decades, and all else as it is."""

    def raised(part: Trace, axis: str, *fields: str) -> Trace:
        if part.get(axis, "x") != "x":
            return part
        powers = {key: 10.0 ** np.asarray(part[key], dtype=float) for key in fields if key in part}
        # The quick smoothing of a density needs a linear axis.
        return part | powers | ({"zsmooth": False} if "zsmooth" in part else {})

    first, last = layout["xaxis"].get("range", (-np.inf, np.inf))
    # Asked for more than three ticks a decade, Plotly labels all nine, and they overlap.
    count = int(np.clip(3 * (last - first), 3, 8))
    ticks = {"nticks": count, "tickangle": 0, "minorloglabels": "complete"}
    plain = {"tickformat": "~s" if first > 0 else ",~r"} if first > -4 and last < 6 else {}
    layout["xaxis"] = ticks | plain | layout["xaxis"] | {"type": "log"}
    layout["shapes"] = [raised(shape, "xref", "x0", "x1") for shape in layout.get("shapes", [])]
    return {"data": [raised(trace, "xaxis", "x") for trace in traces], "layout": layout}


def _dated(part: Trace, *fields: str) -> Trace:
    return part | {field: _as_dates(part[field]) for field in fields if field in part}


def _as_dates(days: Any) -> Any:
    # Dates go as text, since Plotly would take numbers to be in the viewer's time zone.
    texts = date_texts(np.atleast_1d(np.asarray(days, dtype=float)), "ms").tolist()
    dates = [None if text == "NaT" else text for text in texts]
    return dates if np.ndim(days) else dates[0]
