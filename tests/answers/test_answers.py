"""Rises, falls, peaks and troughs, as they are read from a band and probed in a ball."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandviz
from bandviz.coverage.count import all_right
from bandviz.fitting.answers import Answers
from bandviz.model.axes import Axes
from bandviz.model.sample import Sample
from bandviz.sets.results import Band
from bandviz.wording import range_text
from tests.support.answers import false_rises


def band_of(lower, upper, **more):
    lower, upper = np.array(lower, float), np.array(upper, float)
    return Band(np.arange(len(lower), dtype=float), lower, lower, upper, **more)


def rises_by_trying_every_pair(lower, upper):
    pairs = [(i, j) for j in range(len(lower)) for i in range(j) if lower[j] > upper[i]]
    joined = []
    for i, j in sorted(pairs):
        if any(i <= a and b <= j and (a, b) != (i, j) for a, b in pairs):
            continue
        if joined and i <= joined[-1][1]:
            i = joined.pop()[0]
        joined.append((i, j))
    return joined


@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 5), st.floats(0, 1)), min_size=2))
def test_the_answers_are_the_shortest_and_hold_for_any_curve_in_the_band(points):
    lower, width, share = np.array(points).T
    band, x = band_of(lower, lower + width), np.arange(len(points), dtype=float)
    answers = Answers.of(band)
    assert answers.rises == rises_by_trying_every_pair(band.lower, band.upper)
    assert answers.falls == rises_by_trying_every_pair(-band.upper, -band.lower)
    inside = Sample(x, x, 1.0, x, truth=lower + share * width)
    assert all(map(all, answers.verdicts(band, inside).values()))


@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 5)), min_size=2))
def test_the_lead_is_the_largest_change_of_any_pair(points):
    lower, width = np.array(points).T
    lead = Answers.of(band_of(lower, lower + width)).lead
    largest = np.subtract.outer(lower, lower + width).max()
    assert (min(abs(lead.low), abs(lead.high)) if lead else 0) == max(largest, 0)


@given(st.floats(1e-12, 1e12), st.floats(1, 1e4))
def test_a_size_is_rounded_outwards_and_never_to_zero(low, ratio):
    start, end = map(float, range_text(low, low * ratio).replace("−", "-").split(" to "))
    assert 0 < start <= low * (1 + 1e-12)
    assert end >= low * ratio * (1 - 1e-12)


def test_the_sentence_leads_with_the_size_and_places_no_peak_at_an_end():
    years = np.arange(1910.0, 2021, 10)
    sample = Sample(years, years, 1.0, years, axes=Axes("Year", "J-D"))
    curve = np.linspace(0, 1, 12)
    answers = Answers.of(Band(years, curve, curve - 0.14, curve + 0.14))
    assert answers.sentence(sample) == (
        "J-D is 0.7 to 1.3 higher in 2020 than in 1910, if the band covers."
    )


def test_carbon_dioxide_rises_over_the_record(shared_data):
    fit = bandviz.fit(bandviz.read(shared_data / "files" / "co2_mm_mlo.csv"))
    assert fit.lead.x_from < 1962 < 2022 < fit.lead.x_to
    assert fit.lead.low > 100
    assert len(fit.answers.sentence) < 130
    assert fit.method_text.count(". ") == 1
    assert f"ρ = {round(fit.correlation, 2):g}" in fit.method_text


def test_the_pages_example_has_something_to_find():
    assert bandviz.fit(bandviz.example("gapminder")).lead.low > 15


def test_a_small_x_keeps_its_digits_where_the_design_crowds():
    x = np.logspace(-4, 3, 120)
    sample = Sample(x, x, 1.0, x)
    for write in sample.x_text, sample.point_text:
        assert [float(write(value)) for value in x] == pytest.approx(x, rel=0.05)
    assert sample.x_text(0.0) == "0"


def test_a_long_band_gives_the_stretches_of_its_formula():
    x = np.linspace(0, 1, 100_001)
    curve = -np.abs(x - 0.4)
    answers = Answers.of(Band(x, curve, curve - 0.05, curve + 0.05))
    found = [*answers.rises, *answers.falls, answers.peak, answers.trough]
    assert np.allclose(found, [(0, 0.4), (0.4, 1), (0.3, 0.5), (0.9, 1)], atol=2e-3)


def test_nothing_is_read_where_the_band_claims_nothing():
    claimed = np.array([False, True, True])
    assert Answers.of(band_of([9, 0, 0], [9, 1, 1], claimed=claimed)).falls == []
    assert Answers.of(band_of([0, 0], [1, 1], refuted="It is.")) is None


def test_each_wrong_answer_is_caught():
    band, x = band_of([0, 2, 4, 6, 8, 6], [1, 3, 5, 7, 9, 7]), np.arange(6.0)
    verdicts = Answers.of(band).verdicts(band, Sample(x, x, 1.0, x, truth=-band.lower))
    assert verdicts == {kind: [False] for kind in ("lead", "rises", "falls", "peak", "trough")}


def test_the_count_is_that_of_judging_every_sample(cli_json):
    counted = bandviz.count_coverage("peaks", 60, set="pointwise", n=100, sigma=0.3, c=1e4)
    method, experiment = counted.setup.method, counted.setup.experiment()
    right = sum(all_right(method, experiment.sample(k)) for k in range(60))
    assert counted.hits < counted.answers_right == right < 60
    flags = "--truth peaks --reps 60 --set pointwise --n 100 --sigma 0.3 --c 1e4 --answers"
    assert cli_json("coverage", *flags.split())["answers_right"] == right


def test_a_falling_curve_is_seen_to_fall_and_hardly_ever_to_rise():
    rises, falls = false_rises(lambda x: 4 * np.exp(-8 * x), "random", 80, 0.3, reps=60)
    assert rises.mean() <= 0.05
    assert falls.mean() > 0.9


def test_the_helmet_bottoms_out_near_21_ms(shared_data, cli_json, tmp_path):
    saved = tmp_path / "answers.csv"
    found = cli_json("fit", shared_data / "files" / "mcycle.csv", "--save-answers", saved)
    assert np.mean(found["trough"]) == pytest.approx(21, abs=1)
    assert np.ptp(found["trough"]) < np.ptp(found["x"]) / 4
    assert any(start < 17 < end for start, end in found["falls"])
    assert any(start < 26 < end for start, end in found["rises"])
    assert saved.read_text().splitlines()[-1] == "trough,{},{}".format(*found["trough"])


def test_a_trough_is_the_peak_of_the_negated_data():
    x = np.linspace(0, 10, 200)
    y = np.cos(np.pi * x / 5) + 0.1 * np.random.default_rng(0).standard_normal(200)
    trough = bandviz.probe(x, y, troughs="1 to 9", terms=4).table().iloc[0]
    peak = bandviz.probe(x, -y, windows="1 to 9", terms=4).table().iloc[0]
    assert trough.x_from < 5 < trough.x_to
    assert trough.low < -1 < trough.high
    expected = [peak.x_from, peak.x_to, -peak.high, -peak.low]
    assert [trough.x_from, trough.x_to, trough.low, trough.high] == pytest.approx(expected)
