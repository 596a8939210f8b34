"""Coverage of the balls and bands on a user's kind of data, whose unequal noise is estimated."""

import numpy as np

from bandviz.model.truths import TRUTHS
from bandviz.scene import Scene
from tests.support.benchmark import Row
from tests.support.estimated_noise import hits_on_data

REPS = 500
SIZES = (15, 40, 200)
BALL_CASES = {
    "f2, errors given": ("f2", {"given": True}),
    "f2": ("f2", {}),
    "bumps, equally spaced": ("bumps", {"even": True}),
}
# A constant is on the edge of every one of these classes.
BANDS = ("bonferroni", "lipschitz", "extremes", "monotone")


def row(name, label, curve, **reading):
    scene = Scene(set=name, lipschitz=0, extremes=0)
    rates = [hits_on_data(scene, curve, n, REPS, **reading) / REPS for n in SIZES]
    return Row(
        f"`{name}` covers {label}; n = {', '.join(map(str, SIZES))}",
        ", ".join(f"{rate:.3f}" for rate in rates),
    )


def measure():
    for name in ("pivot-ball", "baraud-ball", "chi2-ball"):
        for label, (truth, reading) in BALL_CASES.items():
            yield row(name, label, TRUTHS[truth]().truth().function, **reading)
    for name in BANDS:
        yield row(name, "a constant", np.zeros_like)
