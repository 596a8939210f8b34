"""A count of coverage, for a built-in truth or the user's own function."""

import time
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.coverage.causes import explanation
from bandviz.coverage.rate import (
    HIT,
    MEASURES,
    SIZE,
    Coverage,
    coverage_task,
    replicate_range,
    wilson_interval,
)
from bandviz.coverage.runner import Task, progress_bar, run_parts, warn_of_interruption
from bandviz.coverage.study import MonteCarlo
from bandviz.errors import InputError
from bandviz.fitting.answers import Answers
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import curve, level_line, ribbon
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene import Scene
from bandviz.scene.pin import Pinned, pin_label
from bandviz.scene.setup import DECORATIONS, Setup
from bandviz.sets.base import Claim, Method
from bandviz.wording import count, rate_text

# A miss needs the band itself, which costs far more than a hit.
_LARGEST_BATCH = 16

_POINTS_DRAWN = 300


def answers_task(method: Method, experiment: Experiment) -> Task:
    """For each replicate, whether the band covered, and whether all its answers were right."""
    if method.shape != "band":
        raise InputError(f"Answers are read from a band, and {method.named()} is a ball: probe it.")
    return Task(experiment, partial(_measure, method), _LARGEST_BATCH)


@dataclass
class Count(MonteCarlo):
    """A setup's coverage, in sums alone, so that any number of replicates fits in memory."""

    setup: Setup
    reps: int

    def __post_init__(self) -> None:
        self.task(0)

    @property
    def wanted(self) -> list[int]:
        return [self.reps]

    def width(self) -> int:
        return len(MEASURES)

    def task(self, part: int) -> Task:
        return coverage_task(self.setup.method, self.setup.experiment())

    @property
    def coverage(self) -> Coverage:
        return Coverage.of(self.tally[0])

    def terms(self) -> tuple[Claim, str]:
        """What the set promises, and why the count does or does not meet that."""
        return self.setup.method.claim(self.setup.sample()), explanation(self.setup, self.coverage)


class AnswersCount(Count):
    """How often all the answers that are read from a band are right."""

    def width(self) -> int:
        return 2

    def task(self, part: int) -> Task:
        return answers_task(self.setup.method, self.setup.experiment())

    @property
    def right(self) -> int:
        return int(self.tally[0, 2])


def with_pinned_hits(task: Task, pinned: Pinned) -> Task:
    """`task`, which is on the shown experiment, with the pinned band's hits as a first column."""
    paired = pinned.experiment()
    own = coverage_task(pinned.method, paired)

    def measure(batch: Batch) -> Array:
        return np.column_stack([own.measure(paired.pair(batch))[:, HIT], task.measure(batch)])

    return replace(task, measure=measure)


def all_right(method: Method, sample: Sample) -> bool:
    """A refuted band has no answers, and counts as wrong."""
    band = method.build_band(sample)
    answers = Answers.of(band)
    return answers is not None and all(map(all, answers.verdicts(band, sample).values()))


def _measure(method: Method, batch: Batch) -> Array:
    hits = method.judge(batch).hits
    right = [hit or all_right(method, batch.sample(row)) for row, hit in enumerate(hits)]
    return np.column_stack([hits, right]).astype(float)


def count_keys(setup: Setup) -> set[str]:
    """Without the settings that only choose or decorate the sample on show."""
    return setup.keys() - DECORATIONS - {"replicate"} | {"pin"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoverageResult(Coverage, Result):
    """`hits` of `reps`, their `rate` with its 95% Monte Carlo `interval`, and the `mean_size`."""

    # These are the rows of its `coverage_task`.
    outcomes: Array
    # The count of the band that `pin` describes, on the same replicates.
    pinned: "CoverageResult | None" = None

    __repr__ = Result.__repr__

    @classmethod
    def of_setup(cls, scene: Scene, setup: Setup, reps: int, executor: Executor | None) -> Self:
        wanted, began, batches = [replicate_range(0, reps)], time.perf_counter(), []
        try:
            with progress_bar(reps, wanted=bool(executor)) as bar:
                for _, batch in run_parts(Count(setup, reps).task, wanted, Task.run, executor):
                    batches.append(batch)
                    bar.update(len(batch))
        except KeyboardInterrupt:
            if not batches:
                raise
            warn_of_interruption(sum(map(len, batches)), reps)
        rows = np.concatenate(batches)
        totals = Coverage.of(np.array([len(rows), *rows.sum(axis=0), time.perf_counter() - began]))
        return cls(scene, setup, outcomes=rows, **vars(totals))

    def acting(self) -> set[str]:
        return count_keys(self.setup)

    @property
    def misses(self) -> Index:
        """The replicates that missed; `simulate(replicate=…)` shows one."""
        return np.flatnonzero(self.outcomes[:, HIT] == 0)

    @cached_property
    def answers_right(self) -> int:
        """In how many replicates every rise, fall, peak and trough read from the band was right."""
        task = answers_task(self.setup.method, self.setup.experiment())
        return int(task.rows(range(self.reps))[:, 1].sum())

    def columns(self) -> Columns:
        covered, sizes = self.outcomes[:, HIT].astype(int), self.outcomes[:, SIZE]
        return {"replicate": np.arange(self.reps), "covered": covered, "size": sizes}

    def summary(self) -> str:
        low, high = self.interval
        return (
            f"{self.setup.method.name} covered in {self.hits:,} of "
            f"{count(self.reps, 'replicate')}: {rate_text(self.rate)} "
            f"({rate_text(low)} to {rate_text(high)}), "
            f"with mean size {self.mean_size:.4g}\n"
            f"{self.claim.text}\n{explanation(self.setup, self)}"
        ) + (f"\nPinned: {self.pinned.summary()}" if self.pinned else "")

    def origin(self) -> Origin:
        method = self.setup.method
        title = f"{method.label} · covered in {self.hits:,} of {self.reps:,}"
        call = f"bandviz.count_coverage(reps={self.reps}, {{settings}})"
        name, keys = f"coverage {method.name}", self.acting()
        remarks = [f"pinned: {pin_label(self.scene.pin)}"] if self.pinned else []
        return Origin(self.scene, self.setup, title, name, keys, call, {"set"}, remarks=remarks)

    def _draw(self, look: Look) -> Figure:
        """The running rate."""
        reps = np.unique(np.geomspace(1, self.reps, _POINTS_DRAWN).round())
        hits = np.cumsum(self.outcomes[:, HIT])[reps.astype(int) - 1]
        low, high = np.array(list(map(wilson_interval, hits, reps))).T
        traces = [
            ribbon(reps, low, high, look, name="Monte Carlo interval"),
            curve(reps, hits / reps, look, "estimate", "covered so far"),
        ]
        if self.pinned and self.pinned.reps == self.reps:
            hits = np.cumsum(self.pinned.outcomes[:, HIT])[reps.astype(int) - 1]
            traces.append(curve(reps, hits / reps, look, "pinned", "pinned band", dash="5,3"))
        if (target := self.claim.target) is not None:
            traces.append(level_line(reps[[0, -1]], target, look, "model", "target", dash="dash"))
        layout = look.layout(
            xaxis=look.axis("replicates", type="log"),
            yaxis=look.axis("coverage", range=[0, 1.02], tickformat=".0%", automargin=True),
        )
        return {"data": traces, "layout": layout}
