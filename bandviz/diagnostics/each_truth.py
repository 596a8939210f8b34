"""Where truths are drawn at random: the coverage of each one by itself."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.coverage.rate import MEASURES, Coverage, coverage_task
from bandviz.coverage.runner import Task
from bandviz.diagnostics.base import Diagnostic
from bandviz.model.experiment import Experiment
from bandviz.model.truths import RandomTruth, Truth
from bandviz.plotting.charts import percent_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import curve, curves, dots, level_line, sample_layout
from bandviz.results.tables import Row
from bandviz.wording import count, rate_text

TRUTHS_COUNTED = 100
_OTHERS_DRAWN = 12


@lru_cache(maxsize=2)
def _with_one_truth(experiment: Experiment, replicate: int) -> Experiment:
    """That replicate's truth in every sample, under noise that no other truth gets."""
    truth = Truth(experiment.sample(replicate).truth_at)
    return replace(experiment, truth=truth, seed=experiment.seed + 1 + replicate)


class EachTruth(Diagnostic):
    """The truths of the first replicates, each held fixed for `reps` samples of its own."""

    name = "truths"
    label = "Each truth"
    gives_truth_away = True
    y_titles = ("coverage of one truth", "f(x)")

    def unavailable(self) -> str | None:
        if isinstance(self.experiment.truth, RandomTruth):
            return None
        return "This panel needs a new truth in each sample, such as ⟨truth=prior⟩."

    def width(self) -> int:
        return len(MEASURES)

    @property
    def wanted(self) -> list[int]:
        return [self.reps] * TRUTHS_COUNTED

    def task(self, part: int) -> Task:
        return coverage_task(self.method, _with_one_truth(self.experiment, part))

    def results(self) -> dict[int, Coverage]:
        """By the replicate whose truth it is, with the worst first."""
        found = {part: Coverage.of(sums) for part, sums in enumerate(self.tally) if sums[0]}
        return dict(sorted(found.items(), key=lambda pair: pair[1].rate))

    @property
    def mean_coverage(self) -> float:
        return float(np.mean([result.rate for result in self.results().values()]))

    def rows(self) -> list[Row]:
        return [
            {"replicate": part, "reps": result.reps, "hits": result.hits, "coverage": result.rate}
            for part, result in sorted(self.results().items())
        ]

    def sentence(self) -> str:
        if not (results := self.results()):
            return "No truth has been counted yet."
        replicate, worst = next(iter(results.items()))
        return (
            f"Over {count(len(results), 'truth')} the mean coverage is "
            f"{rate_text(self.mean_coverage)}. The worst, that of replicate {replicate}, is "
            f"covered {rate_text(worst.rate)} of the time."
        )

    def charts(self, look: Look) -> list[Figure]:
        results = self.results()
        return [self._ranked(list(results.values()), look), self._curves(list(results), look)]

    def _ranked(self, results: list[Coverage], look: Look) -> Figure:
        rates, ranks = np.array([result.rate for result in results]), np.arange(len(results)) + 1.0
        traces, ends = [], [0, TRUTHS_COUNTED + 1]
        if target := self.claim.target:
            traces.append(level_line(ends, target, look, "muted", "level", width=1.2, dash="dash"))
        if results:
            traces += [
                level_line(ends, self.mean_coverage, look, "model", "mean", width=1.2),
                dots(ranks, rates, look, "estimate", "one truth's coverage", size=5),
                dots(ranks[:1], rates[:1], look, "miss", symbol="x"),
            ]
        layout = look.layout(
            xaxis=look.axis("truths, from worst to best", range=[-1, TRUTHS_COUNTED + 2]),
            yaxis=percent_axis(look, "", low=np.floor(4 * rates.min(initial=0.75)) / 4),
        )
        return {"data": traces, "layout": layout}

    def _curves(self, ranked: list[int], look: Look) -> Figure:
        """The worst truth among some of the best."""
        grid = self.experiment.grid
        shown = [*ranked[:1], *ranked[1:][-_OTHERS_DRAWN:]] or [0]
        truths: Array = np.array([self.experiment.sample(part).truth_at(grid) for part in shown])
        traces = [curve(grid, truths[0], look, "miss", "the worst truth")]
        if len(shown) > 1:
            traces.insert(
                0, curves(grid, truths[1:], look, "muted", "the best", width=1, opacity=0.4)
            )
        margin = 0.05 * np.ptp(truths)
        y_range = truths.min() - margin, truths.max() + margin
        return {"data": traces, "layout": sample_layout(self.sample, look, y_range)}
