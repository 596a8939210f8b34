"""Traces and axes for the charts of studies and diagnostics."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandviz.analysis.coverage import Coverage
from bandviz.arrays import Array
from bandviz.figures.look import Look, Trace
from bandviz.figures.traces import named, polyline

_TICKS_IN_A_DECADE = ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3), (1,))


def key_entry(name: str, look: Look, role: str = "muted", dash: str | None = None) -> Trace:
    """Words for the key that belong to no one trace, after a line if `dash` is given."""
    blank = {"type": "scatter", "x": [None], "y": [None], "mode": "lines" if dash else "text"}
    return blank | {"line": look.line(role, dash=dash or "solid")} | named(name, role)


def whiskers(results: Sequence[Coverage | None], look: Look, role: str) -> dict[str, Any]:
    """Monte Carlo intervals, as a trace's `error_x` or `error_y`."""
    below = [r.rate - r.interval[0] if r else 0 for r in results]
    above = [r.interval[1] - r.rate if r else 0 for r in results]
    style = {"color": look.colour(role, 0.7), "thickness": 1.5 * look.scale, "width": 3}
    return {"array": above, "arrayminus": below, **style}


def bars(edges: Array, heights: Array, look: Look, role: str, name: str = "") -> Trace:
    """A histogram as one outline, which suits a log axis too."""
    steps = polyline(
        np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1), look, role, name, width=1
    )
    return steps | {"fill": "toself", "fillcolor": look.colour(role, 0.25)}


def log_axis(look: Look, title: str, low: float, high: float, ticks: int = 8) -> dict[str, Any]:
    """A log axis over [low, high], with at most `ticks` round numbers on it."""
    span = np.log10([low, high]).tolist()
    powers = np.arange(np.floor(span[0]), np.ceil(span[1]) + 1)
    ladders = [np.outer(10**powers, steps).ravel() for steps in _TICKS_IN_A_DECADE]
    ladders += [10 ** powers[powers % stride == 0] for stride in range(2, len(powers) + 1)]
    inside = (ladder[(ladder >= low) & (ladder <= high)] for ladder in ladders)
    values = next(ladder for ladder in inside if len(ladder) <= ticks).tolist()
    labels = {"tickvals": values, "ticktext": [_tick_text(value) for value in values]}
    return look.axis(title, type="log", range=span, **labels)


def _tick_text(value: float) -> str:
    if 0.0009 < value < 100_001:
        return f"{value:,.6g}"
    digits, power = f"{value:.1e}".split("e")
    lead = "" if digits == "1.0" else f"{float(digits):g}·"
    return f"{lead}10<sup>{int(power)}</sup>".replace("-", "−")


def percent_axis(look: Look, title: str, low: float = 0, high: float = 1) -> dict[str, Any]:
    pad = 0.04 * (high - low)
    return look.axis(title, tickformat=".3~%", range=[low - pad, high + pad])
