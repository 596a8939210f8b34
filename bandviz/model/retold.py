"""One experiment's samples, as a second method is told of them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.arrays import Array, Index, frozen
from bandviz.model.experiment import Batch, Experiment


@dataclass(frozen=True, eq=False, kw_only=True)
class Retold(Experiment):
    """The y and the truth of `shown`, with another method's x and its account of the noise.

    Its x is a multiple of the shown x, as i/n is of i/(n + ½). That is a change of unit alone, so a
    band built here and drawn in the shown unit is a band on the shown data.
    """

    shown: Experiment

    @classmethod
    def of(cls, shown: Experiment, own: Experiment) -> "Retold":
        """`own` is the experiment that the second method would have by itself."""
        same = {part.name: getattr(shown, part.name) for part in fields(Experiment)}
        told: dict[str, Any] = {"x": own.x, "estimator": own.estimator, "assumed": own.assumed}
        return cls(**same | told, shown=shown)

    @cached_property
    def _points(self) -> tuple[Array, Index | slice]:
        """Its grid, and where that lies in the shown one."""
        shown = self.shown
        if np.array_equal(self.x, shown.x):
            return shown.grid, slice(None)
        scaled = shown.grid * (self.x[-1] / shown.x[-1])
        scaled[shown.design_index] = self.x
        # Rounding can merge two points, and then the design's is kept. No method goes beyond 1.
        places = np.concatenate([shown.design_index, np.flatnonzero(scaled <= 1)])
        grid, first = np.unique(scaled[places], return_index=True)
        return frozen(grid), places[first]

    @cached_property
    def grid(self) -> Array:
        return self._points[0]

    @property
    def shown_places(self) -> Index | slice:
        return self._points[1]

    @cached_property
    def curve(self) -> Array | None:
        return None if self.shown.curve is None else frozen(self.shown.curve[self.shown_places])

    def batch(self, replicates: range) -> Batch:
        return self.retell(self.shown.batch(replicates))

    def retell(self, batch: Batch) -> Batch:
        """A batch of the shown experiment, as one of this."""
        return _RetoldBatch(
            self, batch.replicates, batch.y, *self.told(batch.y), batch.truth, batch
        )

    def in_shown_unit(self, points: Array) -> Array:
        """Exact for points of the grid."""
        return np.asarray(np.interp(points, self.grid, self.shown.grid[self.shown_places]))


@dataclass(frozen=True, eq=False)
class _RetoldBatch(Batch):
    experiment: Retold
    shown: Batch

    @cached_property
    def truth_on_grid(self) -> Array:
        if self.experiment.curve is not None:
            return super().truth_on_grid
        return self.shown.truth_on_grid[:, self.experiment.shown_places]
