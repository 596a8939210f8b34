"""A few doses, bursts, errors that are too small, subjects, and series too short to show ρ."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandviz
from bandviz.model.ties import burst_starts
from bandviz.reading.snapshot import read_snapshot, snapshot_reading, write_snapshot
from bandviz.web import uploads
from tests.support import dependence as kinds

# Few samples keep this quick, so a rate may fall short by its Monte Carlo error.
REPS = 30


def at_least(rate, target):
    return stats.binom.cdf(round(rate * REPS), REPS, target) > 0.01


def read(columns, **picks):
    return bandviz.read(pd.DataFrame(columns).to_csv(index=False).encode(), **picks)


@pytest.mark.parametrize(
    ("kind", "noticed"),
    [
        (kinds.doses, False),
        (kinds.replicates, True),
        (kinds.nights, True),
        (kinds.nights_with_errors, True),
        (kinds.small_errors, True),
        (kinds.right_errors, False),
        (kinds.subjects_with_slopes, True),
        (kinds.staggered_subjects, True),
    ],
)
def test_each_kind_is_noticed_and_covered(kind, noticed):
    covered, right, said = kinds.rates(
        kind, [kinds.covered, kinds.lead_is_right, kinds.noticed], REPS
    )
    assert at_least(min(covered, right), 0.9)
    assert at_least(said if noticed else 1 - said, 0.9)


@pytest.mark.parametrize("name", ["bonferroni", "baraud-ball"])
def test_other_sets_allow_for_subjects(name):
    def covered(drawn, fit):
        if name == "baraud-ball":
            return fit.ball.distance(drawn.curve(fit.x)) <= fit.radius
        return kinds.covered(drawn, fit)

    assert at_least(kinds.rates(kinds.subjects, [covered], REPS, set=name)[0], 0.9)


def test_the_slope_and_the_difference_allow_for_subjects():
    assert at_least(kinds.rates(kinds.subjects_with_slopes, [kinds.slope_covered], REPS)[0], 0.9)
    assert at_least(1 - kinds.rates(kinds.equal_arms, [kinds.arms_differ], REPS)[0], 0.93)


def test_parallel_subjects_get_students_interval_for_their_mean():
    rng, x = np.random.default_rng(0), np.tile(np.arange(20.0), 8)
    offsets, who = 5 * rng.normal(size=8), np.repeat(np.arange(8), 20)
    fit = bandviz.fit(x, x + offsets[who] + 0.01 * rng.normal(size=160), subject=who)
    interval = stats.ttest_1samp(offsets, 0).confidence_interval()
    assert fit.lower - fit.x == pytest.approx(interval.low, abs=0.03)
    assert fit.upper - fit.x == pytest.approx(interval.high, abs=0.03)
    assert 18.9 < fit.lead.low < 19 < fit.lead.high < 19.1


def test_the_rats_gain_with_no_setting_but_the_columns(shared_data, cli_json):
    command = "fit", shared_data / "files" / "BodyWeight.csv", "--x", "Time", "--y", "weight"
    found = cli_json(*command)
    assert found["columns"]["subject"] == "Rat"
    assert 0 < found["lead"]["low"] < 38 < found["lead"]["high"]
    assert "16 subjects" in found["method_text"]
    assert "subject" not in cli_json(*command, "--subject", "none")["columns"]


def test_a_data_frame_gives_up_its_subject_as_a_file_does():
    drawn = kinds.staggered_subjects(np.random.default_rng(0))
    frame = pd.DataFrame({"x": drawn.x, "y": drawn.curve(drawn.x) + drawn.noise, **drawn.more})
    fit = bandviz.fit(data=frame, x="x", y="y")
    assert fit.upper == pytest.approx(drawn.fit().upper)
    assert 'subject="none"' in fit.summary()
    assert not bandviz.fit(data=frame, x="x", y="y", subject="none").observations.subjects


def test_only_labels_that_recur_and_explain_are_taken_for_subjects():
    rng, x = np.random.default_rng(0), np.arange(240)
    counts, cycle = rng.poisson(6, 240), x % 12
    others = {"era": x // 30, "month": cycle + 1, "cases": counts, "lot": rng.integers(0, 9, 240)}
    y = np.sin(cycle) + counts + rng.normal(size=240)
    assert "subject" not in read({"x": x, "y": y, **others}, x="x", y="y").columns
    y += 3 * rng.normal(size=9)[others["lot"]]
    assert read({"x": x, "y": y, **others}, x="x", y="y").columns["subject"] == "lot"


def test_subjects_survive_a_snapshot_and_the_browsers_copy():
    drawn = kinds.equal_arms(np.random.default_rng(0))
    fit = drawn.fit()
    rows = fit.setup.source.given
    text, copy = write_snapshot(rows), uploads.hand_over(rows)["copy"]
    for again in read_snapshot(text), uploads.take_back({"key": "a" * 32, "copy": copy}):
        assert (again.subjects.column, again.groups.column) == ("rat", "group")
        assert bandviz.fit(bandviz.Loaded(again, {}, [], [])).csv() == fit.csv()
    assert bandviz.fit(bandviz.read(text.encode(), **snapshot_reading(rows))).csv() == fit.csv()


def test_one_subject_is_no_population():
    with pytest.raises(bandviz.InputError, match="needs at least 2"):
        bandviz.fit(range(9), np.arange(9) ** 2, subject=["a"] * 9)


def test_a_burst_is_fitted_as_its_tied_rows_are():
    rng, night = np.random.default_rng(0), np.repeat(np.arange(20.0), 5)
    y = np.repeat(rng.normal(size=20), 5) + 0.2 * rng.normal(size=100)
    x = night + np.tile([-2, -1, 0, 1, 2], 20) / 1000
    bursts, tied = bandviz.fit(x, y), bandviz.fit(night, y)
    assert bursts.x.tolist() == x.tolist()
    assert bursts.upper[2::5] == pytest.approx(tied.upper)


def test_ordinary_designs_have_no_bursts():
    rng = np.random.default_rng(0)
    seasons = np.add.outer(365 * np.arange(8), np.arange(120.0)).ravel()
    for x in np.arange(50.0), np.sort(rng.random(300)), np.logspace(-4, 2, 200), seasons:
        assert burst_starts(x) is None


def test_the_factor_is_stated_and_exact_errors_are_left_alone():
    rng, x = np.random.default_rng(0), np.arange(2000)
    y = rng.normal(size=2000)
    assert "multiplied by 2.0" in bandviz.fit(x, y, 0.5).summary()
    assert (bandviz.fit(x, y, 0.5, errors="exact").sample.sigma == 0.5).all()
    eclipse = y - 300 * (np.abs(x - 700) < 40)
    assert (bandviz.fit(x, eclipse, 1.0).sample.sigma == 1).all()


def test_the_errors_of_the_cmb_stand(shared_data):
    for name in "wmap.dat", "wmap_tt_spectrum_9yr_v5.txt":
        data = bandviz.read(shared_data / "cmb" / name, 0, 1, 2)
        assert bandviz.fit(data).sample.sigma == pytest.approx(data.observations.error)


def test_a_finding_in_a_short_series_names_the_rho_that_erases_it():
    x = np.arange(20)
    y = 0.15 * x + 0.2 * np.random.default_rng(0).normal(size=20)
    rho = float(re.search(r"by ρ = ([\d.]+) would erase", bandviz.fit(x, y).answers.sentence)[1])
    assert not bandviz.fit(x, y, assume_correlation=rho).rises
    told = bandviz.fit(x, y, assume_correlation=rho - 0.1)
    assert told.rises
    assert "ρ" not in told.answers.sentence
    assert at_least(1 - kinds.rates(kinds.short_series, [kinds.found_without_doubt], REPS)[0], 0.93)


def test_a_count_around_the_fit_says_that_it_leaves_out_the_subjects(cli, tmp_path):
    rows = [f"{x},{x + 9 * rat + x * rat % 3},r{rat}" for rat in range(4) for x in range(12)]
    (file := tmp_path / "rats.csv").write_text("\n".join(["x,y,rat", *rows]))
    for subject in ("rat", "none"):
        _, printed, _ = cli("coverage", file, "--subject", subject, "--reps", 2)
        assert ("leaves out the subjects" in printed) == (subject == "rat")
