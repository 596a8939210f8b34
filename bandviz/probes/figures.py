"""A ball over its sample. A ball has no edges, so the figure shows probes' answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.model.sample import Sample
from bandviz.model.streams import Stream
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import add_gauge, add_lower_panel, label, shade
from bandviz.plotting.traces import (
    band_range,
    crosses,
    curve,
    curves,
    data_points,
    dots,
    polyline,
    sample_layout,
    sample_range,
    truth_curve,
)
from bandviz.probes import linear
from bandviz.probes.linear import Boxcar, Interval, Span
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, curve_peak, peak_holds
from bandviz.probes.questions import Question
from bandviz.probes.tools import Blocks, Boxes, Extremes, ListTool, Models, Tool
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band

_BLOCKS = 6
_CLOUD = 40
_MOST_DRAWN_VALUES = 2_200_000
# This point breaks the line in an `outline`.
GAP = (np.nan, np.nan)

# The share of the plot's height that the boxcar's sweep takes.
_STRIP = 0.22
# The share of the plot's width that one letter of a label takes on a phone.
_LETTER = 0.03


@dataclass(frozen=True)
class BallPlot:
    """What every picture of a ball has: the data, the centre and, if it is shown, the truth."""

    sample: Sample
    ball: Ball
    look: Look
    reveal: bool

    @property
    def truth(self) -> Array | None:
        """The truth at the design points, if there is one to show."""
        shown = self.reveal and self.sample.truth is not None
        return self.sample.truth_at(self.ball.x) if shown else None

    def figure(
        self, under: Sequence[Trace] = (), over: Sequence[Trace] = (), hold: Sequence[Array] = ()
    ) -> Figure:
        """With traces `under` and `over` the centre, and room for the values in `hold`."""
        sample, ball, look = self.sample, self.ball, self.look
        y_range = sample_range(sample, *hold)
        # A centre that follows every point would hide the rest of the picture.
        jagged = np.array_equal(ball.centre, sample.y)
        style = {"width": 0.8, "opacity": 0.5} if jagged else {"width": 2.4}
        traces = [data_points(sample.x, sample.y, look, y_range), *under]
        traces.append(curve(ball.x, ball.centre, look, "estimate", "centre", **style))
        traces += truth_curve(sample, look, self.reveal)
        return {"data": [*traces, *over], "layout": sample_layout(sample, look, y_range)}

    def averages(self, probes: Sequence[tuple[Span, Interval]]) -> list[Trace]:
        """A bar across each block with its interval at the middle, and the truth's averages."""
        if not probes:
            return []
        x, look, truth = self.ball.x, self.look, self.truth
        path: list[tuple[float, float]] = []
        for (left, right), interval in probes:
            middle, cap = (left + right) / 2, min((right - left) / 2, 0.012 * np.ptp(x))
            path += [(left, interval.estimate), (right, interval.estimate), GAP]
            path += [(middle, interval.low), (middle, interval.high), GAP]
            for end in (interval.low, interval.high):
                path += [(middle - cap, end), (middle + cap, end), GAP]
        traces = [outline(path, look, "averages")]
        if truth is None:
            return traces
        points = np.array(
            [(np.mean(span), linear.block_weights(x, span) @ truth) for span, _ in probes]
        )
        held = [p[1].holds(value) for p, value in zip(probes, points[:, 1], strict=True)]
        return traces + true_values(points, held, "true value", look)


def outline(path: Sequence[tuple[float, float]], look: Look, name: str) -> Trace:
    """A probe's lines through the points of `path`, broken at each `GAP`."""
    x, y = np.array(path).T
    return polyline(x, y, look, "probe", name, width=2.4)


def true_values(points: Array, held: Sequence[bool], name: str, look: Look) -> list[Trace]:
    """Diamonds at those of `points` (k, 2) that their probe `held`, and crosses at the rest."""
    (x, y), inside = points.T, np.asarray(held)
    hits = dots(x[inside], y[inside], look, "truth", name, symbol="diamond", size=10, line=look.rim)
    return [trace for trace in (hits, crosses(x[~inside], y[~inside], look)) if len(trace["x"])]


def ball_figure(sample: Sample, ball: Ball, scene: Scene, look: Look) -> Figure:
    picture = BallPlot(sample, ball, look, scene.reveal)
    figure = _as_cloud(picture, scene) if ball.draw else _with_averages(picture, scene)
    if sample.truth is not None:
        distance = None if picture.truth is None else ball.distance(picture.truth)
        add_gauge(figure["layout"], ball.radius, distance, "truth", "truth", look)
    return figure


def _as_cloud(picture: BallPlot, scene: Scene) -> Figure:
    sample, ball, look = picture.sample, picture.ball, picture.look
    assert ball.draw
    drawn = ball.draw(affordable_draws(_CLOUD, ball.x), sample.rng(Stream.CURVES))
    name = "draws in the ball" + (f", blown up × {scene.blowup:.3g}" if scene.blowup != 1 else "")
    # Each curve is a trace of its own, so that the cloud is darker where the curves crowd.
    cloud = [
        curves(ball.x, row[None], look, "draws", "" if index else name, width=1, opacity=0.3)
        for index, row in enumerate(drawn)
    ]
    prior, every = prior_traces(sample, ball, scene.prior_draws, look), [ball.centre, *drawn]
    figure = picture.figure([*prior, *cloud])
    y_range = range_with_prior(sample, np.min(every, axis=0), np.max(every, axis=0), prior)
    figure["layout"]["yaxis"]["range"] = list(y_range)
    return figure


def affordable_draws(count: int, x: Array) -> int:
    """This bounds the time that draws take on the largest uploads."""
    return min(count, max(1, _MOST_DRAWN_VALUES // len(x)))


def prior_traces(sample: Sample, region: Band | Ball, count: int, look: Look) -> list[Trace]:
    if not (region.draw_prior and count):
        return []
    drawn = region.draw_prior(affordable_draws(count, region.x), sample.rng(Stream.CURVES))
    return [curves(region.x, drawn, look, "model", "prior draws", width=1.5, opacity=0.85)]


def range_with_prior(
    sample: Sample, lower: Array, upper: Array, prior: list[Trace]
) -> tuple[float, float]:
    """A y range for these edges, with room for the prior's curves as far as the data reach."""
    ends = [*band_range(sample, lower, upper)]
    for trace in prior:
        extremes = np.nanmin(trace["y"]), np.nanmax(trace["y"])
        ends += np.clip(extremes, *sample_range(sample)).tolist()
    return min(ends), max(ends)


def _with_averages(picture: BallPlot, scene: Scene) -> Figure:
    sample, ball, look = picture.sample, picture.ball, picture.look
    # The blocks hold equal shares of the points, so that none is empty on an irregular design.
    groups = np.array_split(ball.x, min(_BLOCKS, sample.n // 2))
    spans = [(float(group[0]), float(group[-1])) for group in groups]
    probes = [(span, linear.block_average(ball, span)) for span in spans]
    under = []
    if scene.surface:
        rng = sample.rng(Stream.CURVES)
        rows = linear.surface_curves(ball, scene.surface, rng)
        under = [curves(ball.x, rows, look, "draws", "surface", width=1.1, opacity=0.7)]
    ends = np.array([(interval.low, interval.high) for _, interval in probes])
    return picture.figure(under, picture.averages(probes), [ends])


@singledispatch
def probe_figure(tool: Tool, found: Any, picture: BallPlot) -> Figure:
    """The picture of what `tool.answers` has `found`."""
    raise NotImplementedError


@probe_figure.register
def _blocks(tool: Blocks, found: list[Interval], picture: BallPlot) -> Figure:
    """Each block's average, and the curves that attain the ends of the probe in focus."""
    answers = dict(zip(tool.answerable(picture.ball.x), found, strict=True))
    focus = tool.focused(picture.ball.x)
    ball, shown = picture.ball, answers.get(focus) if focus else None
    spans = dict.fromkeys(span for question in answers for span in question.spans)
    averages = [(_visible_part(picture, span), linear.block_average(ball, span)) for span in spans]
    extremes = {"highest": shown.highest, "lowest": shown.lowest} if shown else {}
    under = [
        curve(ball.x, _off_centre(values, ball), picture.look, "draws", name, width=1.6, dash=dash)
        for (name, values), dash in zip(extremes.items(), ("solid", "dot"), strict=False)
    ]
    ends = np.array([(interval.low, interval.high) for _, interval in averages])
    figure = picture.figure(under, picture.averages(averages), [ends, *extremes.values()])
    _shade(figure, picture, list(answers), focus)
    figure["layout"]["meta"] = _places(tool, picture.ball.x)
    return figure


@probe_figure.register
def _boxcar(tool: Boxes, sweep: Boxcar, picture: BallPlot) -> Figure:
    """The tallest box at one position, up and down, over a strip with the height at all of them."""
    index = tool.drawn(sweep, picture.ball.x)
    ball, look, height = picture.ball, picture.look, sweep.height[index]
    boxes, inside = np.array([ball.centre] * 2), slice(sweep.first[index], sweep.stop[index])
    boxes[:, inside] += [[height], [-height]]
    finite = np.where(np.isfinite(sweep.height), sweep.height, np.nan)
    drawn = curves(ball.x, boxes, look, "probe", "tallest box", width=2)
    figure = picture.figure([drawn], hold=[boxes])
    here = dots(sweep.x[[index]], finite[[index]], look, "probe", size=10)
    strip = [curve(sweep.x, finite, look, "probe"), here]
    tallest = np.nan_to_num(finite).max() or 1.0
    add_lower_panel(figure, strip, _STRIP, look.axis("height", range=[0, 1.3 * tallest], nticks=4))
    return figure


@probe_figure.register
def _peaks(tool: Extremes, found: list[Peak], picture: BallPlot) -> Figure:
    """A box of location by height for each peak, and the curves that reach the one in focus."""
    answers = dict(zip(tool.answerable(picture.ball.x), found, strict=True))
    focus = tool.focused(picture.ball.x)
    peaks = [peak for peak in answers.values() if not peak.refuted]
    shown, truth, x = answers.get(focus) if focus else None, picture.truth, picture.ball.x
    path, over = [], []
    for peak in peaks:
        (left, right), (low, high) = peak.location, peak.height
        path += [(left, low), (right, low), (right, high), (left, high), (left, low), GAP]
    if peaks:
        over.append(outline(path, picture.look, f"possible {tool.noun}s"))
    if peaks and truth is not None:
        tops = np.array([curve_peak(x, truth, peak.window, peak.sign) for peak in peaks])
        held = [peak_holds(peak, x, truth) for peak in peaks]
        over += true_values(tops, held, f"true {tool.noun}", picture.look)
    under = []
    if shown and shown.curves:
        rows = np.array(list(shown.curves.values()))
        under = [curves(x, rows, picture.look, "draws", "extremes", width=1.1, opacity=0.7)]
    figure = picture.figure(under, over, [np.array([peak.height for peak in peaks])])
    _shade(figure, picture, list(answers), focus)
    figure["layout"]["meta"] = _places(tool, picture.ball.x)
    return figure


@probe_figure.register
def _model(tool: Models, checks: dict[str, ModelCheck], picture: BallPlot) -> Figure:
    check = checks[tool.model]
    look, name = picture.look, f"nearest {check.family}"
    figure = picture.figure(
        over=[curve(picture.ball.x, check.nearest, look, "model", name, width=3)]
    )
    add_gauge(figure["layout"], check.radius, check.distance, "model", "model", look)
    return figure


def _off_centre(values: Array, ball: Ball) -> Array:
    """The part of a curve that differs from the centre, so that the centre stays visible."""
    return np.where(np.convolve(values != ball.centre, np.ones(3), "same") > 0, values, np.nan)


def _visible_part(picture: BallPlot, span: Span) -> Span:
    """The part of `span` that is on the plot."""
    grid = picture.sample.grid
    return max(span[0], float(grid[0])), min(span[1], float(grid[-1]))


def _places(tool: ListTool, x: Array) -> dict[str, Any]:
    """Where each listed stretch lies, so that a page can put a grip on it."""
    probes = [
        {"name": f"Probe {q.number}{', subtracted' * part}", "span": span}
        | {"number": q.number, "part": part}
        for q in tool.questions(x)
        for part, span in enumerate(q.spans)
    ]
    return {"asked": getattr(tool, tool.asked_by), "probes": probes}


def _shade(
    figure: Figure, picture: BallPlot, questions: Sequence[Question], focus: Question | None
) -> None:
    """Tint and number each probe's stretch of x. A difference has a + and a − part."""
    look, layout = picture.look, figure["layout"]
    labels: dict[Span, list[str]] = {}
    for question in questions:
        signs = ("+", "−") if len(question.spans) == 2 else ("",)
        for span, sign in zip(question.spans, signs, strict=True):
            labels.setdefault(span, []).append(f"{question.number}{sign}")
    # How far right each row of labels reaches. A label takes the lowest row that has room.
    rows: list[float] = []
    letter = _LETTER * look.scale * np.ptp(picture.sample.grid)
    for span, names in sorted(labels.items()):
        left, right = _visible_part(picture, span)
        tint = look.colour("probe", 0.1 if focus and span in focus.spans else 0.04)
        layout["shapes"].append(shade(left, right, tint))
        text = ", ".join(names)
        row = next((i for i, reach in enumerate(rows) if reach <= left), len(rows))
        rows[row : row + 1] = [left + letter * (len(text) + 0.5)]
        place = {"xanchor": "left", "yref": "paper", "yshift": 17 * look.scale * row}
        layout["annotations"].append(label(f"<b>{text}</b>", left, 0, look, "probe", 15) | place)
