"""A repeatable experiment, and batches of its replicates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index, frozen, interpolate_rows
from bandviz.model.axes import Axes
from bandviz.model.streams import Stream, normals
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth, Truth

_UNIFORM_POINTS = 4097


@dataclass(frozen=True, eq=False)
class Experiment:
    """Y = truth(x) + sigma·ε. Replicate k depends on (seed, k) alone."""

    x: Array
    truth: Truth | PriorTruth
    sigma: float | Array
    seed: int
    # Takes y (R, n) to the noise level that sets are given, (R, 1) or (R, n). None: it is known.
    estimate_noise: Callable[[Array], Array] | None = None
    # As in `Sample`.
    regular: bool = True
    axes: Axes = field(default_factory=Axes)
    noise_freedom: float = np.inf
    local_freedom: float = np.inf
    noise_from_ties: float = 0.0

    @cached_property
    def grid(self) -> Array:
        """The design, uniform points and the truth's singular points."""
        low, high = (0.0, 1.0) if self.regular else (self.x[0], self.x[-1])
        singular = self.truth.singular_points if isinstance(self.truth, Truth) else ()
        extra = np.concatenate([np.linspace(low, high, _UNIFORM_POINTS), singular])
        return frozen(np.union1d(self.x, extra))

    @cached_property
    def design_index(self) -> Index:
        """Where each design point lies in `grid`."""
        return frozen(np.searchsorted(self.grid, self.x))

    @cached_property
    def curve(self) -> Array | None:
        """The truth on `grid`; None where it is redrawn in every replicate."""
        if isinstance(self.truth, PriorTruth):
            return None
        return frozen(np.asarray(self.truth.function(self.grid), dtype=float))

    def batch(self, replicates: range) -> "Batch":
        n = len(self.x)
        if isinstance(self.truth, PriorTruth):
            truth = self.truth.scale * _brownian(self.seed, replicates, self.x, Stream.PRIOR)
        else:
            assert self.curve is not None
            truth = np.broadcast_to(self.curve[self.design_index], (len(replicates), n))
        y = normals(self.seed, replicates, n)
        y *= self.sigma
        y += truth
        if self.estimate_noise:
            return Batch(self, replicates, y, self.estimate_noise(y), truth)
        known = np.broadcast_to(self.sigma, (len(replicates), np.size(self.sigma)))
        return Batch(self, replicates, y, known, truth)

    def sample(self, replicate: int = 0) -> Sample:
        return self.batch(range(replicate, replicate + 1)).sample(0)


@dataclass(frozen=True, eq=False)
class Batch:
    """R replicates: `y` and `truth` are (R, n); `sigma` is (R, 1), or (R, n) if it varies."""

    experiment: Experiment
    replicates: range
    y: Array
    sigma: Array
    truth: Array

    def __len__(self) -> int:
        return len(self.replicates)

    @property
    def x(self) -> Array:
        return self.experiment.x

    @property
    def sigma_known(self) -> bool:
        return self.experiment.estimate_noise is None

    @cached_property
    def truth_on_grid(self) -> Array:
        """(R, len(experiment.grid))."""
        experiment = self.experiment
        grid = experiment.grid
        if experiment.curve is not None:
            return np.broadcast_to(experiment.curve, (len(self), len(grid)))
        assert isinstance(experiment.truth, PriorTruth)
        # Bend an independent path through the values already drawn: Brownian bridges.
        free = _brownian(experiment.seed, self.replicates, grid, Stream.PRIOR_BRIDGE)
        free *= experiment.truth.scale
        gaps = np.pad(self.truth - free[:, experiment.design_index], ((0, 0), (1, 0)))
        return free + interpolate_rows(np.pad(self.x, (1, 0)), gaps, grid)

    def sample(self, row: int) -> Sample:
        regular = self.experiment.regular
        sigma = self.sigma[row]
        return Sample(
            self.x,
            self.y[row],
            float(sigma[0]) if regular else np.broadcast_to(sigma, self.x.shape),
            self.experiment.grid,
            self.sigma_known,
            regular,
            self.truth_on_grid[row],
            self.experiment.axes,
            self.experiment.noise_freedom,
            self.experiment.local_freedom,
            self.experiment.noise_from_ties,
        )


def _brownian(seed: int, replicates: range, points: Array, stream: Stream) -> Array:
    steps = normals(seed, replicates, len(points), stream) * np.sqrt(np.diff(points, prepend=0.0))
    return np.asarray(np.cumsum(steps, axis=1))
