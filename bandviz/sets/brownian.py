"""What the four sets around the Brownian posterior mean have in common."""

from functools import partial
from typing import Any

from bandviz.arrays import Array
from bandviz.bayes import eigenbasis
from bandviz.bayes.posterior import BrownianPosterior
from bandviz.sets.base import SetType
from bandviz.sets.results import Band


class BrownianSet(SetType):
    family = "Credible bands"

    def design(self, n: int) -> Array:
        return eigenbasis.design(n)


def band_around(posterior: BrownianPosterior, grid: Array, width: Array, **more: Any) -> Band:
    """The band of half-width `width` around a single sample's posterior mean."""
    centre = posterior.mean_at(grid)[0]
    draw = partial(posterior.draws_at, grid)
    return Band(
        grid, centre, centre - width, centre + width, c=posterior.c.item(), draw=draw, **more
    )
