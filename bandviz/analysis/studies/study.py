"""A study: the coverage of each of several scenes, on the same replicates."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bandviz.arrays import Array
from bandviz.analysis.coverage import Coverage, judge_replicates, outcome_sums
from bandviz.errors import InputError
from bandviz.model.experiment import Experiment
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.base import Assumptions, Claim, SetType
from bandviz.sets.explanation import Explanation, explain
from bandviz.sets.registry import SETS
from bandviz.analysis.setup import scene_experiment
from bandviz.analysis.runner import Resumable, Row

SIZE_NAMES = {"band": "mean half-width", "ball": "mean radius"}
# Cells take turns of this length, so that a slow set cannot keep the others waiting.
_TURN_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Cell:
    scene: Scene
    # In place of the scene's truth.
    truth: Truth | None = None

    @property
    def set_type(self) -> SetType:
        return SETS[self.scene.set]

    @property
    def experiment(self) -> Experiment:
        return scene_experiment(self.scene, self.truth)

    @cached_property
    def unavailable(self) -> str | None:
        """Why the set cannot run in this scene."""
        try:
            self.set_type.check(self.scene, self.scene.n)
        except InputError as error:
            return str(error)
        return None

    @cached_property
    def claim(self) -> Claim:
        return self.set_type.claim(self.scene, self.experiment.sample())

    @cached_property
    def assumptions(self) -> Assumptions:
        return self.set_type.assumptions(self.scene, self.experiment)

    @cached_property
    def explanation(self) -> Explanation:
        sample = self.experiment.sample()
        return explain(self.scene, self.experiment, sample, self.set_type.build(self.scene, sample))

    def terms(self) -> Row:
        """What the set promises here, or why it cannot run."""
        if self.unavailable:
            blank = dict.fromkeys(["guarantee", "target", "assumptions_hold"])
            return blank | {"unavailable": self.unavailable}
        return {
            "guarantee": self.claim.guarantee.value,
            "target": self.claim.target,
            "assumptions_hold": self.assumptions.hold,
            "unavailable": None,
        }


@lru_cache(maxsize=64)
def shared_cell(scene: Scene, truth: Truth | None = None) -> Cell:
    """A cell that keeps its claim from one step of a study to the next."""
    return Cell(scene, truth)


class Study(Resumable):
    """Each cell judges replicates 0 to `scene.reps` − 1, as `run_coverage` does."""

    def __init__(self, scene: Scene, cells: Sequence[Cell]) -> None:
        self.scene, self.cells = scene, cells
        # The `outcome_sums`, then seconds.
        self.tally = np.zeros((len(cells), 6))

    @cached_property
    def wanted(self) -> Array:
        return np.array([0.0 if cell.unavailable else self.scene.reps for cell in self.cells])

    def advance(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while (waiting := np.flatnonzero(self.tally[:, 0] < self.wanted)).size:
            self._take_turn(waiting[self.tally[waiting, -1].argmin()], min(seconds, _TURN_SECONDS))
            if time.perf_counter() >= deadline:
                return

    def _take_turn(self, index: int, seconds: float) -> None:
        cell, began = self.cells[index], time.perf_counter()
        left = range(int(self.tally[index, 0]), self.scene.reps)
        outcomes = judge_replicates(cell.scene, left, seconds, cell.experiment)
        self.tally[index] += *outcome_sums(cell.scene, outcomes), time.perf_counter() - began

    def results(self) -> list[Coverage | None]:
        """For each cell its coverage so far, or None before its first replicate."""
        return [Coverage.of(row[:-1], float(row[-1])) if row[0] else None for row in self.tally]

    def counted(self) -> list[tuple[Cell, Coverage]]:
        """The cells that have a result."""
        pairs = zip(self.cells, self.results(), strict=True)
        return [(cell, result) for cell, result in pairs if result]


def coverage_columns(result: Coverage | None) -> Row:
    counts = {name: getattr(result, name, 0) for name in ("reps", "hits", "refuted")}
    names = ["coverage", "coverage_low", "coverage_high", "mean_size", "rms_size"]
    if result is None:
        return counts | dict.fromkeys(names)
    sizes = [result.mean_size, result.rms_size] if result.built else [None, None]
    figures = [result.rate, *result.interval, *sizes]
    return counts | dict(zip(names, figures, strict=True))
