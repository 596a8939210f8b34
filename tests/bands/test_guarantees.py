"""Every set in the registry that claims a finite-sample guarantee is held to it.

A new set needs no line here: its own `assumptions` say on which truths the claim is made.
"""

import numpy as np
import pytest

from bandviz.model.truths import TRUTHS
from bandviz.scene import Scene
from bandviz.sets.base import Guarantee
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess
from tests.support.bands import assert_honest, sawtooth, through
from tests.support.scenes import experiment_of, method_of

N = 32
# At a lower level a shortfall shows in fewer replicates.
LEVEL = 0.8
AWKWARD = [
    through(3.3 * (np.arange(N) == 11)),
    through(np.arange(N) / 3),
    through(1.5 * (-1.0) ** np.arange(N)),
    *(sawtooth(Scene().lipschitz, period) for period in (1 / N, 0.2, 0.5)),
]


def claim(scene):
    return method_of(scene).claim(experiment_of(scene).sample())


GUARANTEED = [n for n in SETS if claim(Scene(set=n, n=N)).guarantee == Guarantee.FINITE_SAMPLE]


def test_the_guaranteed_sets_are_found():
    assert {"lipschitz", "extremes", "pretest", "baraud-ball"} <= set(GUARANTEED)


@pytest.mark.parametrize("name", GUARANTEED)
def test_a_guarantee_holds_wherever_its_assumptions_do(name):
    scene = Scene(set=name, n=N, level=LEVEL)
    assert claim(scene).target == LEVEL
    cases = [*((scene.replace(truth=t), None) for t in TRUTHS), *((scene, t) for t in AWKWARD)]
    experiments = [experiment_of(case.replace(seed=k), t) for k, (case, t) in enumerate(cases)]
    promised = [e for e in experiments if assess(method_of(scene), e).hold]
    assert promised, "no truth here meets this set's assumptions: add one to AWKWARD"
    for experiment in promised:
        assert_honest(scene, experiment, max(200, 1000 // len(promised)))


@pytest.mark.parametrize("name", GUARANTEED)
def test_with_estimated_noise_the_guarantee_is_labelled_approximate(name):
    assert claim(Scene(set=name, n=N, noise="estimated")).guarantee == Guarantee.APPROXIMATE
