"""What is said of a set agrees with its picture and its count."""

import re
from dataclasses import replace

import numpy as np
import pytest

import bandviz
from bandviz import ErrorSplit, MissRate, Scene, Truth
from bandviz.sets.registry import SETS
from bandviz.wording import rate_text

BANDS = [{"set": name} for name in SETS if not name.endswith("ball")] + [
    {"set": name, "prior": "spline"} for name in ("posterior", "pointwise")
]


@pytest.mark.parametrize("settings", BANDS, ids=str)
def test_a_band_is_judged_on_just_what_its_sentence_claims(settings):
    """A needle leaves the data alone, so it turns a hit into a miss only where it is judged."""
    settings = settings | {"n": 64, "sigma": 0.5}
    if "level" in SETS[settings["set"]].declared():
        settings["level"] = 0.999
    flat = bandviz.simulate("f0", **settings)
    text, x = flat.claim.text, flat.sample.x
    stated = re.search(r"on \[([\d.]+), 1\]", text)
    start = float(stated[1]) if stated else x[0] if "first design point" in text else 0
    hits = bandviz.count_coverage("f0", 5, **settings).hits
    assert hits
    for at in (x[0] / 2, x[5] + 1e-3, x[50] + 1e-3):
        needle = Truth(lambda t, at=at: 100.0 * (t == at), (at,))
        claimed = "all design points" not in text and at >= start
        assert bandviz.count_coverage(needle, 5, **settings).hits == (0 if claimed else hits)
    moved = replace(flat.sample, truth=100.0 * (flat.sample.grid == x[50]))
    assert not flat.band.covers(moved)


def test_the_spline_band_misses_a_cusp_between_the_design_points():
    fit = bandviz.simulate(set="posterior", prior="spline", alpha=0.3, n=100, replicate=9)
    assert fit.band.excess(fit.sample).max() == pytest.approx(0.86, abs=0.01)
    assert not fit.band.covers(fit.sample)


def misses_and_fits(truth, reps, **settings):
    fits = [bandviz.simulate(truth, replicate=k, **settings) for k in range(reps)]
    return np.array([fit.band.misses(fit.sample) for fit in fits]), fits


def test_the_pin_is_named_where_it_is_the_cause():
    assert "pins f(0) = 0" in bandviz.count_coverage("f2", 9, set="posterior", n=200).summary()
    misses, fits = misses_and_fits("f2", 50, set="posterior", n=200)
    assert misses[:, fits[0].x < 0.05].any(axis=1).mean() > 0.9
    for truth, name in (("blocks", "posterior"), ("f2", "sniekers")):
        assert "pins" not in bandviz.count_coverage(truth, 9, set=name, n=200).summary()


def test_an_estimate_at_the_end_of_its_range_is_named(cli):
    out = cli("coverage", "--sigma", 0.01, "--reps", 100)[1]
    assert "covered in 0 of" in out
    assert "top of its range" in out
    assert bandviz.count_coverage(reps=100, sigma=0.01, c=20_000).rate > 0.95
    assert "its range" not in cli("coverage", "--reps", 100)[1]
    assert "its range" not in cli("coverage", "--reps", 100, "--truth", "f0")[1]


def test_a_small_n_is_named_only_where_the_count_falls_short(cli):
    assert "n = 30 is too small" in cli("coverage", "--n", 30, "--reps", 300)[1]
    assert "too small" not in cli("coverage", "--n", 2000, "--reps", 300)[1]


def test_a_plugged_in_scale_is_named_as_the_cause():
    assert "ĉ falls short" in bandviz.count_coverage("prior", 9, set="posterior").summary()
    misses, fits = misses_and_fits("prior", 300, set="posterior")
    short, missed = np.array([fit.c < 1 for fit in fits]), misses.any(axis=1)
    assert missed[short].mean() > 0.25 > 0.05 > missed[~short].mean()


def test_pointwise_intervals_do_not_promise_their_mass_as_coverage():
    summary = bandviz.count_coverage("prior", 9, set="pointwise", c=1).summary()
    assert "mass equals coverage" not in summary


@pytest.mark.parametrize("name", ["bonferroni", "tube", "lipschitz", "chi2-ball", "pivot-ball"])
def test_a_confidence_claim_names_its_noise(name):
    assert "independent normal noise" in bandviz.simulate(set=name).claim.text


@pytest.mark.parametrize(
    "settings",
    [
        {"set": "posterior", "prior": "spline", "alpha": 0.3},
        {"set": "pointwise", "prior": "spline", "alpha": 0.3},
        {"set": "bonferroni", "n": 2000, "replicate": 1448},
        {"set": "bonferroni", "n": 2000, "replicate": 0},
        {"set": "lipschitz", "alpha": 0.2},
    ],
    ids=str,
)
def test_the_error_panel_agrees_with_the_main_plot(settings):
    fit = bandviz.simulate("cusp", **settings)
    panel = ErrorSplit(Scene(truth="cusp", reps=2, **settings)).run()
    assert ("outside the band" in panel.summary()) != fit.band.covers(fit.sample)
    split = panel.split()
    drawn = np.maximum(split.error - split.high, split.low - split.error)[split.claimed].max()
    assert drawn == pytest.approx(fit.band.excess(fit.sample)[fit.band.judged].max())


def test_the_miss_panel_loses_no_miss_and_never_rounds_one_away():
    panel = MissRate(Scene(set="bonferroni", n=20_000, reps=60)).run()
    assert panel.whole_curve_coverage < 1
    sizes = np.diff(np.round(panel.x * 20_000), append=20_001)
    assert np.average(panel.miss_rate, weights=sizes) == pytest.approx(1 - panel.pointwise_coverage)
    assert not re.search(r"\b100\.0+%", panel.summary())
    assert list(map(rate_text, (0, 1e-4, 0.5, 1))) == ["0.0%", "0.01%", "50.0%", "100.0%"]


def test_the_maps_sentence_gives_the_numbers_in_its_cells():
    study = bandviz.CoverageMap(Scene(map_size=4, reps=70, n=100)).run()
    cells = {100 * row["hits"] // row["reps"] for row in study.rows()}
    assert set(map(int, re.findall(r"(\d+)%", study.summary()))) <= cells


def test_the_catalogs_answer_holds_for_every_smaller_constant():
    asked = {"sigma": 0.3, "replicate": 2, "claim": "not-constant", "x_from": 0.4, "x_to": 0.5}
    answer = bandviz.catalog(truth="peaks", **asked).answer
    largest = float(re.search(r"up to L = ([\d.]+\d)", answer)[1])
    assert largest < 200
    entries = np.geomspace(30, largest, 30).tolist()
    assert (
        "does not support" not in bandviz.catalog(truth="peaks", entries=entries, **asked).summary()
    )
