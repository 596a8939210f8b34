"""The truth in the eigenbasis of Brownian motion."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Mask
from bandviz.diagnostics.base import NEEDS_BALANCE, Diagnostic, by_index, index_axis, size_axis
from bandviz.model.truths import Truth, truth_order
from bandviz.plotting.charts import log_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide, shade
from bandviz.plotting.traces import curve, dots
from bandviz.priors import eigenbasis
from bandviz.priors.registry import Brownian, Series
from bandviz.priors.series import variances
from bandviz.results.tables import Row, rows_of
from bandviz.sets.credible.posterior import BayesianSet


class TruthCoefficients(Diagnostic):
    """f_j = Σ_i f(x_i)·e_j(x_i)/n₊ on the design x_i = i/n₊, for j = 1..n."""

    name = "coefficients"
    label = "Coefficients"
    gives_truth_away = True
    y_titles = ("size of the coefficient", "polished-tail ratio")

    def unavailable(self) -> str | None:
        return None if self.sample.balanced else NEEDS_BALANCE

    @cached_property
    def values(self) -> Array:
        truth, x = self.experiment.truth, eigenbasis.design(self.sample.n)
        curve = truth.function(x) if isinstance(truth, Truth) else self.sample.truth_at(x)
        return np.asarray(eigenbasis.coefficients(curve) / np.sqrt(len(x) + 0.5))

    @property
    def j(self) -> Array:
        return np.arange(1.0, self.sample.n + 1)

    @property
    def noise_level(self) -> float:
        """The standard deviation of an observed coefficient."""
        return float(np.mean(self.sample.sigma) / np.sqrt(self.sample.n + 0.5))

    @property
    def order(self) -> float | None:
        """The truth's β, where it is known."""
        return truth_order(self.experiment.truth)

    @cached_property
    def _tails(self) -> Array:
        """Σ_{j ≥ m} f_j² for m = 1..n + 1."""
        return np.append(np.cumsum(self.values[::-1] ** 2)[::-1], 0.0)

    @cached_property
    def tail_ratio(self) -> Array:
        """Σ_{j ≥ m} f_j² over Σ_{m ≤ j ≤ 2m} f_j², at each m. A polished tail keeps it bounded."""
        m = np.arange(1, self.sample.n + 1)
        block = self._tails[m - 1] - self._tails[np.minimum(2 * m, self.sample.n)]
        return np.asarray(self._tails[:-1] / np.where(block > 0, block, np.nan))

    @cached_property
    def fitted_order(self) -> float | None:
        return None if self.gaps else eigenbasis.fitted_order(self.values)

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The first and last index of each stretch of terms that the truth leaves out."""
        truth, n = self.experiment.truth, self.sample.n
        gaps = truth.gaps if isinstance(truth, Truth) else ()
        return [(first, min(last, n)) for first, last in gaps if first <= n]

    @cached_property
    def expected(self) -> Array | None:
        """Each coefficient's standard deviation under the prior, as the shown sample tunes it.

        None unless the prior is the series, or Brownian motion on a truth with gaps.
        """
        if not isinstance(self.method, BayesianSet):
            return None
        prior = self.method.assumed_prior()
        if not (isinstance(prior, Series) or (isinstance(prior, Brownian) and self.gaps)):
            return None
        fitted = self.method.build(self.sample)
        assert fitted.c is not None
        if isinstance(prior, Series):
            shape = variances(float(fitted.estimates.get("prior_order", prior.order)), self.j)
        else:
            shape = eigenbasis.eigenvalues(self.sample.n) / (self.sample.n + 0.5)
        return np.asarray(self.sample.sigma * np.sqrt(fitted.c * shape))

    def power_law(self, order: float) -> Array:
        """M·j^(−½−`order`), with M matched on log axes to the coefficients outside any gaps."""
        shape = self.j ** (-0.5 - order)
        magnitude = np.abs(self.values)
        seen = (magnitude > 0) & self._kept
        if not seen.any():
            return magnitude
        lift = np.average(np.log(magnitude[seen] / shape[seen]), weights=1 / self.j[seen])
        return np.asarray(np.exp(lift) * shape)

    def rows(self) -> list[Row]:
        j = self.j.astype(int)
        return rows_of({"j": j, "coefficient": self.values, "tail_ratio": self.tail_ratio})

    def sentence(self) -> str:
        if not self.values.any():
            return "Every coefficient of this truth is 0."
        if self.gaps:
            return self._on_blocks()
        sentences = []
        if self.fitted_order is not None:
            known = f", against this truth's β = {self.order:.3g}" if self.order else ""
            sentences.append(f"The decay j^(−½−β) fits with β = {self.fitted_order:.2f}{known}.")
        above = int((np.abs(self.values) > self.noise_level).sum())
        sentences.append(f"Coefficients above the noise: {above:,} of {self.sample.n:,}.")
        peak = np.nanmax(self.tail_ratio)
        sentences.append(f"The tail ratio peaks at {peak:.3g}; a high peak means hidden detail.")
        return " ".join(sentences)

    def _on_blocks(self) -> str:
        """The terms after the first gap, against the noise and against what the prior expects."""
        (first, last), *later = self.gaps
        end = later[0][0] - 1 if later else self.sample.n
        text = f"Terms {first} to {last} are missing"
        if end > last:
            size = np.sqrt(np.mean(self.values[last:end] ** 2))
            text += f". The next {end - last} are {_times(size / self.noise_level)} the noise"
            if self.expected is not None:
                expected = np.sqrt(np.mean(self.expected[last:end] ** 2))
                text += f", and {_times(size / expected)} what the fitted prior expects"
        return f"{text}."

    @property
    def _kept(self) -> Mask:
        """The terms outside any gaps."""
        kept = np.ones(self.sample.n, dtype=bool)
        for first, last in self.gaps:
            kept[first - 1 : last] = False
        return kept

    def charts(self, look: Look) -> list[Figure]:
        sizes = np.abs(self.values)
        traces = [dots(*by_index(sizes), look, "truth", "|fⱼ|", size=6 if self.gaps else 3.5)]
        for order, role, name, dash in (
            (self.order, "model", "slope −½ − β", "solid"),
            (self.fitted_order, "probe", "fitted", "dash"),
        ):
            if order is not None:
                ends = self.j[[0, -1]], self.power_law(order)[[0, -1]]
                traces.append(curve(*ends, look, role, name, dash=dash))
        if self.expected is not None:
            name = "size that the prior expects"
            traces.append(curve(*by_index(self.expected), look, "draws", name))
        xaxis = index_axis(look, "j", len(sizes))
        decay = look.layout(
            xaxis=xaxis,
            yaxis=size_axis(look, sizes[self._kept], self.noise_level, room=30 if self.gaps else 2),
            shapes=[guide("y", self.noise_level, look, text="noise")],
        )
        for first, last in self.gaps:
            words = {"text": "gap", "font": look.font(size=12), "textposition": "bottom center"}
            gap = shade(first - 0.5, last + 0.5, look.colour("muted", 0.1))
            decay["shapes"].append(gap | {"label": words})
        ratio = curve(*by_index(self.tail_ratio), look, "estimate", "polished-tail ratio")
        top = np.nanmax(self.tail_ratio, initial=2.5)
        tail = look.layout(
            xaxis=index_axis(look, "m", len(sizes)), yaxis=log_axis(look, "", 0.95, 1.2 * top, 4)
        )
        return [
            {"data": traces[1:] + traces[:1], "layout": decay},
            {"data": [ratio], "layout": tail},
        ]


def _times(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):,.10g} times"
