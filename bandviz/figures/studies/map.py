"""The coverage map."""

import numpy as np

from bandviz.analysis.studies.map import CoverageMap
from bandviz.figures.look import Figure, Look
from bandviz.figures.traces import curve, dots
from bandviz.scene import SETTINGS


def map_figures(study: CoverageMap, look: Look) -> list[Figure]:
    orders, results = study.orders, study.results()
    shape = len(orders), len(orders)
    rates = np.reshape([100 * result.rate if result else np.nan for result in results], shape)
    numbers = [str(result.whole_percent) if result else "" for result in results]
    counts = [
        f"{result.hits:,} of {result.reps:,}" if result else "not yet run" for result in results
    ]
    # Only low coverage gets a strong colour, so that the eye goes to the misses.
    shades = [(0, "miss", 0.62), (0.8, "miss", 0.2), (0.95, "muted", 0.06), (1, "estimate", 0.2)]
    cells = {
        "type": "heatmap",
        "x": orders,
        "y": orders,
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
        "hovertemplate": "α = %{x}, β = %{y}: %{customdata}<br>Click to explore<extra></extra>",
    }
    # The region's edge α = β belongs to it, so the outline follows the cells that are inside.
    half = orders[0] / 2
    inside = np.array(study.region_orders)
    stairs_x = np.repeat(inside - half, 2)
    stairs_y = np.column_stack([inside - half, inside + half]).ravel()
    right, bottom = orders[-1] + half, inside[0] - half
    outline = curve(
        np.append(stairs_x, [right, right, bottom]),
        np.append(stairs_y, [right, bottom, bottom]),
        look,
        "ink",
        "Theorem 3.2: α ≥ β > ½",
        width=2.5,
    )
    span = {"showgrid": False, "range": [half - 0.01, right + 0.01]}
    layout = look.layout(
        xaxis=look.axis(SETTINGS["alpha"].label, fixedrange=True, **span),
        yaxis=look.axis(SETTINGS["beta"].label, fixedrange=True, **span),
        hovermode="closest",
    )
    here = [study.alpha], [study.beta]
    ring = dots(*here, look, "draws", "the chosen α and β", symbol="circle-open", size=30)
    overlays = [trace | {"hoverinfo": "skip"} for trace in (outline, ring)]
    return [{"data": [cells, *overlays], "layout": layout}]
