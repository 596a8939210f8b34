"""A pinned band, laid under the set of a figure."""

import numpy as np

from bandviz.figures.band import escapes
from bandviz.figures.charts import key_entry
from bandviz.figures.look import Figure, Look
from bandviz.figures.traces import curve, dots, drawable, ribbon, sample_range, thin
from bandviz.model.sample import Sample
from bandviz.sets.results import Band

# Dashes are slow to paint, so this band is thinned more than the other.
_COLUMNS = 150


def with_pinned(figure: Figure, sample: Sample, band: Band, look: Look, reveal: bool) -> Figure:
    """Its edges are dashed and its misses are rings, so that it differs by more than colour."""
    layout, (data, *others) = figure["layout"], figure["data"]
    if band.refuted:
        return figure | {"data": [data, *others, key_entry("pinned band: refuted", look, "pinned")]}
    held = [*layout["yaxis"]["range"], *sample_range(sample, band.lower, band.upper)]
    y_range = min(held), max(held)
    # It is not drawn where it claims nothing, since the plot's veil is the other set's.
    drawn = band.x >= (band.claimed_from or -np.inf)
    x = band.x[drawn]
    lower, upper = (drawable(edge[drawn], y_range) for edge in (band.lower, band.upper))
    area = ribbon(x, lower, upper, look, "pinned", "pinned band", _COLUMNS)
    area |= {"fillcolor": look.colour("pinned", 0.1), "line": look.line("pinned", 1.6, dash="5,3")}
    traces = [
        data,
        area,
        curve(*thin(x, band.centre[drawn], _COLUMNS), look, "pinned", width=1.2),
        *others,
    ]
    if reveal and sample.truth is not None and not band.covers(sample):
        worst = band.x[escapes(sample, band)]
        ring = {"symbol": "circle-open", "size": 15, "line": {"width": 2.5 * look.scale}}
        traces.append(dots(worst, sample.truth_at(worst), look, "pinned", "○ pinned miss", **ring))
    return {"data": traces, "layout": layout | {"yaxis": layout["yaxis"] | {"range": [*y_range]}}}
