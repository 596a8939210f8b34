"""Formulas, drawings and functions as truths: their assumptions, defaults and ways in."""

import pickle
import re

import numpy as np
import pytest

import bandviz
from bandviz import Scene
from bandviz.decks.model import Step
from bandviz.errors import InputError, UnusedSettingWarning
from bandviz.fitting.fit import Fit
from bandviz.model.drawn import Drawn, parse_handles, trace
from bandviz.sets.assuming.lipschitz import true_lipschitz
from bandviz.sets.requirements import assess

ZIGZAG = "0_0 0.3_2 0.5_2 0.7_-1 1_0.5"


@pytest.mark.parametrize(
    ("formula", "slope"),
    [
        ("sin(2pix)", 2 * np.pi),
        ("a*exp(-((x-0.5)/b)^2)", 20 * np.sqrt(2 / np.e)),
        ("3|x-1/pi|", 3),
        ("1000+max(x, 1-2x)", 2),
        ("|x-0.3|^1.5", 1.5 * 0.7**0.5),
        ("(x>0.3)*(x-0.3)", 1),
        ("if(x>0, (exp(x)-1)/x, 1)", 1),
        ("max(0, 1-|x-1/pi|/1e-5)", 1e5),
        ("sqrt(x)", np.inf),
        ("sqrt(1-x^2)", np.inf),
        ("|x-1/pi|^0.9", np.inf),
        ("x+0.001(x>1/pi)", np.inf),
        ("floor(3x)", np.inf),
        ("|x-1/pi|<1e-6", np.inf),
        ("(1000x)%1", np.inf),
    ],
)
def test_the_slope_of_a_formula_is_its_own_and_not_the_grids(formula, slope):
    experiment = Scene(formula=formula).setup().experiment()
    assert true_lipschitz(experiment) == pytest.approx(slope, rel=1e-3)


@pytest.mark.parametrize(
    ("settings", "holds"),
    [
        ({"formula": "floor(3x)+sqrt(x)", "set": "monotone"}, True),
        ({"formula": "x-(|x-1/pi|<1e-6)", "set": "monotone"}, False),
        ({"formula": "|x-0.3|+x^2", "set": "convex"}, True),
        ({"formula": "sqrt(x)", "set": "convex"}, False),
        ({"formula": "sin(3pix)", "set": "extremes", "extremes": 3}, True),
        ({"formula": "sin(3pix)", "set": "extremes", "extremes": 2}, False),
        ({"handles": "0_0 0.4_0 0.41_3 1_3", "set": "monotone"}, True),
        ({"handles": ZIGZAG, "set": "extremes", "extremes": 2}, True),
        ({"handles": ZIGZAG, "set": "extremes", "extremes": 1}, False),
        ({"handles": ZIGZAG, "joins": "straight", "set": "lipschitz", "lipschitz": 15}, True),
        ({"handles": ZIGZAG, "set": "lipschitz", "lipschitz": 15}, False),
        ({"handles": "0_2 0.3_0 0.6_0 1_1", "joins": "straight", "set": "convex"}, True),
    ],
)
def test_assumptions_are_checked(settings, holds):
    setup = Scene(**settings).setup()
    assert assess(setup.method, setup.experiment()).hold is holds


def test_a_spike_between_the_grids_points_is_a_miss():
    spike = bandviz.simulate(formula="50(|x-1/pi|<1e-6)", set="lipschitz")
    assert spike.setup.sample().truth.max() == 50
    assert not spike.setup.method.judge(spike.setup.experiment().batch(range(5))).hits.any()


def test_a_users_curve_starts_free_unless_told_otherwise():
    def hits(*truth, **settings):
        return bandviz.count_coverage(*truth, set="posterior", reps=100, **settings).hits

    def wave(x):
        return 2 * np.cos(2 * np.pi * x)

    assert hits(wave) == hits(formula="2cos(2pix)") == hits(wave, start="free") > 80
    assert hits(wave, start="pinned") == hits(formula="2cos(2pix)", start="pinned") == 0
    assert Scene(handles=ZIGZAG, set="pointwise").setup().method.prior.start == "free"
    assert Scene(set="pointwise").setup().method.prior.start == "pinned"
    assert Scene(handles=ZIGZAG) != Scene(handles=ZIGZAG, start="pinned")


def test_a_and_b_are_live_only_where_the_formula_uses_them():
    assert {"a", "b"} & Scene(formula="abs(tan(bx))").setup().keys() == {"b"}
    with pytest.warns(UnusedSettingWarning, match="a has no effect"):
        bandviz.simulate(formula="abs(x)", a=3)


def test_a_stated_truth_outranks_an_implied_one():
    assert Step(title="", settings={"formula": "x"}).settings["truth"] == "formula"
    assert Step(title="", settings={"truth": "f1", "formula": "x"}).settings["truth"] == "f1"


@pytest.mark.parametrize("settings", [{"formula": "-ax^2+(x>b)", "a": -1e3}, {"handles": ZIGZAG}])
def test_flags_copied_code_and_pickles_agree(settings, cli_json, capsys):
    scene = Scene(set="posterior", n=50, **settings)
    names = {}
    exec(Fit.of(scene, scene.setup()).origin().python(), names)
    capsys.readouterr()
    copied = pickle.loads(pickle.dumps(names["result"]))
    experiment = pickle.loads(pickle.dumps(scene.setup().experiment()))
    np.testing.assert_array_equal(copied.setup.sample().y, experiment.sample().y)
    flags = [word for key, value in settings.items() for word in (f"--{key}", str(value))]
    printed = cli_json("coverage", "--set", "posterior", "--n", "50", "--reps", "20", *flags)
    count = bandviz.count_coverage(set="posterior", n=50, reps=20, **settings)
    assert (printed["hits"], printed["mean_size"]) == (count.hits, pytest.approx(count.mean_size))


@pytest.mark.parametrize("joins", ["smooth", "straight"])
def test_a_drawing_passes_through_its_handles_and_never_beyond(joins):
    x, y = np.array([0.9, 0.1, 0.5, 0.501]), np.array([1, -1, 0, 4.0])
    scene = Scene(handles=list(zip(x, y, strict=True)), joins=joins)
    experiment = scene.setup().experiment()
    np.testing.assert_allclose(
        np.interp([0, *x, 1], experiment.grid, experiment.curve), [-1, *y, 1]
    )
    assert (experiment.curve.min(), experiment.curve.max()) == pytest.approx((-1, 4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0_1", "from 2 to 60 handles; got 1"),
        ("0_0 0,5_1 1_0", "Character 5 does not start a handle"),
        ("0_0 2_1", "from 0 to 1; got 2"),
        ("0_0 1_1e999", "must stay within"),
        ("0.5_0 0.5_1", "Two handles are at x = 0.5"),
    ],
)
def test_bad_handles_are_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Scene(handles=text)


@pytest.mark.parametrize("truth", ["f0", "f2", "peaks", "wave", "formula", "series", "prior"])
def test_a_tracing_follows_the_truth_with_few_handles(truth):
    sample = Scene(truth=truth).setup().sample()
    handles = trace(sample.grid, sample.truth, 1.0, "smooth")
    error = Drawn(handles=handles).truth().function(sample.grid) - sample.truth
    assert 6 <= len(parse_handles(handles)[0]) <= 25
    assert np.abs(error).mean() <= (0.06 if truth == "prior" else 0.02) * np.ptp(sample.truth)
