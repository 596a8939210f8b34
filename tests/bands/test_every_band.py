import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandviz
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.truths import TRUTHS, Truth
from bandviz.scene import Scene
from bandviz.sets.base import Method
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess, missing_from
from tests.support.bands import uneven
from tests.support.scenes import built, experiment_of, method_of

NAMES = [
    name
    for name, kind in SETS.items()
    if kind.__module__.startswith(("bandviz.sets.classical.", "bandviz.sets.assuming."))
]
VARIANTS = [{"set": name} for name in NAMES] + [
    {"set": "lipschitz", "lipschitz": 1.2},
    {"set": "besov", "besov_rule": "coefficients", "besov": 2},
    {"set": "pretest", "pretest": "narrow"},
]


def assert_judged_as_built(scene, batch):
    fast, slow = method_of(scene).judge(batch), Method.judge(method_of(scene), batch)
    np.testing.assert_array_equal(fast.hits, slow.hits)
    np.testing.assert_allclose(fast.sizes, slow.sizes)


@pytest.mark.parametrize("noise", ["known", "estimated"])
@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_a_batch_is_judged_as_its_samples_are(settings, noise):
    scene = Scene(n=64, truth="sigmoid", sigma=0.4, level=0.6, noise=noise, **settings)
    assert_judged_as_built(scene, experiment_of(scene).batch(range(20)))


@pytest.mark.parametrize("name", NAMES)
def test_a_users_data_are_handled_or_refused_with_the_reason(name):
    scene, experiment = Scene(set=name, level=0.5), uneven(Truth(np.exp))
    if missing_from(Observed(), SETS[name]()):
        with pytest.raises(InputError, match="equally spaced"):
            bandviz.fit(experiment.x, experiment.sample().y, experiment.sigma, set=name)
    else:
        assert_judged_as_built(scene, experiment.batch(range(5)))


@pytest.mark.parametrize("name", NAMES)
@given(
    n=st.sampled_from([16, 32, 256]),
    truth=st.sampled_from(list(TRUTHS)),
    sigma=st.sampled_from([1e-3, 1, 100]),
    level=st.sampled_from([0.5, 0.999]),
    lipschitz=st.sampled_from([0, 1e-300, 3, 1e18]),
    extremes=st.sampled_from([0, 50]),
    terms=st.sampled_from([1, 2, 3, 100_000]),
    besov=st.sampled_from([0, 1e9]),
    besov_rule=st.sampled_from(["levels", "coefficients"]),
    bandwidth=st.sampled_from([0.005, 1]),
    cure=st.sampled_from(["undersmooth", "correct"]),
    mirror=st.booleans(),
)
def test_the_band_is_finite_and_ordered_at_every_extreme(name, **settings):
    band = built(set=name, **settings)
    assert np.isfinite([band.lower, band.centre, band.upper]).all()
    assert (band.lower <= band.upper).all()
    assert np.isin(np.arange(1, settings["n"] + 1) / settings["n"], band.x).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"set": "lipschitz", "lipschitz": 1},
        {"set": "extremes", "extremes": 0},
        {"set": "monotone"},
        {"set": "convex"},
        {"set": "besov", "besov": 0.1, "besov_rule": "coefficients"},
    ],
    ids=str,
)
def test_a_refuted_assumption_is_a_miss_and_no_inverted_band(settings):
    scene = Scene(truth="f1", n=128, sigma=0.1, **settings)
    band = built(**scene.given())
    assert band.refuted.startswith("No curve")
    assert (band.lower <= band.upper).all()
    assert not method_of(scene).judge(experiment_of(scene).batch(range(3))).hits.any()
    assert assess(method_of(scene), experiment_of(scene)).hold is False


@pytest.mark.parametrize(
    ("name", "n", "message"),
    [("convex", 20_001, "20,000"), ("pretest", 50_000, "32,768"), ("besov", 500, "power of two")],
)
def test_a_size_limit_is_stated_before_any_work(cli, name, n, message):
    status, _, error = cli("coverage", "--set", name, "--n", n)
    assert status == 2
    assert message in error
