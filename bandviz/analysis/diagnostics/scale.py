"""How empirical Bayes chooses the prior scale c."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import optimize

from bandviz.analysis.diagnostics.base import BrownianDiagnostic, Diagnostic, in_bins
from bandviz.analysis.diagnostics.local_scale import LocalScale
from bandviz.analysis.work import Row, rows_of
from bandviz.arrays import Array, frozen
from bandviz.model.experiment import Batch, Experiment
from bandviz.priors.eigenbasis import coefficients, eigenvalues
from bandviz.priors.empirical import RULES, criterion_terms, estimate_scale, search_range
from bandviz.sets.base import Method
from bandviz.sets.local import Local

_BINS = 72


@dataclass(frozen=True, eq=False)
class Rule:
    """One rule for c, on one sample. The curves are at `ScaleChoice.c`."""

    criterion: Array
    # Its deterministic parts: D₁, the bias term, falls with c and D₂, the variance term, rises.
    d1: Array
    d2: Array
    estimate: float
    # The c̃ at which D₁ = D₂; None if they do not cross within the search range.
    oracle: float | None


class ScaleChoice(BrownianDiagnostic):
    """Both rules on the shown sample, and the spread of their estimates over replicates."""

    name = "scale"
    label = "Choice of c"

    @classmethod
    def variant_for(cls, method: Method) -> type[Diagnostic]:
        return LocalScale if isinstance(method, Local) else cls

    @property
    def edges(self) -> Array:
        return _edges(len(self.experiment.x))

    @property
    def c(self) -> Array:
        return _middles(self.edges)

    def rule(self, method: str) -> Rule:
        return _rule(self.experiment, self.sample.replicate, method)

    def width(self) -> int:
        return len(RULES) * _BINS

    def measure(self, batch: Batch) -> Array:
        y = batch.y / batch.sigma
        return np.hstack([in_bins(estimate_scale(y, m), self.edges) for m in RULES])

    def shares(self, method: str) -> Array:
        """The share of replicates whose ĉ fell in each bin."""
        return np.asarray(self.means.reshape(len(RULES), _BINS)[RULES.index(method)])

    def rows(self) -> list[Row]:
        rows = []
        for method in RULES:
            rule = self.rule(method)
            curves = {"c": self.c, "criterion": rule.criterion, "d1": rule.d1, "d2": rule.d2}
            points = {"estimate": rule.estimate, "oracle": rule.oracle}
            columns = curves | {"share_of_estimates": self.shares(method)}
            rows += [{"method": method} | row | points for row in rows_of(columns)]
        return rows

    def summary(self) -> str:
        return " ".join(self._describe(method) for method in RULES)

    def _describe(self, method: str) -> str:
        rule = self.rule(method)
        oracle = f"c̃ = {rule.oracle:.3g}" if rule.oracle else "c̃ is outside the search range"
        text = f"By {method} ĉ = {rule.estimate:.3g} and the oracle {oracle}"
        if not self.done:
            return f"{text}."
        first, last = np.searchsorted(np.cumsum(self.shares(method)), [0.05, 0.95]).clip(
            max=_BINS - 1
        )
        low, high = (float(f"{edge:.2g}") for edge in self.edges[[first, last + 1]])
        return f"{text}; nine in ten ĉ lie within about {low:g} to {high:g}."


def _edges(n: int) -> Array:
    return np.geomspace(*search_range(n), _BINS + 1)


def _middles(edges: Array) -> Array:
    return np.asarray(np.sqrt(edges[1:] * edges[:-1]))


@lru_cache(maxsize=4)
def _rule(experiment: Experiment, replicate: int, method: str) -> Rule:
    sample = experiment.sample(replicate)
    scaled = np.stack([sample.y, sample.truth_at(sample.x)]) / sample.sigma
    energy, spectrum = coefficients(scaled) ** 2, eigenvalues(sample.n)
    # With no signal a term's expectation is weight + offset; D₂ counts it from c = 0.
    at_zero = np.sum(criterion_terms(method, np.zeros(sample.n)))

    def curves(c: float) -> tuple[float, float, float]:
        weight, offset = criterion_terms(method, c * spectrum)
        observed, d1 = energy @ weight
        return observed + offset.sum(), d1, weight.sum() + offset.sum() - at_zero

    def excess(log_c: float) -> float:
        _, d1, d2 = curves(np.exp(log_c))
        return d1 - d2

    low, high = np.log(search_range(sample.n))
    crosses = excess(low) > 0 > excess(high)
    oracle = float(np.exp(optimize.brentq(excess, low, high, xtol=1e-9))) if crosses else None
    criterion, d1, d2 = frozen(np.array([curves(c) for c in _middles(_edges(sample.n))])).T
    return Rule(criterion, d1, d2, estimate_scale(scaled[:1], method).item(), oracle)
