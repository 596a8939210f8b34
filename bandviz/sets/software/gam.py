"""The cubic smoothing spline's credible band, under the name by which most people know it."""

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.freedom import studentised
from bandviz.model.sample import Sample
from bandviz.priors.posterior import Posterior
from bandviz.priors.prior import Prior
from bandviz.priors.registry import Spline
from bandviz.sets.base import Claim, Outcomes
from bandviz.sets.credible.posterior import CredibleBand, Pointwise, PosteriorBand
from bandviz.sets.software.base import FamiliarBand, judge_at_design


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
        if self.simultaneous or not (fits := self.prior.fit_together(batch, self.c)):
            return super().judge(batch)
        q = studentised(self.normal_quantile(np.empty(0)), batch.freedom.overall)
        return judge_at_design(fits.mean, q * fits.sd, batch)
