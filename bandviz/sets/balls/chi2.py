"""`chi2-ball`: the ball around the data themselves, which every other ball sets out to beat."""

import numpy as np

from bandviz.model.freedom import KNOWN, DegreesOfFreedom
from bandviz.sets.balls.base import ExactBall, Fits, Rows


def chi2_radius(n: int, level: float, noise_freedom: DegreesOfFreedom = KNOWN) -> float:
    """In units of σ."""
    return float(np.sqrt(noise_freedom.sum_of_squares(n, 1 - level) / n))


class Chi2Ball(ExactBall):
    name = "chi2-ball"
    label = "Raw-data ball (χ²)"
    smooths = False

    def fit(self, rows: Rows) -> Fits:
        return Fits(rows.y, rows.sigma * chi2_radius(rows.n, self.level, rows.freedom))
