"""Shrinkage 1 ≥ b₁ ≥ … ≥ bₙ ≥ 0 of cosine coefficients, chosen to minimise estimated risk."""

import numpy as np
from scipy import optimize

from bandviz.arrays import Array
from bandviz.sets.balls.pivot import Pivot


def monotone_shrinkage(squares: Array, noise: Array) -> Array:
    """The weighted isotonic regression of 1 − s²/Z², clipped.

    It pools the same blocks as the plain one of Z², which is safe where Z = 0.
    """
    pooled = np.array([optimize.isotonic_regression(row, increasing=False).x for row in squares])
    return np.asarray(1 - noise[:, None] / np.maximum(pooled, noise[:, None]))


def nested_shrinkage(squares: Array, noise: Array) -> Array:
    """Keep the first K ≥ 1 terms: each one lowers the estimated risk by Z² − 2s²."""
    # The first term is always kept, and a large offset in it would swamp the sums.
    gain = np.pad(np.cumsum(squares[:, 1:] - 2 * noise[:, None], axis=1), ((0, 0), (1, 0)))
    return np.asarray(np.arange(squares.shape[1]) <= gain.argmax(axis=1)[:, None], dtype=float)


def modulate(z: Array, rest: Array, n: int, noise: Array | None, monotone: bool) -> Pivot:
    """Shrink the leading coefficients `z` (R, K); the other n − K, with sum of squares `rest`, go.

    `noise` is s² (R,). None estimates it from the upper half of the coefficients, and needs K = n.
    """
    squares, dropped, half = z**2, n - z.shape[1], n // 2
    s2 = squares[:, half:].mean(axis=1) if noise is None else noise
    b = (monotone_shrinkage if monotone else nested_shrinkage)(squares, s2)
    bias = np.sum((1 - b) ** 2 * (squares - s2[:, None]), axis=1) + rest - dropped * s2
    # Each squared error enters loss − S with this weight.
    weights = 2 * b - 1
    if noise is None:
        weights[:, half:] -= weights.sum(axis=1, keepdims=True) / (n - half)
    # Stein's lemma applies once to each block of equal b > 0, and adds nothing where b is 1.
    block_ends = np.diff(b, append=0.0) < 0
    return Pivot(
        coefficients=z,
        estimate=b * z,
        noise=s2,
        risk=s2 * np.sum(b**2, axis=1) + bias,
        base_variance=2 * s2**2 * (np.sum(weights**2, axis=1) + dropped),
        squared_bias=np.maximum(bias, 0),
        freedom=b.sum(axis=1),
        optimism=4 * s2 * np.sum(1 - b, axis=1, where=block_ends),
    )
