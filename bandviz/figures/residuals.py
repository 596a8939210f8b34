"""Small charts of a fit's residuals. The tint is where those of simulated samples lie."""

import numpy as np

from bandviz.analysis.residuals import ResidualChecks
from bandviz.arrays import Array
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import data_points, dots, ribbon

_QUANTILES_DRAWN = 150


def residual_figures(checks: ResidualChecks, look: Look) -> list[Figure]:
    small = look.font(size=11)

    def chart(x: Array, rows: Array, points: Trace, title: str, reach: float) -> Figure:
        tint = ribbon(x, rows[1:].min(axis=0), rows[1:].max(axis=0), look) | {"line": {"width": 0}}
        layout = look.layout(
            xaxis=look.axis(nticks=5, fixedrange=True)
            | {"title": {"text": title, "font": small, "standoff": 2}},
            yaxis=look.axis(range=[-reach, reach], nticks=5, fixedrange=True),
            font=small,
            margin={"l": 30 * look.scale, "r": 4, "t": 2, "b": (32 if title else 18) * look.scale},
        )
        return {
            "data": [tint, points | {"name": "residuals", "showlegend": False}],
            "layout": layout,
        }

    x, residuals, lagged = checks.sample.x, checks.residuals, checks.autocorrelation
    largest = np.abs(residuals).max(axis=1)
    limits, reach = np.outer([0, -1, 1], np.full(2, largest[1:].max())), 1.1 * largest.max()
    along = data_points(x, residuals[0], look, (-reach, reach))
    if "marker" in along:
        along["marker"]["size"] = 3 * look.scale
    lags = np.arange(1.0, lagged.shape[1] + 1)
    normal, ordered = checks.quantiles
    # Evenly spread normal quantiles keep every point in the tails.
    kept = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], _QUANTILES_DRAWN)))
    normal, ordered = normal[kept], ordered[:, kept]
    return [
        chart(x[[0, -1]], limits, along, "", reach),
        chart(
            lags,
            lagged,
            dots(lags, lagged[0], look, "ink", size=5),
            "lag",
            1.2 * np.abs(lagged).max(),
        ),
        chart(
            normal,
            ordered,
            dots(normal, ordered[0], look, "ink", size=3),
            "normal quantile",
            1.1 * np.abs(ordered).max(),
        ),
    ]
