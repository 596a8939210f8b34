"""What the four balls share: one batched fit serves both `build` and `judge`."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.balls.cosines import Cosines
from bandviz.sets.balls.pivot import Pivot
from bandviz.sets.base import Assumptions, Claim, Guarantee, Outcomes, SetType
from bandviz.model.freedom import KNOWN, Doubt
from bandviz.sets.metric import Metric
from bandviz.sets.results import Ball
from bandviz.wording import percent

FINE_DETAIL = "A ripple as fine as the points' spacing is taken for noise."


@dataclass(frozen=True, eq=False)
class Rows:
    """R samples `y` (R, n) that share a design and a metric."""

    x: Array
    y: Array
    metric: Metric
    # The noise level as the metric sees it, (R,): σ on the regular design, and 1 off it.
    sigma: Array
    sigma_known: bool
    regular: bool
    doubt: Doubt = KNOWN

    @classmethod
    def of(cls, sample: Sample) -> "Rows":
        x, y, known, doubt = sample.x, sample.y[None], sample.sigma_known, Doubt.of(sample)
        if sample.regular:
            return cls(x, y, Metric(), np.array([sample.sigma]), known, True, doubt)
        metric = Metric(np.asarray(sample.sigma, dtype=float))
        return cls(x, y, metric, np.ones(1), known, False, doubt)

    @property
    def n(self) -> int:
        return len(self.x)

    def cosines(self) -> Cosines:
        return Cosines.regular(self.n) if self.regular else Cosines.weighted(self.x, self.metric)

    def hidden_bias(self, variance: Array) -> Array:
        """How much of the estimated `variance` (R,) is really the curve's jumps and spikes.

        They inflate the mean square of the residuals from the neighbours' line far more than their
        mean size, which for Gaussian noise estimates the same σ.
        """
        if self.sigma_known:
            return np.zeros(len(self.y))
        x, y, errors = self.x, self.y, np.broadcast_to(self.metric.scale, self.x.shape)
        after = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
        residuals = y[:, 1:-1] - y[:, :-2] - after * (y[:, 2:] - y[:, :-2])
        spread = np.hypot(errors[1:-1], np.hypot((1 - after) * errors[:-2], after * errors[2:]))
        robust = np.pi / 2 * np.mean(np.abs(residuals) / spread, axis=1) ** 2
        return np.asarray(np.maximum(variance - robust, 0))


def split(batch: Batch) -> Iterator[tuple[Rows, Array]]:
    """The batch in order, in groups that share a metric, each with its truth."""
    x, y, known = batch.x, batch.y, batch.sigma_known
    if batch.experiment.regular:
        doubt = Doubt.of(batch.experiment)
        yield Rows(x, y, Metric(), batch.sigma[:, 0], known, True, doubt), batch.truth
    elif known:
        yield Rows(x, y, Metric(batch.sigma[0]), np.ones(len(y)), known, False), batch.truth
    else:
        for row in range(len(batch)):
            yield Rows.of(batch.sample(row)), batch.truth[row : row + 1]


@dataclass(frozen=True, eq=False)
class Fits:
    """R balls: `centres` (R, n) and `radii` (R,)."""

    centres: Array
    radii: Array

    def ball(self, rows: Rows, row: int) -> Ball:
        return Ball(rows.x, self.centres[row], float(self.radii[row]), metric=rows.metric)


class BallSet(SetType):
    shape = "ball"
    family = "Confidence balls"
    # Whether the level holds at every n when the noise is known.
    exact: ClassVar[bool] = False
    # Whether the centre leaves out the data's finest detail.
    smooths: ClassVar[bool] = True

    def claim(self, scene: Scene, sample: Sample) -> Claim:
        units = "" if sample.regular else " in units of the noise"
        level = percent(scene.level)
        # On the regular design a pivot allows for its own estimate of σ.
        if not sample.sigma_known and (self.exact or not sample.regular):
            guarantee = Guarantee.APPROXIMATE
            odds = f"about {level} or more, allowing for the estimated noise"
        elif self.exact:
            guarantee, odds = Guarantee.FINITE_SAMPLE, f"at least {level} at every n"
        else:
            guarantee, odds = Guarantee.ASYMPTOTIC, f"tending to {level} as n grows"
        text = (
            "Under independent normal noise, the curve at the design points lies within the radius "
            f"of the centre, in root-mean-square distance{units}, with probability {odds}."
        )
        if self.smooths and not sample.sigma_known:
            text += f" {FINE_DETAIL}"
        return Claim(text, guarantee, scene.level)

    @abstractmethod
    def fit(self, scene: Scene, rows: Rows) -> Fits: ...

    @abstractmethod
    def build(self, scene: Scene, sample: Sample) -> Ball: ...

    def judge(self, scene: Scene, batch: Batch) -> Outcomes:
        hits, sizes = [], []
        for rows, truth in split(batch):
            fits = self.fit(scene, rows)
            hits.append(rows.metric.norm(truth - fits.centres) <= fits.radii)
            sizes.append(fits.radii)
        return Outcomes(np.concatenate(hits), np.concatenate(sizes))


class ExactBall(BallSet):
    """A ball that needs nothing of the curve, only Gaussian noise of a known level."""

    exact = True
    settings = ("level", "surface")
    needs_regular = None

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.estimate_noise:
            return Assumptions(
                False, "The proof needs the noise level known; here it is estimated."
            )
        return Assumptions(True, "It assumes nothing of the curve, only Gaussian noise of known σ.")


class PivotSet(BallSet):
    """A ball whose radius comes from a pivot."""

    @abstractmethod
    def shrink(self, scene: Scene, rows: Rows) -> tuple[Pivot, Array]:
        """The pivot, and the centres (R, n)."""

    def pivot(self, scene: Scene, sample: Sample) -> Pivot:
        """One sample's coefficients, shrinkage and risk estimate, with R = 1."""
        return self.shrink(scene, Rows.of(sample))[0]

    def pivot_values(self, scene: Scene, batch: Batch) -> Array:
        """(loss − S)/√V for each replicate. The ball misses only where it exceeds z."""
        values = []
        for rows, truth in split(batch):
            pivot, centres = self.shrink(scene, rows)
            loss = rows.metric.norm(truth - centres) ** 2
            values.append(pivot.standardise(loss, scene.radius == "corrected"))
        return np.concatenate(values)

    def fit(self, scene: Scene, rows: Rows) -> Fits:
        pivot, centres = self.shrink(scene, rows)
        return Fits(centres, scene_radius(scene, pivot))


def scene_radius(scene: Scene, pivot: Pivot) -> Array:
    return pivot.radius(scene.level, scene.radius == "corrected")
