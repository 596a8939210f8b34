"""Simulation from the fitted curve, which stands in for a truth that nobody knows."""

from functools import lru_cache

from bandviz.model.observations import Observations
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.credible import fit_sample
from bandviz.sets.registry import SETS

CAVEAT = (
    "The truth is unknown: the count simulates from the fitted curve, and is no coverage claim."
)


def fitted_experiment(scene: Scene, observations: Observations) -> Experiment:
    """New y at the user's x: the posterior mean plus normal noise of the user's size."""
    SETS[scene.set].check(scene, observations.sample(scene).n, regular=False)
    return _experiment(observations, scene.scatter, scene.prior, scene.seed)


@lru_cache(maxsize=2)
def _experiment(observations: Observations, scatter: str, prior: str, seed: int) -> Experiment:
    scene = Scene(scatter=scatter)
    sample = observations.sample(scene)
    # The likelihood's fit, whatever c the set is given: a poor c should show as misses.
    posterior = fit_sample(sample, prior, "likelihood")
    truth = Truth(lambda points: posterior.mean_at(points).ravel())
    estimator = observations.scatter(scene)
    return Experiment(
        sample.x,
        truth,
        sample.sigma,
        seed,
        estimator,
        regular=False,
        axes=sample.axes,
        noise_freedom=sample.noise_freedom,
        local_freedom=sample.local_freedom,
        noise_from_ties=sample.noise_from_ties,
    )
