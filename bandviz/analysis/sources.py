"""Where samples come from: a simulation, or a user's own data."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from bandviz.model.designs import DESIGNS, Design, Observed, Regular
from bandviz.model.experiment import Experiment
from bandviz.model.noise_estimate import SecondDifferences
from bandviz.model.noise_laws import NOISE_LAWS, NoiseLaw, Normal
from bandviz.model.observations import Observations
from bandviz.model.parameters import REPLICATE, SEED, SIGMA
from bandviz.model.sample import Sample
from bandviz.model.truths import TRUTHS, PriorTruth, SeriesWithCusp, Truth, TruthFamily
from bandviz.priors.prior import Prior
from bandviz.priors.registry import Brownian
from bandviz.sets.base import Method
from bandviz.sets.credible import CredibleBand, fit_sample
from bandviz.sets.requirements import check
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Choice, Number


class Source(Configurable):
    # Why a count of its experiment is no coverage; empty if it is.
    caveat: ClassVar[str] = ""

    def defaults(self) -> dict[str, Any]:
        """The settings whose defaults differ for this source."""
        return {}

    def check(self, method: Method) -> None:
        """Raise InputError if the method cannot be built on its samples."""
        raise NotImplementedError

    def sample(self, method: Method) -> Sample:
        """The sample to show."""
        raise NotImplementedError

    def experiment(self, method: Method) -> Experiment:
        """What a count repeats."""
        raise NotImplementedError


class Simulation(Source):
    truth: TruthFamily = Menu("True curve f", "The curve that generates the data.", TRUTHS).default(
        SeriesWithCusp()
    )
    n: int = Number(
        "Sample size n", "Number of design points.", 10, 100_000, whole=True, log=True
    ).default(500)
    design: Design = Menu("Design", "Where the observations lie.", DESIGNS).default(Regular())
    sigma: float = SIGMA
    noise_law: NoiseLaw = Menu("Noise law", "The distribution of the errors.", NOISE_LAWS).default(
        Normal()
    )
    noise: str = Choice(
        "Noise level",
        "Whether the set is told σ or estimates it from the sample.",
        {"known": "Known", "estimated": "Estimated"},
    ).default("known")
    seed: int = SEED
    replicate: int = REPLICATE

    def defaults(self) -> dict[str, Any]:
        return self.truth.defaults()

    def check(self, method: Method) -> None:
        check(method, self.design, self.n)

    def sample(self, method: Method) -> Sample:
        return self.experiment(method).sample(self.replicate)

    def experiment(self, method: Method) -> Experiment:
        return _simulated(replace(self, replicate=0), method.end_gap)


@lru_cache(maxsize=16)
def _truth(family: TruthFamily) -> Truth | PriorTruth:
    return family.truth()


@lru_cache(maxsize=8)
def _simulated(simulation: Simulation, end_gap: float) -> Experiment:
    n, design, seed = simulation.n, simulation.design, simulation.seed
    estimator = SecondDifferences(n) if simulation.noise == "estimated" else None
    x, truth = design.points(n, seed, end_gap), _truth(simulation.truth)
    return Experiment(x, truth, simulation.sigma, seed, design, simulation.noise_law, estimator)


# The last sample of each data set, so that a slider which leaves it alone repeats no work.
_samples: WeakKeyDictionary[Observations, tuple[object, Sample]] = WeakKeyDictionary()
OWN_DATA_DEFAULTS = {"set": "posterior", "start": "free"}


class OwnData(Source):
    caveat = (
        "The truth is unknown: the count simulates from the fitted curve, and is no coverage claim."
    )

    observations: Observations
    scatter: str = Choice(
        "Noise along x",
        "How the noise in your data is estimated, unless a column gives it.",
        {"local": "May vary", "constant": "Constant"},
    ).default("local")
    seed: int = SEED

    def keys(self) -> set[str]:
        return super().keys() - (set() if self.observations.error is None else {"scatter"})

    def defaults(self) -> dict[str, Any]:
        return OWN_DATA_DEFAULTS

    def check(self, method: Method) -> None:
        check(method, Observed(), self.sample(method).n)

    def sample(self, method: Method) -> Sample:
        wanted, kept = (self.scatter, self.seed), _samples.get(self.observations)
        if kept is None or kept[0] != wanted:
            sample = self.observations.sample(self.scatter == "local")
            kept = _samples[self.observations] = wanted, replace(sample, seed=self.seed)
        return kept[1]

    def experiment(self, method: Method) -> Experiment:
        """New y at the user's x: the posterior mean plus normal noise of the user's size."""
        prior = method.prior if isinstance(method, CredibleBand) else Brownian(start="free")
        return _around_the_fit(self, self.sample(method), prior)


@lru_cache(maxsize=2)
def _around_the_fit(data: OwnData, sample: Sample, prior: Prior) -> Experiment:
    # The fit is the likelihood's, whatever c the set is given, so that a poor c shows as misses.
    posterior = fit_sample(sample, prior, "likelihood")
    truth = Truth(lambda points: posterior.mean_at(points)[0])
    estimator = data.observations.estimator(data.scatter == "local")
    return Experiment(
        sample.x, truth, sample.sigma, data.seed, sample.design, Normal(), estimator, sample.axes
    )
