"""The sets on a user's data: their sizes in a chart, and their pictures in a grid."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from bandviz.analysis.studies.on_data import Entry, SetsOnData
from bandviz.analysis.studies.study import SIZE_NAMES
from bandviz.figures.charts import log_axis
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import ON_PAPER, banner, label
from bandviz.figures.studies.sets import GUARANTEE_ROLES, guarantee_name
from bandviz.figures.traces import dots


def size_figures(study: SetsOnData, look: Look) -> list[Figure]:
    """Half-widths and radii measure different things, so each has its own chart."""
    sized = [entry for entry in study.entries() if entry.size is not None]
    groups = {shape: [e for e in sized if e.method.shape == shape] for shape in SIZE_NAMES}
    figures = [_sizes(entries, shape, look) for shape, entries in groups.items() if entries]
    hidden = {"visible": False}
    words = "No set can be shown on these data." if study.done == study.total else "Building…"
    empty = look.layout(xaxis=hidden, yaxis=hidden, annotations=[banner(words, look, "muted")])
    return figures or [{"data": [], "layout": empty}]


def _sizes(entries: list[Entry], shape: str, look: Look) -> Figure:
    sizes = np.array([entry.size for entry in entries])
    # The axis is logarithmic, and a size that has no place on it stands at its end.
    placed = sizes[(sizes > 0) & (sizes < np.inf)].tolist() or [1.0]
    x, places = sizes.clip(min(placed), max(placed)), np.argsort(np.argsort(sizes, kind="stable"))
    room = 1.2 * (max(placed) / min(placed)) ** 0.08
    guarantees = np.array([entry.claim.guarantee for entry in entries if entry.claim], object)
    texts = [f"  {size:.3g}" if size < np.inf else "  unbounded" for size in sizes]
    words = {"mode": "text", "text": texts, "textposition": "middle right", "cliponaxis": False}
    traces = [dots(x, places.astype(float), look, "ink") | words]
    for guarantee in dict.fromkeys(guarantees):
        role, these = GUARANTEE_ROLES[guarantee], guarantees == guarantee
        name = guarantee_name(guarantee)
        traces.append(dots(x[these], places[these].astype(float), look, role, name, size=11))
    names = {
        "tickvals": places.tolist(),
        "ticktext": [entry.method.plain_name() for entry in entries],
    }
    layout = look.layout(
        xaxis=log_axis(look, SIZE_NAMES[shape], min(placed) / room, max(placed) * room**2),
        yaxis=look.axis(range=[len(entries) - 0.5, -0.5], automargin=True, **names),
    )
    return {"data": traces, "layout": layout}


def picture_grid(pictures: Sequence[tuple[str, Figure]], look: Look) -> Figure:
    """Small figures of the same data, each under its title, on axes that zoom together."""
    columns = ceil(len(pictures) ** 0.5)
    rows, traces = ceil(len(pictures) / columns), []
    layout = look.layout(font=look.font(size=11))
    for index, (title, figure) in enumerate(pictures):
        row, column = divmod(index, columns)
        number, own = str(index + 1) if index else "", figure["layout"]
        left, top = column / columns, 1 - row / rows - 0.04
        outer = {"x": index + columns >= len(pictures), "y": column == 0}
        domains = {"x": [left, left + 0.96 / columns], "y": [1.02 - (row + 1) / rows, top]}
        for axis, other in ("xy", "yx"):
            place = {"domain": domains[axis], "anchor": other + number, "visible": outer[axis]}
            linked = {"matches": axis} if index else {}
            layout[f"{axis}axis{number}"] = (
                own[f"{axis}axis"] | place | linked | {"fixedrange": False, "showgrid": False}
            )
        # A column's name is often taller than one picture, so it is given once.
        if row != rows // 2:
            layout[f"yaxis{number}"]["title"] = {"text": ""}
        axes = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        traces += [trace | axes for trace in figure["data"]]
        corner = {"xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(label(title, left, top, look, "ink", 12, **corner) | ON_PAPER)
    return {"data": traces, "layout": layout}
