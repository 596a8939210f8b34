"""Diagnostics that share the main plot's x axis."""

from typing import Any

import numpy as np

from bandviz.analysis.diagnostics.error import ErrorSplit
from bandviz.analysis.diagnostics.local_scale import LocalScale
from bandviz.analysis.diagnostics.misses import MissRate
from bandviz.analysis.diagnostics.slope import Slope, SlopeBand
from bandviz.analysis.diagnostics.weights import SmootherWeights
from bandviz.arrays import Array
from bandviz.figures.charts import log_axis, percent_axis
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import guide
from bandviz.figures.traces import curve, dots, level_line, ribbon, sample_layout
from bandviz.sets.results import Band


def error_figures(panel: ErrorSplit, look: Look) -> list[Figure]:
    split, result = panel.split(), panel.result
    sizes = np.abs([split.error, split.bias, split.noise])
    reach = float(sizes[np.isfinite(sizes)].max(initial=0)) or 1.0
    traces = []
    if isinstance(result, Band):
        widths = np.abs([split.low, split.high])
        finite = widths[np.isfinite(widths)]
        reach = max(reach, float(np.quantile(finite, 0.9)) if finite.size else 0)
        shown = split.x >= (result.claimed_from or -np.inf)
        low, high = np.clip([split.low, split.high], -9 * reach, 9 * reach)[:, shown]
        traces.append(ribbon(split.x[shown], low, high, look, name="the band's width"))
    bias, noise = (
        ("bias −μₙ", "noise Tₙ") if panel.in_sniekers_model else ("bias (simulated)", "noise")
    )
    traces += [
        curve(split.x, split.error, look, "truth", "error = centre − truth", width=1),
        curve(split.x, split.noise, look, "draws", noise, width=1.8),
        curve(split.x, split.bias, look, "probe", bias, width=1.8),
    ]
    layout = sample_layout(panel.sample, look, (-1.1 * reach, 1.1 * reach))
    layout["yaxis"] = _roomy(layout["yaxis"], "error")
    return [{"data": traces, "layout": layout}]


def miss_figures(panel: MissRate, look: Look) -> list[Figure]:
    ends, anywhere = panel.x[[0, -1]], 1 - panel.whole_curve_coverage
    average = 1 - panel.pointwise_coverage
    traces = [
        curve(panel.x, panel.miss_rate, look, "miss", "misses at x"),
        level_line(ends, average, look, "estimate", "on average over x", dash="dot"),
        level_line(ends, anywhere, look, "truth", "misses somewhere", dash="dash"),
    ]
    layout = sample_layout(panel.sample, look, (0, 1))
    layout["yaxis"] = percent_axis(look, "", high=min(max(1.15 * anywhere, 0.05), 1))
    return [{"data": traces, "layout": layout}]


def weight_figures(panel: SmootherWeights, look: Look) -> list[Figure]:
    x, weights, envelope = panel.sample.x, panel.weights, panel.envelope
    traces = [
        ribbon(x, np.zeros_like(x), weights, look),
        curve(x, weights, look, "estimate", "weights aᵢ(x)"),
        curve(x, envelope, look, "probe", "Proposition 3.1's decay", width=1.5, dash="dash"),
    ]
    layout = sample_layout(panel.sample, look, (0, 1.25 * max(weights.max(), envelope.max())))
    layout["xaxis"]["title"]["text"] = "design point xᵢ (click to move x)"
    layout["yaxis"] = _roomy(layout["yaxis"], "weight")
    layout["shapes"].append(guide("x", panel.at, look, text="x"))
    return [{"data": traces, "layout": layout}]


def local_scale_figures(panel: LocalScale, look: Look) -> list[Figure]:
    scales, ends = panel.scales, panel.x[[0, -1]]
    traces = [
        curve(panel.x, scales, look, "estimate", "scale c along x"),
        level_line(ends, panel.typical, look, "muted", "typical", width=1.2, dash="dash"),
    ]
    layout = sample_layout(panel.sample, look, (0, 1))
    layout["yaxis"] = log_axis(look, "c", scales.min() / 1.5, scales.max() * 1.5, 5)
    return [{"data": traces, "layout": layout}]


def slope_figures(panel: Slope, look: Look, reveal: bool = True) -> list[Figure]:
    return [slope_figure(panel.band, look, panel.true_slope if reveal else None)]


def slope_figure(band: SlopeBand, look: Look, truth: Array | None = None) -> Figure:
    x = band.sample.x
    traces = [
        ribbon(x, band.lower, band.upper, look, name="band for the slope"),
        level_line(x[[0, -1]], 0, look, "muted", "zero", dash="dash"),
        curve(x, band.centre, look, "estimate", "estimated slope"),
    ]
    # The band flares at the ends of the data, and is let run off the plot there.
    shown = [0, *np.quantile(band.lower, [0.03]), *np.quantile(band.upper, [0.97]), *band.centre]
    if truth is not None:
        traces.append(curve(x, truth, look, "truth", "true slope", width=1.5))
        missed = (truth < band.lower) | (truth > band.upper)
        if missed.any():
            traces.append(dots(x[missed], truth[missed], look, "miss", "outside the band", size=6))
        shown += [truth.min(), truth.max()]
    pad = 0.08 * np.ptp(shown)
    layout = sample_layout(band.sample, look, (min(shown) - pad, max(shown) + pad))
    layout["yaxis"]["title"]["text"] = band.unit
    return {"data": traces, "layout": layout}


def _roomy(axis: dict[str, Any], title: str) -> dict[str, Any]:
    """Small values have long labels, which a fixed margin would print over the title."""
    return axis | {"title": {"text": title, "standoff": 8}, "automargin": True}
