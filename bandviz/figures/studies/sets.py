"""Coverage against size, for bands and for balls apart."""

import numpy as np
from scipy import optimize

from bandviz.analysis.coverage import Coverage
from bandviz.analysis.studies.sets import SetComparison
from bandviz.analysis.studies.study import SIZE_NAMES, Cell
from bandviz.arrays import Array
from bandviz.figures.charts import key_entry, log_axis, percent_axis, whiskers
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.marks import guide
from bandviz.figures.traces import dots, polyline
from bandviz.sets.base import Guarantee

GUARANTEE_ROLES = {
    Guarantee.FINITE_SAMPLE: "model",
    Guarantee.APPROXIMATE: "probe",
    Guarantee.ASYMPTOTIC: "estimate",
    Guarantee.POSTERIOR_MASS: "draws",
    Guarantee.SIMULATED: "ink",
    Guarantee.NONE: "muted",
}
# Names stand in a column at this coverage, just right of the axis.
_NAMES_AT = 1.08
_NAMES_THAT_FIT = 16
_LETTER_WIDTH = 7


def guarantee_name(guarantee: Guarantee) -> str:
    return "no guarantee" if guarantee == Guarantee.NONE else guarantee.value


def comparison_figures(study: SetComparison, look: Look) -> list[Figure]:
    shapes = [shape for shape in SIZE_NAMES if any(c.method.shape == shape for c in study.cells)]
    return [_figure(study, shape, look) for shape in shapes]


def _figure(study: SetComparison, shape: str, look: Look) -> Figure:
    # A band that is always refuted, or unbounded, has no place on a log axis.
    pairs = [
        (cell, result)
        for cell, result in study.counted()
        if cell.method.shape == shape and 0 < result.mean_size < np.inf
    ]
    pairs.sort(key=lambda pair: pair[1].mean_size)
    heights = np.log([result.mean_size for _, result in pairs] or [1.0])
    low, high = heights.min() - 0.25, heights.max() + 0.25
    names = _spaced_apart(heights, (high - low) / _NAMES_THAT_FIT)
    pad = (high - low) / 30
    low, high = min(low, names[0] - pad), max(high, names[-1] + pad)

    traces = []
    for (cell, result), name_at in zip(pairs, np.exp(names), strict=False):
        traces += _marks(cell, result, name_at, look)
    for guarantee in dict.fromkeys(cell.claim.guarantee for cell, _ in pairs):
        name = guarantee_name(guarantee)
        traces.append(dots([np.nan], [np.nan], look, GUARANTEE_ROLES[guarantee], name))
    if any(cell.assumptions.hold is False for cell, _ in pairs):
        traces.append(key_entry("○ its assumptions fail here", look))
    layout = look.layout(
        xaxis=percent_axis(look, f"coverage of the {shape}s", high=_NAMES_AT - 0.04),
        yaxis=log_axis(look, SIZE_NAMES[shape], np.exp(low), np.exp(high)),
        shapes=[guide("x", study.level, look)],
    )
    longest = max(
        len(cell.method.plain_name()) for cell in study.cells if cell.method.shape == shape
    )
    layout["margin"]["r"] = (16 + _LETTER_WIDTH * longest) * look.scale
    return {"data": traces, "layout": layout}


def _marks(cell: Cell, result: Coverage, name_at: float, look: Look) -> list[Trace]:
    role, rate, size = GUARANTEE_ROLES[cell.claim.guarantee], result.rate, result.mean_size
    symbol = "circle-open" if cell.assumptions.hold is False else "circle"
    rim = {"width": 2, "color": look.colour(role)}
    point = dots([rate], [size], look, role, symbol=symbol, size=11, line=rim)
    point["error_x"] = whiskers([result], look, role)
    path = [rate, 1.02, _NAMES_AT - 0.005], [size, size, name_at]
    leader = polyline(*path, look, role, width=1, opacity=0.3) | {"cliponaxis": False}
    words = {
        "mode": "lines+text",
        "text": ["", "", cell.method.plain_name()],
        "textfont": look.font(role),
    }
    return [leader | words | {"textposition": "middle right"}, point]


def _spaced_apart(heights: Array, gap: float) -> Array:
    """The places nearest to ascending `heights` that are at least `gap` apart."""
    steps = gap * np.arange(len(heights))
    return np.asarray(optimize.isotonic_regression(heights - steps).x + steps)
