"""The charts of each diagnostic."""

from collections.abc import Callable
from typing import Any

from bandviz.figures.look import Figure, Look
from bandviz.figures.panels.along_x import error_figures, miss_figures, weight_figures
from bandviz.figures.panels.scale import scale_figures
from bandviz.figures.panels.spectra import coefficient_figures, pivot_figures

MOST_FIGURES = 3

# Each takes the diagnostic of the same name.
PANEL_FIGURES: dict[str, Callable[[Any, Look], list[Figure]]] = {
    "error": error_figures,
    "misses": miss_figures,
    "scale": scale_figures,
    "weights": weight_figures,
    "coefficients": coefficient_figures,
    "pivot": pivot_figures,
}
