"""What the sets around a posterior mean have in common."""

from functools import partial
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.model.parameters import PRIOR_SCALE
from bandviz.model.sample import Sample
from bandviz.priors.empirical import search_range
from bandviz.priors.pinned import weight_decay
from bandviz.priors.posterior import Posterior
from bandviz.priors.prior import Prior
from bandviz.priors.registry import Brownian
from bandviz.sets.base import Method
from bandviz.sets.results import Ball, Band
from bandviz.settings.kinds import Number

DRAWS = Number(
    "Curves drawn",
    "How many curves to draw at random from the posterior.",
    0,
    20,
    whole=True,
    display_only=True,
).default(0)


class BayesianBand(Method):
    family = "Credible bands"
    end_gap = 0.5

    c: float | str = PRIOR_SCALE
    draws: int = DRAWS

    def assumed_prior(self) -> Prior:
        return Brownian()

    def in_sniekers_model(self, sample: Sample) -> bool:
        """Whether the prior and the design are those of her theorems."""
        prior = self.assumed_prior()
        return isinstance(prior, Brownian) and prior.has_eigenbasis(sample)

    def obstacles(self, sample: Sample, result: Band | Ball | None = None) -> list[str]:
        if not self.in_sniekers_model(sample):
            return []
        result = result or self.build(sample)
        assert isinstance(result, Band)
        at_an_end = _scale_at_an_end(sample, result) if isinstance(self.c, str) else None
        return list(filter(None, [_pin_at_zero(sample, result), at_an_end]))


def _pin_at_zero(sample: Sample, band: Band) -> str | None:
    """Named where the pin's pull uses up half of the band's room at the first claimed point."""
    assert band.c is not None
    first = band.judged.argmax()
    start, n = float(sample.truth_at(np.zeros(1))[0]), sample.n
    pull = abs(start) * weight_decay(band.c, n) ** (-band.x[first] * (n + 0.5))
    if pull <= (band.upper[first] - band.centre[first]) / 2:
        return None
    return "The prior pins f(0) = 0, which pulls the band off the truth near x = 0."


def _scale_at_an_end(sample: Sample, band: Band) -> str | None:
    assert band.c is not None
    low, high = search_range(sample.n)
    if band.c >= high * (1 - 1e-6):
        return (
            f"ĉ is stuck at the top of its range, n/log n = {high:.3g}: against so little noise "
            "the fit is too stiff to follow the curve."
        )
    if band.c <= low * (1 + 1e-6) and not band.covers(sample):
        return (
            f"ĉ is stuck at the bottom of its range, log n/n = {low:.3g}: the curve was taken for "
            "noise, so the band is too narrow."
        )
    return None


def band_around(posterior: Posterior, grid: Array, width: Array, **more: Any) -> Band:
    """The band of half-width `width` around a single sample's posterior mean."""
    centre = posterior.mean_at(grid)[0]
    draw = partial(posterior.draws_at, grid)
    return Band(
        grid, centre, centre - width, centre + width, c=posterior.c.item(), draw=draw, **more
    )
