"""The figure for any set."""

from bandviz.figures.answers import add_answers
from bandviz.figures.ball import ball_figure
from bandviz.figures.band import band_figure
from bandviz.figures.look import Figure, Look
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band


def set_figure(sample: Sample, result: Band | Ball, scene: Scene, look: Look) -> Figure:
    if isinstance(result, Ball):
        return ball_figure(sample, result, scene, look)
    figure = band_figure(sample, result, scene, look)
    if shows_answers(scene, sample):
        add_answers(figure, sample, result, look, scene.reveal)
    return figure


def shows_answers(scene: Scene, sample: Sample) -> bool:
    return sample.truth is None or bool(scene.show_answers)
