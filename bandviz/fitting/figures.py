"""A set over its sample, with the truth, the places where it escapes, and any pinned band."""

from dataclasses import replace
from typing import Any

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.fitting.answers import add_answers
from bandviz.model.sample import Sample
from bandviz.model.streams import Stream
from bandviz.plotting.charts import key_entry
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import label, veil, verdict_banner
from bandviz.plotting.traces import (
    band_range,
    crosses,
    curve,
    curves,
    data_points,
    dots,
    drawable,
    ribbon,
    roomy_side,
    sample_layout,
    sample_range,
    thin,
    truth_curve,
    unkeyed,
    words_at,
)
from bandviz.probes.figures import affordable_draws, ball_figure, prior_traces, range_with_prior
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band, Sampler

_MOST_CROSSES = 40

# Dashes are slow to paint, so this band is thinned more than the other.
_COLUMNS = 150
_FAINT_POINTS = 160


def band_figure(
    sample: Sample, band: Band, scene: Scene, look: Look, y_range: tuple[float, float] | None = None
) -> Figure:
    # A page may hold wider axes than these, so the data and an unbounded edge reach further.
    reach = y_range or sample_range(sample, *(() if band.refuted else (band.lower, band.upper)))
    prior = prior_traces(sample, band, scene.prior_draws, look)
    # A drawn truth keeps that room, for its handles to be pulled into.
    by_hand = scene.truth == "drawn" and not subtracts_truth(scene, sample)
    if y_range is None and not (band.refuted or by_hand):
        y_range = range_with_prior(sample, band.lower, band.upper, prior)
    layout = sample_layout(sample, look, y_range or reach)
    traces = [data_points(sample.x, sample.y, look, reach), *prior]
    if band.refuted:
        layout["annotations"].append(verdict_banner("Refuted", band.refuted, look))
    else:
        traces += _band_traces(sample, band, scene, look, reach)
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
        count = affordable_draws(scene.draws, band.x)
        draws = band.draw(count, sample.rng(Stream.CURVES))
        name = "draws" if count == scene.draws else f"draws ({count} at this n)"
        # Beside the prior's draws they are the subject of the picture.
        width, opacity = (1.5, 0.85) if scene.prior_draws else (0.9, 0.5)
        traces.append(curves(band.x, draws, look, "draws", name, width=width, opacity=opacity))
    centre = "centre" if band.c is None else "posterior mean"
    return [*traces, curve(band.x, band.centre, look, "estimate", centre, width=2.4)]


def _miss_traces(sample: Sample, band: Band, look: Look) -> list[Trace]:
    """The truth in red where it escapes, and a cross at the worst point of each escape."""
    judged = np.flatnonzero(band.judged)
    missed = band.misses(sample)[judged]
    if not missed.any():
        return []
    x, grid, worst = band.x[judged], sample.grid, band.x[escapes(sample, band)]
    # Between two points that both miss, the red follows the truth and not a chord.
    red = np.interp(grid, x, missed, left=0, right=0) == 1
    escaped = curve(grid, np.where(red, sample.truth_at(grid), np.nan), look, "miss", width=3.5)
    furthest = x[band.excess(sample)[judged].argmax()]
    marks = unkeyed(crosses(worst, sample.truth_at(worst), look))
    return [escaped, marks, _escape_label("miss", furthest, sample, band, look, "miss")]


def _uncounted_traces(sample: Sample, band: Band, look: Look) -> list[Trace]:
    """An open triangle at the worst point of each escape that the band's claim leaves out."""
    excess = band.uncounted_excess(sample)
    if not excess.any():
        return []
    worst = _worst_points(sample.grid, excess)
    x, rim = sample.grid[worst], {"width": 2 * look.scale}
    style = {"symbol": "triangle-up-open", "size": 13, "line": rim}
    marks = unkeyed(dots(x, sample.truth_at(x), look, "probe", "△ escape, not counted", **style))
    furthest = sample.grid[excess.argmax()]
    return [marks, _escape_label("escape, not counted", furthest, sample, band, look, "probe")]


def _escape_label(text: str, x: float, sample: Sample, band: Band, look: Look, role: str) -> Trace:
    """Beside the truth at `x`, on the side away from the band."""
    truth = float(sample.truth_at(np.array(x)))
    height = "top" if truth > np.interp(x, band.x, band.centre) else "bottom"
    return words_at(text, x, truth, look, role, f"{height} {roomy_side(sample, x)}")


def escapes(sample: Sample, band: Band) -> list[int]:
    """For a band that misses, the place in its `x` of the worst point of each escape."""
    return _worst_points(band.x, np.where(band.judged, band.excess(sample), 0))


def _worst_points(x: Array, excess: Array) -> list[int]:
    where = np.flatnonzero(excess > 0)
    # Escapes closer than a mark's width share one.
    breaks = np.flatnonzero(np.diff(x[where]) > np.ptp(x) / _MOST_CROSSES) + 1
    return [run[excess[run].argmax()] for run in np.split(where, breaks)]


def with_pinned(figure: Figure, sample: Sample, band: Band, scene: Scene, look: Look) -> Figure:
    """Its edges are dashed and its misses are rings, so that it differs by more than colour."""
    layout, (data, *others) = figure["layout"], figure["data"]
    if band.refuted:
        return figure | {"data": [data, *others, key_entry("pinned band: refuted", look, "pinned")]}
    sample, band = as_viewed(sample, band, scene)
    held = [*layout["yaxis"]["range"], *band_range(sample, band.lower, band.upper)]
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
    if scene.reveal and sample.truth is not None and not band.covers(sample):
        worst = band.x[escapes(sample, band)]
        ring = {"symbol": "circle-open", "size": 15, "line": {"width": 2.5 * look.scale}}
        traces.append(dots(worst, sample.truth_at(worst), look, "pinned", "○ pinned miss", **ring))
    return {"data": traces, "layout": layout | {"yaxis": layout["yaxis"] | {"range": [*y_range]}}}


def set_figure(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    if isinstance(result, Ball):
        return ball_figure(sample, result, scene, look)
    shown_sample, shown = as_viewed(sample, result, scene)
    figure = band_figure(shown_sample, shown, scene, look)
    if subtracts_truth(scene, sample):
        figure["layout"]["yaxis"]["title"]["text"] = "y − truth"
        # Small differences have long labels, such as −0.05.
        figure["layout"]["margin"]["l"] += 16 * look.scale
    if shows_answers(scene, sample):
        add_answers(figure, sample, result, look, scene.reveal, shown)
    return figure


def subtracts_truth(scene: Scene, sample: Sample) -> bool:
    """A hidden truth is not subtracted, since that would show the misses."""
    return bool(scene.less_truth and scene.reveal) and sample.truth is not None


def as_viewed(sample: Sample, band: Band, scene: Scene) -> tuple[Sample, Band]:
    """The two as they are, or both less the truth. The band misses at the same places."""
    if not subtracts_truth(scene, sample):
        return sample, band
    noise = sample.y - sample.truth_at(sample.x)
    return replace(sample, y=noise, truth=np.zeros(len(sample.grid))), _less_truth(band, sample)


def _less_truth(band: Band, sample: Sample) -> Band:
    # The edges run straight between the band's points, and the truth need not.
    x = np.union1d(band.x, sample.grid[(band.x[0] < sample.grid) & (sample.grid < band.x[-1])])
    truth = sample.truth_at(x)

    def less(values: Array) -> Array:
        return np.asarray(np.interp(x, band.x, values) - truth)

    def sampler(draw: Sampler | None) -> Sampler | None:
        return draw and (lambda count, rng: np.array([less(row) for row in draw(count, rng)]))

    return replace(
        band,
        x=x,
        centre=less(band.centre),
        lower=less(band.lower),
        upper=less(band.upper),
        claimed=np.isin(x, band.x[band.judged], assume_unique=True),
        outlines={name: _less_truth(other, sample) for name, other in band.outlines.items()},
        draw=sampler(band.draw),
        draw_prior=sampler(band.draw_prior),
    )


def faint_trace(sample: Sample, result: Band | Ball, less_truth: bool) -> dict[str, Any]:
    """A counted sample's set in few points: a band's edges and where it misses, or a ball's centre.

    A band is left out where it claims nothing, and a refuted one has no lines.
    """
    verdict = {"replicate": sample.replicate, "covered": result.covers(sample)}
    if isinstance(result, Ball):
        kept = _spread_points(result.x, result.x[0])
        return verdict | {"x": result.x[kept], "lines": [result.centre[kept]], "misses": []}
    if result.refuted:
        return verdict | {"x": [], "lines": [], "misses": []}
    x, truth = result.x, sample.truth_at(result.x)
    worst = np.array([] if verdict["covered"] else escapes(sample, result), dtype=np.intp)
    # With the truth's extremes, a line cannot cut the corner of a cusp that the band holds.
    needed = np.append(worst, [truth.argmin(), truth.argmax()])
    start = result.claimed_from or x[0]
    kept = np.union1d(_spread_points(x, start), needed[x[needed] >= start])
    edges = drawable(np.stack([result.lower, result.upper]), sample_range(sample))
    edges, truth = (edges - truth, np.zeros(len(x))) if less_truth else (edges, truth)
    crossed = truth[worst].clip(*edges[:, worst])
    misses = np.column_stack([x[worst], crossed])
    return verdict | {"x": x[kept], "lines": list(edges[:, kept]), "misses": misses.tolist()}


def _spread_points(x: Array, start: float) -> Index:
    return np.unique(np.searchsorted(x, np.linspace(start, x[-1], _FAINT_POINTS)))


def shows_answers(scene: Scene, sample: Sample) -> bool:
    return sample.truth is None or bool(scene.show_answers)
