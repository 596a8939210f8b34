"""The figure for any set."""

from bandviz.figures.ball import ball_figure
from bandviz.figures.band import band_figure
from bandviz.figures.look import Figure, Look
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band


def set_figure(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    if isinstance(result, Ball):
        return ball_figure(sample, result, scene, look)
    return band_figure(sample, result, scene, look)
