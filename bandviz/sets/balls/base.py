"""What the balls share: one batched fit serves both `build` and `judge`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bandviz.arrays import Array, Mask, below_chord, share_between_neighbours
from bandviz.model.correlation import correlate
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.parameters import WHITE_NOISE, Condition
from bandviz.model.sample import Sample
from bandviz.sets.balls.cosines import Cosines, affordable_terms, orthonormal_cosines
from bandviz.sets.balls.pivot import Pivot
from bandviz.sets.base import (
    Assumptions,
    Claim,
    Guarantee,
    MethodAtLevel,
    Outcomes,
    UnderCorrelation,
)
from bandviz.sets.results import Ball, Metric
from bandviz.settings.kinds import Choice, Number
from bandviz.wording import percent

# Off the regular design, a centre has at most this many cosines.
_MOST_TERMS = 512
FINE_DETAIL = "A ripple as fine as the points' spacing is taken for noise."


@dataclass(frozen=True, eq=False)
class Samples:
    """R samples `y` (R, n) that share a design and a metric."""

    x: Array
    y: Array
    metric: Metric
    # The noise level (R,) in the metric's units: σ in a balanced sample, and otherwise 1.
    sigma: Array
    balanced: bool
    freedom: DegreesOfFreedom = KNOWN

    @classmethod
    def of(cls, sample: Sample) -> "Samples":
        x, y = sample.x, sample.y[None]
        if sample.correlation:
            scale = (correlate(np.eye(sample.n), sample.correlation) * sample.sigma).T
        elif sample.balanced:
            return cls(x, y, Metric(), np.array([sample.sigma]), True, sample.freedom)
        else:
            scale = np.broadcast_to(sample.sigma, x.shape)
        return cls(x, y, Metric(scale), np.ones(1), False, sample.freedom)

    @property
    def n(self) -> int:
        return len(self.x)

    def cosines(self) -> Cosines:
        if self.balanced:
            return Cosines(self.n, self.metric)
        terms = affordable_terms(self.n, min(self.n // 2, _MOST_TERMS))
        return Cosines(self.n, self.metric, orthonormal_cosines(self.x, self.metric, terms))

    def absorbed_bias(self, variance: Array) -> Array:
        """How much of the estimated `variance` (R,) is really the curve's jumps and spikes.

        Such features inflate the mean square of the residuals from the neighbours' line far
        more than their mean absolute value, which for Gaussian noise estimates the same σ.
        """
        if self.freedom.known:
            return np.zeros(len(self.y))
        x, y, scale = self.x, self.y, self.metric.scale
        if self.metric.correlated:
            y, scale = self.metric.whiten(y - y.mean(axis=1, keepdims=True)), np.ones(1)
        errors = np.broadcast_to(scale, x.shape)
        after = share_between_neighbours(x)
        spread = np.hypot(errors[1:-1], np.hypot((1 - after) * errors[:-2], after * errors[2:]))
        robust = np.pi / 2 * np.mean(np.abs(below_chord(x, y)) / spread, axis=1) ** 2
        return np.asarray(np.maximum(variance - robust, 0))


def split_by_metric(batch: Batch) -> Iterator[tuple[Samples, Array]]:
    """The batch in order, in groups that share a metric, each with its truth."""
    x, y = batch.x, batch.y
    if batch.balanced and not batch.correlation.any():
        yield Samples(x, y, Metric(), batch.sigma[:, 0], True, batch.freedom), batch.truth
    elif batch.same_noise:
        yield replace(Samples.of(batch.sample(0)), y=y, sigma=np.ones(len(y))), batch.truth
    else:
        yield from zip(map(Samples.of, batch.samples()), batch.truth[:, None], strict=True)


@dataclass(frozen=True, eq=False)
class Balls:
    """R balls: `centres` (R, n) and `radii` (R,)."""

    centres: Array
    radii: Array

    def cover(self, samples: Samples, truth: Array) -> Mask:
        return samples.metric.norm(truth - self.centres) <= self.radii

    def ball(self, samples: Samples, row: int | np.intp) -> Ball:
        return Ball(samples.x, self.centres[row], float(self.radii[row]), metric=samples.metric)


RADIUS = Choice(
    "Radius",
    "The corrected radius allows for the fitted shrinkage and for small samples; the "
    "published one is Genovese and Wasserman's.",
    {"corrected": "Corrected", "published": "Published"},
).default("corrected")


class BallSet(MethodAtLevel):
    shape = "ball"
    under_correlation = UnderCorrelation.MODELS
    # Correlated noise is whitened by a dense Cholesky factor.
    max_correlated_n: ClassVar[int | None] = 1000
    family = "Confidence balls"
    # An exact ball holds its level at every n when the noise is known.
    exact: ClassVar[bool] = False
    # A centre that smooths leaves out the data's finest detail.
    smooths: ClassVar[bool] = True

    surface: int = Number(
        "Surface curves",
        "How many curves to draw from the ball's surface.",
        0,
        9,
        whole=True,
        display_only=True,
    ).default(3)

    def claim(self, sample: Sample) -> Claim:
        plain = sample.balanced and not sample.correlation
        units = "" if plain else " in units of the noise"
        level = percent(self.level)
        # On the regular design a pivot allows for its own estimate of σ.
        if not sample.noise_known and (self.exact or not plain):
            guarantee = Guarantee.APPROXIMATE
            odds = f"about {level} or more, allowing for the estimated noise"
        elif self.exact:
            guarantee, odds = Guarantee.FINITE_SAMPLE, f"at least {level} at every n"
        else:
            guarantee, odds = Guarantee.ASYMPTOTIC, f"tending to {level} or more as n grows"
        text = (
            f"Under {sample.noise_words}, the curve at the design points lies within the radius "
            f"of the centre, in root-mean-square distance{units}, with probability {odds}."
        )
        if self.smooths and not sample.freedom.known:
            text += f" {FINE_DETAIL}"
        return Claim(text, guarantee, self.level)

    def fit(self, samples: Samples) -> Balls:
        raise NotImplementedError

    def build(self, sample: Sample) -> Ball:
        samples = Samples.of(sample)
        return self.fit(samples).ball(samples, 0)

    def fit_batch(self, batch: Batch) -> Iterator[tuple[Samples, Balls, Array]]:
        """The batch in order, in groups that share a metric, each with its balls and its truth."""
        return ((samples, self.fit(samples), truth) for samples, truth in split_by_metric(batch))

    def judge(self, batch: Batch) -> Outcomes:
        hits, sizes = [], []
        for samples, balls, truth in self.fit_batch(batch):
            hits.append(balls.cover(samples, truth))
            sizes.append(balls.radii)
        return Outcomes(np.concatenate(hits), np.concatenate(sizes))


class ExactBall(BallSet):
    """A ball that needs nothing of the curve, only Gaussian noise of a known level."""

    exact = True
    conditions = WHITE_NOISE | {Condition.KNOWN_SIGMA}

    def assumptions(self, experiment: Experiment) -> Assumptions:
        return Assumptions(True, "It assumes nothing of the curve, only Gaussian noise of known σ.")


class PivotSet(BallSet):
    """A ball whose radius comes from a pivot."""

    radius: str = RADIUS

    def level_caveat(self, experiment: Experiment) -> str:
        if experiment.estimator:
            return (
                "Estimating the noise assumes that the curve's finest detail is negligible; "
                "with many jumps or spikes the ball may fall short."
            )
        if self.radius == "published":
            return "The level is a limit, and at this n the published radius may fall short."
        return "The level is proved only as n grows; for small n it rests on simulations."

    def estimate(self, samples: Samples) -> tuple[Pivot, Array]:
        """The pivot without a finite-sample correction, and the centres (R, n)."""
        raise NotImplementedError

    def correct(self, pivot: Pivot, samples: Samples) -> Pivot:
        """The pivot of the corrected radius."""
        raise NotImplementedError

    def shrink(self, samples: Samples) -> tuple[Pivot, Array]:
        """The pivot of the chosen radius, and the centres (R, n)."""
        pivot, centres = self.estimate(samples)
        if self.radius == "published":
            return replace(pivot, optimism=0.0), centres
        return self.correct(pivot, samples), centres

    def pivot(self, sample: Sample) -> Pivot:
        """One sample's coefficients, shrinkage and risk estimate, with R = 1."""
        return self.shrink(Samples.of(sample))[0]

    def pivot_values(self, batch: Batch) -> Array:
        """(loss − S)/√V for each replicate. The ball misses only above the critical value."""
        values = []
        for samples, truth in split_by_metric(batch):
            pivot, centres = self.shrink(samples)
            loss = samples.metric.norm(truth - centres) ** 2
            values.append(pivot.standardise(loss))
        return np.concatenate(values)

    def fit(self, samples: Samples) -> Balls:
        pivot, centres = self.shrink(samples)
        return Balls(centres, self.radii(pivot))

    def radii(self, pivot: Pivot) -> Array:
        floor = pivot.floor(self.level) if self.radius == "corrected" else 0
        return np.sqrt(np.maximum(pivot.squared_radius(self.level), floor))
