"""Every set type in the registry, at the ends of every slider."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bandviz.fitting.figures import set_figure
from bandviz.model.truths import TRUTHS
from bandviz.plotting.files import packed
from bandviz.plotting.look import Look
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.model import DEFAULTS
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice, Number
from tests.support.scenes import experiment_of, method_of


def extremes_of(key):
    setting = SETTINGS[key]
    if isinstance(setting, Number):
        return st.sampled_from([setting.low, setting.high, DEFAULTS[key], *setting.words])
    if isinstance(setting, Choice):
        return st.sampled_from(list(setting.labels()))
    return st.booleans()


def assert_sound(scene):
    method, experiment = method_of(scene), experiment_of(scene)
    sample = experiment.sample()
    result = method.build(sample)
    assert method.claim(sample).text.endswith(".")
    assert assess(method, experiment).text.endswith(".")
    assert packed(set_figure(sample, result, scene, Look()))["data"]
    assert method.judge(experiment.batch(range(1))).hits[0] == result.covers(sample)
    if isinstance(result, Ball):
        assert np.isfinite([*result.centre, result.radius]).all()
    elif not result.refuted:
        assert np.isin(sample.x, result.x).all()
        assert np.isfinite([result.lower, result.centre, result.upper]).all()
        assert (result.lower <= result.upper).all()


@pytest.mark.parametrize("name", SETS)
@settings(max_examples=15)
@given(data=st.data())
def test_sets_are_finite_and_ordered_at_the_extremes(name, data):
    keys = ("truth", "sigma", "alpha", "beta", "noise", "seed", *SETS[name].possible_keys())
    chosen = {key: data.draw(extremes_of(key), label=key) for key in keys}
    assume((name, chosen.get("prior")) != ("local", "series"))
    n = data.draw(st.sampled_from([16, 64] if SETS[name].needs_power_of_two else [10, 11, 64]))
    assert_sound(Scene(set=name, n=n, **chosen))


@pytest.mark.parametrize("name", ["sniekers", "sniekers-design", "posterior", "pointwise"])
@pytest.mark.parametrize("c", [1e-6, 1e6, "risk"])
def test_brownian_sets_are_sound_at_the_largest_n(name, c):
    assert_sound(Scene(set=name, n=100_000, c=c, alpha=0.1, beta=2, level=0.999))


@pytest.mark.parametrize("truth", TRUTHS)
def test_every_truth_can_be_shown(truth):
    assert_sound(Scene(truth=truth, draws=2))
