"""How often all the answers that are read from a band are right."""

from functools import partial

import numpy as np

from bandviz.analysis.runner import Task
from bandviz.analysis.setup import Setup
from bandviz.analysis.work import Work
from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.probes.answers import Answers
from bandviz.sets.base import Method

# A miss needs the band itself, which costs far more than a hit.
_LARGEST_BATCH = 16


def answers_task(method: Method, experiment: Experiment) -> Task:
    """For each replicate, whether the band covered, and whether all its answers were right."""
    if method.shape != "band":
        raise InputError(
            "Answers are read from a band, and " + method.named() + " is a ball: probe it."
        )
    return Task(experiment, partial(_measure, method), _LARGEST_BATCH)


class AnswersCount(Work):
    setup: Setup

    def __post_init__(self) -> None:
        self.task(0)

    @property
    def wanted(self) -> list[int]:
        return [self.reps]

    def width(self) -> int:
        return 2

    def task(self, part: int) -> Task:
        return answers_task(self.setup.method, self.setup.experiment())

    @property
    def right(self) -> int:
        return int(self.tally[0, 2])


def all_right(method: Method, sample: Sample) -> bool:
    """A refuted band has no answers, and counts as wrong."""
    band = method.build_band(sample)
    answers = Answers.of(band)
    return answers is not None and all(map(all, answers.verdicts(band, sample).values()))


def _measure(method: Method, batch: Batch) -> Array:
    hits = method.judge(batch).hits
    right = [hit or all_right(method, batch.sample(row)) for row, hit in enumerate(hits)]
    return np.column_stack([hits, right]).astype(float)
