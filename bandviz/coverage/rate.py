"""How often a set covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.runner import Task
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.plotting.look import Look
from bandviz.sets.base import Method

# What `coverage_task` measures on each replicate.
HIT, SIZE, SQUARED_SIZE, REFUTED = MEASURES = range(4)
SIZE_NAMES = {"band": "mean half-width", "ball": "mean radius"}


@dataclass(frozen=True)
class Coverage:
    """A coverage study. Sizes are mean half-widths for a band and radii for a ball.

    A sample that refutes a band's assumption is a miss, and has no size: the sizes are those of
    the sets that were built, and NaN if none was.
    """

    reps: int
    hits: int
    mean_size: float
    rms_size: float
    seconds: float
    refuted: int = 0

    @classmethod
    def of(cls, sums: Array) -> "Coverage":
        """From the `sums` of a `coverage_task`."""
        reps, hits, total, squares, refuted, seconds = sums.tolist()
        built = reps - refuted or np.nan
        return cls(
            int(reps), int(hits), total / built, (squares / built) ** 0.5, seconds, int(refuted)
        )

    @property
    def built(self) -> int:
        return self.reps - self.refuted

    @property
    def rate(self) -> float:
        return self.hits / self.reps

    @property
    def whole_percent(self) -> int:
        """The rate, rounded down so that 100 means no miss at all."""
        return 100 * self.hits // self.reps

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.hits, self.reps)


def coverage_task(method: Method, experiment: Experiment) -> Task:
    # A method that judges one sample at a time may take a second for each.
    batched = type(method).judge is not Method.judge
    return Task(experiment, partial(_measure, method), 256 if batched else 1)


def _measure(method: Method, batch: Batch) -> Array:
    outcomes = method.judge(batch)
    sizes, refuted = outcomes.sizes, (outcomes.sizes == 0) & (method.shape == "band")
    return np.column_stack([outcomes.hits, sizes, sizes**2, refuted])


def wilson_interval(hits: int, reps: int) -> tuple[float, float]:
    """A 95% Monte Carlo interval for the coverage, sound near 0 and 1 too."""
    z = 1.959964
    centre = (hits + z**2 / 2) / (reps + z**2)
    half = z * (hits * (reps - hits) / reps + z**2 / 4) ** 0.5 / (reps + z**2)
    # Rounding would leave an end a hair short of 0 or 1.
    return centre - half if hits else 0.0, centre + half if hits < reps else 1.0


def replicate_range(start: object, count: object) -> range:
    """`count` replicates from number `start`, checked."""
    for name, value, low in (("start", start, 0), ("reps", count, 1)):
        whole = isinstance(value, Integral) and not isinstance(value, bool)
        if not (whole and low <= value <= MAX_REPLICATE):  # type: ignore[operator]
            raise InputError(f"{name} must be a whole number from {low} to {MAX_REPLICATE:,}.")
    assert isinstance(start, Integral)
    assert isinstance(count, Integral)
    return range(int(start), int(start) + int(count))


def whiskers(results: Sequence[Coverage | None], look: Look, role: str) -> dict[str, Any]:
    """Monte Carlo intervals, as a trace's `error_x` or `error_y`."""
    below = [r.rate - r.interval[0] if r else 0 for r in results]
    above = [r.interval[1] - r.rate if r else 0 for r in results]
    style = {"color": look.colour(role, 0.7), "thickness": 1.5 * look.scale, "width": 3}
    return {"array": above, "arrayminus": below, **style}
