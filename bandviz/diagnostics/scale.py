"""How the data choose the prior's scale c, or its order."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import scipy

from bandviz.arrays import Array, frozen
from bandviz.diagnostics.base import BrownianDiagnostic, Diagnostic, in_bins
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import truth_order
from bandviz.plotting.charts import bars, key_entry, log_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import curve, dots, level_line, polyline, ribbon, sample_layout
from bandviz.priors.eigenbasis import coefficients, eigenvalues
from bandviz.priors.empirical import RULES, criterion_terms, estimate_scale, search_range
from bandviz.priors.local.envelope import LocalFit
from bandviz.priors.posterior import Hyperparameter
from bandviz.priors.prior import Prior
from bandviz.priors.registry import Series
from bandviz.results.origin import Origin
from bandviz.results.tables import Row, rows_of
from bandviz.scene import Scene
from bandviz.sets.credible.local import Local
from bandviz.sets.credible.posterior import BayesianSet
from bandviz.sets.registry import SETS

_BINS = 72
_DENSITY_POINTS = 200

_ROLES = {"likelihood": "estimate", "risk": "probe"}
# A criterion is drawn up to this much above its least value: on the likelihood's scale, far
# beyond anything plausible.
_CRITERION_SHOWN = 40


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
    y_titles = ("criterion less its minimum", "bias term D₁ and variance term D₂", "share of ĉ")

    def __new__(cls, scene: Scene | None = None, *truth: Any, **given: Any) -> Any:
        """The local band, hierarchical Bayes and the series prior have diagnostics of their own."""
        if scene is None:
            return super().__new__(cls)
        if setup := given.get("setup"):
            method = setup.method
        else:
            usual = Local.name if given.get("data") else scene.set
            method = scene.build(SETS[scene.given().get("set", usual)])
        if isinstance(method, Local):
            return LocalScale(scene, *truth, **given)
        if isinstance(method, BayesianSet):
            prior = method.assumed_prior()
            if isinstance(prior, Series) or prior.is_hierarchical(method.c):
                return ScalePosterior(scene, *truth, **given)
        return super().__new__(cls)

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

    def sentence(self) -> str:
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

    def charts(self, look: Look) -> list[Figure]:
        criteria, parts, spread, oracles = [], [], [], []
        for method in RULES:
            rule, role = self.rule(method), _ROLES[method]
            criteria += [
                curve(self.c, rule.criterion - rule.criterion.min(), look, role, method),
                dots([rule.estimate], [0], look, role),
            ]
            parts += [
                curve(self.c, rule.d1, look, role),
                curve(self.c, rule.d2, look, role, dash="dot"),
            ]
            spread.append(bars(self.edges, self.shares(method), look, role))
            oracles += [guide("x", rule.oracle, look, role)] if rule.oracle else []

        parts += [key_entry("D₁", look, dash="solid"), key_entry("D₂", look, dash="dot")]
        parts.append(key_entry("oracle c̃", look, dash="dash"))
        spread.append(key_entry("ĉ over the replicates", look))
        variance = np.concatenate([self.rule(method).d2 for method in RULES])
        top = _CRITERION_SHOWN
        charts = [
            (criteria, look.axis("criterion", range=[-0.08 * top, top])),
            (
                parts,
                log_axis(
                    look, "", max(variance.min(), variance.max() / 1e3), 3 * variance.max(), 4
                ),
            ),
            (spread, look.axis(tickformat=".0%", rangemode="tozero")),
        ]
        fixed_c = (
            [] if isinstance(self.given_c, str) else [guide("x", self.given_c, look, "ink", "c")]
        )
        xaxis = log_axis(look, "c", self.edges[0], self.edges[-1], 4)
        return [
            {
                "data": traces,
                "layout": look.layout(xaxis=xaxis, yaxis=yaxis, shapes=oracles + fixed_c),
            }
            for traces, yaxis in charts
        ]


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
    oracle = float(np.exp(scipy.optimize.brentq(excess, low, high, xtol=1e-9))) if crosses else None
    criterion, d1, d2 = frozen(np.array([curves(c) for c in _middles(_edges(sample.n))])).T
    return Rule(criterion, d1, d2, estimate_scale(scaled[:1], method).item(), oracle)


class _OfTheShownSample(Diagnostic):
    """It stands in for `ScaleChoice`, and needs no replicates."""

    name = "scale"
    simulates = False

    @cached_property
    def sample(self) -> Sample:
        return self.setup.sample()

    def origin(self) -> Origin:
        origin = super().origin()
        return replace(origin, call=origin.call.replace(type(self).__name__, ScaleChoice.__name__))


class ScalePosterior(_OfTheShownSample):
    """The posterior of c or, where the data choose it, of the order; and both empirical choices."""

    label = "Posterior of the prior's parameter"
    draws_truth = True

    @cached_property
    def _prior(self) -> tuple[Prior, float | str]:
        assert isinstance(self.method, BayesianSet)
        return self.method.assumed_prior(), self.method.c

    @cached_property
    def hyperparameter(self) -> Hyperparameter:
        prior, c = self._prior
        return prior.hyperparameter(self.sample, c)

    @cached_property
    def choices(self) -> dict[str, float]:
        """Empirical Bayes's, by rule."""
        prior, c = self._prior
        return {rule: prior.empirical_choice(self.sample, c, rule) for rule in RULES}

    @cached_property
    def density(self) -> tuple[Array, Array]:
        """Values, and the posterior density there: of log c, or of the order."""
        edges, weights = self.hyperparameter.histogram
        logarithm = np.log(np.maximum(weights, 1e-30) / np.diff(edges))
        positions = np.linspace(edges[0], edges[-1], _DENSITY_POINTS)
        smooth = scipy.interpolate.PchipInterpolator((edges[1:] + edges[:-1]) / 2, logarithm)
        return self.hyperparameter.value(positions), np.exp(smooth(positions))

    @property
    def _symbol(self) -> str:
        return "c" if self.hyperparameter.key == "c" else "the order"

    def rows(self) -> list[Row]:
        values, density = self.density
        rows = rows_of({self.hyperparameter.key: values, "posterior_density": density})
        return [row | self.choices for row in rows]

    def sentence(self) -> str:
        low, high = map(self.hyperparameter.quantile, (0.05, 0.95))
        choices = " and ".join(f"{value:.3g} by {rule}" for rule, value in self.choices.items())
        return (
            f"The posterior puts {self._symbol} between {low:.3g} and {high:.3g} with probability "
            f"90%. Empirical Bayes takes one value: {choices}."
        )

    def charts(self, look: Look) -> list[Figure]:
        (values, density), (low, high) = self.density, self.hyperparameter.span
        marks = [(at, _ROLES[rule], f"by {rule}") for rule, at in self.choices.items()]
        if self.hyperparameter.key == "c":
            xaxis, c = log_axis(look, "c", low / 1.1, high * 1.1), self._prior[1]
            marks += [] if isinstance(c, str) else [(c, "ink", "your c")]
        else:
            xaxis = look.axis("prior's order", range=[0, high + low])
            beta = None if self.observations else truth_order(self.experiment.truth)
            marks += [(beta, "truth", "the truth's β")] if beta and self.scene.reveal else []
        # Each mark has a height of its own, so that the labels of close marks stay apart.
        top, step = density.max(), 0.25 * density.max()
        traces = [
            ribbon(values, 0 * values, density, look, "draws", f"posterior of {self._symbol}")
        ]
        for index, (at, role, words) in enumerate(marks, 1):
            share = np.interp(
                self.hyperparameter.position(at), self.hyperparameter.position((low, high)), (0, 1)
            )
            side = "middle left" if share > 0.6 else "middle right"
            text = {"mode": "lines+text", "text": ["", f" {words} "], "textposition": side}
            line = polyline([at, at], [0, top + index * step], look, role, width=1.6)
            traces.append(line | text | {"textfont": look.font(role)})
        room = [0, top + (len(marks) + 0.6) * step]
        yaxis = look.axis("density", range=room, showticklabels=False, showgrid=False)
        return [{"data": traces, "layout": look.layout(xaxis=xaxis, yaxis=yaxis)}]


class LocalScale(_OfTheShownSample):
    """The c_i of each step between neighbouring points, on the shown sample."""

    label = "Choice of c along x"
    along_x = True

    @cached_property
    def _fit(self) -> LocalFit:
        assert isinstance(self.method, Local)
        return self.method.fit(self.sample)

    @property
    def x(self) -> Array:
        x = self._fit.posterior.data.x
        return (x[:-1] + x[1:]) / 2

    @property
    def scales(self) -> Array:
        return self._fit.scales.ravel()

    @property
    def typical(self) -> float:
        return self._fit.typical.item()

    def rows(self) -> list[Row]:
        return rows_of({"x": self.sample.axes.own(self.x), "c": self.scales})

    def sentence(self) -> str:
        top = self.scales.argmax()
        return (
            f"The band lets the curve move fastest near x = {self.sample.x_text(self.x[top])}, "
            f"where c is {self.scales[top] / self.typical:,.1f} times its typical value of "
            f"{self.typical:.3g}. Where c is large, it smooths less and is wider."
        )

    def charts(self, look: Look) -> list[Figure]:
        scales, ends = self.scales, self.x[[0, -1]]
        traces = [
            curve(self.x, scales, look, "estimate", "scale c along x"),
            level_line(ends, self.typical, look, "muted", "typical", width=1.2, dash="dash"),
        ]
        layout = sample_layout(self.sample, look, (0, 1))
        layout["yaxis"] = log_axis(look, "c", scales.min() / 1.5, scales.max() * 1.5, 5)
        return [{"data": traces, "layout": layout}]
