"""The coverage engine: judge replicates in batches of bounded size."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.scene import Scene
from bandviz.scene.core import MAX_REPLICATE
from bandviz.sets.base import Outcomes
from bandviz.sets.registry import SETS
from bandviz.analysis.setup import scene_experiment

# Observations in one batch: enough to amortise Python, few enough to stay in the cache.
_BATCH_VALUES = 2**15
_MOST_ROWS = 256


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
    def of(cls, sums: Array, seconds: float) -> "Coverage":
        """From the total of `outcome_sums` over the batches."""
        reps, hits, total, squares, refuted = sums.tolist()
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


def outcome_sums(scene: Scene, outcomes: Outcomes) -> Array:
    """Replicates, hits, sum of sizes, sum of their squares, and refutations."""
    sizes = outcomes.sizes
    refuted = np.sum(sizes == 0) if SETS[scene.set].shape == "band" else 0
    return np.array([len(sizes), outcomes.hits.sum(), sizes.sum(), sizes @ sizes, refuted])


def wilson_interval(hits: int, reps: int) -> tuple[float, float]:
    """A 95% Monte Carlo interval for the coverage, sound near 0 and 1 too."""
    z = 1.959964
    centre = (hits + z**2 / 2) / (reps + z**2)
    half = z * (hits * (reps - hits) / reps + z**2 / 4) ** 0.5 / (reps + z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def replicate_range(start: object, count: object) -> range:
    """`count` replicates from number `start`, checked."""
    for name, value, low in (("start", start, 0), ("reps", count, 1)):
        whole = isinstance(value, Integral) and not isinstance(value, bool)
        if not (whole and low <= value <= MAX_REPLICATE):  # type: ignore[operator]
            raise InputError(f"{name} must be a whole number from {low} to {MAX_REPLICATE:,}.")
    assert isinstance(start, Integral)
    assert isinstance(count, Integral)
    return range(int(start), int(start) + int(count))


def batches(
    experiment: Experiment, replicates: range, seconds: float | None = None
) -> Iterator[Batch]:
    """The replicates in order. Given `seconds`, stop after about that long, but after one at least.

    The time that the caller spends on each batch counts, and sizes the next one.
    """
    most = int(np.clip(_BATCH_VALUES // len(experiment.x), 1, _MOST_ROWS))
    began, done, rows = time.perf_counter(), 0, most if seconds is None else 1
    while done < len(replicates):
        batch = experiment.batch(replicates[done : done + rows])
        yield batch
        done += len(batch)
        if seconds is not None:
            spent = time.perf_counter() - began
            if spent >= seconds:
                return
            rows = int(np.clip(done * (seconds - spent) / max(spent, 1e-9), 1, most))


def judge_replicates(
    scene: Scene,
    replicates: range,
    seconds: float | None = None,
    experiment: Experiment | None = None,
) -> Outcomes:
    """Outcomes of `replicates`, or of as many of the first ones as fit in `seconds`."""
    source = batches(experiment or scene_experiment(scene), replicates, seconds)
    parts = [SETS[scene.set].judge(scene, batch) for batch in source]
    return Outcomes(
        np.concatenate([part.hits for part in parts]),
        np.concatenate([part.sizes for part in parts]),
    )


def run_coverage(
    scene: Scene,
    reps: int,
    experiment: Experiment | None = None,
    progress: Callable[[int], object] | None = None,
) -> Coverage:
    """Judge replicates 0 to `reps` − 1 in constant memory, telling `progress` each batch's size."""
    replicates = replicate_range(0, reps)
    experiment = experiment or scene_experiment(scene)
    began, sums = time.perf_counter(), np.zeros(5)
    for batch in batches(experiment, replicates):
        sums += outcome_sums(scene, SETS[scene.set].judge(scene, batch))
        if progress:
            progress(len(batch))
    return Coverage.of(sums, time.perf_counter() - began)
