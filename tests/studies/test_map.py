import numpy as np
import pytest

import bandviz
from bandviz.errors import InputError
from bandviz.plotting.look import Look
from bandviz.scene import Scene
from bandviz.studies.map import CoverageMap
from tests.support.scenes import coverage_of


def bump(x, a, b=0.1):
    return a * np.exp(-(((x - 0.5) / b) ** 2))


def test_a_bumps_map_has_a_valley_and_a_function_gives_the_formulas_cells(cli_json):
    settings = {"across": "a", "up": "b", "up_range": "0.02,0.2", "map_size": 5, "reps": 20}
    flags = [
        word for key, value in settings.items() for word in (f"--{key.replace('_', '-')}", value)
    ]
    rows = cli_json("map", "--truth", "formula", *flags)["rows"]
    hits = [row["hits"] for row in rows]
    assert hits == bandviz.CoverageMap(Scene(**settings), bump).columns()["hits"].tolist()
    for row in rows[::6]:
        assert row["hits"] == coverage_of(Scene(truth="formula", a=row["a"], b=row["b"]), 20).hits
    flat, low, *_, tall = hits[10:15]
    assert min(flat, tall) - low >= 8


def test_a_function_keeps_its_own_defaults_unless_they_are_set():
    def line(x, a=7, b="unused"):
        return a * x

    assert bandviz.simulate(line, n=20).sample.truth[-1] == 7
    assert bandviz.simulate(line, n=20, a=3).sample.truth[-1] == 3
    rows = bandviz.CoverageMap(Scene(across="n", up="sigma", map_size=2, reps=1), np.sin).rows()
    assert [(row["n"], row["sigma"]) for row in rows[::3]] == [(32, 0.01), (4096, 10)]


@pytest.mark.parametrize(
    ("settings", "values"),
    [
        ({}, [0.5, 1, 1.5, 2]),
        ({"across_range": "1.6, 0.4"}, [0.4, 0.8, 1.2, 1.6]),
        ({"across": "sigma", "across_range": [0.01, 10]}, [0.01, 0.1, 1, 10]),
        (
            {"across": "level", "across_range": "0.99,0.9903", "set": "tube"},
            [0.99, 0.9901, 0.9902, 0.9903],
        ),
        ({"across": "extremes", "across_range": "0,2", "set": "extremes"}, [0, 1, 2]),
        ({"across": "n", "across_range": "50,300", "set": "wavelet-ball"}, [64, 128, 256]),
    ],
)
def test_the_values_along_an_axis(settings, values):
    assert CoverageMap.of(Scene(map_size=4, **settings)).axes[0].values == values


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"across": "beta"}, "two different settings"),
        ({"truth": "formula"}, "alpha changes nothing for sniekers on formula; .* a, b"),
        ({"across_range": "1,3"}, "across_range: alpha must be a number from 0.1 to 2"),
        ({"across_range": "1"}, "two different numbers"),
        ({"across": "n", "across_range": "1,000"}, "Write 1000"),
        ({"formula": "a*x/b", "across": "a", "up": "b", "up_range": "0,1"}, "At a = 0 and b = 0: "),
    ],
)
def test_a_map_that_cannot_be_made_says_why(settings, message):
    with pytest.raises(InputError, match=message):
        CoverageMap.of(Scene(map_size=2, reps=1, **settings)).run()


def outline(**settings):
    (figure,) = CoverageMap.of(Scene(map_size=4, n=20, **settings)).charts(Look())
    lines = [trace for trace in figure["data"] if "Theorem" in trace.get("name", "")]
    return {(x, y) for t in lines for x, y in zip(t["x"], t["y"], strict=True) if np.isfinite(x)}


def test_the_outline_is_drawn_only_where_the_theorem_applies():
    stairs = {(0.75, 0.75), (0.75, 1.25), (1.25, 1.25), (1.25, 1.75), (1.75, 1.75), (1.75, 2.25)}
    sides = {(1.25, 0.75), (1.75, 0.75), *((2.25, y) for y in (0.75, 1.25, 1.75, 2.25))}
    assert outline() == stairs | sides
    assert outline(across="beta", up="alpha") == {(y, x) for x, y in stairs | sides}
    others = [{"c": 1}, {"set": "posterior"}, {"noise_law": "t3"}, {"up": "n"}]
    for settings in [*others, {"up_range": "0.1,0.5"}]:
        assert not outline(**settings)


def test_a_map_of_the_order_against_beta_outlines_where_coverage_ends():
    settings = {"set": "credible-ball", "prior": "series", "c": 1, "truth": "self-similar"}
    study = CoverageMap(Scene(across="prior_order", up="beta", map_size=4, reps=50, **settings))
    rows = study.run().rows()
    assert study.not_oversmoothed == [row["prior_order"] <= row["beta"] for row in rows]
    assert min(row["coverage"] for row in rows if row["prior_order"] <= row["beta"]) > 0.8
    assert max(row["coverage"] for row in rows if row["prior_order"] >= 2 * row["beta"]) < 0.1
    assert "order ≤ the truth's β" in [trace.get("name") for trace in study.draw(Look())["data"]]
