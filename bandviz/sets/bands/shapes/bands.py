"""Bands under a shape: at most k local extremes, monotone, or convex."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.scene.catalogs import MAX_EXTREMES
from bandviz.sets.bands import pieces
from bandviz.sets.bands.shapes.convexity import convex_envelope
from bandviz.sets.bands.shapes.region import Region, confidence_region, interval_means
from bandviz.sets.bands.wording import AT_THE_DESIGN, REDRAWN, honest_claim, verdict
from bandviz.sets.base import Assumptions, Claim, Outcomes, SetType
from bandviz.sets.results import Band
from bandviz.wording import count

Bounds = tuple[Array, Array]


def _directions(curve: Array) -> Array:
    """The signs of the curve's steps, without those that are flat to rounding."""
    steps = np.diff(curve)
    return np.asarray(np.sign(steps[np.abs(steps) > 1e-12 * np.abs(curve).max()]))


def count_extremes(curve: Array) -> int:
    return int(np.count_nonzero(np.diff(_directions(curve))))


class ShapeBand(SetType):
    family = "Bands under an assumption"
    needs_regular = None
    # The region holds n log n numbers.
    max_n = 200_000
    covers = AT_THE_DESIGN

    @abstractmethod
    def shape_name(self, scene: Scene) -> str:
        """The assumption, to follow "f"."""

    @abstractmethod
    def bounds(self, scene: Scene, sample: Sample, region: Region) -> Bounds | None:
        """At the design points; None if no curve of the shape lies in the region."""

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        return honest_claim(scene, sample, f"If f {self.shape_name(scene)}", self.covers)

    def band(self, scene: Scene, sample: Sample, region: Region) -> Band:
        bounds = self.bounds(scene, sample, region)
        if bounds is None:
            reason = f"No curve that {self.shape_name(scene)} fits these data."
            return Band(sample.x, sample.y, region.low[1], region.high[1], refuted=reason)
        return Band(sample.x, (bounds[0] + bounds[1]) / 2, *bounds)

    def region(self, scene: Scene, sample: Sample) -> Region:
        self.check(scene, sample.n, sample.regular)
        return confidence_region(sample, scene.level)

    def build(self, scene: Scene, sample: Sample) -> Band:
        return self.band(scene, sample, self.region(scene, sample))


class Extremes(ShapeBand):
    name = "extremes"
    label = "Band with k extremes"
    settings = ("extremes", "level")

    def shape_name(self, scene: Scene) -> str:
        return f"has at most {count(scene.extremes, 'local extreme')}"

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.curve is None:
            return REDRAWN
        own = count_extremes(experiment.curve[experiment.design_index])
        return verdict(own <= scene.extremes, f"has {count(own, 'extreme')} over the design")

    def bounds(self, scene: Scene, sample: Sample, region: Region) -> Bounds | None:
        return pieces.envelope(region, scene.extremes)

    def build(self, scene: Scene, sample: Sample) -> Band:
        region = self.region(scene, sample)
        fewest = pieces.fewest_extremes(region, MAX_EXTREMES)
        bound = str(fewest) if fewest <= MAX_EXTREMES else f"more than {MAX_EXTREMES}"
        return replace(
            self.band(scene, sample, region), facts={"Lower confidence bound on k": bound}
        )

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        # The bound on k, which `build` adds, costs as much as the band.
        samples = [batch.sample(row) for row in range(len(batch))]
        bands = [ShapeBand.build(self, scene, sample) for sample in samples]
        hits = [band.covers(sample) for band, sample in zip(bands, samples, strict=True)]
        return Outcomes(np.array(hits), np.array([band.size for band in bands]))


class Monotone(ShapeBand):
    name = "monotone"
    label = "Monotone band"
    settings = ("mirror", "level")
    covers = "the whole curve from the first design point to the last"

    def shape_name(self, scene: Scene) -> str:
        return "never rises" if scene.mirror else "never falls"

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.curve is None:
            return REDRAWN
        if (_directions(experiment.curve) == (-1 if scene.mirror else 1)).all():
            return verdict(True, self.shape_name(scene))
        return verdict(False, "rises somewhere" if scene.mirror else "falls somewhere")

    def bounds(self, scene: Scene, sample: Sample, region: Region) -> Bounds | None:
        return pieces.envelope(region, 0, (not scene.mirror,))

    def band(self, scene: Scene, sample: Sample, region: Region) -> Band:
        """Between two design points the curve lies between the outer of their bounds."""
        band = super().band(scene, sample, region)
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
    name = "convex"
    label = "Convex band"
    settings = ("mirror", "level")
    max_n = 20_000

    def shape_name(self, scene: Scene) -> str:
        return "is concave" if scene.mirror else "is convex"

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.curve is None:
            return REDRAWN
        x, curve = experiment.x, experiment.curve[experiment.design_index]
        share = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
        sag = (1 - share) * curve[:-2] + share * curve[2:] - curve[1:-1]
        holds = bool(((-sag if scene.mirror else sag) >= -1e-12 * np.abs(curve).max()).all())
        shape = self.shape_name(scene)
        return verdict(holds, shape if holds else shape.replace("is", "is not"))

    def bounds(self, scene: Scene, sample: Sample, region: Region) -> Bounds | None:
        x = sample.x - sample.x[0]
        centres = interval_means(sample, x) | {1: x}
        if not scene.mirror:
            return convex_envelope(region, x, centres)
        flipped = convex_envelope(region.negated(), x, centres)
        return None if flipped is None else (-flipped[1], -flipped[0])
