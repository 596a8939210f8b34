"""Where samples come from: a simulation, or a user's own data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from bandviz.model.columns import MOST_GROUPS
from bandviz.model.correlation import NoiseAssumption
from bandviz.model.designs import (
    DESIGNS,
    FEWEST_POINTS,
    MOST_POINTS,
    Design,
    Observed,
    OwnDesign,
    Regular,
)
from bandviz.model.experiment import Experiment
from bandviz.model.noise_estimate import NeighbourResiduals, NoiseEstimator, SecondDifferences
from bandviz.model.noise_laws import NOISE_LAWS, NoiseLaw, Normal
from bandviz.model.observations import Observations
from bandviz.model.own_truth import OwnFunction, stretched
from bandviz.model.parameters import REPLICATE, SEED, SIGMA, Condition
from bandviz.model.sample import Sample
from bandviz.model.subsets import group_name, subset
from bandviz.model.ties import ErrorScale
from bandviz.model.truths import TRUTHS, RandomTruth, SeriesWithCusp, Truth, TruthFamily
from bandviz.sets.base import Method, UnderCorrelation
from bandviz.sets.credible.local import Local
from bandviz.sets.credible.posterior import CredibleSet, fit_sample
from bandviz.sets.requirements import check, check_correlation
from bandviz.sets.software.base import FamiliarBand
from bandviz.settings.configurable import Configurable, Menu
from bandviz.settings.kinds import Choice, Number, Switch, acts_if
from bandviz.wording import rounded

MOST_CORRELATION = 0.95


class Source(Configurable):
    # Why a count of its experiment is no coverage; empty if it is.
    caveat: ClassVar[str] = ""

    assume_correlation: float | str = Number(
        "Assumed ρ",
        "How alike the set takes neighbours' noise to be. At 0, every wiggle that neighbours share "
        "is read as part of the curve. For your data without errors it is estimated by default.",
        0,
        MOST_CORRELATION,
        words={"auto": "ρ estimated"},
    ).default(0.0)

    @property
    def evenly_sampled(self) -> bool:
        """Whether x is known to be equally spaced and the noise constant, as fast solvers need."""
        return False

    def assumed(self, method: Method) -> NoiseAssumption:
        widened = method.under_correlation is UnderCorrelation.WIDENS
        pooled = Condition.CONSTANT_NOISE in method.requires()
        return NoiseAssumption(self.assume_correlation, widened, pooled)

    def defaults(self) -> dict[str, Any]:
        """The settings whose defaults differ for this source."""
        return {}

    def remarks(self) -> list[str]:
        """What was found of the noise, in plain words."""
        return []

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
        "Sample size n",
        "The number of observations in one sample.",
        FEWEST_POINTS,
        MOST_POINTS,
        whole=True,
        log=True,
    ).default(500)
    design: Design = Menu("Design", "Where the observations lie.", DESIGNS).default(Regular())
    sigma: float = SIGMA
    noise_law: NoiseLaw = Menu("Noise law", "The distribution of the errors.", NOISE_LAWS).default(
        Normal()
    )
    spread: str = Choice(
        "Spread",
        "A rising spread goes from σ/4 at x = 0 to 7σ/4 at x = 1.",
        {"constant": "Constant", "rising": "Rising along x"},
    ).default("constant")
    correlation: float = Number(
        "True correlation ρ",
        "How alike the noise is at neighbouring points (as in an AR(1) series). At 0 it is "
        "independent.",
        0,
        MOST_CORRELATION,
    ).default(0.0)
    noise: str = Choice(
        "Noise level",
        "Whether the set is told σ or estimates it from the sample.",
        {"known": "Known", "estimated": "Estimated"},
    ).default("known")
    seed: int = SEED
    replicate: int = REPLICATE

    @property
    def evenly_sampled(self) -> bool:
        return self.design.equally_spaced and self.spread == "constant"

    def defaults(self) -> dict[str, Any]:
        return self.truth.defaults()

    def check(self, method: Method) -> None:
        check(method, self.design, self.n, self.evenly_sampled)
        if self.assume_correlation:
            check_correlation(method, self.n, "it is told that the noise may be correlated")

    def sample(self, method: Method) -> Sample:
        return self.experiment(method).sample(self.replicate)

    def experiment(self, method: Method) -> Experiment:
        return _simulated(
            replace(self, replicate=0), method.end_gap, self.assumed(method), method.shrunk_noise
        )


@lru_cache(maxsize=16)
def _truth(family: TruthFamily) -> Truth | RandomTruth:
    return family.truth()


@lru_cache(maxsize=8)
def _simulated(
    simulation: Simulation, end_gap: float, assumed: NoiseAssumption, shrunk: bool
) -> Experiment:
    design, seed, rising = simulation.design, simulation.seed, simulation.spread == "rising"
    x, truth = design.points(simulation.n, seed, end_gap), _truth(simulation.truth)
    in_other_units = isinstance(design, OwnDesign) and not design.within_unit_interval
    if in_other_units and not isinstance(simulation.truth, OwnFunction):
        truth = stretched(truth, design, x)
    n, sigma = len(x), simulation.sigma / design.counts**0.5
    sigma = sigma * (0.25 + 1.5 * design.on_unit_interval(x)) if rising else sigma
    estimator: NoiseEstimator | None = None
    if simulation.noise == "estimated":
        local, counts = rising and not assumed.pooled, np.ones(n) * design.counts
        anywhere = NeighbourResiduals(x, counts, np.zeros(n), 0.0, local, shrunk, robust=False)
        estimator = anywhere if local or not design.equally_spaced else SecondDifferences(n)
    return Experiment(
        x,
        truth,
        sigma,
        seed,
        design,
        simulation.noise_law,
        estimator,
        correlation=simulation.correlation,
        assumed=assumed,
    )


# The last few samples of each data set, so that a slider which leaves them alone repeats no work.
_samples: WeakKeyDictionary[Observations, dict[object, Sample]] = WeakKeyDictionary()
_SAMPLES_KEPT = 2


def defaults_on(rows: Observations) -> dict[str, Any]:
    """The settings whose defaults differ on a user's data."""
    correlation = "auto" if rows.error is None else 0.0
    return {"set": Local.name, "start": "free", "assume_correlation": correlation}


class OwnData(Source):
    caveat = (
        "The truth is unknown: the count simulates from the fitted curve, and is no coverage claim."
    )

    # Every row, in the user's own x.
    given: Observations
    group_shown: str = acts_if(
        lambda data: data.given.groups,
        Choice(
            "Group to examine",
            "Which group of your data is probed or checked, from 1 in the order of their names.",
            {str(number): f"Group {number}" for number in range(1, MOST_GROUPS + 1)},
        ).default("1"),
    )
    log_x: bool = acts_if(
        lambda data: not data.given.axes.dates,
        Switch("Logarithmic x", "Fit and draw your data against log x.").default(False),
    )
    scatter: str = acts_if(
        lambda data: data.given.error is None,
        Choice(
            "Noise along x",
            "How the noise in your data is estimated, unless a column gives it. By default it may "
            "vary, except for the Gaussian process and the GAM, whose software takes one level.",
            {"auto": "Automatic", "local": "May vary", "constant": "Constant"},
        ).default("auto"),
    )
    errors: str = acts_if(
        lambda data: data.given.error is not None,
        Choice(
            "Given errors",
            "Checked errors are scaled up where your data clearly scatter more than they allow.",
            {"checked": "Checked (against the scatter)", "exact": "Exact"},
        ).default("checked"),
    )
    seed: int = SEED

    @property
    def observations(self) -> Observations:
        """The rows that are fitted."""
        return subset(self.given, int(self.group_shown), self.log_x)

    @property
    def group_name(self) -> str:
        """The name of the group that is fitted; empty if there are no groups."""
        return group_name(self.given, int(self.group_shown))

    def defaults(self) -> dict[str, Any]:
        return defaults_on(self.given)

    @property
    def correlation(self) -> float:
        """The ρ that sets assume."""
        given = self.assume_correlation
        return self.observations.correlation.value if isinstance(given, str) else given

    @property
    def error_scale(self) -> ErrorScale:
        return self.observations.error_scale if self.errors == "checked" else ErrorScale()

    def remarks(self) -> list[str]:
        remarks, rho, rows = [], self.correlation, self.observations
        if rows.subjects:
            remarks.append(
                f"This is the population's mean curve, from {rows.subjects.count:,} subjects "
                f"({rows.subjects.column!r}). Its shape is surer than its level."
                + ' To take the rows as independent, give subject="none".'
                * rows.subjects.guessed
            )
        if rows.bursts:
            remarks.append(
                f"The rows come in {rows.bursts:,} bursts that each share an error, so each burst "
                "counts as one x."
            )
        elif rows.shared_error:
            remarks.append(
                "Rows with the same x share an error, so their means set the noise level."
            )
        if len(wild := rows.wild_rows):
            axes, first = rows.axes, wild[0]
            others = f" So do {len(wild) - 1:,} more." if len(wild) > 1 else ""
            remarks.append(
                f"The row with {axes.x} = {axes.x_rounded(rows.x[first], np.ptp(rows.x))} and "
                f"{axes.y} = {rows.y[first]:g} lies very far from its neighbours.{others} Such a "
                "value is not counted as noise: check that it is no slip."
            )
        if (factor := self.error_scale.factor) > 1:
            remarks.append(
                f"The data scatter more than their errors allow, so the errors were multiplied by "
                f"{rounded(factor, 10 * factor)}. If the scatter is part of the curve, set errors "
                "to exact."
            )
        if rho and isinstance(self.assume_correlation, str):
            remarks.append(
                f"The wiggles were read as correlated noise, ρ ≈ {rho:.2g}. If they are part of "
                "the curve, set ρ to 0."
            )
        elif rho:
            remarks.append(f"The noise is taken as correlated, with ρ = {rho:.2g}.")
        return remarks

    def assumed(self, method: Method) -> NoiseAssumption:
        return replace(super().assumed(method), correlation=self.correlation)

    def check(self, method: Method) -> None:
        n = self.sample(method).n
        check(method, Observed(), n, self.evenly_sampled)
        if self.correlation:
            check_correlation(
                method, n, f"the noise is read as correlated, ρ ≈ {self.correlation:.2g}"
            )

    def sample(self, method: Method) -> Sample:
        assumed, kept = self.assumed(method), _samples.get(self.observations, {})
        local = self._noise_varies(method)
        key = local, self.seed, self.assume_correlation, self.errors, assumed, method.shrunk_noise
        if key not in kept:
            sample = self.observations.sample(self.estimator(method), assumed, self.error_scale)
            estimated = isinstance(self.assume_correlation, str)
            sample = replace(sample, seed=self.seed, correlation_estimated=estimated)
            kept = _samples[self.observations] = dict(
                [*kept.items(), (key, sample)][-_SAMPLES_KEPT:]
            )
        return kept[key]

    def experiment(self, method: Method) -> Experiment:
        """New y at the user's x: the fitted curve plus normal noise like the user's."""
        return _around_the_fit(self, method)

    def estimator(self, method: Method) -> NeighbourResiduals | None:
        estimator = self.observations.estimator(bool(self.correlation))
        local = self._noise_varies(method)
        return estimator and replace(estimator, local=local, shrunk=method.shrunk_noise)

    def _noise_varies(self, method: Method) -> bool:
        if self.scatter == "auto":
            return not (isinstance(method, FamiliarBand) and method.one_noise_level)
        return self.scatter == "local"


def noise_text(groups: list[OwnData], method: Method) -> str:
    """How the noise of each group was read, to follow "The noise was"."""
    first, rows = groups[0], [data.observations for data in groups]
    factors = [data.error_scale.factor for data in groups]
    if estimator := first.estimator(method):
        varies = estimator.local and not first.assumed(method).pooled
        size = "a size that may vary along x" if varies else "one size for all x"
        text = f"estimated from the data, with {size}"
    elif max(factors) > 1:
        text = f"that of the given errors times {_each(factors)}, to match the scatter"
    else:
        text = "that of the given errors"
    correlations = [data.correlation for data in groups]
    how = "an estimated " if isinstance(first.assume_correlation, str) else ""
    text += ", and taken as "
    text += f"AR(1) with {how}ρ = {_each(correlations)}" if any(correlations) else "independent"
    if any(part.bursts or part.shared_error for part in rows):
        text += ", apart from an error shared by rows at or near one x"
    if subjects := sum(part.subjects.count for part in rows if part.subjects):
        text += (
            f"; differences between the {subjects:,} subjects were allowed for by random "
            "offsets and a jackknife over subjects"
        )
    return text


def _each(values: Sequence[float]) -> str:
    return " and ".join(f"{round(value, 2):,g}" for value in values)


@lru_cache(maxsize=2)
def _around_the_fit(data: OwnData, method: Method) -> Experiment:
    local = method if isinstance(method, Local) else Local()
    sample = data.sample(local)
    if isinstance(method, CredibleSet):
        # The fit is the likelihood's, whatever c the set is given, so a poor c shows as misses.
        curve = fit_sample(data.sample(method), method.prior, "likelihood").mean_at
    else:
        curve = local.fit(sample).posterior.mean_at
    return Experiment(
        sample.x,
        Truth(lambda points: curve(points)[0]),
        sample.sigma,
        data.seed,
        sample.design,
        estimator=data.estimator(method),
        axes=sample.axes,
        correlation=data.correlation,
        assumed=data.assumed(method),
        rows=sample.rows,
    )
