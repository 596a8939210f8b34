"""Coverage of the balls on a random design whose unequal noise is given, or estimated."""

import numpy as np

from bandviz.coverage import run_coverage
from bandviz.data.observations import Observations
from bandviz.sampling.experiment import Experiment
from bandviz.sampling.truths import TRUTHS
from bandviz.scene import Scene
from tests.support.benchmark import Row

REPS = 1000


def measure():
    for n in (40, 200):
        rng = np.random.default_rng(0)
        x, errors = np.sort(rng.uniform(0, 1, n)), np.linspace(0.1, 0.7, n)
        local = Observations.of(x, rng.normal(0, errors)).scatter(Scene())
        for noise, estimator in (("given", None), ("estimated", local)):
            experiments = [
                Experiment(x, TRUTHS[truth].make(), errors, 0, estimator, regular=False)
                for truth in ("f1", "f2")
            ]
            for name in ("pivot-ball", "baraud-ball", "chi2-ball"):
                rates = [run_coverage(Scene(set=name), REPS, e).rate for e in experiments]
                label = f"`{name}` covers f1, f2; n = {n}, errors {noise}"
                yield Row(label, ", ".join(f"{rate:.3f}" for rate in rates))
