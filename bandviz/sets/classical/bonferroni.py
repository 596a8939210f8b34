"""The band that assumes nothing: each observation, give or take a simultaneous margin."""

from dataclasses import replace

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import Condition
from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim, UnderCorrelation
from bandviz.sets.batched import BatchedBand, Edges
from bandviz.sets.requirements import NO_ASSUMPTION, honest_claim
from bandviz.sets.results import Band


class Bonferroni(BatchedBand):
    """Yᵢ ± σᵢ·Φ⁻¹(1 − α/2n), by the union bound.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk).
    """

    name = "bonferroni"
    label = "Bonferroni band (around the raw data)"
    family = "Classical bands"
    # The union bound holds however the errors are correlated.
    conditions = frozenset({Condition.NORMAL_NOISE})
    under_correlation = UnderCorrelation.MODELS

    def claim(self, sample: Sample) -> Claim:
        return honest_claim(self.level, sample, "Whatever f is")

    def assumptions(self, experiment: Experiment) -> Assumptions:
        if experiment.estimator and Condition.INDEPENDENT_NOISE in experiment.breaches():
            return Assumptions(
                False,
                "Its estimate of σ needs the true ρ, so nothing is promised.",
                "the assumed ρ",
            )
        return NO_ASSUMPTION

    def edges(self, y: Array, sigma: Array) -> Edges:
        return Edges(y, sigma * self.normal_quantile(y.shape[1]))

    def describe(self, sample: Sample, band: Band) -> Band:
        return replace(band, critical_value=self.critical_value(sample))
