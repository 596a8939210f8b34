"""What is left of a user's rows, besides their means, once those at each x are pooled."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array, Index


@dataclass(frozen=True, eq=False)
class Rows:
    """One entry for each distinct x. A row's weight is 1, or in proportion to 1/error²."""

    counts: Index
    # The rows' total weight.
    weights: Array
    # Their weighted sum of squares about their mean.
    scatter: Array

    @classmethod
    def of(cls, rows: "Rows | None", n: int) -> "Rows":
        """`rows`, or else one row of weight 1 at each of `n` points."""
        return rows or cls(np.ones(n, dtype=np.intp), np.ones(n), np.zeros(n))
