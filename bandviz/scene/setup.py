"""A method together with the source of its samples."""

from dataclasses import dataclass
from functools import lru_cache

from bandviz.model.experiment import Experiment
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.scene.sources import OwnData, Simulation, Source
from bandviz.sets.base import Guarantee, Method
from bandviz.sets.credible.sniekers import Sniekers
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess
from bandviz.sets.results import Ball, Band
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Declaration, Number

# A claim that coverage tends to 1 counts as met from this rate on.
_NEARLY_ALWAYS = 0.99


@dataclass(frozen=True)
class Explanation:
    """Why a set does or does not cover, in the words that every front end uses."""

    # Whether the conditions of the claim hold, and what works against the set.
    text: str
    # What to add once the count lies clearly below the rate `expected`.
    shortfall: str = ""
    expected: float = 0.0

    def after_count(self, interval: tuple[float, float]) -> str:
        """The text, given a Monte Carlo interval for the coverage."""
        return f"{self.text} {self.shortfall}" if interval[1] < self.expected else self.text


class Setup(Configurable):
    method: Method = Menu(
        "Band or ball",
        "The way to turn one sample into a set of plausible curves. A band has an upper and a "
        "lower edge; a ball limits only the average distance from a fit.",
        SETS,
        key="set",
    ).default(Sniekers())
    source: Source = Simulation()

    @property
    def observations(self) -> Observations | None:
        return self.source.observations if isinstance(self.source, OwnData) else None

    def sample(self) -> Sample:
        return _shown_sample(self.source, self.method)

    def experiment(self) -> Experiment:
        self.source.check(self.method)
        return self.source.experiment(self.method)

    @property
    def overridden(self) -> set[str]:
        # A user's data always get the nested modulator.
        return {"modulator"} if self.observations else set()

    def explain(self, sample: Sample, result: Band | Ball | None = None) -> Explanation:
        """`result` is the set on `sample`, if it has been built."""
        if self.source.caveat:
            return Explanation(self.source.caveat)
        claim, assumptions = self.method.claim(sample), assess(self.method, self.experiment())
        text = " ".join([assumptions.text, *self.method.obstacles(sample, result)])
        if claim.guarantee != Guarantee.ASYMPTOTIC or not claim.target or assumptions.hold is False:
            return Explanation(text)
        doubt = "" if assumptions.hold else ", or its conditions fail"
        shortfall = f"The claim is about large n, and n = {sample.n:,} is too small for it{doubt}."
        return Explanation(text, shortfall, min(claim.target, _NEARLY_ALWAYS))


# Every part of a result asks for its sample, which so is drawn only once.
@lru_cache(maxsize=1)
def _shown_sample(source: Source, method: Method) -> Sample:
    source.check(method)
    return source.sample(method)


def setup_settings() -> dict[str, Declaration]:
    """Every setting that a method or a source can read."""
    kinds = (Setup, Simulation, OwnData)
    return {key: found for kind in kinds for key, found in kind.possible_settings()}


def simulation_only_keys() -> list[str]:
    """The settings that do nothing to a user's own data."""
    shared = {*OwnData.possible_keys(), *Setup.possible_keys()}
    return [key for key in (*Simulation.possible_keys(), "reveal") if key not in shared]


def numeric_keys() -> list[str]:
    """The settings along which coverage can be followed."""
    return [
        key
        for key, (_, setting, _) in setup_settings().items()
        if isinstance(setting, Number) and not setting.display_only and key != "seed"
    ]
