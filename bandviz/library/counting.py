"""Coverage for a built-in truth or the user's own function."""

import time
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.analysis.answers import answers_task
from bandviz.analysis.coverage import HIT, SIZE, Coverage, replicate_range, wilson_interval
from bandviz.analysis.parallel import run_parts
from bandviz.analysis.runner import Task
from bandviz.analysis.setup import Setup
from bandviz.analysis.studies.study import SetupStudy
from bandviz.arrays import Array, Index
from bandviz.figures.look import Figure, Look
from bandviz.figures.traces import curve, level_line, ribbon
from bandviz.library.arguments import Curve, resolve, warn_of_unused, with_non_defaults
from bandviz.library.origin import Origin
from bandviz.library.progress import progress_bar, warn_of_interruption
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.scene import Scene
from bandviz.sets.plugin import BandFunction
from bandviz.wording import count, rate_text

_POINTS_DRAWN = 300


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoverageResult(Coverage, Result):
    """`hits` of `reps`, their `rate` with its 95% Monte Carlo `interval`, and the `mean_size`."""

    # These are the rows of its `coverage_task`.
    outcomes: Array
    # The count of the band that `pin` describes, on the same replicates.
    pinned: "CoverageResult | None" = None

    __repr__ = Result.__repr__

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
            f"{self.claim.text}\n{self.setup.explain(self.sample).after_count(self.interval)}"
        ) + (f"\nPinned: {self.pinned.summary()}" if self.pinned else "")

    def origin(self) -> Origin:
        method = self.setup.method
        keys = _keys_of_a_count(self.setup)
        title = f"{method.label} · covered in {self.hits:,} of {self.reps:,}"
        call = f"bandviz.count_coverage(reps={self.reps}, {{settings}})"
        return Origin(self.scene, self.setup, title, f"coverage {method.name}", keys, call, {"set"})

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


def count_coverage(
    truth: Curve = "series",
    reps: int = 1000,
    *,
    set: str | BandFunction = "sniekers",
    n: int = 500,
    sigma: float = 1.0,
    level: float = 0.95,
    seed: int = 0,
    executor: Executor | None = None,
    **settings: Any,
) -> CoverageResult:
    """Count how often a set covers the truth.

    Parameters
    ----------
    truth : str or callable
        A built-in truth's name, or a function on [0, 1].
    reps : int, default 1000
        Replicates 0 to `reps` − 1 are judged.
    set : str or callable, default "sniekers"
        The band or ball to build, or a function of the kind that `register` takes.
    n : int, default 500
        The sample size.
    sigma : float, default 1
        The noise's standard deviation.
    level : float, default 0.95
        The confidence or credibility.
    seed : int, default 0
        It moves the noise, and never a fixed truth.
    executor : concurrent.futures.Executor, optional
        It runs the replicates, with exactly the result of a serial run.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    CoverageResult
        After Ctrl-C it holds the count so far.

    Examples
    --------
    >>> bandviz.count_coverage("f1", reps=100, set="bonferroni").rate > 0.85
    True
    """
    settings = with_non_defaults(settings, set=set, n=n, sigma=sigma, level=level, seed=seed)
    scene, data = resolve(None, None, None, truth, settings)
    setup = scene.setup(data)
    warn_of_unused(scene, _keys_of_a_count(setup))
    study = SetupStudy(setup=setup)
    pinned = SetupStudy(setup=beside) if (beside := scene.pinned(data)) else None
    result = _counted(scene, study, reps, executor)
    if not pinned or result.reps < reps:
        return result
    return replace(result, pinned=_counted(scene, pinned, reps, executor))


def _keys_of_a_count(setup: Setup) -> set[str]:
    """Without the settings that only choose or decorate the sample on show."""
    return setup.keys() - {"replicate", "draws", "surface"} | {"pin"}


def _counted(
    scene: Scene, study: SetupStudy, reps: int, executor: Executor | None
) -> CoverageResult:
    wanted, began, batches = [replicate_range(0, reps)], time.perf_counter(), []
    try:
        with progress_bar(reps, wanted=bool(executor)) as bar:
            for _, batch in run_parts(study.task, wanted, Task.run, executor):
                batches.append(batch)
                bar.update(len(batch))
    except KeyboardInterrupt:
        if not batches:
            raise
        warn_of_interruption(sum(map(len, batches)), reps)
    rows = np.concatenate(batches)
    totals = Coverage.of(np.array([len(rows), *rows.sum(axis=0), time.perf_counter() - began]))
    return CoverageResult(scene, study.setup, outcomes=rows, **vars(totals))
