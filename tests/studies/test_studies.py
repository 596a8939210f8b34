import csv
import io

import numpy as np
import pytest

from bandviz.coverage.rate import Coverage, coverage_task
from bandviz.errors import InputError
from bandviz.model.own_truth import OwnFunction
from bandviz.model.truths import Truth, self_similar_series
from bandviz.scene import Scene
from bandviz.sets.credible.posterior import PosteriorBand
from bandviz.sets.registry import SETS
from bandviz.studies.map import CoverageMap
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import Sweep, sweep_keys
from bandviz.studies.tables import ROWS, TalkTables, compare
from tests.support.scenes import coverage_of, experiment_of, method_of


def rates(study):
    return [result.rate for result in study.run().results()]


def test_a_map_cell_equals_the_coverage_command(cli_json):
    flags = ["--n", 300, "--seed", 4, "--c", "risk", "--ell", 0.8, "--reps", 120]
    rows = cli_json("map", "--map-size", 4, *flags)["rows"]
    assert len({(row["alpha"], row["beta"]) for row in rows}) == 16
    assert any(0 < row["hits"] < 120 for row in rows)
    for row in rows:
        alone = cli_json("coverage", "--alpha", row["alpha"], "--beta", row["beta"], *flags)
        assert (row["reps"], row["hits"]) == (alone["reps"], alone["hits"])
        assert row["mean_size"] == pytest.approx(alone["mean_size"], rel=1e-9)
        assert row["rms_size"] == pytest.approx(alone["rms_size"], rel=1e-9)


def test_the_maps_region_is_where_the_set_says_that_theorem_3_2_applies():
    study = CoverageMap.of(Scene(n=20, map_size=8))
    inside = [row["in_theorem_region"] for row in study.rows()]
    assert inside == [cell.assumptions.hold for cell in study.cells]
    assert sum(inside) == 21


def test_the_map_uses_the_series_whatever_the_scenes_truth():
    assert {cell.setup.source.truth.name for cell in CoverageMap.of(Scene(truth="f1")).cells} == {
        "series"
    }


@pytest.mark.parametrize(
    ("beta", "method", "slope"),
    [
        (0.6, "likelihood", -0.259),
        (0.6, "risk", -0.271),
        (1.0, "likelihood", -0.303),
        (1.0, "risk", -0.327),
        (1.5, "likelihood", -0.324),
        (1.5, "risk", -0.357),
    ],
)
def test_slopes_match_the_reference_table(beta, method, slope):
    truth = Truth(self_similar_series(beta), holder=beta, self_similarity=beta)
    scene = Scene(c=method, sweep="n", sweep_values="1000,4000,16000,66000", reps=20)
    sweep = Sweep.of(scene, OwnFunction.of(truth)).run()
    assert sweep.slope() == pytest.approx(slope, abs=0.03)
    saturated = [-1 / 3] if (beta, method) == (1.5, "likelihood") else []
    expected = [-beta / (1 + 2 * beta), *saturated]
    assert [rate.slope for rate in sweep.rates()] == pytest.approx(expected)


def test_with_c_fixed_the_size_lies_on_the_theorys_curve():
    sweep = Sweep.of(Scene(c=2, sweep_values="50,200,900", reps=2)).run()
    (rate,) = sweep.rates()
    assert sweep.slope() == pytest.approx(-0.25)
    assert sweep.rate_curve(rate)[1] == pytest.approx([row["mean_size"] for row in sweep.rows()])


def test_a_ball_around_zero_comes_down_towards_the_floor():
    scene = Scene(set="pivot-ball", truth="f0", sweep_values="256,1024,4096", reps=100)
    sweep = Sweep.of(scene).run()
    assert [rate.slope for rate in sweep.rates()] == [-0.25]
    floor = sweep.rate_curve(sweep.rates()[0])[1]
    assert np.max(floor / [row["mean_size"] for row in sweep.rows()]) == pytest.approx(1)
    scaled = [row["rms_size"] * row["n"] ** 0.25 for row in sweep.rows()]
    assert scaled[0] > scaled[1] > scaled[2]
    # In the limit radius² averages z·√(2/n); 100 replicates give its root to about 3%.
    assert scaled[2] == pytest.approx((1.645 * 2**0.5) ** 0.5, rel=0.09)


def test_example_3_7_loses_coverage_at_low_alpha_and_keeps_it_at_high():
    scene = Scene(truth="cusp", sweep="n", sweep_values="256,2048,16384", reps=150)
    small, middle, large = rates(Sweep.of(scene.replace(alpha=0.1)))
    assert small == pytest.approx(0.44, abs=0.15)
    assert small > middle > large
    assert large <= 0.02
    assert min(rates(Sweep.of(scene.replace(alpha=0.75)))) >= 0.97


@pytest.mark.parametrize(
    ("method", "alpha"), [("likelihood", 0.3), ("likelihood", 0.8), ("risk", 0.5), ("risk", 1.5)]
)
@pytest.mark.parametrize("n", [500, 4000])
def test_theorem_3_3s_series_are_covered_with_ell_log_n(method, alpha, n):
    scene = Scene(truth="gaussian", alpha=alpha, c=method, n=n, ell=np.log(n), reps=200)
    (row,) = SetComparison.of(scene.replace(sets="sniekers-design")).run().rows()
    assert row["assumptions_hold"]
    assert row["coverage"] >= 0.99


def test_every_registered_set_is_compared_as_it_is_counted_alone():
    scene = Scene(n=64, truth="f1", sigma=0.5, reps=4)
    rows = SetComparison.of(scene).run().rows()
    assert [row["set"] for row in rows] == list(SETS)
    for row in rows:
        alone = coverage_of(scene.replace(set=row["set"]), 4)
        size = alone.mean_size if alone.built else None
        assert (row["hits"], row["mean_size"]) == pytest.approx((alone.hits, size))
        assert row["guarantee"]


def test_a_set_that_cannot_run_gives_its_reason_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(PosteriorBand, "largest_n", lambda self: 100)
    study = SetComparison.of(Scene(n=123, sets="posterior,sniekers", reps=5)).run()
    refused, counted = study.rows()
    assert "up to n = 100" in refused["unavailable"]
    assert (refused["coverage"], counted["reps"]) == (None, 5)
    assert "1 of 2 sets cannot run" in study.summary()

    sweep = Sweep.of(Scene(set="posterior", sweep_values="77,124", reps=5)).run()
    assert [row["reps"] for row in sweep.rows()] == [5, 0]
    with pytest.raises(InputError, match="up to n = 100"):
        Sweep.of(Scene(set="posterior", sweep_values="125,126"))
    with pytest.raises(InputError, match="up to n = 100"):
        CoverageMap.of(Scene(set="posterior", n=127))


def test_the_live_tables_judge_the_published_scenes_whatever_the_other_settings():
    live = TalkTables.of(Scene(reps=40, seed=3, n=77, sigma=9)).run().rows()
    for row, theirs in zip(live, ROWS, strict=True):
        setup = theirs.setup(seed=3)
        sums = coverage_task(setup.method, setup.experiment()).sums(range(40))
        alone = compare(theirs, Coverage.of(sums))
        assert (row["coverage"], row["verdict"]) == (alone.coverage, alone.verdict)
        assert row["rms_size"] == pytest.approx(alone.radius)


def test_a_refuted_band_is_a_miss_and_does_not_make_the_set_look_small():
    scene = Scene(set="monotone", sets="monotone", n=512, reps=60)
    experiment = experiment_of(scene)
    bands = [method_of(scene).build(experiment.sample(k)) for k in range(60)]
    built = [band.size for band in bands if not band.refuted]
    (result,) = SetComparison.of(scene).run().results()
    assert 0 < result.refuted == 60 - len(built) < 60
    assert result.hits <= len(built)
    assert result.mean_size == pytest.approx(np.mean(built))


def test_a_study_resumed_by_a_new_object_at_every_step_gives_the_same_counts():
    scene = Scene(n=100, alpha=0.5, sets="sniekers,pointwise", reps=30)
    study, steps = SetComparison.of(scene), 0
    while study.done < study.total:
        study = SetComparison.of(scene).resume(study.saved())
        study.advance(0)
        steps += 1
    assert steps == 60
    assert study.tally[:, :4] == pytest.approx(SetComparison.of(scene).run().tally[:, :4])


@pytest.mark.parametrize("tally", [[0] * 4, [31] * 6, [-1] * 6, [0.5] * 6, [1] + [np.nan] * 5])
def test_a_tally_from_other_work_is_refused(tally):
    scene = Scene(sets="sniekers", reps=30)
    other = SetComparison.of(scene)
    vars(other)["tally"] = np.array(tally, dtype=float)
    with pytest.raises(InputError, match="does not belong"):
        SetComparison.of(scene).resume(other.saved())


@pytest.mark.parametrize(("name", "key"), [("sniekers", "ell"), ("posterior", "level")])
def test_on_the_same_replicates_a_wider_band_never_covers_less(name, key):
    coverage = rates(Sweep.of(Scene(set=name, sweep=key, n=100, alpha=0.6, reps=100)))
    assert coverage == sorted(coverage)
    assert coverage[0] < coverage[-1]


@pytest.mark.parametrize("name", SETS)
def test_every_setting_of_every_set_has_legal_usual_values(name):
    scene = Scene(set=name, n=64)
    for key in sweep_keys(scene.setup()):
        assert len(Sweep.of(scene.replace(sweep=key)).cells) > 1


@pytest.mark.parametrize(
    "command",
    [
        ["compare", "--sets", "sniekers, pivot-ball"],
        ["map", "--map-size", 2],
        ["sweep", "--sweep", "c", "--sweep-values", "10,0.1"],
        ["diagnose", "scale"],
        ["diagnose", "pivot", "--set", "pivot-ball"],
    ],
)
def test_the_csv_holds_what_the_json_does(command, cli, cli_json, tmp_path):
    arguments = [*command, "--n", 50, "--reps", 10]
    status, out, _ = cli(*arguments, "-o", tmp_path / "study.csv")
    result = cli_json(*arguments)
    assert status == 0
    assert result["summary"] in out
    written = list(csv.DictReader(io.StringIO((tmp_path / "study.csv").read_text("utf-8"))))
    assert len(written) == len(result["rows"]) > 1
    for line, row in zip(written, result["rows"], strict=True):
        del line["scene"]
        assert line == {key: "" if value is None else str(value) for key, value in row.items()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "--sets", "sniekers,nonesuch"], "sets must be"),
        (["compare", "--sets", ""], "sets must be"),
        (["compare", "--reps", 0], "reps must be"),
        (["map", "--map-size", 21], "map_size must be"),
        (["map", "-o", "map.txt"], "must end in .csv"),
        (["map", "-o", "no/such/map.csv"], "no folder"),
        (["sweep", "--sweep", "level"], "level changes nothing for sniekers"),
        (["sweep", "--sweep", "seed"], "sweep must be"),
        (["sweep", "--sweep-values", "100,nan"], "sweep_values must be"),
        (["sweep", "--sweep-values", "5, 100"], "n must be"),
        (["sweep", "--sweep-values", "5,100"], "5,100 would be read as separate values"),
        (["diagnose", "pivot"], "balls with a pivot"),
        (["diagnose", "misses", "--set", "pivot-ball"], "no miss rate"),
        (["diagnose", "weights", "--set", "pivot-ball"], "Brownian posterior"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, cli):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
