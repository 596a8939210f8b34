"""How steep f is: a lower confidence bound from data, and the constant of a known truth."""

from dataclasses import dataclass

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.model.truths import PriorTruth
from bandviz.sets.batched import bonferroni

# Truths mark a jump by two grid points 1e-9 apart; points closer still differ by rounding alone.
_ROUNDING_GAP = 1e-12
_JUMP_SLOPE = 1e7


@dataclass(frozen=True)
class _Windows:
    """Weighted least-squares summaries of windows; `sxx` and `sxy` are about their means."""

    weight: Array
    x: Array
    y: Array
    sxx: Array
    sxy: Array

    def join(self, offset: int, stride: int) -> "_Windows":
        """Every `stride`-th window joined to the one `offset` further on (Chan's update)."""
        a, b = slice(None, -offset, stride), slice(offset, None, stride)
        weight = self.weight[a] + self.weight[b]
        share = self.weight[b] / weight
        dx, dy = self.x[b] - self.x[a], self.y[b] - self.y[a]
        cross = self.weight[a] * share * dx
        return _Windows(
            weight,
            self.x[a] + share * dx,
            self.y[a] + share * dy,
            self.sxx[a] + self.sxx[b] + cross * dx,
            self.sxy[a] + self.sxy[b] + cross * dy,
        )


def lipschitz_lower_bound(sample: Sample, level: float) -> float:
    """A bound that lies below f's Lipschitz constant with probability `level`, in O(n).

    A window's least-squares slope has a weighted mean of f's slopes as its expectation.
    """
    n, span, weight = sample.n, sample.x[-1] - sample.x[0], sample.relative_precision
    x, y = (sample.x - sample.x[0]) / span, (sample.y - sample.y[0]) / sample.least_sigma
    lengths = [*(1 << np.arange(1, (n - 1).bit_length())), n]
    windows, stride, bound = _Windows(weight, x, y, np.zeros(n), np.zeros(n)), 1, 0.0
    for length in lengths:
        sxx = sxy = np.empty(0)
        if length < n:
            wanted = max(1, length // 4)
            windows, stride = windows.join(length // 2 // stride, wanted // stride), wanted
            sxx, sxy = windows.sxx, windows.sxy
        if length == n or (n - length) % stride:
            last = slice(n - length, None)
            dx, dy = (v[last] - np.average(v[last], weights=weight[last]) for v in (x, y))
            sxx = np.append(sxx, weight[last] @ dx**2)
            sxy = np.append(sxy, weight[last] @ (dx * dy))
        z = sample.freedom.critical_value(bonferroni(1 - level, len(lengths) * len(sxx)))
        bound = max(bound, float(np.max((np.abs(sxy) - z * np.sqrt(sxx)) / sxx)))
    return float(bound * sample.least_sigma / span)


def steepest_slope(grid: Array, curve: Array) -> float:
    """The curve's Lipschitz constant on the grid; infinite across a jump."""
    span, gaps = grid[-1] - grid[0], np.diff(grid)
    apart = gaps > _ROUNDING_GAP * span
    slope = float(np.max(np.abs(np.diff(curve))[apart] / gaps[apart]))
    return np.inf if slope * span > _JUMP_SLOPE * np.ptp(curve) else slope


def true_lipschitz(experiment: Experiment) -> float:
    """The truth's own constant, on the points where bands are judged; infinite if it has none."""
    truth = experiment.truth
    if isinstance(truth, PriorTruth) or (truth.holder is not None and truth.holder < 1):
        return np.inf
    assert experiment.curve is not None
    return steepest_slope(experiment.grid, experiment.curve)
