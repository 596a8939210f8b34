"""From a scene to the experiment that it describes."""

from functools import lru_cache

from bandviz.model.experiment import Experiment
from bandviz.model.streams import estimate_sigma, sigma_freedom
from bandviz.model.truths import PriorTruth, Truth, scene_truth
from bandviz.scene import Scene
from bandviz.sets.registry import SETS


def scene_experiment(scene: Scene, truth: Truth | None = None) -> Experiment:
    """The simulation on the set's own design, with `truth` in place of the scene's if given."""
    SETS[scene.set].check(scene, scene.n)
    chosen = truth or scene_truth(scene)
    return _experiment(scene.set, scene.n, chosen, scene.sigma, scene.seed, scene.noise)


@lru_cache(maxsize=8)
def _experiment(
    set_name: str, n: int, truth: Truth | PriorTruth, sigma: float, seed: int, noise: str
) -> Experiment:
    x = SETS[set_name].design(n)
    if noise == "known":
        return Experiment(x, truth, sigma, seed)
    freedom = sigma_freedom(n)
    return Experiment(
        x, truth, sigma, seed, estimate_sigma, noise_freedom=freedom, local_freedom=freedom
    )
