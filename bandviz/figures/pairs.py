"""The catalog over two assumptions, as a map of verdicts."""

import numpy as np

from bandviz.analysis.catalogs.pairs import CORRELATIONS, VERDICTS, PairCatalog
from bandviz.figures.cells import cell_axis, ring
from bandviz.figures.look import Figure, Look
from bandviz.figures.traces import named

# For each verdict: its mark, its words, and its colour's role and opacity.
_STYLES = {
    "supported": ("✓", "supports the claim", "model", 0.45),
    "unsupported": ("", "does not support it", "muted", 0.14),
    "stands": ("", "stands", "estimate", 0.18),
    "rejected": ("◆", "rejected by a test", "probe", 0.25),
    "refuted": ("✕", "refuted", "miss", 0.25),
}


def pairs_figure(
    catalog: PairCatalog, verdicts: list[str], look: Look, frame: int | None = None
) -> Figure:
    """`verdicts` are those of the first pairs. A ring marks the entry `frame`, if one is given."""
    values, styles = sorted(catalog.values), [_STYLES[verdict] for verdict in VERDICTS]

    def grid(cells: list[object]) -> list[list[object]]:
        padded = np.full(len(CORRELATIONS) * len(values), None)
        padded[: len(cells)] = cells
        return list(padded.reshape(-1, len(values)).tolist())

    colours = [look.colour(role, opacity) for _, _, role, opacity in styles]
    cells = {
        "type": "heatmap",
        "x": values,
        "y": list(CORRELATIONS),
        "z": grid([VERDICTS.index(verdict) for verdict in verdicts]),
        "zmin": 0,
        "zmax": len(VERDICTS) - 1,
        "colorscale": [[code / (len(colours) - 1), colour] for code, colour in enumerate(colours)],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": grid([_STYLES[verdict][0] for verdict in verdicts]),
        "texttemplate": "%{text}",
        "textfont": look.font("ink", 10),
        "customdata": grid([_STYLES[verdict][1] for verdict in verdicts]),
        "hoverongaps": False,
        "hovertemplate": "L = %{x}, ρ = %{y}<br>%{customdata}<extra></extra>",
    }
    swatch = {"type": "scatter", "mode": "none", "x": [None], "y": [None], "fill": "toself"}
    key = [
        swatch | {"fillcolor": colour} | named(f"{mark} {words}".strip(), role)
        for verdict, (mark, words, role, _), colour in zip(VERDICTS, styles, colours, strict=True)
        if verdict in verdicts
    ]
    traces = [cells, *key]
    if frame is not None:
        shown = catalog.values[min(frame, len(values) - 1)]
        mark = ring(shown, catalog.sample.correlation, look, "on show", 22)
        traces.append(mark | {"cliponaxis": False})
    layout = look.layout(
        xaxis=cell_axis(look, catalog.axis, values, logarithmic=True, ticks=4),
        yaxis=cell_axis(look, "assumed correlation ρ", CORRELATIONS, logarithmic=False),
        hovermode="closest",
    )
    layout["margin"]["b"] += 8 * look.scale
    return {"data": traces, "layout": layout}
