"""Two ways to allow for the data having chosen how many terms the centre keeps."""

from functools import lru_cache

import numpy as np
from scipy import optimize, special

from bandviz.arrays import Array


def selection_optimism(z: Array) -> Array:
    """By how much (R,) the best nested fit's S understates its loss, for `z` of variance 1.

    Given the other coefficients, term j is kept once |z_j| passes a threshold t. By Stein's lemma
    that jump costs 2t times the density of |z_j| at t, which we centre on the observed value.
    """
    z = z[:, 1:]
    gain = np.pad(np.cumsum(z**2 - 2, axis=1), ((0, 0), (1, 0)))
    best_with = np.maximum.accumulate(gain[:, :0:-1], axis=1)[:, ::-1]
    best_without = np.maximum.accumulate(gain[:, :-1], axis=1)
    t = np.sqrt(np.maximum(z**2 - (best_with - best_without), 0))
    density = (np.exp(-((t - z) ** 2) / 2) + np.exp(-((t + z) ** 2) / 2)) / np.sqrt(2 * np.pi)
    return np.asarray(2 * np.sum(t * density, axis=1))


@lru_cache(maxsize=32)
def simultaneous_z(n: int, candidates: int, level: float) -> float:
    """z that the pivots of `candidates` nested fits all stay below, with probability `level`.

    Keeping one more term flips the sign of one of the pivot's n squared errors, so neighbours have
    correlation 1 − 2/n. Either the first exceeds z or some step crosses it (Hunter and Worsley).
    """

    def excess(z: float) -> float:
        crossings = 2 * (candidates - 1) * special.owens_t(z, 1 / np.sqrt(n - 1))
        return float(special.ndtr(-z) + crossings - (1 - level))

    return float(optimize.brentq(excess, special.ndtri(level) - 1e-9, 40))
