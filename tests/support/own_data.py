"""The coverage study of the band on irregular data, which a test and the benchmark share."""

import numpy as np

from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.observations import Observations
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from tests.support.scenes import coverage_of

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
    scene = Scene(set="posterior", start="free", **settings)
    rng, hits = np.random.default_rng(0), 0
    for seed in range(reps // _REPS_PER_DESIGN):
        x = np.sort(rng.random(n))
        sigma = 0.1 + 0.6 * x
        rows = Observations.of(x, curve(x) + sigma * rng.standard_normal(n))
        estimator = rows.estimator(scene.scatter != "constant")
        experiment = Experiment(x, Truth(curve), sigma, seed, Observed(), estimator=estimator)
        hits += coverage_of(scene, _REPS_PER_DESIGN, experiment).hits
    return hits / reps
