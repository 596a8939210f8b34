"""What the diagnostics have in common."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.coverage.runner import Task
from bandviz.coverage.study import Study
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.parameters import HIERARCHICAL
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.plotting.charts import log_axis
from bandviz.plotting.look import Look
from bandviz.plotting.traces import thin
from bandviz.scene.sources import Simulation
from bandviz.sets.base import Method
from bandviz.sets.credible.posterior import BayesianSet, CredibleSet

# Sums along x are kept at about this many points, so that a tally stays small at any n.
_WATCHED_POINTS = 500
# On more points, one step would hold a server's worker for too long.
MOST_POINTS = 100_000

NEEDS_BALANCE = "This panel needs a simulated truth, an equally spaced design and constant noise."

_COLUMNS = 150
_MOST_DECADES = 9


class Diagnostic(Study):
    """A look at the shown replicate, with means over replicates where it needs them."""

    chosen_by = "panel"
    # On a user's data, whether it looks at samples simulated around their fit.
    simulates: ClassVar[bool] = True
    largest_batch: ClassVar[int] = 256
    # Whether it can be shown while the truth is hidden, and whether it then differs.
    gives_truth_away: ClassVar[bool] = False
    draws_truth: ClassVar[bool] = False

    def check(self) -> None:
        self.refuse_many_points(len(self.experiment.x))
        if reason := self.unavailable():
            raise InputError(reason)

    @staticmethod
    def refuse_many_points(n: int) -> None:
        if n > MOST_POINTS:
            raise InputError(f"The panels work up to n = {MOST_POINTS:,}; got n = {n:,}.")

    def unavailable(self) -> str | None:
        """Why the panel has nothing to say about this set."""
        return None

    def acting(self) -> set[str]:
        return self.keys() | ({"reveal"} if self.draws_truth else set())

    def width(self) -> int:
        return 0

    def measure(self, batch: Batch) -> Array:
        """(R, width)."""
        raise NotImplementedError

    def task(self, part: int) -> Task:
        return Task(self.experiment, self.measure, self.largest_batch)

    @property
    def wanted(self) -> list[int]:
        return [self.reps if self.width() else 0]

    @property
    def method(self) -> Method:
        return self.setup.method

    @cached_property
    def experiment(self) -> Experiment:
        return self.setup.experiment()

    @cached_property
    def sample(self) -> Sample:
        """The shown sample or, for a user's data, one simulated around their fit."""
        shown = self.setup.sample()
        simulated = isinstance(self.setup.source, Simulation)
        return shown if simulated else self.experiment.sample(shown.replicate)

    @property
    def means(self) -> Array:
        """Of the measures, over the replicates so far."""
        return np.asarray(self.tally[0, 1:-1] / max(self.done, 1))

    @property
    def in_sniekers_model(self) -> bool:
        return isinstance(self.method, BayesianSet) and self.method.in_sniekers_model(self.sample)

    def watch(self, x: Array) -> Index:
        """Evenly spread places in `x`, and the nearest on both sides of each cusp or jump."""
        truth = self.experiment.truth
        singular = np.searchsorted(x, truth.singular_points if isinstance(truth, Truth) else ())
        even = np.searchsorted(x, np.linspace(x[0], x[-1], _WATCHED_POINTS))
        every = np.arange(len(x)) if len(x) <= _WATCHED_POINTS else even
        return np.unique(
            np.clip(np.concatenate([every, singular - 1, singular, singular + 1]), 0, len(x) - 1)
        )


class BrownianDiagnostic(Diagnostic):
    def unavailable(self) -> str | None:
        if self.in_sniekers_model:
            return None
        if not self.sample.balanced:
            return NEEDS_BALANCE
        other = self.method.named()
        if isinstance(self.method, CredibleSet):
            other = f"this set's {self.method.prior.name} prior"
        if isinstance(self.method, BayesianSet) and self.method.c == HIERARCHICAL:
            other = "a mixture over c"
        return f"This panel is about the Brownian posterior pinned at 0, not about {other}."

    @property
    def given_c(self) -> float | str:
        """The set's c, or the rule that estimates it."""
        assert isinstance(self.method, BayesianSet)
        return self.method.c


def in_bins(values: Array, edges: Array) -> Array:
    """(R, bins), with 1 in each value's bin; the end bins take whatever lies beyond them."""
    return np.asarray(np.eye(len(edges) - 1)[np.searchsorted(edges[1:-1], values, side="right")])


def roomy_axis(axis: dict[str, Any], title: str) -> dict[str, Any]:
    """Small values have long labels, which a fixed margin would print over the title."""
    return axis | {"title": {"text": title, "standoff": 8}, "automargin": True}


def by_index(values: Array) -> tuple[Array, Array]:
    """Indices from 1 with their values, thinned for a log axis."""
    log_j, kept = thin(np.log(np.arange(1, len(values) + 1)), values, _COLUMNS)
    return np.exp(log_j), kept


def index_axis(look: Look, title: str, count: int) -> dict[str, Any]:
    return log_axis(look, title, 0.85, 1.15 * count, 4)


def size_axis(look: Look, sizes: Array, noise: float, room: float = 2) -> dict[str, Any]:
    top = max(sizes.max(), noise)
    bottom = max(min(np.quantile(sizes, 0.05), noise), top / 10**_MOST_DECADES)
    return log_axis(look, "", bottom / room, 2 * top, 4)
