"""Samples, truths and checks that the tests of the confidence bands share."""

import numpy as np
from scipy import stats

from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.sets.requirements import assess
from tests.support.scenes import coverage_of, method_of


def through(values):
    """The truth with these values on the design i/n, straight between them."""
    x = np.arange(1, len(values) + 1) / len(values)
    return Truth(lambda points: np.interp(points, x, values))


def sawtooth(slope, period):
    return Truth(lambda x: slope * period * np.abs((x / period) % 1 - 0.5))


def uneven(truth, n=120, seed=0):
    """An experiment on [0, 1] with a gap, a tight cluster, and noise from 0.05 to 0.5."""
    rng = np.random.default_rng(seed)
    parts = rng.uniform(0, 0.35, n // 3), rng.normal(0.6, 1e-6, n // 3), rng.uniform(0.7, 1, n // 3)
    x = np.sort(np.concatenate(parts))
    return Experiment(x, truth, 0.05 * 10 ** rng.uniform(0, 1, len(x)), seed, Observed())


def assert_at_least(hits, reps, level=0.95):
    """Fails if so few hits would occur less than once in 10,000 studies at this level."""
    assert stats.binom.cdf(hits, reps, level) > 1e-4, f"{hits} of {reps} at level {level}"


def assert_honest(scene, experiment, reps):
    """The truth meets the set's assumption, and the set covers it at its level."""
    assumptions = assess(method_of(scene), experiment)
    assert assumptions.hold, assumptions.text
    result = coverage_of(scene, reps, experiment)
    assert_at_least(result.hits, reps, scene.level)
    return result
