"""Coverage of the balls and bands at random x, with unequal noise that is given or estimated."""

import numpy as np

from bandviz.sampling.truths import TRUTHS
from bandviz.scene import Scene
from tests.support.benchmark import Row
from tests.support.estimated_noise import hits_on_data

REPS = 500
SIZES = (15, 40, 200)
BALL_TRUTHS = ("f1", "f2", "bumps")
# A constant is on the edge of every one of these classes.
BANDS = [
    Scene(set="bonferroni"),
    Scene(set="lipschitz", lipschitz=0),
    Scene(set="extremes", extremes=0),
    Scene(set="monotone"),
]


def rates(scene, curve, given=False):
    hits = [hits_on_data(scene, curve, n, REPS, given=given) for n in SIZES]
    return ", ".join(f"{count / REPS:.3f}" for count in hits)


def measure():
    sizes = f"n = {', '.join(map(str, SIZES))}"
    for truth in BALL_TRUTHS:
        curve = TRUTHS[truth].make().function
        label = f"`pivot-ball` covers {truth}, errors given; {sizes}"
        yield Row(label, rates(Scene(set="pivot-ball"), curve, given=True))
        for name in ("pivot-ball", "baraud-ball", "chi2-ball"):
            label = f"`{name}` covers {truth}, errors estimated; {sizes}"
            yield Row(label, rates(Scene(set=name), curve))
    for scene in BANDS:
        label = f"`{scene.set}` covers a constant, errors estimated; {sizes}"
        yield Row(label, rates(scene, np.zeros_like))
