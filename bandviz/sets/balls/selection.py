"""The pivot's critical value when the data choose how many terms the centre keeps."""

from functools import lru_cache

import numpy as np
from scipy import optimize, special


@lru_cache(maxsize=32)
def simultaneous_z(n: int, choices: int, level: float) -> float:
    """z that the pivots of `choices` nested fits all stay below, with probability `level`.

    Keeping one more term flips the sign of one of the pivot's n squared errors, so neighbours have
    correlation 1 − 2/n. Either the first exceeds z or some step crosses it (Hunter and Worsley).
    """

    def excess(z: float) -> float:
        crossings = 2 * (choices - 1) * special.owens_t(z, 1 / np.sqrt(n - 1))
        return float(special.ndtr(-z) + crossings - (1 - level))

    return float(optimize.brentq(excess, special.ndtri(level) - 1e-9, 40))
