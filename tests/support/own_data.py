"""The coverage study of the band on irregular data, which a test and the benchmark share."""

import numpy as np

from bandviz.analysis.coverage import run_coverage
from bandviz.model.experiment import Experiment
from bandviz.model.observations import Observations
from bandviz.model.truths import Truth
from bandviz.scene import Scene

CURVES = {
    "f1": lambda x: 2 * 6.75**3 * x**6 * (1 - x) ** 3,
    "sine": lambda x: np.sin(2 * np.pi * x),
    "kink": lambda x: 2 * np.abs(x - 0.5),
    "weak": lambda x: 0.2 * np.sin(2 * np.pi * x),
    "spike": lambda x: 1.5 * np.exp(-(((x - 0.5) / 0.03) ** 2)),
}
_REPS_PER_DESIGN = 20


def sevenfold_coverage(curve, n, reps, **settings):
    """Whole-curve coverage at uniform random x, with noise that rises from 0.1 to 0.7."""
    scene, rng, hits = Scene(set="posterior", **settings), np.random.default_rng(0), 0
    for seed in range(reps // _REPS_PER_DESIGN):
        x = np.sort(rng.random(n))
        sigma = 0.1 + 0.6 * x
        scatter = Observations.of(x, curve(x) + sigma * rng.standard_normal(n)).scatter(scene)
        experiment = Experiment(
            x, Truth(curve), sigma, seed, scatter, regular=False, noise_freedom=scatter.freedom
        )
        hits += run_coverage(scene, _REPS_PER_DESIGN, experiment).hits
    return hits / reps
