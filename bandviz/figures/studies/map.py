"""The coverage map."""

import numpy as np

from bandviz.analysis.studies.map import CoverageMap
from bandviz.figures.cells import cell_axis, cell_edges, ring
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import polyline


def map_figures(study: CoverageMap, look: Look) -> list[Figure]:
    (across, up), results = study.axes, study.results()
    shape = len(up.values), len(across.values)
    rates = np.reshape([100 * result.rate if result else np.nan for result in results], shape)
    numbers = [str(result.whole_percent) if result else "" for result in results]
    counts = [f"{result.hits:,} of {result.reps:,}" if result else "not run" for result in results]
    # Only low coverage gets a strong colour, so that the eye goes to the misses.
    shades = [(0, "miss", 0.62), (0.8, "miss", 0.2), (0.95, "muted", 0.06), (1, "estimate", 0.2)]
    place = f"{across.label} = %{{x}}<br>{up.label} = %{{y}}"
    cells = {
        "type": "heatmap",
        "x": across.values,
        "y": up.values,
        "z": rates,
        "zmin": 0,
        "zmax": 100,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[at, look.colour(role, opacity)] for at, role, opacity in shades],
        "colorbar": {"thickness": 10, "outlinewidth": 0, "ticksuffix": "%", "xpad": 4},
        "text": np.reshape(numbers, shape),
        "texttemplate": "%{text}",
        # With no size given, Plotly fits the numbers to the cells.
        "textfont": {"color": look.colour("ink")},
        "customdata": np.reshape(counts, shape),
        "hovertemplate": place + "<br>covered: %{customdata}<br>Click to explore<extra></extra>",
    }
    traces = [cells, *([_outline(study, look)] if any(study.theorem_region) else [])]
    if across.chosen is not None and up.chosen is not None:
        traces.append(ring(across.chosen, up.chosen, look, "the chosen values", 30))
    x_axis, y_axis = (cell_axis(look, a.label, a.values, a.logarithmic) for a in study.axes)
    layout = look.layout(xaxis=x_axis, yaxis=y_axis, hovermode="closest")
    layout["margin"]["l"] += 14 * look.scale * up.logarithmic
    return [{"data": traces, "layout": layout}]


def _outline(study: CoverageMap, look: Look) -> Trace:
    """Every side between a cell inside the theorem's region and one outside it."""
    x, y = (cell_edges(axis.values, axis.logarithmic) for axis in study.axes)
    inside = np.pad(np.reshape(study.theorem_region, (len(y) - 1, len(x) - 1)), 1)
    sides = [
        [(x[column], y[row]), (x[column + wide], y[row + 1 - wide]), (np.nan, np.nan)]
        for wide, changes in enumerate([np.diff(inside[1:-1]), np.diff(inside[:, 1:-1], axis=0)])
        for row, column in np.argwhere(changes)
    ]
    xs, ys = np.concatenate(sides).T
    return polyline(xs, ys, look, "ink", "Theorem 3.2: α ≥ β > ½", width=2.5) | {
        "hoverinfo": "skip"
    }
