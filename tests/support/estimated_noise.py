"""Coverage on a user's kind of data, which a test and the benchmark share."""

from dataclasses import replace

import numpy as np

from bandviz.data.observations import Observations
from bandviz.sets.registry import SETS


def hits_on_data(scene, curve, n, reps, *, ties=1, given=False, noise=lambda x: 0.1 + 0.6 * x):
    """Every replicate draws its own uniform x, and is read as a user's rows would be."""
    rng, hits = np.random.default_rng(scene.seed), 0
    for _ in range(reps):
        x = np.repeat(rng.random(n), ties)
        sigma = np.broadcast_to(noise(x), x.shape)
        rows = Observations.of(x, rng.normal(curve(x), sigma), sigma if given else None)
        sample = rows.sample(scene)
        sample = replace(sample, truth=curve(sample.grid))
        hits += SETS[scene.set].build(scene, sample).covers(sample)
    return hits
