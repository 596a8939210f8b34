"""Coverage for a built-in truth or the user's own function."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bandviz.arrays import Index
from bandviz.analysis.coverage import (
    Coverage,
    judge_replicates,
    outcome_sums,
    replicate_range,
    wilson_interval,
)
from bandviz.figures.look import Figure, Look
from bandviz.figures.traces import curve, ribbon
from bandviz.library.calls import Curve, on_truth
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.sets.base import Outcomes
from bandviz.sets.explanation import Explanation, explain
from bandviz.sets.registry import SETS
from bandviz.wording import rate_text

_POINTS_DRAWN = 300


@dataclass(frozen=True, eq=False, repr=False)
class CoverageResult(Result):
    outcomes: Outcomes
    explanation: Explanation

    @property
    def reps(self) -> int:
        return len(self.outcomes.hits)

    @property
    def hits(self) -> int:
        return int(self.outcomes.hits.sum())

    @property
    def rate(self) -> float:
        return self._totals.rate

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% Monte Carlo interval for the rate."""
        return self._totals.interval

    @property
    def mean_size(self) -> float:
        """The mean half-width or radius of the sets that were not refuted."""
        return self._totals.mean_size

    @property
    def misses(self) -> Index:
        """The replicates that missed; `simulate(replicate=…)` shows one."""
        return np.flatnonzero(~self.outcomes.hits)

    @property
    def _totals(self) -> Coverage:
        return Coverage.of(outcome_sums(self.scene, self.outcomes), 0.0)

    def columns(self) -> Columns:
        covered = self.outcomes.hits.astype(int)
        return {"replicate": np.arange(self.reps), "covered": covered, "size": self.outcomes.sizes}

    def summary(self) -> str:
        low, high = self.interval
        return (
            f"{self.scene.set} covered in {self.hits:,} of {self.reps:,} replicates: "
            f"{rate_text(self.rate)} ({rate_text(low)} to {rate_text(high)}), "
            f"with mean size {self.mean_size:.4g}\n"
            f"{self.claim.text}\n{self.explanation.after_count(self.interval)}"
        )

    def _draw(self, look: Look) -> Figure:
        """The running rate."""
        reps = np.unique(np.geomspace(1, self.reps, _POINTS_DRAWN).round())
        hits = np.cumsum(self.outcomes.hits)[reps.astype(int) - 1]
        low, high = np.array(list(map(wilson_interval, hits, reps))).T
        traces = [
            ribbon(reps, low, high, look, name="Monte Carlo interval"),
            curve(reps, hits / reps, look, "estimate", "covered so far"),
        ]
        if (target := self.claim.target) is not None:
            traces.append(
                curve(reps[[0, -1]], np.full(2, target), look, "model", "target", dash="dash")
            )
        layout = look.layout(
            xaxis=look.axis("replicates", type="log"),
            yaxis=look.axis("coverage", range=[0, 1.02], tickformat=".0%", automargin=True),
        )
        return {"data": traces, "layout": layout}


def count_coverage(truth: Curve = "series", reps: int = 1000, **settings: Any) -> CoverageResult:
    """How often a set covers `truth`, over replicates 0 to `reps` − 1."""
    scene, experiment = on_truth(truth, settings)
    outcomes = judge_replicates(scene, replicate_range(0, reps), experiment=experiment)
    sample = experiment.sample()
    explanation = explain(scene, experiment, sample, SETS[scene.set].build(scene, sample))
    return CoverageResult(scene, sample, None, outcomes, explanation)
