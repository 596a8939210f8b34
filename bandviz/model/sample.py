"""What a set is built from."""

from dataclasses import dataclass, field

import numpy as np

from bandviz.arrays import Array
from bandviz.model.axes import Axes


@dataclass(frozen=True, eq=False)
class Sample:
    """Observations `y` (n,) at distinct ascending `x` (n,), in the units that they came in."""

    x: Array
    y: Array
    # Noise standard deviation: one number if `regular`, else one for each point.
    sigma: float | Array
    # Ascending points, every x among them, on which a band is drawn and judged between the data.
    grid: Array
    sigma_known: bool = True
    # True for the set's own design on [0, 1] with constant noise; False for a user's data.
    regular: bool = True
    # The true curve on `grid`, in a simulation.
    truth: Array | None = None
    axes: Axes = field(default_factory=Axes)
    # Degrees of freedom of the estimate of sigma, for sets that allow for them.
    noise_freedom: float = np.inf
    # Those behind sigma at a typical point: fewer, if the estimate may vary along x.
    local_freedom: float = np.inf
    # The share of the estimate that comes from tied observations, and so is independent of `y`.
    noise_from_ties: float = 0.0

    @property
    def n(self) -> int:
        return len(self.x)

    def truth_at(self, points: Array) -> Array:
        """The truth at `points`, exact for those on the grid."""
        if self.truth is None:
            raise ValueError("This sample has no known truth.")
        return np.asarray(np.interp(points, self.grid, self.truth))
