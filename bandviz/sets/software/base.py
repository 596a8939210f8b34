"""What other software's bands share: the two kinds of interval, and where they are drawn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import special

from bandviz.arrays import Array
from bandviz.model.experiment import Batch
from bandviz.model.sample import Sample
from bandviz.sets.base import MethodAtLevel, Outcomes
from bandviz.sets.batched import chain_quantile
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice

# No gap between the points at which a band is drawn is much above this share of the domain.
_WIDEST_GAP = 1 / 200


class FamiliarBand(MethodAtLevel):
    family = "Bands from other software"
    # Whether the noise in a user's data is taken as constant when `scatter` is auto.
    one_noise_level: ClassVar[bool] = False

    intervals: str = Choice(
        "Intervals",
        "Pointwise intervals hold at each x by itself, as other software draws them. "
        "Simultaneous ones are widened to hold at all x at once.",
        {"pointwise": "Pointwise", "simultaneous": "Simultaneous"},
    ).default("pointwise")

    @property
    def simultaneous(self) -> bool:
        return self.intervals == "simultaneous"

    def normal_quantile(self, neighbour_correlation: Array) -> float:
        if self.simultaneous:
            return float(chain_quantile(1 - self.level, neighbour_correlation))
        return float(special.ndtri((1 + self.level) / 2))


@dataclass(frozen=True, eq=False)
class PlotPoints:
    """The design points, at which a band is judged, and points that fill its wider gaps."""

    x: Array
    fill: Array

    @classmethod
    def of(cls, sample: Sample) -> "PlotPoints":
        x, grid = sample.x, sample.grid
        even = np.linspace(x[0], x[-1], round(1 / _WIDEST_GAP) + 1)[1:-1]
        fill = np.setdiff1d(grid[np.searchsorted(grid, even)], x)
        gaps = np.diff(x)[np.searchsorted(x, fill) - 1]
        return cls(x, fill[gaps > _WIDEST_GAP * (x[-1] - x[0])])

    @property
    def points(self) -> Array:
        """The design points, then the fill points."""
        return np.concatenate([self.x, self.fill])

    def band(self, centre: Array, width: Array, **more: Any) -> Band:
        """From values at `points`."""
        order = np.argsort(self.points)
        centre, width, claimed = centre[order], width[order], order < len(self.x)
        return Band(self.points[order], centre, centre - width, centre + width, claimed, **more)


def judge_at_design(centre: Array, width: Array, batch: Batch) -> Outcomes:
    """For the bands `centre` ± `width`, (R, n)."""
    hits = (np.abs(centre - batch.truth) <= width).all(axis=1)
    return Outcomes(np.asarray(hits), width.mean(axis=1))
