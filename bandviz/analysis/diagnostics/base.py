"""What the diagnostics have in common."""

from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.analysis.coverage import batches
from bandviz.errors import InputError
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.brownian import BrownianSet
from bandviz.sets.registry import SETS
from bandviz.analysis.setup import scene_experiment
from bandviz.analysis.studies.rates import has_brownian_prior
from bandviz.analysis.runner import Resumable

# Sums along x are kept at about this many points, so that a tally stays small at any n.
_WATCHED_POINTS = 500
# As in a simulation. On more, one step would hold a server's worker for too long.
MOST_POINTS = 100_000

NEEDS_REGULAR = "This panel needs a simulated truth on an equally spaced design."


class Diagnostic(Resumable):
    """A look at replicate `scene.replicate`, with sums over replicates where it needs them."""

    def __init__(self, scene: Scene, experiment: Experiment | None = None) -> None:
        self.scene, self.set_type = scene, SETS[scene.set]
        self.experiment = experiment or scene_experiment(scene)
        if (n := len(self.experiment.x)) > MOST_POINTS:
            raise InputError(f"The panels work up to n = {MOST_POINTS:,}; got n = {n:,}.")
        if reason := self.unavailable():
            raise InputError(reason)
        self.tally = np.zeros((1, 1 + self.count_sums()))

    def unavailable(self) -> str | None:
        """Why the panel has nothing to say about the scene's set."""
        return None

    def count_sums(self) -> int:
        """How many sums it keeps over replicates; 0 if it needs no replicates."""
        return 0

    def measure(self, batch: Batch) -> Array:
        """The batch's share of those sums."""
        raise NotImplementedError

    @cached_property
    def sample(self) -> Sample:
        return self.experiment.sample(self.scene.replicate)

    @property
    def means(self) -> Array:
        """The sums, for each replicate so far."""
        return np.asarray(self.tally[0, 1:] / max(self.done, 1))

    @property
    def wanted(self) -> Array:
        return np.array([self.scene.reps if self.tally.size > 1 else 0], dtype=float)

    def advance(self, seconds: float) -> None:
        for batch in batches(self.experiment, range(self.done, self.total), seconds):
            self.tally[0] += np.concatenate([[len(batch)], self.measure(batch)])

    def x_text(self, x: float) -> str:
        """`x` to about a thousandth of the design's span."""
        digits = 3 - int(np.ceil(np.log10(np.ptp(self.experiment.x))))
        return self.experiment.axes.x_text(round(float(x), digits))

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
        if not has_brownian_prior(self.scene):
            name = "the spline prior" if isinstance(self.set_type, BrownianSet) else self.scene.set
            return f"This panel is about the Brownian posterior, which {name} does not use."
        return None if self.experiment.regular else NEEDS_REGULAR


def histogram(values: Array, edges: Array) -> Array:
    """Counts between `edges`; the end bins take whatever lies beyond them."""
    return np.histogram(np.clip(values, edges[0], edges[-1]), edges)[0].astype(float)
