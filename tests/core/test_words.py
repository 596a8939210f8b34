"""What is said of a set agrees with its picture and its count."""

import re
from dataclasses import replace

import numpy as np
import pytest

import bandviz
from bandviz import ErrorSplit, MissRate, Scene, Truth
from bandviz.cmb.download import CREDIT
from bandviz.cmb.result import SpectrumResult
from bandviz.plotting.look import Look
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


@pytest.mark.parametrize(
    ("settings", "cause", "cure"),
    [
        ({"ell": 0.1}, "ℓₙ = 0.1 makes", {"ell": 1}),
        ({"ell": 0.1, "n": 20_000}, "ℓₙ = 0.1 makes", {"ell": 1}),
        ({"n": 30}, "n = 30 is too small", {"n": 1920}),
        ({"sigma": 0.01}, "top of its range", {"c": 40_000}),
        ({"truth": "blocks", "set": "posterior", "n": 200}, "top of its range", {"c": 300}),
        (
            {"formula": "2+x", "set": "posterior", "start": "pinned"},
            "pins f(0) = 0",
            {"start": "free"},
        ),
        ({"truth": "prior", "set": "posterior"}, "ĉ falls short", {"c": 1}),
        ({"set": "bonferroni", "noise_law": "t3"}, "not normal", {"noise_law": "normal"}),
        ({"set": "sniekers-design", "multiplier": 0.3}, "multiplier 0.3", {"multiplier": 1}),
    ],
    ids=str,
)
def test_a_cause_is_named_and_changing_it_mends_the_coverage(settings, cause, cure):
    short, mended = (bandviz.count_coverage(reps=200, **settings | each) for each in ({}, cure))
    assert cause in short.summary()
    assert short.interval[1] < min(short.claim.target, 0.99) <= mended.interval[1]
    assert cause not in mended.summary()


def test_no_cause_is_named_whose_change_would_not_help():
    assert "too small" not in bandviz.count_coverage(reps=200, ell=0.1).summary()
    # A free start does not mend a cusp, though this one is away from 0 there.
    cusp = {"set": "posterior", "start": "pinned", "formula": "1+3*abs(x-0.5)^0.1", "sigma": 0.1}
    assert bandviz.count_coverage(reps=50, **cusp | {"start": "free"}).rate < 0.5
    assert "pins" not in bandviz.count_coverage(reps=50, **cusp).summary()


def test_a_pinned_band_with_another_c_than_the_truths_promises_nothing():
    counted = bandviz.count_coverage("prior", 200, set="posterior", c=10, pin="posterior,c=0.1")
    own, pinned = counted.summary().split("Pinned: ")
    assert "mass equals coverage" in own
    assert "mass equals coverage" not in pinned
    assert "with the true c = 10 it covers" in pinned


@pytest.mark.parametrize("name", ["posterior", "bonferroni"])
def test_an_escape_that_is_not_counted_is_marked_and_said(name):
    peak = {"formula": "3*exp(-((x-0.4)/0.02)^2)", "design": "clustered", "sigma": 0.3}
    fit = bandviz.simulate(set=name, replicate=1, **peak)
    assert fit.band.covers(fit.sample)
    assert "not at x = 0.4 (not counted)" in fit.finding()
    (marks,) = [t for t in fit.draw(Look())["data"] if "not counted" in t["name"]]
    assert (marks["x"].max(), marks["y"].max()) == pytest.approx((0.4, 3), abs=0.01)
    flat = bandviz.simulate("f0", set=name, design="clustered")
    assert "not counted" not in flat.finding() + str(flat.draw(Look()))


def test_the_smallest_band_is_named_with_what_it_leaves_out():
    summary = bandviz.SetComparison(Scene(sets="sniekers,bonferroni", reps=20)).run().summary()
    assert "skips the first 40% of the curve" in summary


@pytest.mark.parametrize("unit", ["day", "decade"])
def test_a_catalog_gives_its_units_where_x_is_dated_or_logarithmic(unit):
    steps = np.arange(1, 121)
    y = np.sin(steps / 30) + np.random.default_rng(0).normal(0, 0.2, 120)
    x, scale = (np.datetime64("2024-01-01") + steps, {}) if unit == "day" else (steps, {"log_x": 1})
    slopes = bandviz.catalog(x, y, claim="not-constant", **scale).summary()
    assert not re.search(r"L (=|is) [\d.e+-]*\d(?![\d.e]*\d| per (day|tenfold x))", slopes)
    assert ("per day" if unit == "day" else "per tenfold x") in slopes
    peaks = bandviz.catalog(x, y, catalog="peak-curvature", **scale).summary()
    assert re.match(rf"K = \S+ per {unit}² · length = \S+ {unit}s", peaks)


@pytest.mark.parametrize("question", ["probes", "windows"])
def test_a_stretch_outside_the_data_is_not_told_to_widen(question):
    with pytest.raises(
        bandviz.InputError, match=r"outside the data, which run from 0\.002 to 1\.$"
    ):
        bandviz.probe(truth="f1", **{question: "2 to 3"})


def test_a_peak_that_the_assumption_moves_says_so(shared_data):
    data = bandviz.read(shared_data / "files" / "mcycle.csv", x="times", y="accel")
    for entry, line in zip(
        found := bandviz.catalog(data, catalog="peak-terms"), str(found).splitlines(), strict=False
    ):
        (start, end), drawn = entry.result.location, entry.result.centre_location
        assert ("rules out the fitted curve's" in line) == (drawn < start or drawn > end)
        assert entry.value != 8 or entry.status != "stands"


def test_a_saved_figure_states_what_it_rests_on_and_fixes_no_setting_of_its_axes():
    def subtitle(result):
        return result.figure().layout.title.subtitle.text

    over_n = subtitle(bandviz.CoverageMap(Scene(across="n", up="alpha", map_size=2, reps=1)))
    assert ("β = 1" in over_n, "α =" in over_n, "n =" in over_n) == (True, False, False)
    assert "spline" in subtitle(bandviz.simulate(n=50, pin="posterior,prior=spline"))
    assert re.search(r"first \d+ cosines", subtitle(bandviz.probe(truth="f1", windows="0 to 1")))
    spectrum = bandviz.study_spectrum()
    credited = replace(spectrum.study.spectrum, credit=CREDIT)
    assert CREDIT in subtitle(SpectrumResult.of(spectrum.scene, credited))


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
    assert "cannot tell" not in bandviz.catalog(truth="peaks", entries=entries, **asked).summary()
