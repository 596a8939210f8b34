"""The truth in the eigenbasis of Brownian motion."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Array
from bandviz.diagnostics.base import NEEDS_BALANCE, Diagnostic, by_index, index_axis, size_axis
from bandviz.model.truths import Truth, truth_order
from bandviz.plotting.charts import log_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import curve, dots
from bandviz.priors import eigenbasis
from bandviz.results.tables import Row, rows_of

# The first coefficients hold the curve's outline, not its regularity.
_FIRST_FITTED = 4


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
        """β from the energy in octaves [m, 2m), which falls as m^(−2β); None without two."""
        # The top octave is left out: higher frequencies alias into it.
        octaves = int(np.log2(self.sample.n / (2 * _FIRST_FITTED)))
        starts = _FIRST_FITTED * 2 ** np.arange(octaves)
        energy = self._tails[starts - 1] - self._tails[2 * starts - 1]
        if octaves < 2 or not np.all(energy > 0):
            return None
        return float(-np.polyfit(np.log(starts - 0.5), np.log(energy), 1)[0] / 2)

    def power_law(self, order: float) -> Array:
        """M·j^(−½−`order`), with M matched to the coefficients on log axes."""
        shape = self.j ** (-0.5 - order)
        magnitude = np.abs(self.values)
        seen = magnitude > 0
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
        sentences = []
        if self.fitted_order is not None:
            known = f", against this truth's β = {self.order:.3g}" if self.order else ""
            sentences.append(f"The decay j^(−½−β) fits with β = {self.fitted_order:.2f}{known}.")
        above = int((np.abs(self.values) > self.noise_level).sum())
        sentences.append(f"Coefficients above the noise: {above:,} of {self.sample.n:,}.")
        peak = np.nanmax(self.tail_ratio)
        sentences.append(f"The tail ratio peaks at {peak:.3g}; a high peak means hidden detail.")
        return " ".join(sentences)

    def charts(self, look: Look) -> list[Figure]:
        sizes = np.abs(self.values)
        traces = [dots(*by_index(sizes), look, "truth", "|fⱼ|", size=3.5)]
        for order, role, name, dash in (
            (self.order, "model", "slope −½ − β", "solid"),
            (self.fitted_order, "probe", "fitted", "dash"),
        ):
            if order is not None:
                ends = self.j[[0, -1]], self.power_law(order)[[0, -1]]
                traces.append(curve(*ends, look, role, name, dash=dash))
        xaxis = index_axis(look, "j", len(sizes))
        decay = look.layout(
            xaxis=xaxis,
            yaxis=size_axis(look, sizes, self.noise_level),
            shapes=[guide("y", self.noise_level, look, text="noise")],
        )
        ratio = curve(*by_index(self.tail_ratio), look, "estimate", "polished-tail ratio")
        top = np.nanmax(self.tail_ratio, initial=2.5)
        tail = look.layout(
            xaxis=index_axis(look, "m", len(sizes)), yaxis=log_axis(look, "", 0.95, 1.2 * top, 4)
        )
        return [{"data": traces, "layout": decay}, {"data": [ratio], "layout": tail}]
