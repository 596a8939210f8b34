"""The band of a Gaussian process with an RBF or a Matérn kernel."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import fft

from bandviz.arrays import Array, interpolate_rows, on_unit_interval
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import ANY_UNITS
from bandviz.model.sample import Sample
from bandviz.priors.prior import anchored
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, UnderCorrelation
from bandviz.sets.credible.posterior import DRAWS, PRIOR_DRAWS, Pointwise
from bandviz.sets.results import Band
from bandviz.sets.software.base import FamiliarBand, PlotPoints, judge_at_design
from bandviz.sets.software.kriging import CORRELATIONS, LOG_RATIOS, FilteredSolver, SpectralSolver
from bandviz.settings.kinds import Choice, Number
from bandviz.wording import percent

_CIRCLE_POINTS = 2**15
_BY_LIKELIHOOD = {"likelihood": "By marginal likelihood"}
# Above this n, one sample is filtered in less time than its kernels take to diagonalise.
_FEWEST_FILTERED = 200


@dataclass(frozen=True, eq=False)
class _Fits:
    """`centre` and `width` have a row for each sample, and the others a number."""

    centre: Array
    width: Array
    critical_value: Array
    length_scale: Array
    variance: Array


class GaussianProcess(FamiliarBand):
    """The posterior mean ± q·sd, under a flat level plus a process with covariance v·k(|s − t|/ℓ).

    Unless given, v and ℓ maximise the marginal likelihood.

    References
    ----------
    scikit-learn's `GaussianProcessRegressor`, with `ConstantKernel(v) * RBF(ℓ)` or `Matern`.
    """

    name = "gp"
    label = "Gaussian process (scikit-learn)"
    under_correlation = UnderCorrelation.WIDENS
    one_noise_level = True

    kernel: str = Choice(
        "Kernel",
        "How smooth the Gaussian process takes the curve to be.",
        {
            "rbf": "RBF: infinitely smooth",
            "matern12": "Matérn 1/2 (rough everywhere)",
            "matern32": "Matérn 3/2 (one derivative)",
            "matern52": "Matérn 5/2 (two derivatives)",
        },
    ).default("rbf")
    length_scale: float | str = Number(
        "Length scale",
        "The distance over which the curve changes, as a share of the range of x.",
        0.003,
        10,
        log=True,
        slider=(0.003, 4),
        words=_BY_LIKELIHOOD,
    ).default("likelihood")
    variance: float | str = Number(
        "Kernel variance",
        "The curve's prior variance about its level, in the squared units of y.",
        1 / ANY_UNITS,
        ANY_UNITS,
        log=True,
        slider=(1e-3, 1e4),
        words=_BY_LIKELIHOOD,
    ).default("likelihood")

    draws: int = DRAWS
    prior_draws: int = PRIOR_DRAWS

    def largest_n(self) -> int:
        return 3000 if self.kernel == "rbf" else 1000

    def claim(self, sample: Sample) -> Claim:
        if not self.simultaneous:
            return Pointwise(level=self.level).claim(sample)
        share = percent(self.level)
        text = f"The band holds at least {share} of the posterior at all design points at once."
        return Claim(text, Guarantee.POSTERIOR_MASS, self.level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return Assumptions(
            False, "This truth is not drawn from the kernel's prior, so no coverage is promised."
        )

    def build(self, sample: Sample) -> Band:
        plotted = PlotPoints.of(sample)
        fits = self._fit(sample, sample.y[None], np.atleast_2d(sample.sigma), plotted.fill)
        used = {"length_scale": fits.length_scale.item(), "variance": fits.variance.item()}
        fitted = replace(self, length_scale=used["length_scale"], variance=used["variance"])
        return plotted.band(
            fits.centre[0],
            fits.width[0],
            critical_value=fits.critical_value.item(),
            facts={key.replace("_", " "): f"{value:.3g}" for key, value in used.items()},
            estimates=used,
            draw=partial(fitted._posterior_draws, sample, plotted, fits.centre),
            draw_prior=partial(fitted._prior_draws, sample, plotted, fits.centre),
        )

    def _paths(self, t: Array, count: int, rng: np.random.Generator) -> Array:
        """The centred process, as white noise filtered on a circle much longer than the kernel."""
        length, variance = float(self.length_scale), float(self.variance)
        circle = np.linspace(0, 2 + 16 * length, _CIRCLE_POINTS, endpoint=False)
        distances = np.minimum(circle, circle[-1] + circle[1] - circle)
        spectrum = np.maximum(fft.rfft(CORRELATIONS[self.kernel](distances / length)).real, 0)
        white = fft.rfft(rng.standard_normal((count, _CIRCLE_POINTS)))
        return interpolate_rows(circle, fft.irfft(white * np.sqrt(variance * spectrum)), t)

    def _prior_draws(
        self,
        sample: Sample,
        plotted: PlotPoints,
        centre: Array,
        count: int,
        rng: np.random.Generator,
    ) -> Array:
        paths = self._paths(on_unit_interval(plotted.points, sample.grid), count, rng)
        return anchored(paths, np.ones((centre.size, 1)), centre)[:, np.argsort(plotted.points)]

    def _posterior_draws(
        self,
        sample: Sample,
        plotted: PlotPoints,
        centre: Array,
        count: int,
        rng: np.random.Generator,
    ) -> Array:
        """A prior draw, less its own estimate from noisy data, is a posterior deviation."""
        paths = self._paths(on_unit_interval(plotted.points, sample.grid), count, rng)
        noisy = paths[:, : sample.n] + sample.sigma * rng.standard_normal((count, sample.n))
        sigma = np.atleast_2d(sample.sigma)
        estimates = [self._fit(sample, y[None], sigma, plotted.fill).centre[0] for y in noisy]
        return np.asarray(centre + paths - estimates)[:, np.argsort(plotted.points)]

    def judge(self, batch: Batch) -> Outcomes:
        sigma = self._resolved_noise(batch.y, batch.sigma)
        if not batch.same_weights or (sigma.shape[1] > 1 and (sigma > batch.sigma).any()):
            # Each replicate weights the points in its own way, so they have nothing to share.
            return super().judge(batch)
        fits = self._fit(batch, batch.y, batch.sigma, np.empty(0))
        return judge_at_design(fits.centre, fits.width, batch)

    def _resolved_noise(self, y: Array, sigma: Array) -> Array:
        """Noise far below the kernel is lost in rounding, so it is raised at those points."""
        if isinstance(self.variance, str):
            # Neither a few very precise points nor a few very noisy ones may set the spread.
            typical = np.median(sigma[0])
            weights = np.broadcast_to(np.minimum(typical / sigma[0], 1) ** 2, y.shape[1])
            level = np.average(y, axis=1, weights=weights, keepdims=True)
            largest = 100 * np.average((y - level) ** 2, axis=1, weights=weights, keepdims=True)
        else:
            largest = np.full((len(y), 1), self.variance)
        return np.asarray(np.maximum(sigma, np.sqrt(largest / np.exp(LOG_RATIOS[-1]))))

    def _fit(self, data: Sample | Batch, y: Array, sigma: Array, fill: Array) -> _Fits:
        """The rows of `sigma` are in proportion to one another."""
        t, count = on_unit_interval(data.x, data.grid), len(y)
        sigma = self._resolved_noise(y, sigma)
        least = sigma.min(axis=1)
        precision = np.broadcast_to((least[0] / sigma[0]) ** 2, len(t))
        weights, unit = precision / precision.mean(), least / np.sqrt(precision.mean())
        level = np.average(y, axis=1, weights=weights)[:, None]
        standard = (y - level) / unit[:, None]

        fill = on_unit_interval(fill, data.grid)
        given = None if isinstance(self.variance, str) else self.variance / unit**2
        alone = isinstance(data, Sample) and self.kernel != "rbf" and len(t) > _FEWEST_FILTERED
        solver = (FilteredSolver if alone else SpectralSolver)(
            self.kernel, t, weights, standard, given
        )
        if isinstance(self.length_scale, str):
            lengths, ratios = solver.likeliest()
        else:
            lengths = np.full(count, self.length_scale)
            ratios = solver.profile(lengths[None])[0, 0]
        mean, variance, covariance = solver.posterior(lengths, ratios, fill)
        sd = np.sqrt(variance)
        correlation = covariance / (sd[:, 1 : len(t)] * sd[:, : len(t) - 1])
        q = np.array([self.normal_quantile(row) for row in correlation])
        q = studentised(q, data.freedom.overall)
        width = (q * unit)[:, None] * sd
        return _Fits(level + unit[:, None] * mean, width, q, lengths, ratios * unit**2)
