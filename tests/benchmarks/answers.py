"""The coverage of the band for a difference, and false rises, under the defaults for own data."""

import numpy as np

from tests.support.answers import difference_outcomes, false_rises
from tests.support.benchmark import Row
from tests.support.local_band import jump
from tests.support.own_data import CURVES

REPS = 200
PRIORS = {"spline": REPS, "brownian": 100}
TRUTHS = CURVES | {"step": jump(2, 0.43)}
PAIRS = [
    (("sine", "regular", 100, 0.3), ("sine", "random", 60, 0.3)),
    (("sine", "crowded left", 100, 0.2), ("kink", "crowded right", 200, 0.5)),
    (("weak", "random", 20, 0.3), ("f1", "random", 300, 0.3)),
    (("sine", "eight doses", 40, 0.3), ("kink", "random", 100, 0.3)),
    (("weak", "regular", 100, 0.3), ("spike", "random", 200, 0.3)),
    (("sine", "random", 100, 0.3), ("step", "random", 100, 0.3)),
]
FALLING = {
    "0": np.zeros_like,
    "−0.3x": lambda x: -0.3 * x,
    "4·exp(−8x)": lambda x: 4 * np.exp(-8 * x),
    "a step down of 2": lambda x: -2.0 * (x > 0.43),
}


def measure():
    for pair in PAIRS:
        groups = [(TRUTHS[name], *rest) for name, *rest in pair]
        smooth, rough = (
            difference_outcomes(*groups, reps, prior=prior).mean(axis=0)
            for prior, reps in PRIORS.items()
        )
        name = " and ".join("{}, {}, n = {}, σ = {}".format(*group) for group in pair)
        result = "{:.2f} / {:.2f}; Brownian {:.2f} / {:.2f}".format(*smooth, *rough)
        yield Row(f"difference of {name}", result, "0.93", smooth[0] >= 0.93)
    for name, curve in FALLING.items():
        rates = [false_rises(curve, "random", n, 0.3, REPS)[0].mean() for n in (30, 200)]
        result = ", ".join(f"{rate:.3f}" for rate in rates)
        yield Row(f"any rise on {name}, n = 30 and 200", result, "0.05", max(rates) <= 0.05)
