"""A ball over its sample. It has no edges to draw, so it shows what can be asked of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array
from bandviz.figures.gauge import add_gauge
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import (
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
from bandviz.model.sample import Sample
from bandviz.model.streams import Stream
from bandviz.probes.linear import Interval, Span, block_average, block_weights
from bandviz.probes.surface import surface_curves
from bandviz.scene import Scene
from bandviz.sets.results import Ball

_BLOCKS = 6
# This point lifts the pen in an `outline`.
GAP = (np.nan, np.nan)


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
        points = np.array([(np.mean(span), block_weights(x, span) @ truth) for span, _ in probes])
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
    # The blocks hold equal shares of the points, so that none is empty on an irregular design.
    groups = np.array_split(ball.x, min(_BLOCKS, sample.n // 2))
    spans = [(float(group[0]), float(group[-1])) for group in groups]
    probes = [(span, block_average(ball, span)) for span in spans]
    under = []
    if scene.surface:
        rng = sample.rng(Stream.CURVES)
        rows = surface_curves(ball, scene.surface, rng)
        under = [curves(ball.x, rows, look, "draws", "surface", width=1.1, opacity=0.7)]
    ends = np.array([(interval.low, interval.high) for _, interval in probes])
    figure = picture.figure(under, picture.averages(probes), [ends])
    if sample.truth is not None:
        distance = None if picture.truth is None else ball.distance(picture.truth)
        add_gauge(figure["layout"], ball.radius, distance, "truth", "truth", look)
    return figure
