"""`credible-ball`: the ball around the posterior mean that holds `level` of the posterior.

In units of the noise, n times a draw's squared distance from the mean is Σ w_j·χ²₁, where the w_j
are the eigenvalues of the posterior's covariance. A shifted and scaled χ² with the same first
three cumulants stands in for that sum.

References
----------
Szabó, van der Vaart and van Zanten (2015), Frequentist coverage of adaptive nonparametric Bayesian
credible sets, Annals of Statistics 43.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy
from scipy import special

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.priors.posterior import Mixture, Posterior
from bandviz.sets.balls.base import Balls, BallSet, Samples
from bandviz.sets.base import Assumptions, Claim, Guarantee, Suspect
from bandviz.sets.credible.posterior import CredibleSet, fit_sample
from bandviz.sets.results import Ball, Metric
from bandviz.settings.kinds import Number
from bandviz.wording import percent


@dataclass(frozen=True)
class ChiSquareSum:
    """Σ w_j·χ²₁, given Σ w_j, Σ w_j² and Σ w_j³."""

    first: Array
    second: Array
    third: Array

    @property
    def freedom(self) -> Array:
        return self.second * (self.second / self.third) ** 2

    def quantile(self, level: float) -> Array:
        excess = special.chdtri(self.freedom, 1 - level) - self.freedom
        return np.asarray(self.first + excess * self.third / self.second)

    def mass_below(self, value: float) -> Array:
        standard = self.freedom + (value - self.first) * self.second / self.third
        return np.asarray(special.chdtr(self.freedom, np.maximum(standard, 0)))

    def off_centre(self, squared_shift: Array) -> "ChiSquareSum":
        """About another centre. The shift is taken to be spread over the terms as the w_j are."""
        share = squared_shift / self.first
        return ChiSquareSum(
            self.first * (1 + share), self.second * (1 + 2 * share), self.third * (1 + 3 * share)
        )


class CredibleBall(CredibleSet, BallSet):
    name = "credible-ball"
    label = "Credible ball (Bayesian)"
    max_correlated_n = None
    # Its picture is a cloud of draws, which takes the place of curves on its surface.
    surface: int = 0

    blowup: float = Number(
        "Blow-up",
        "A safety factor that multiplies the ball's radius. Theorems on adaptive credible balls "
        "need a large one, and give no value for it.",
        0.1,
        100,
        log=True,
        slider=(0.5, 10),
    ).default(1.0)

    def claim(self, sample: Sample) -> Claim:
        units = "" if sample.balanced else " in units of the noise"
        subject = "The ball holds"
        if self.blowup != 1:
            subject = f"The radius is {self.blowup:.3g} times that of the ball that holds"
        text = (
            f"{subject} {percent(self.level)} of the posterior, in root-mean-square "
            f"distance{units} at the design points."
        )
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        found = super().assumptions(experiment)
        if found.hold is False or self.blowup == 1:
            return found
        text = found.text.replace(self.equality, f"without the blow-up {self.equality}")
        return Assumptions(found.hold if self.blowup > 1 else False, text)

    def suspects(self, experiment: Experiment) -> Iterator[Suspect]:
        if self.blowup < 1:
            cause = f"A blow-up of {self.blowup:.3g} makes the ball too small"
            yield Suspect(cause, "blowup", [1], "a blow-up of {}")
        yield from super().suspects(experiment)

    def build(self, sample: Sample) -> Ball:
        posterior = fit_sample(sample, self.prior, self.c)
        samples, balls = self._balls(sample, posterior)
        ball = replace(balls.ball(samples, 0), **self.described(sample, posterior, sample.x))
        return replace(ball, draw=partial(self._cloud, ball, posterior))

    def fit_batch(self, batch: Batch) -> Iterator[tuple[Samples, Balls, Array]]:
        # Samples share a metric only if their noise is constant or known.
        shared = batch.balanced or batch.same_noise
        singly = zip(batch.samples(), batch.truth[:, None], strict=True)
        for data, truth in self.prior.split(batch, self.c) if shared else singly:
            yield *self._balls(data, self.prior.fit(data, self.c)), truth

    def _balls(self, data: Sample | Batch, posterior: Posterior) -> tuple[Samples, Balls]:
        y, sigma = np.atleast_2d(data.y), np.atleast_2d(data.sigma)
        # As for any ball, distances are in the units of y only where the sample is balanced.
        metric = Metric() if data.balanced else Metric(np.broadcast_to(sigma[0], data.x.shape))
        unit = sigma[:, 0] if data.balanced else np.ones(len(y))
        radii = self.blowup * unit * np.sqrt(self._sum_of_squares(data, posterior) / len(data.x))
        samples = Samples(data.x, y, metric, unit, data.balanced, data.freedom)
        return samples, Balls(posterior.mean, radii)

    def _sum_of_squares(self, data: Sample | Batch, posterior: Posterior) -> Array:
        """The `level` quantile (R,) of a draw's squared distance, in units of the noise."""
        if isinstance(posterior, Mixture):
            traces = np.hstack([self.prior.traces(data, part) for part in posterior.components])
            shifts = np.sum(((posterior.means - posterior.mean) / data.sigma) ** 2, axis=1)
            quantile = self._of_mixture(ChiSquareSum(*traces).off_centre(shifts), posterior.weights)
            first, second, _ = traces @ posterior.weights[:, None]
        else:
            first, second, third = self.prior.traces(data, posterior)
            quantile = ChiSquareSum(first, second, third).quantile(self.level)
        # Under estimated noise, Fisher's F takes the place of χ².
        terms, miss = first**2 / second, 1 - self.level
        return np.asarray(
            quantile * data.freedom.sum_of_squares(terms, miss) / special.chdtri(terms, miss)
        )

    def _of_mixture(self, parts: ChiSquareSum, weights: Array) -> Array:
        def excess(value: float) -> float:
            return float(weights @ parts.mass_below(value) - self.level)

        highest = 2 * parts.quantile(self.level).max()
        return np.array([scipy.optimize.brentq(excess, 0, highest, xtol=1e-9 * highest)])

    def _cloud(
        self, ball: Ball, posterior: Posterior, count: int, rng: np.random.Generator
    ) -> Array:
        """Those of `count` posterior draws that lie in the ball, blown up as the ball is."""
        deviations = self.blowup * (posterior.draws_at(ball.x, count, rng) - ball.centre)
        return np.asarray(ball.centre + deviations[ball.metric.norm(deviations) <= ball.radius])
