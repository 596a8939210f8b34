"""The weights that the posterior mean gives to the observations."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Array
from bandviz.diagnostics.base import BrownianDiagnostic, roomy_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import curve, ribbon, sample_layout
from bandviz.priors.zero_start import ZeroStartPosterior, weight_decay
from bandviz.results.tables import Row, rows_of
from bandviz.settings.kinds import Number


class SmootherWeights(BrownianDiagnostic):
    """The a_i(x) of f̂(x) = Σ a_i(x)·Y_i, at x = `at` and the shown sample's c."""

    name = "weights"
    label = "Weights"

    at: float = Number(
        "Point x", "Where the smoother's weights are shown.", 0, 1, display_only=True
    ).default(0.7)

    @cached_property
    def _posterior(self) -> ZeroStartPosterior:
        return ZeroStartPosterior.fit(self.sample.y, self.sample.sigma, self.given_c)

    @property
    def c(self) -> float:
        return self._posterior.c.item()

    @cached_property
    def weights(self) -> Array:
        # The mean at x interpolates those at its two neighbours, and the smoother is symmetric.
        n = self.sample.n
        position = min(self.at * (n + 0.5), n)
        neighbours = np.maximum(1 - np.abs(np.arange(1, n + 1) - position), 0)
        return np.asarray(self._posterior.chain.solve(neighbours[None])[0])

    @property
    def decay(self) -> float:
        return weight_decay(self.c, self.sample.n)

    @property
    def envelope(self) -> Array:
        """The proposition's two-sided exponential without its boundary terms, summing to 1."""
        steps = np.abs(self.sample.x - self.at) * (self.sample.n + 0.5)
        return np.asarray((self.decay - 1) / (self.decay + 1) * self.decay**-steps)

    @property
    def reach(self) -> float:
        """The distance in x over which the weights fall by a factor of e."""
        return float(1 / ((self.sample.n + 0.5) * np.log(self.decay)))

    def rows(self) -> list[Row]:
        return rows_of({"x": self.sample.x, "weight": self.weights, "envelope": self.envelope})

    def sentence(self) -> str:
        return (
            f"With c = {self.c:.3g} the weights at x = {self.at:.3g} fall by a factor of e "
            f"every {self.reach:.2g} in x, so finer detail is smoothed away. They sum to "
            f"{self.weights.sum():.3f}, and their squares to {self.weights @ self.weights:.3g}, "
            f"against ¼√(c/n) = {np.sqrt(self.c / self.sample.n) / 4:.3g}."
        )

    def charts(self, look: Look) -> list[Figure]:
        x, weights, envelope = self.sample.x, self.weights, self.envelope
        traces = [
            ribbon(x, np.zeros_like(x), weights, look),
            curve(x, weights, look, "estimate", "weights aᵢ(x)"),
            curve(x, envelope, look, "probe", "Proposition 3.1's decay", width=1.5, dash="dash"),
        ]
        layout = sample_layout(self.sample, look, (0, 1.25 * max(weights.max(), envelope.max())))
        layout["xaxis"]["title"]["text"] = "design point xᵢ (click to move x)"
        layout["yaxis"] = roomy_axis(layout["yaxis"], "weight")
        layout["shapes"].append(guide("x", self.at, look, text="x"))
        return [{"data": traces, "layout": layout}]
