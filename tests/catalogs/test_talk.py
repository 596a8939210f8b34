"""Each scene of the talk is run, and every statement in its words and notes is checked."""

import numpy as np
import pytest
from scipy import stats

from bandviz.catalogs.claims import ask
from bandviz.catalogs.result import CatalogResult
from bandviz.decks.files import open_deck
from bandviz.plotting.look import Look
from bandviz.reading.snapshot import read_snapshot
from bandviz.scene import Scene
from bandviz.web.api import Request, call
from bandviz.web.page import all_pages

TALK = open_deck("money-and-life")
STEPS = {step.title: step for step in TALK.scenes}
(ROWS,) = map(read_snapshot, TALK.data.values())


def shown(title, says="", **changes):
    """The scene's catalog. `says` lists what its words must hold, with bars between."""
    step = STEPS[title]
    words = " ".join(" ".join([step.ask, step.text, step.explain, step.notes]).split())
    assert all(phrase in words for phrase in says.split("|"))
    return CatalogResult.of(Scene(**step.settings | changes), ROWS)


def entry_at(result, value):
    return result[result.catalog.values.index(value)]


@pytest.mark.parametrize("step", TALK.scenes[:-1], ids=lambda step: step.title)
def test_a_scene_opens_with_controls_that_act(step):
    reply = call(all_pages()[step.page].name, Request(Scene(**step.settings), Look(), {}, ROWS))
    assert step.controls
    assert not set(step.controls) & set(reply.inactive)


def test_the_data_are_credited():
    assert shown("Does money buy life?", "142 countries in 2007|gapminder.org").sample.n == 142
    assert "gapminder.org" in TALK.scenes[-1].text


def test_the_band_narrows_as_the_cone_closes():
    result = shown("Assume a speed limit", "L = 80 to L = 15|about 12 years to 6")
    assert [round(entry_at(result, value).size) for value in (80, 15)] == [12, 6]
    assert (np.diff([entry.size for entry in result]) < 0).all()
    assert np.ptp(result.sample.x) == pytest.approx(np.log10(ROWS.x.max() / ROWS.x.min()))


def test_the_data_can_say_no():
    says = "L = 10|900|below 59|29,000|above 77|below 14.3|L = 14 as rejected"
    result = shown("The data can say no", says)
    assert (result.shown.entry.value, result.shown.entry.status) == (10, "refuted")
    (poor, rich), (low, high) = 10 ** np.array(result.shown.refutation.x), result.shown.refutation.y
    assert (round(poor, -2), round(rich, -3)) == (900, 29_000)
    assert 58 < low < 59 < 77 < high < 78
    assert high - low > 10 * np.log10(rich / poor)
    assert round(result.lower_bound, 1) == 14.3
    assert entry_at(result, 14).status == "rejected"


def test_they_can_never_say_yes():
    result = shown("They can never say yes", "L = 60|11 years tall|under half as tall")
    tent = result.shown.tent
    assert (tent.slope, round(tent.height), result.shown.entry.status) == (60, 11, "stands")
    assert shown("They can never say yes", mark_at=33_000).shown.tent.height < tent.height / 2
    assert shown("They can never say yes", entries=[1e6])[0].status == "stands"


@pytest.mark.parametrize(
    ("title", "says", "largest", "convinces"),
    [
        ("Out of poverty", "8,000 than at \\$1,000|L = 51.8|more than three times", 51.8, True),
        ("And after that?", "30,000 than at \\$10,000|L = 18.1|below 14.3", 18.1, False),
    ],
)
def test_a_claim_holds_up_to_the_stated_slope(title, says, largest, convinces):
    result, step = shown(title, f"{says}|L = 40"), STEPS[title]
    assert ask(result.catalog).largest == largest
    assert (largest > 3 * result.lower_bound) == convinces
    assert (step.choices[step.answer - 1] == "Yes") == convinces
    places = [float(step.settings[key]) for key in ("x_from", "x_to")]
    richer, poorer = result.fit_at(40).at(places).itertuples()
    assert (richer.lower > poorer.upper) == entry_at(result, 40).supports == convinces
    assert result.shown.entry.value == 40


def test_the_summary_is_right_to_call_the_level_approximate_and_the_scatter_skewed():
    result = shown("Does money buy life?")
    assert result.claim.guarantee == "approximate"
    assert stats.skew(result.sample.y - result.fit_at(20).centre) < -1
