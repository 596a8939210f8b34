"""The cone, the tent and the refuting places, against their definitions."""

import numpy as np
import pytest
from scipy import stats

import bandviz
from bandviz.errors import MissingPartError
from bandviz.plotting.look import Look
from bandviz.plotting.sheet import SIZES, Captions

WAVE = {"truth": "wave", "sigma": 0.1, "n": 500}


def uneven():
    rng = np.random.default_rng(0)
    x, error = np.sort(rng.uniform(10, 50, 150)), rng.uniform(0.5, 2, 150)
    return x, 5 * np.sin(x / 6) + rng.normal(0, error), error


def named(figure, name):
    return next((trace for trace in figure["data"] if trace.get("name") == name), None)


@pytest.mark.parametrize("trend", ["any", "rising"])
@pytest.mark.parametrize("at", [10.9, 30])
def test_the_tents_height_solves_the_bands_equation(trend, at):
    x, y, error = uneven()
    settings = {"entries": [1, 4, 50], "mark_at": at, "trend": trend, "errors": "exact"}
    result = bandviz.catalog(x, y, error, **settings)
    for frame in map(result.frame, range(3)):
        tent, q = frame.tent, frame.entry.result.critical_value
        assert tent.slope == frame.entry.value / (1 if trend == "any" else 2)
        assert tent.x == pytest.approx(at, abs=0.4)
        heights = np.maximum(tent.height - tent.slope * np.abs(x - tent.x), 0)
        assert np.linalg.norm(heights / error) == pytest.approx(q, rel=2e-3)


def test_an_added_tent_moves_the_truth_and_the_data_alike_and_leaves_the_noise():
    plain = bandviz.catalog(**WAVE, mark_at=0.3, replicate=2)
    tent = plain.frame(0).tent
    assert tent.height == pytest.approx(0.1446, rel=0.01)
    added = bandviz.catalog(**WAVE, mark_at=0.3, replicate=2, tent=7.94)
    x = plain.sample.x
    expected = np.maximum(tent.height - 7.94 * np.abs(x - 0.3), 0)
    np.testing.assert_allclose(added.sample.y - plain.sample.y, expected, atol=1e-12)
    np.testing.assert_allclose(
        added.sample.truth_at(x) - plain.sample.truth_at(x), expected, atol=1e-12
    )
    assert "assumption fails" in added.frame(0).assumptions(), "the wave's slope adds to the tent's"


def test_a_tent_in_a_hidden_truth_is_not_given_away():
    hidden = bandviz.catalog(**WAVE, mark_at=0.321, tent=7.94, reveal=False).frame(0)
    figure = hidden.figure().to_plotly_json()
    assert not named(figure, "tent")
    assert not named(figure, "cone")
    assert "0.321" not in str(figure["layout"]["title"])


@pytest.mark.parametrize("trend", ["any", "rising", "falling"])
def test_the_refuting_places_are_the_pair_that_a_search_of_all_pairs_finds(trend):
    x, y, error = uneven()
    result = bandviz.catalog(x, y, error, entries=[0.05, 0.2], trend=trend, errors="exact")
    for frame in map(result.frame, range(2)):
        value, found = frame.entry.value, frame.refutation
        fit = result.catalog.fit(value)
        t, lower, upper = fit.envelope.knots, fit.centre - fit.width, fit.centre + fit.width
        rise, fall = value * (trend != "falling"), value * (trend != "rising")
        run = t[:, None] - t
        shortfall = lower[:, None] - upper - np.where(run > 0, rise * run, -fall * run)
        high, low = np.unravel_index(shortfall.argmax(), shortfall.shape)
        assert shortfall.max() > 0
        expected = sorted([(t[high], lower[high]), (t[low], upper[low])])
        np.testing.assert_allclose(np.transpose([found.x, found.y]), expected)


def test_a_rejected_entry_marks_the_window_that_sets_the_lower_bound():
    result = bandviz.catalog(**WAVE)
    (frame,) = [result.frame(i) for i, entry in enumerate(result) if entry.status == "rejected"]
    found, (x, y) = frame.refutation, (result.sample.x, result.sample.y)
    assert found.slope == pytest.approx(result.lower_bound)
    inside = (found.x[0] <= x) & (x <= found.x[1])
    assert inside.sum() == 256
    # Eight lengths below n and n itself share the level; windows of 256 start every 64 points.
    z = stats.norm.isf(0.05 / (2 * 9 * 5))
    margin = z * 0.1 / np.sqrt(np.sum((x[inside] - x[inside].mean()) ** 2))
    signed = np.diff(found.y) / np.diff(found.x)
    assert signed == pytest.approx(np.polyfit(x[inside], y[inside], 1)[0] + margin)
    assert result.frame(0).refutation is None


def test_an_animation_holds_each_entrys_cone_and_the_strip():
    result = bandviz.catalog(**WAVE, claim="higher", x_from=0.25, x_to=0.75, mark_at=0.25)
    sheets = result.sheets("gif", Look(), SIZES["slide"], Captions())
    for index, (entry, sheet) in enumerate(zip(result, sheets, strict=True)):
        cone = named(sheet, "cone")
        across, up = cone["x"] - 0.25, cone["y"] - 0.2
        slopes = up[across != 0] / across[across != 0]
        assert (slopes.min(), slopes.max()) == pytest.approx((-entry.value, entry.value))
        assert bool(named(sheet, "refuting places")) == (entry.status != "stands")
        (handle,) = [shape for shape in sheet["layout"]["shapes"] if shape["line"]["width"]]
        assert handle["x1"] == pytest.approx(1 - index / len(result))
    words = [note["text"] for note in sheets[0]["layout"]["annotations"]]
    assert words[:3] == ["refuted", "supports the claim", "cannot tell"]


def test_only_the_lipschitz_catalog_has_a_tent():
    with pytest.raises(MissingPartError, match="Lipschitz"):
        _ = bandviz.catalog(**WAVE, catalog="extremes").frame(0).tent
