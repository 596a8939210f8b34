"""The cubic smoothing spline's credible band, under the name by which most people know it."""

from dataclasses import replace

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.freedom import studentised
from bandviz.model.sample import Sample
from bandviz.priors.empirical import standardise
from bandviz.priors.posterior import Posterior
from bandviz.priors.prior import Prior
from bandviz.priors.registry import Spline
from bandviz.priors.spline import SplineSpectrum, SplineSystem
from bandviz.sets.base import Claim, Outcomes, judge_each
from bandviz.sets.credible.posterior import CredibleBand, Pointwise, PosteriorBand
from bandviz.sets.software.base import FamiliarBand, judge_at_design, same_weights, shared_by_design

# Above this n, the eigenvectors that replicates would share take too long to find.
_MOST_SHARED = 1000


@shared_by_design
def _spectrum(x: Array, noise: Array, span: tuple[float, float]) -> SplineSpectrum:
    return SplineSpectrum(SplineSystem(x, noise, span))


class Gam(FamiliarBand, CredibleBand):
    """The posterior mean ± q·sd, where the mean minimises Σ (Yᵢ − f(xᵢ))²/σᵢ² + λ∫f″².

    References
    ----------
    R's `mgcv::gam`, which uses a smaller basis.
    """

    name = "gam"
    label = "Smoothing spline (mgcv's GAM)"
    may_refuse = True
    one_noise_level = True

    prior: Prior = Spline()

    @property
    def _same_band(self) -> CredibleBand:
        kind = PosteriorBand if self.simultaneous else Pointwise
        return kind(prior=self.prior, c=self.c, level=self.level)

    def everywhere(self) -> bool:
        return self._same_band.everywhere()

    def critical_value(self, posterior: Posterior) -> Array:
        return self._same_band.critical_value(posterior)

    def claim(self, sample: Sample) -> Claim:
        return self._same_band.claim(sample)

    def judge(self, batch: Batch) -> Outcomes:
        if (
            len(batch.x) > _MOST_SHARED
            or not same_weights(batch)
            or self.prior.is_hierarchical(self.c)
        ):
            return super().judge(batch)
        y, noise, level, unit = standardise(batch.y, batch.sigma)
        c, mean, sd = _spectrum(batch.x, noise[0], (batch.grid[0], batch.grid[-1])).fit(y, self.c)
        if self.simultaneous:
            # This band is judged between the design points too, so only the choice of c is shared.
            chosen = dict(zip(batch.replicates, c.tolist(), strict=True))
            return judge_each(lambda s: replace(self, c=chosen[s.replicate]).build(s), batch)
        q = studentised(self.normal_quantile(np.empty(0)), batch.freedom.overall)
        return judge_at_design(level + unit * mean, q * unit * sd, batch)
