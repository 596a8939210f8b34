"""Why a set does or does not cover in an experiment, in the words that every front end uses."""

from dataclasses import dataclass

from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.base import Guarantee
from bandviz.sets.registry import SETS
from bandviz.sets.results import Ball, Band

# A claim that coverage tends to 1 counts as met from this rate on.
_NEARLY_ALWAYS = 0.99


@dataclass(frozen=True)
class Explanation:
    # Whether the conditions of the claim hold, and what works against the set.
    text: str
    # What to add once the count lies clearly below the rate `expected`.
    shortfall: str = ""
    expected: float = 0.0

    def after_count(self, interval: tuple[float, float]) -> str:
        """The text, given a Monte Carlo interval for the coverage."""
        return f"{self.text} {self.shortfall}" if interval[1] < self.expected else self.text


def explain(
    scene: Scene, experiment: Experiment, sample: Sample, result: Band | Ball
) -> Explanation:
    set_type = SETS[scene.set]
    claim, assumptions = set_type.claim(scene, sample), set_type.assumptions(scene, experiment)
    text = " ".join([assumptions.text, *set_type.obstacles(scene, sample, result)])
    if claim.guarantee != Guarantee.ASYMPTOTIC or not claim.target or assumptions.hold is False:
        return Explanation(text)
    shortfall = f"The claim is about large n, and n = {sample.n:,} is too small for it."
    if assumptions.hold is None:
        shortfall = f"{shortfall[:-1]}, or its conditions fail."
    return Explanation(text, shortfall, min(claim.target, _NEARLY_ALWAYS))
