"""A method together with the source of its samples."""

from functools import lru_cache

from bandviz.model.experiment import Experiment
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.scene.sources import OwnData, Simulation, Source
from bandviz.sets.base import Method
from bandviz.sets.credible.sniekers import Sniekers
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Declaration, Number

# These only add curves to the picture of one sample.
DECORATIONS = frozenset({"draws", "prior_draws", "surface"})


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
