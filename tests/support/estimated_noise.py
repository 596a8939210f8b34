"""Coverage on a user's kind of data, which a test and the benchmark share."""

from dataclasses import replace

import numpy as np

from bandviz.model.observations import Observations


def hits_on_data(scene, curve, n, reps, *, ties=1, given=False, even=False):
    """Rows with noise that rises from 0.1 to 0.7, at x that are `even` or drawn afresh."""
    rng, hits = np.random.default_rng(scene.seed), 0
    for _ in range(reps):
        x = np.repeat(np.linspace(0, 1, n) if even else rng.random(n), ties)
        sigma = 0.1 + 0.6 * x
        rows = Observations.of(x, rng.normal(curve(x), sigma), sigma if given else None)
        setup = scene.setup(rows)
        sample = setup.sample()
        sample = replace(sample, truth=curve(sample.grid))
        hits += setup.method.build(sample).covers(sample)
    return hits
