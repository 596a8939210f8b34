"""What the four sets around the Brownian posterior mean have in common."""

from functools import partial
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.priors import eigenbasis
from bandviz.priors.empirical import search_range
from bandviz.priors.pinned import BrownianPosterior, weight_decay
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.base import SetType
from bandviz.sets.results import Ball, Band
from bandviz.wording import signed


class BrownianSet(SetType):
    family = "Credible bands"

    def design(self, n: int) -> Array:
        return eigenbasis.design(n)

    def obstacles(self, scene: Scene, sample: Sample, result: Band | Ball) -> list[str]:
        if "prior" in self.settings and scene.prior == "spline":
            return []
        assert isinstance(result, Band)
        at_an_end = _scale_at_an_end(sample, result) if isinstance(scene.c, str) else None
        return list(filter(None, [_pin_at_zero(sample, result), at_an_end]))


def _pin_at_zero(sample: Sample, band: Band) -> str | None:
    """Named where the pin's pull uses up half of the band's room at the first claimed point."""
    assert band.c is not None
    first = band.judged.argmax()
    start, n = float(sample.truth_at(np.zeros(1))[0]), sample.n
    pull = abs(start) * weight_decay(band.c, n) ** (-band.x[first] * (n + 0.5))
    if pull <= (band.upper[first] - band.centre[first]) / 2:
        return None
    return (
        f"The prior pins f(0) = 0, but this truth starts at {signed(start)}: that pulls the band "
        "off it near x = 0."
    )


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


def band_around(posterior: BrownianPosterior, grid: Array, width: Array, **more: Any) -> Band:
    """The band of half-width `width` around a single sample's posterior mean."""
    centre = posterior.mean_at(grid)[0]
    draw = partial(posterior.draws_at, grid)
    return Band(
        grid, centre, centre - width, centre + width, c=posterior.c.item(), draw=draw, **more
    )
