from dataclasses import asdict, replace
from itertools import groupby

import numpy as np
import pytest

import bandviz
from bandviz.catalogs import CATALOGS, plan_catalog
from bandviz.catalogs.claims import Statement, ask
from bandviz.catalogs.frames import Frames
from bandviz.catalogs.result import CatalogResult
from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.plotting.look import Look
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from tests.support.bands import assert_at_least
from tests.support.scenes import coverage_of, experiment_of, method_of


def example(name, **more):
    return Scene(catalog=name, set=CATALOGS[name].set_name, **asdict(CATALOGS[name].example) | more)


def test_the_lipschitz_catalog_opens_on_the_talks_values_and_runs_close_to_its_widths():
    entries = list(plan_catalog(example("lipschitz")))
    assert [entries[0].label, entries[-1].label, len(entries)] == ["L = 7.94", "L = 0.4", 14]
    reference = [0.1446, 0.1329, 0.1222, 0.1124, 0.1032, 0.0948, 0.0871]
    reference += [0.0800, 0.0734, 0.0673, 0.0618, 0.0567, 0.0519, 0.0476]
    assert [entry.size for entry in entries] == pytest.approx(reference, rel=0.01)
    assert all(1.01 < entry.size / entry.published < 1.045 for entry in entries)


@pytest.mark.parametrize("name", CATALOGS)
def test_each_catalog_runs_from_entries_that_stand_to_entries_that_the_data_oppose(name):
    catalog = plan_catalog(example(name))
    entries = list(catalog)
    assert entries[0].status == "stands" != entries[-1].status
    assert catalog.covers(entries[0])
    sizes = [entry.size for entry in entries if entry.size is not None]
    assert sizes == sorted(sizes, reverse=True)
    drawn = Frames(catalog, example(name), Look())
    frames = [(drawn.figure(entry), drawn.caption(entry)) for entry in catalog]
    for entry, (_, caption) in zip(entries, frames, strict=True):
        assert not (entry.refuted and "w =" in str(caption))
    assert [caption.value for _, caption in frames] == [entry.label for entry in entries]
    assert len({str([f["layout"][axis] for axis in ("xaxis", "yaxis")]) for f, _ in frames}) == 1


@pytest.mark.parametrize("name", ["lipschitz", "extremes", "convex", "besov", "cosine"])
def test_an_entry_is_the_set_that_explore_builds_and_counts(name):
    scene = example(name, reps=12, n=128)
    catalog = plan_catalog(scene)
    rows = CatalogResult.of(scene).count(scene.reps).rows()
    for entry, row in list(zip(catalog, rows, strict=True))[::3]:
        own = scene.replace(**{catalog.swept: entry.value})
        np.testing.assert_array_equal(
            entry.result.upper, method_of(own).build(catalog.sample).upper
        )
        assert row["coverage"] == coverage_of(own, 12).rate


def test_coverage_holds_down_to_the_true_constant_and_breaks_below_it():
    scene = example("lipschitz", reps=150, entries="1.26,0.63")
    catalog = plan_catalog(scene)
    assert catalog.own_value(experiment_of(scene)) == pytest.approx(0.4 * np.pi, rel=1e-4)
    (_, at_own, _), (_, below, _) = CatalogResult.of(scene).count(scene.reps).tally
    assert_at_least(at_own, 150)
    assert below < 15


@pytest.mark.parametrize("name", ["peak-terms", "peak-curvature"])
def test_a_peak_catalog_finds_the_peak_of_its_window(name):
    scene = example(name, x_from="0.5")
    catalog = plan_catalog(scene)
    low, high = catalog[3].result.location
    assert 0.6 < low <= 0.7 <= high < 0.8
    batch = experiment_of(scene).batch(range(3))
    assert catalog.hits(catalog.values[3], batch).all()
    assert not catalog.hits(catalog.values[-1], batch).any()


def dated_rows():
    rng = np.random.default_rng(0)
    days = np.sort(rng.choice(4000, 300, replace=False))
    y = 400 + 30 * np.sin(days / 700) + rng.normal(0, 5, 300)
    return Observations.of(np.datetime64("2000-01-01") + days, y)


def test_the_range_fits_a_users_units_and_claims_take_their_dates():
    scene = Scene(claim="higher", x_from="2003-01-01", x_to="2009-01-01")
    catalog = plan_catalog(scene, dated_rows())
    assert catalog.values[-1] < catalog.lower_bound < 30 / 700 < catalog.values[0]
    assert catalog[0].published is None
    assert catalog.claim(1).guarantee == "approximate"
    assert "higher at 2003-01-01 than at 2009-01-01" in ask(catalog).text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"claim": "higher", "x_from": "3"}, "must be a date"),
        ({"claim": "higher", "x_to": "2030-01-01"}, "within the data"),
        ({"claim": "none"}, "choose a claim"),
        ({"catalog": "cosine"}, "unavailable here"),
    ],
)
def test_a_question_that_cannot_be_put_gets_its_reason(settings, message):
    scene = Scene(**settings)
    with pytest.raises(InputError, match=message):
        ask(plan_catalog(scene, dated_rows()))


@pytest.mark.parametrize(
    ("claim", "value", "start", "end", "holds"),
    [
        ("above-somewhere", 0.1, 0, 0.5, lambda lower, upper: lower.max() > 0.1),
        ("above-everywhere", 0, 0.2, 0.3, lambda lower, upper: lower.min() > 0),
        ("below-somewhere", -0.1, 0.5, 1, lambda lower, upper: upper.min() < -0.1),
        ("below-everywhere", 0.1, 0.5, 0.9, lambda lower, upper: upper.max() < 0.1),
        ("higher", 0, 0.25, 0.75, lambda lower, upper: lower[0] > upper[-1]),
        ("not-constant", 0, 0.4, 0.6, lambda lower, upper: lower.max() > upper.min()),
    ],
)
def test_the_answer_is_the_largest_constant_whose_band_supports_the_claim(
    claim, value, start, end, holds
):
    catalog = plan_catalog(example("lipschitz"))
    largest = ask(catalog, Statement(claim, start, end, value)).largest
    fine = np.union1d(catalog.sample.grid, np.linspace(0, 1, 50_001))

    def supported(lipschitz):
        sample = replace(catalog.sample, grid=fine)
        band = SETS["lipschitz"](lipschitz=lipschitz).build(sample)
        inside = (start <= band.x) & (band.x <= end)
        return not band.refuted and holds(band.lower[inside], band.upper[inside])

    assert supported(largest)
    assert not any(supported(largest * factor) for factor in (1.03, 1.5, 4, 100))


def test_a_claim_may_need_no_assumption_or_find_no_support():
    catalog = plan_catalog(example("lipschitz"))
    raw = SETS["bonferroni"]().build(catalog.sample)
    assert raw.lower.max() > raw.upper.min()
    assert ask(catalog, Statement("not-constant", 0, 1)).largest == np.inf
    assert ask(catalog, Statement("above-somewhere", 0, 1, 0.3)).largest is None
    assert ask(catalog, Statement("above-everywhere", 0, 1, -1e4)).largest < np.inf


HIGHER = {"truth": "wave", "sigma": 0.1, "claim": "higher", "x_from": "0.25", "x_to": "0.75"}


@pytest.mark.parametrize("name", ["lipschitz", "extremes", "besov", "cosine"])
def test_with_a_claim_the_entries_span_the_end_of_its_support(name):
    scene = example(name, **HIGHER, n=256 if name != "lipschitz" else 500)
    result = CatalogResult.of(scene)
    runs = [verdict for verdict, _ in groupby(stop.verdict for stop in result.strip)]
    assert runs[0] in ("refuted", "rejected")
    assert runs[-2:] == ["supported", "unsupported"]
    largest = ask(result.catalog).largest
    assert f"up to {result.catalog.label_of(largest)}." in result.answer
    assert name != "lipschitz" or largest == 18.4
    for stop in result.strip:
        band = method_of(scene.replace(**{result.catalog.swept: stop.value})).build(result.sample)
        higher = np.interp(0.25, band.x, band.lower) > np.interp(0.75, band.x, band.upper)
        if stop.verdict not in ("refuted", "rejected"):
            assert (stop.verdict == "supported") == higher == (stop.value <= largest)
    assert result.table().verdict.tolist() == [stop.verdict for stop in result.strip][::-1]


def test_the_strip_shows_where_support_first_ends_though_it_returns():
    claim = {"claim": "above-somewhere", "claim_value": 0.05, "x_from": "0.1", "x_to": "0.4"}
    result = CatalogResult.of(example("lipschitz", **claim))
    assert [entry.supports for entry in result][1:3] == [False, True]
    assert result[2].value == ask(result.catalog).largest < 41
    assert result.catalog.entry(41).supports


def test_a_shapes_claim_is_about_the_nearest_design_points():
    rising = {"claim": "higher", "x_from": "0.9004", "x_to": "0.1"}
    answer = CatalogResult.of(example("monotone", **rising)).answer
    assert answer == "The band supports “f is higher at 0.9 than at 0.1” if f is rising."
    falling = CatalogResult.of(example("convex", claim="higher", x_from="0.5", x_to="0.1"))
    assert falling.answer.startswith("No band")


@pytest.mark.parametrize("truth", ["f0", "peaks", "blocks", "doppler"])
def test_the_extremes_catalogs_short_cuts_give_the_full_searchs_bands(truth):
    scene = example("extremes", truth=truth, n=200, entries="0,1,2,3,4,5,6,7,8,10,12,16,50")
    catalog = plan_catalog(scene)
    for entry in catalog:
        band = SETS["extremes"](extremes=int(entry.value)).build(catalog.sample)
        assert (entry.refuted, entry.result.facts) == (band.refuted, band.facts)
        np.testing.assert_array_equal(entry.result.lower, band.lower)
        np.testing.assert_array_equal(entry.result.upper, band.upper)


@pytest.mark.parametrize(("name", "value"), [("lipschitz", 5), ("extremes", 1)])
def test_an_entry_allows_for_subjects_as_the_set_does(name, value):
    rng = np.random.default_rng(0)
    x, subject = np.tile(np.linspace(0, 1, 20), 8), np.repeat(np.arange(8), 20)
    y = x + rng.normal(0, 2, 8)[subject] + rng.normal(0, 0.2, 160)
    claim = {"claim": "above-somewhere", "claim_value": y.mean()}
    (entry,) = bandviz.catalog(x, y, subject=subject, catalog=name, entries=[value], **claim)
    fit = bandviz.fit(x, y, subject=subject, set=name, **{name: value})
    np.testing.assert_array_equal(entry.result.lower, fit.band.lower)
    assert entry.supports is False, "the level is unsure, though the shape is clear"


def test_the_command_lists_a_simulation_and_a_file(cli, cli_json, tmp_path):
    flags = "--truth", "wave", "--sigma", 0.1, "--reps", 5
    result = cli_json("catalog", *flags, "--claim", "higher", "--x-from", 0.3)
    assert [row["talk"] for row in result["rows"]][::13] == [0.14, 0.046]
    assert "up to L =" in result["summary"]
    file = tmp_path / "rise.csv"
    file.write_text("t,v\n" + "".join(f"{k * k},{k + k % 3}\n" for k in range(60)))
    rows = cli_json("catalog", file, "--catalog", "monotone")["rows"]
    assert [(r["entry"], r["status"], r["coverage"]) for r in rows] == [
        ("rising", "stands", None),
        ("falling", "refuted", None),
    ]
    assert "overwrite" in cli("catalog", file, "-o", file)[2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--entries", "1,x"], "entries must be"),
        (["--entries", "0,1"], "above 0"),
        (["--catalog", "extremes", "--entries", "1.5"], "whole number"),
        (["--catalog", "besov"], "power of two"),
        (["--catalog", "peak-terms", "--x-from", "0.5", "--x-to", "0.501"], "a peak needs three"),
    ],
)
def test_bad_flags_get_one_line(cli, flags, message):
    status, _, error = cli("catalog", *flags)
    assert (status, error.count("\n")) == (2, 1)
    assert message in error


@pytest.mark.parametrize("sigma", [0.01, 100])
def test_a_claim_on_the_besov_catalog_is_searched_within_the_radii_that_can_be(sigma):
    settings = {"truth": "f1", "n": 64, "sigma": sigma, "claim": "not-constant"}
    answer = bandviz.catalog(catalog="besov", **settings).answer
    assert answer.startswith("The band supports" if sigma < 1 else "No band")
