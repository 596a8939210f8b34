"""Other noise and other designs, and what each set says of its guarantee under them."""

import numpy as np
import pytest
from scipy import stats

from bandviz import InputError, Scene
from bandviz.model.designs import DESIGNS
from bandviz.model.noise_laws import NOISE_LAWS
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess
from tests.support.scenes import coverage_of

NOT_NORMAL = [{"noise_law": law} for law in NOISE_LAWS if law != "normal"]
OTHERS = [{"spread": "rising"}, {"correlation": 0.7}, {"design": "random"}, {"design": "clustered"}]
TOLD = [{"correlation": 0.7, "assume_correlation": rho} for rho in (0.7, "auto")]


@pytest.mark.parametrize("law", NOISE_LAWS)
def test_a_law_is_centred_with_variance_one_and_extends_with_n(law):
    rows = NOISE_LAWS[law]().rows(0, range(400), 1000)
    assert (rows.mean(), rows.std()) == pytest.approx((0, 1), abs=0.03)
    assert (stats.normaltest(rows[:5].ravel()).pvalue > 1e-3) == (law == "normal")
    np.testing.assert_array_equal(NOISE_LAWS[law]().rows(0, range(7, 8), 50)[0], rows[7, :50])


@pytest.mark.parametrize("design", DESIGNS)
def test_a_design_ascends_within_the_domain(design):
    x = DESIGNS[design]().points(5000, 3, 0)
    assert 0 < x[0] < x[-1] <= 1
    assert (np.diff(x) > 0).all()


@pytest.mark.parametrize("name", SETS)
def test_no_set_says_that_its_guarantee_applies_under_noise_that_breaks_it(name):
    """The truth is one that the set's own assumption admits, so only the noise can break it."""
    truth = {"truth": "prior", "c": 1} if name in ("posterior", "pointwise") else {"truth": "f0"}
    for noise in [*NOT_NORMAL, *OTHERS, *TOLD]:
        scene = Scene(set=name, n=32, **truth, **noise)
        setup = scene.setup()
        try:
            experiment = setup.experiment()
        except InputError:
            assert "design" in noise or "assume_correlation" in noise
            continue
        said, batch = assess(setup.method, experiment), experiment.batch(range(3))
        built = [setup.method.build(sample) for sample in batch.samples()]
        np.testing.assert_allclose(
            setup.method.judge(batch).sizes, [b.size for b in built], rtol=1e-4
        )
        if noise in NOT_NORMAL:
            assert said.hold is False
            assert "normal noise" in said.text
        elif said.hold and (target := setup.method.claim(setup.sample()).target):
            assert coverage_of(scene, 100).rate >= target - 0.07, noise


def test_a_student_sees_bonferroni_fail_under_heavy_tails(cli):
    out = cli("coverage", "--set", "bonferroni", "--noise-law", "t3", "--reps", 200)[1]
    assert "heavy tails, so nothing is promised" in out
    assert int(out.split("covered in ")[1].split()[0]) < 60
