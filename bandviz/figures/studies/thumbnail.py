"""One set on one sample, small, on axes that every set shares."""

from bandviz.figures.band import band_figure
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import banner
from bandviz.figures.traces import curve, data_points, sample_layout, sample_range, truth_curve
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band


def thumbnail(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    y_range = sample_range(sample)
    if isinstance(result, Band):
        figure = band_figure(sample, result, scene.replace(draws=0), look, y_range)
        if result.refuted:
            figure["layout"]["annotations"] = [banner("Refuted by this sample", look)]
    else:
        figure = _ball_figure(sample, result, scene, look, y_range)
    layout = figure["layout"]
    layout["margin"] = {"l": 2, "r": 2, "t": 2, "b": 2}
    for axis in ("xaxis", "yaxis"):
        layout[axis] |= {"visible": False, "fixedrange": True}
    return figure


def _ball_figure(
    sample: Sample, ball: Ball, scene: Scene, look: Look, y_range: tuple[float, float]
) -> Figure:
    """A ball has no edges to draw: its centre, and in words how far the truth is from it."""
    traces = [
        data_points(sample.x, sample.y, look, y_range),
        curve(ball.x, ball.centre, look, "estimate", width=1.5),
        *truth_curve(sample, look, scene.reveal),
    ]
    words, role = f"radius {ball.radius:.3g}", "muted"
    if scene.reveal and sample.truth is not None:
        distance, covers = ball.distance(sample.truth_at(ball.x)), ball.covers(sample)
        words = f"distance {distance:.3g} {'≤' if covers else '>'} {words}"
        role = "muted" if covers else "miss"
    note = banner(words, look, role) | {"font": look.font(role, 12), "borderpad": 2, "y": 1}
    layout = sample_layout(sample, look, y_range)
    return {"data": traces, "layout": layout | {"annotations": [note]}}
