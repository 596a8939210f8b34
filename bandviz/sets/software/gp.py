"""The band of a Gaussian process with an RBF or a Matérn kernel."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Index, on_unit_interval
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import studentised
from bandviz.model.parameters import ANY_UNITS
from bandviz.model.sample import Sample
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, UnderCorrelation
from bandviz.sets.credible.posterior import Pointwise
from bandviz.sets.results import Band
from bandviz.sets.software.base import FamiliarBand, PlotPoints
from bandviz.sets.software.kriging import LOG_RATIOS, Kriging, expansion, likeliest_length
from bandviz.settings.kinds import Choice, Number
from bandviz.wording import percent

_BY_LIKELIHOOD = {"likelihood": "By marginal likelihood"}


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
            "matern12": "Matérn 1/2: rough",
            "matern32": "Matérn 3/2: one derivative",
            "matern52": "Matérn 5/2: two derivatives",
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
        return plotted.band(
            fits.centre[0],
            fits.width[0],
            critical_value=fits.critical_value.item(),
            facts={key.replace("_", " "): f"{value:.3g}" for key, value in used.items()},
            estimates=used,
        )

    def judge(self, batch: Batch) -> Outcomes:
        if batch.sigma.shape[1] > 1 and (batch.sigma != batch.sigma[0]).any():
            # Each replicate weights the points in its own way, so they have nothing to share.
            return super().judge(batch)
        fits = self._fit(batch, batch.y, batch.sigma, np.empty(0))
        hits = (np.abs(fits.centre - batch.truth) <= fits.width).all(axis=1)
        return Outcomes(np.asarray(hits), fits.width.mean(axis=1))

    def _fit(self, data: Sample | Batch, y: Array, sigma: Array, fill: Array) -> _Fits:
        """The rows of `sigma` are in proportion to one another."""
        t, count = on_unit_interval(data.x, data.grid), len(y)
        least = sigma.min(axis=1)
        precision = np.broadcast_to((least[0] / sigma[0]) ** 2, len(t))
        weights, unit = precision / precision.mean(), least / np.sqrt(precision.mean())
        level = np.average(y, axis=1, weights=weights)[:, None]
        # Noise far below the kernel is lost in rounding, so it is raised, which widens the band.
        spread = np.average((y - level) ** 2, axis=1, weights=weights)
        largest = 100 * spread if isinstance(self.variance, str) else self.variance
        unit = np.maximum(unit, np.sqrt(largest / np.exp(LOG_RATIOS[-1])))
        standard = (y - level) / unit[:, None]

        def solved(length: float, rows: Index) -> tuple[Kriging, Array, Array]:
            """The model, and each sample's ratio of kernel to noise variance and deviance."""
            model = Kriging(expansion(self.kernel, length, t, weights), weights, standard[rows])
            if isinstance(self.variance, str):
                return model, *model.best_ratio()
            ratio = self.variance / unit[rows] ** 2
            return model, ratio, model.deviance(ratio[:, None])[:, 0]

        if isinstance(self.length_scale, str):
            # A Matérn kernel costs more at each length, and its likelihood is flatter.
            steps = (1, 4) if self.kernel == "rbf" else (2, 3)
            lengths = likeliest_length(lambda *at: solved(*at)[2], count, *steps)
        else:
            lengths = np.full(count, self.length_scale)

        mean, sd = np.empty((2, count, len(t) + len(fill)))
        q, ratios = np.empty((2, count))
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            model, ratio, _ = solved(length, rows)
            centre, variance, covariance = model.posterior(ratio, on_unit_interval(fill, data.grid))
            mean[rows], sd[rows], ratios[rows] = centre, np.sqrt(variance), ratio
            correlation = covariance / (sd[rows, 1 : len(t)] * sd[rows, : len(t) - 1])
            q[rows] = list(map(self.normal_quantile, correlation))
        q = studentised(q, data.freedom.overall)
        width = (q * unit)[:, None] * sd
        return _Fits(level + unit[:, None] * mean, width, q, lengths, ratios * unit**2)
