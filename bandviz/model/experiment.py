"""A repeatable experiment, and batches of its replicates."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bandviz.arrays import Array, Index, frozen
from bandviz.model.axes import Axes
from bandviz.model.correlation import NoiseAssumption, correlate
from bandviz.model.designs import Design, Regular
from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.model.noise_estimate import NoiseEstimator
from bandviz.model.noise_laws import NoiseLaw, Normal
from bandviz.model.parameters import Breaches, Condition
from bandviz.model.sample import Rows, Sample, grid_around
from bandviz.model.truths import RandomTruth, Truth
from bandviz.wording import signed


@dataclass(frozen=True, eq=False)
class Experiment:
    """Y = truth(x) + sigma·ε. Replicate k depends on (seed, k) alone."""

    x: Array
    truth: Truth | RandomTruth
    sigma: float | Array
    seed: int
    design: Design = field(default_factory=Regular)
    noise_law: NoiseLaw = field(default_factory=Normal)
    # It gives the noise level that methods assume; without one they get the true level.
    estimator: NoiseEstimator | None = None
    axes: Axes = field(default_factory=Axes)
    # The true correlation of neighbours' noise.
    correlation: float = 0.0
    assumed: NoiseAssumption = field(default_factory=NoiseAssumption)
    # Replicates redraw the mean at each x, and keep the scatter of a user's rows about it.
    rows: Rows | None = None

    @property
    def freedom(self) -> DegreesOfFreedom:
        return self.estimator.freedom if self.estimator else KNOWN

    def breaches(self) -> Breaches:
        """Every condition that this experiment breaks."""
        found = self.design.breaches() | self.noise_law.breaches()
        if np.ndim(self.sigma):
            found[Condition.CONSTANT_NOISE] = "the noise varies along x"
        if not self.assumed.allows_for(self.correlation):
            found[Condition.INDEPENDENT_NOISE] = self._correlation_fact
        if self.estimator:
            found[Condition.KNOWN_SIGMA] = "it is estimated"
        if self.curve is not None and abs(self.curve[0]) > 1e-3 * np.mean(self.sigma):
            found[Condition.ZERO_START] = f"the truth starts at {signed(self.curve[0])}"
        return found

    @property
    def _correlation_fact(self) -> str:
        assumed = self.assumed.correlation
        if isinstance(assumed, str):
            return "ρ is only estimated"
        fact = f"the noise has correlation ρ = {self.correlation:.2g}"
        return f"{fact}, not the {assumed:.2g} that it is told" if assumed else fact

    @cached_property
    def grid(self) -> Array:
        singular = self.truth.singular_points if isinstance(self.truth, Truth) else ()
        start, end = self.design.domain(self.x)
        return grid_around(self.x, (start, end), [at for at in singular if start <= at <= end])

    @cached_property
    def design_index(self) -> Index:
        """Where each design point lies in `grid`."""
        # Interpolation is exact at the grid's points, and much faster than a search for each.
        return frozen(np.interp(self.x, self.grid, np.arange(len(self.grid))).astype(np.intp))

    @cached_property
    def curve(self) -> Array | None:
        """The truth on `grid`; None where it is redrawn in every replicate."""
        if isinstance(self.truth, RandomTruth):
            return None
        return frozen(np.asarray(self.truth.function(self.grid), dtype=float))

    def batch(self, replicates: range) -> "Batch":
        n = len(self.x)
        if isinstance(self.truth, RandomTruth):
            truth = self.truth.at_design(self.seed, replicates, self.x)
        else:
            assert self.curve is not None
            truth = np.broadcast_to(self.curve[self.design_index], (len(replicates), n))
        y = self.noise_law.rows(self.seed, replicates, n)
        if self.correlation:
            y = correlate(y, self.correlation)
        y *= self.sigma
        y += truth
        return Batch(self, replicates, y, *self.sigma_and_rho(y), truth)

    def sigma_and_rho(self, y: Array) -> tuple[Array, Array]:
        """The σ and the ρ that a method assumes for each row of `y`."""
        known = np.broadcast_to(self.sigma, (len(y), np.size(self.sigma)))
        sigma = self.estimator(y) if self.estimator else known
        return self.assumed.sigma_and_rho(self.x, y, sigma, estimated=bool(self.estimator))

    def sample(self, replicate: int = 0) -> Sample:
        return self.batch(range(replicate, replicate + 1)).sample(0)


@dataclass(frozen=True, eq=False)
class Batch:
    """R replicates: `y` and `truth` are (R, n); `sigma` is (R, 1), or (R, n) if it varies.

    `sigma` and `correlation` (R,) are what methods assume.
    """

    experiment: Experiment
    replicates: range
    y: Array
    sigma: Array
    correlation: Array
    truth: Array

    def __len__(self) -> int:
        return len(self.replicates)

    @property
    def x(self) -> Array:
        return self.experiment.x

    @property
    def grid(self) -> Array:
        return self.experiment.grid

    @property
    def freedom(self) -> DegreesOfFreedom:
        return self.experiment.freedom

    @property
    def balanced(self) -> bool:
        return self.experiment.design.equally_spaced and self.sigma.shape[1] == 1

    @property
    def same_noise(self) -> bool:
        """Whether every replicate assumes the same noise, so that they can share work."""
        return self.freedom.known and not isinstance(self.experiment.assumed.correlation, str)

    @property
    def same_weights(self) -> bool:
        """Whether all replicates weight the points alike, whichever others are in the batch."""
        return self.sigma.shape[1] == 1 or self.same_noise

    @cached_property
    def truth_on_grid(self) -> Array:
        """(R, len(experiment.grid))."""
        experiment = self.experiment
        grid = experiment.grid
        if experiment.curve is not None:
            return np.broadcast_to(experiment.curve, (len(self), len(grid)))
        assert isinstance(experiment.truth, RandomTruth)
        return experiment.truth.on_grid(experiment.seed, self.replicates, self.x, self.truth, grid)

    def sample(self, row: int) -> Sample:
        experiment, sigma = self.experiment, self.sigma[row]
        return Sample(
            self.x,
            self.y[row],
            sigma.item() if sigma.size == 1 else sigma,
            experiment.grid,
            experiment.design,
            self.freedom,
            self.truth_on_grid[row],
            experiment.axes,
            experiment.seed,
            self.replicates[row],
            float(self.correlation[row]),
            isinstance(experiment.assumed.correlation, str),
            rows=experiment.rows,
        )

    def samples(self) -> Iterator[Sample]:
        return map(self.sample, range(len(self)))
