"""The charts of each study."""

from collections.abc import Callable
from typing import Any

from bandviz.figures.look import Figure, Look
from bandviz.figures.studies.map import map_figures
from bandviz.figures.studies.sets import comparison_figures
from bandviz.figures.studies.sweep import sweep_figures
from bandviz.figures.studies.tables import table_figures
from bandviz.analysis.studies.study import Study

# Each takes the study of the same name, and gives one figure or two.
STUDY_FIGURES: dict[str, Callable[[Any, Look], list[Figure]]] = {
    "sets": comparison_figures,
    "map": map_figures,
    "sweep": sweep_figures,
    "tables": table_figures,
}


def study_picture(study: Study, look: Look) -> tuple[Figure, str]:
    """One chart and its caption, where there is room for no more."""
    scene = study.scene
    figures = STUDY_FIGURES[scene.study](study, look)
    # A sweep of n is about the size; every other study leads with coverage.
    return figures[-1 if (scene.study, scene.sweep) == ("sweep", "n") else 0], study.summary()
