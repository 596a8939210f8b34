"""Bands under a shape: at most k local extremes, monotone, or convex."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from bandviz.arrays import Array, below_chord
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.sets.assuming import multiscale
from bandviz.sets.assuming.multiscale import Region
from bandviz.sets.base import (
    Assumptions,
    Claim,
    MethodAtLevel,
    Outcomes,
    UnderCorrelation,
    judge_each,
)
from bandviz.sets.requirements import AT_THE_DESIGN, REDRAWN, honest_claim, verdict
from bandviz.sets.results import Band
from bandviz.settings.kinds import Number, Switch
from bandviz.wording import count

MAX_EXTREMES = 50
Bounds = tuple[Array, Array]
MIRROR = Switch("Mirror image", "Assume falling in place of rising, concave of convex.").default(
    False
)


def _directions(curve: Array) -> Array:
    """The signs of the curve's steps, without those that are flat to rounding."""
    steps = np.diff(curve)
    return np.asarray(np.sign(steps[np.abs(steps) > 1e-12 * np.abs(curve).max()]))


def count_extremes(curve: Array) -> int:
    return int(np.count_nonzero(np.diff(_directions(curve))))


def extremes_facts(fewest: int) -> dict[str, str]:
    bound = str(fewest) if fewest <= MAX_EXTREMES else f"more than {MAX_EXTREMES}"
    return {"Lower confidence bound on k": bound}


class ShapeBand(MethodAtLevel):
    """The envelope of the curves of a shape that keep within bounds on their local means.

    On every run of 1, 2, 4, … or n adjacent points, f's weighted mean lies within q standard errors
    of Y's. q is the Hunter–Worsley quantile at α/M, where M counts the lengths.

    References
    ----------
    Genovese and Wasserman, Uniform Confidence Sets for Nonparametric Regression (talk). The
    construction is ours.
    """

    under_correlation = UnderCorrelation.WIDENS
    family = "Bands under an assumption"
    # The region holds n log n numbers.
    max_n = 200_000
    covers: ClassVar[str] = AT_THE_DESIGN

    def shape_name(self) -> str:
        """The assumption, to follow "f"."""
        raise NotImplementedError

    def bounds(self, sample: Sample, region: Region) -> Bounds | None:
        """At the design points; None if no curve of the shape lies in the region."""
        raise NotImplementedError

    def shape_of(self, experiment: Experiment, curve: Array) -> Assumptions:
        """Whether the truth, which is `curve` on the experiment's grid, has the shape."""
        raise NotImplementedError

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return REDRAWN if experiment.curve is None else self.shape_of(experiment, experiment.curve)

    def claim(self, sample: Sample) -> Claim:
        return honest_claim(self.level, sample, f"If f {self.shape_name()}", self.covers)

    def band(self, sample: Sample, region: Region) -> Band:
        bounds = self.bounds(sample, region)
        if bounds is None:
            return self.empty_band(sample, region)
        return Band(sample.x, (bounds[0] + bounds[1]) / 2, *bounds)

    def empty_band(self, sample: Sample, region: Region) -> Band:
        reason = f"No curve that {self.shape_name()} fits these data."
        return Band(sample.x, sample.y, region.low[1], region.high[1], refuted=reason)

    def build(self, sample: Sample) -> Band:
        return self.band(sample, multiscale.confidence_region(sample, self.level))


class Extremes(ShapeBand):
    """The union of the monotone bounds over all cuts of the design into k + 1 pieces."""

    name = "extremes"
    label = "k-extremes band (few turns)"

    extremes: int = Number(
        "Local extremes k",
        "The most peaks and troughs assumed.",
        0,
        MAX_EXTREMES,
        whole=True,
        slider=(0, 12),
    ).default(1)

    def shape_name(self) -> str:
        return f"has at most {count(self.extremes, 'local extreme')}"

    def shape_of(self, experiment: Experiment, curve: Array) -> Assumptions:
        own = count_extremes(curve[experiment.design_index])
        return verdict(own <= self.extremes, f"has {count(own, 'extreme')} over the design")

    def bounds(self, sample: Sample, region: Region) -> Bounds | None:
        return multiscale.envelope(region, self.extremes)

    def build(self, sample: Sample) -> Band:
        region = multiscale.confidence_region(sample, self.level)
        fewest = multiscale.fewest_extremes(region, MAX_EXTREMES)
        return replace(self.band(sample, region), facts=extremes_facts(fewest))

    def judge(self, batch: Batch) -> Outcomes:
        # The bound on k, which `build` adds, costs as much as the band.
        return judge_each(super().build, batch)


class Monotone(ShapeBand):
    """A rising f is above every lower bound to its left and below every upper one to its right."""

    name = "monotone"
    label = "Monotone band (rising or falling)"
    covers = "the whole curve from the first design point to the last"

    mirror: bool = MIRROR

    def shape_name(self) -> str:
        return "never rises" if self.mirror else "never falls"

    def shape_of(self, experiment: Experiment, curve: Array) -> Assumptions:
        if (_directions(curve) == (-1 if self.mirror else 1)).all():
            return verdict(True, self.shape_name())
        return verdict(False, "rises somewhere" if self.mirror else "falls somewhere")

    def bounds(self, sample: Sample, region: Region) -> Bounds | None:
        return multiscale.envelope(region, 0, (not self.mirror,))

    def band(self, sample: Sample, region: Region) -> Band:
        """Between two design points the curve lies between the outer of their bounds."""
        band = super().band(sample, region)
        x = sample.grid[(sample.x[0] <= sample.grid) & (sample.grid <= sample.x[-1])]
        right = np.searchsorted(sample.x, x)
        left = right - (sample.x[right] > x)
        return Band(
            x,
            np.interp(x, sample.x, band.centre),
            np.minimum(band.lower[left], band.lower[right]),
            np.maximum(band.upper[left], band.upper[right]),
            refuted=band.refuted,
        )


class Convex(ShapeBand):
    """Above, the convex hull of the upper bounds; below, lines from it through the lower bounds."""

    name = "convex"
    label = "Convex band (bending one way)"
    max_n = 20_000

    mirror: bool = MIRROR

    def shape_name(self) -> str:
        return "is concave" if self.mirror else "is convex"

    def shape_of(self, experiment: Experiment, curve: Array) -> Assumptions:
        sag = below_chord(experiment.x, curve[experiment.design_index])
        holds = bool(((-sag if self.mirror else sag) >= -1e-12 * np.abs(curve).max()).all())
        shape = self.shape_name()
        return verdict(holds, shape if holds else shape.replace("is", "is not"))

    def bounds(self, sample: Sample, region: Region) -> Bounds | None:
        x = sample.x - sample.x[0]
        centres = multiscale.interval_means(sample, x) | {1: x}
        if not self.mirror:
            return multiscale.convex_envelope(region, x, centres)
        flipped = multiscale.convex_envelope(region.negated(), x, centres)
        return None if flipped is None else (-flipped[1], -flipped[0])
