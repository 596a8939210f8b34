"""A set over its sample, with the truth, the places where it escapes, and any pinned band."""

import numpy as np

from bandviz.arrays import Array
from bandviz.fitting.answers import add_answers
from bandviz.model.sample import Sample
from bandviz.model.streams import Stream
from bandviz.plotting.charts import key_entry
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import label, veil, verdict_banner
from bandviz.plotting.traces import (
    crosses,
    curve,
    curves,
    data_points,
    dots,
    drawable,
    ribbon,
    sample_layout,
    sample_range,
    thin,
    truth_curve,
)
from bandviz.probes.figures import ball_figure
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band

_MOST_CROSSES = 40
# This bounds the time that posterior draws take on the largest uploads.
_MOST_DRAWN_VALUES = 2_200_000

# Dashes are slow to paint, so this band is thinned more than the other.
_COLUMNS = 150


def band_figure(
    sample: Sample, band: Band, scene: Scene, look: Look, y_range: tuple[float, float] | None = None
) -> Figure:
    y_range = y_range or sample_range(sample, *(() if band.refuted else (band.lower, band.upper)))
    layout = sample_layout(sample, look, y_range)
    traces = [data_points(sample.x, sample.y, look, y_range)]
    if band.refuted:
        layout["annotations"].append(verdict_banner("Refuted", band.refuted, look))
    else:
        traces += _band_traces(sample, band, scene, look, y_range)
    truth = truth_curve(sample, look, scene.reveal)
    if truth and not band.refuted:
        truth += _miss_traces(sample, band, look) or _uncounted_traces(sample, band, look)
    traces += truth
    if band.claimed_from is not None:
        left = layout["xaxis"]["range"][0]
        middle = (left + band.claimed_from) / 2
        layout["shapes"].append(veil(left, band.claimed_from, look))
        # Capturing events lets a page explain the words on hover.
        words = label("no claim here", middle, 0.01, look, yref="paper", captureevents=True)
        layout["annotations"].append(words)
    return {"data": traces, "layout": layout}


def _band_traces(
    sample: Sample, band: Band, scene: Scene, look: Look, y_range: tuple[float, float]
) -> list[Trace]:
    traces = [
        ribbon(
            band.x, drawable(band.lower, y_range), drawable(band.upper, y_range), look, name="band"
        )
    ]
    for name, other in band.outlines.items():
        edges = drawable(np.stack([other.lower, other.upper]), y_range)
        traces.append(curves(other.x, edges, look, "probe", name, width=1.2, dash="dot"))
    if band.draw and scene.draws:
        count = min(scene.draws, max(1, _MOST_DRAWN_VALUES // len(band.x)))
        draws = band.draw(count, sample.rng(Stream.CURVES))
        name = "draws" if count == scene.draws else f"draws ({count} at this n)"
        traces.append(curves(band.x, draws, look, "draws", name, width=0.9, opacity=0.5))
    centre = "centre" if band.c is None else "posterior mean"
    return [*traces, curve(band.x, band.centre, look, "estimate", centre, width=2.4)]


def _miss_traces(sample: Sample, band: Band, look: Look) -> list[Trace]:
    """The truth in red where it escapes, and a cross at the worst point of each escape."""
    judged = np.flatnonzero(band.judged)
    missed = band.misses(sample)[judged]
    if not missed.any():
        return []
    x, truth = band.x[judged], sample.truth_at(band.x[judged])
    worst = band.x[escapes(sample, band)]
    escaped = curve(x, np.where(missed, truth, np.nan), look, "miss", width=3.5)
    return [escaped, crosses(worst, sample.truth_at(worst), look)]


def _uncounted_traces(sample: Sample, band: Band, look: Look) -> list[Trace]:
    """An open triangle at the worst point of each escape that the band's claim leaves out."""
    excess = band.uncounted_excess(sample)
    if not excess.any():
        return []
    worst = _worst_points(sample.grid, excess)
    x, rim = sample.grid[worst], {"width": 2 * look.scale}
    style = {"symbol": "triangle-up-open", "size": 13, "line": rim}
    return [dots(x, sample.truth_at(x), look, "probe", "△ escape, not counted", **style)]


def escapes(sample: Sample, band: Band) -> list[int]:
    """For a band that misses, the place in its `x` of the worst point of each escape."""
    return _worst_points(band.x, np.where(band.judged, band.excess(sample), 0))


def _worst_points(x: Array, excess: Array) -> list[int]:
    where = np.flatnonzero(excess > 0)
    # Escapes closer than a mark's width share one.
    breaks = np.flatnonzero(np.diff(x[where]) > np.ptp(x) / _MOST_CROSSES) + 1
    return [run[excess[run].argmax()] for run in np.split(where, breaks)]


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


def set_figure(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    if isinstance(result, Ball):
        return ball_figure(sample, result, scene, look)
    figure = band_figure(sample, result, scene, look)
    if shows_answers(scene, sample):
        add_answers(figure, sample, result, look, scene.reveal)
    return figure


def shows_answers(scene: Scene, sample: Sample) -> bool:
    return sample.truth is None or bool(scene.show_answers)
