"""A method together with the source of its samples."""

from dataclasses import dataclass

from bandviz.analysis.sources import OwnData, Simulation, Source
from bandviz.model.experiment import Experiment
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.sets.base import Guarantee, Method
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess
from bandviz.sets.results import Ball, Band
from bandviz.sets.sniekers import Sniekers
from bandviz.settings.configurable import Configurable, Declaration, Menu
from bandviz.settings.kinds import Number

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
        self.source.check(self.method)
        return self.source.sample(self.method)

    def experiment(self) -> Experiment:
        self.source.check(self.method)
        return self.source.experiment(self.method)

    def keys(self) -> set[str]:
        # A user's data always get the nested modulator.
        return super().keys() - ({"modulator"} if self.observations else set())

    def idle(self) -> dict[str, str]:
        """The settings of methods and sources that do nothing here, each with the reason."""
        reasons = dict.fromkeys(OwnData.possible_keys(), "It applies to your own data.")
        reasons |= dict.fromkeys(Simulation.possible_keys(), "This truth or noise does not use it.")
        if self.observations:
            reasons = dict.fromkeys(reasons, "It does not apply to these data.")
        reasons |= dict.fromkeys(Setup.possible_keys(), "This set does not use it.")
        used = self.keys()
        if isinstance(self.source, Simulation) and not (
            self.source.correlation or self.source.assume_correlation
        ):
            used.remove("assume_correlation")
        return {key: reason for key, reason in reasons.items() if key not in used}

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
