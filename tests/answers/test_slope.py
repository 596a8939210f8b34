"""The band for the slope."""

import numpy as np
import pandas as pd
import pytest

import bandviz
from bandviz.cli.main import main


def wave(x):
    return np.sin(2 * np.pi * x)


def test_the_count_is_that_of_each_samples_own_band_against_the_exact_slope():
    settings = {"n": 150, "sigma": 0.1, "level": 0.5, "truth": "formula"}
    settings["formula"] = "0.5*exp(-((x-0.5)/0.015)^2)"
    counted = bandviz.SlopeCoverage(bandviz.Scene(**settings, set="local", reps=24)).run()
    hits = 0
    for replicate in range(24):
        band = bandviz.simulate(**settings, set="local", replicate=replicate).slope.table()
        z = (band.x - 0.5) / 0.015
        hits += (-z / 0.015 * np.exp(-(z**2))).between(band.lower, band.upper).all()
    assert 0 < counted.hits == hits < 24


def test_it_covers_a_smooth_curves_slope():
    counted = bandviz.SlopeCoverage(bandviz.Scene(set="local", n=200, sigma=0.3, reps=100), wave)
    assert counted.run().hits >= 90
    assert f"{counted.hits} of 100 replicates" in counted.summary()


@pytest.mark.parametrize("truth", ["series", "prior"])
def test_a_rough_truth_gets_no_count(truth):
    counted = bandviz.SlopeCoverage(bandviz.Scene(truth=truth, n=100)).run()
    assert counted.total == 0
    assert "too rough to have a slope" in counted.summary()


def test_own_data_get_the_slope_in_their_own_units(tmp_path):
    x = np.linspace(0, 50, 300)
    y = 20 * wave(x / 50) + np.random.default_rng(0).standard_normal(300)
    source, saved = tmp_path / "wave.csv", tmp_path / "slope.csv"
    pd.DataFrame({"x": x, "y": y}).to_csv(source, index=False)
    assert main(["fit", str(source), "--save-slope", str(saved)]) == 0
    band, slope = pd.read_csv(saved), bandviz.fit(x, y).slope
    np.testing.assert_allclose(band, slope.table(), rtol=1e-6, atol=1e-9)
    exact = 20 * 2 * np.pi / 50 * np.cos(2 * np.pi * x / 50)
    assert pd.Series(exact).between(band.lower, band.upper).all()
    assert band.upper[150] < 0 < band.lower[20]
    assert "negative throughout" in slope.summary()
    drawn = {trace.name: trace for trace in slope.figure().data}
    assert "zero" in drawn
