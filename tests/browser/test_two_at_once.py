from urllib.parse import parse_qsl, urlsplit

import pytest

import bandviz
from bandviz.scene import Scene
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.pages import choose, pixel, settle, trace, type_value, wait_for_rest
from tests.support.studies import finish


def click_cell(page, plot, x, y):
    page.locator(f"#{plot}").scroll_into_view_if_needed()
    wait_for_rest(page, plot)
    page.mouse.click(*pixel(page, x, y, plot), delay=60)


def cell_texts(page, plot, part):
    return page.evaluate(f"bandviz.plot.graph('{plot}').data[0].{part}.flat()")


@pytest.mark.thorough
def test_a_formula_moves_the_map_to_its_parameters_and_a_click_opens_the_cell(visit):
    page = visit("/compare?study=map&map_size=3&reps=10")
    choose(page, "truth", "formula")
    page.wait_for_url("**up=b*")
    type_value(page, "up_range", "0.01, 0.25")
    page.wait_for_url("**up_range*")
    finish(page, "compare")
    scene = Scene(truth="formula", across="a", up="b", up_range="0.01,0.25", map_size=3, n=512)
    rows = bandviz.CoverageMap(scene.replace(reps=10)).run().rows()
    assert cell_texts(page, "main-plot", "text") == [str(10 * row["hits"]) for row in rows]
    click_cell(page, "main-plot", 3, 0.05)
    page.wait_for_selector("#coverage")
    assert Scene(**dict(parse_qsl(urlsplit(page.url).query))) == Scene(
        truth="formula", a=3, b=0.05, n=512
    )


def test_the_pairs_are_the_librarys_and_a_click_shows_that_band(visit):
    settings = "catalog=lipschitz-correlation&claim=not-constant&entries=0.3,2,30&n=100"
    result = bandviz.catalog(truth="wave", sigma=0.1, **dict(parse_qsl(settings)))
    words = {"supported": "supports", "unsupported": "cannot"}
    verdicts = [words.get(verdict, verdict) for verdict in result.table().verdict]
    page = visit(f"/catalog?{settings}&reps=1")
    page.wait_for_selector("#catalog-pairs-card[data-state=done]")
    click_cell(page, "catalog-pairs", 2, 0.6)
    page.wait_for_url("**frame=1*")
    for _ in ("clicked", "reloaded"):
        settle(page)
        page.wait_for_selector("#catalog-charts[data-state=done]")
        drawn = cell_texts(page, "catalog-pairs", "customdata")
        assert [text.split()[0] for text in drawn] == verdicts
        assert trace(page, "on show", "catalog-pairs") == {"x": [2], "y": [0.6]}
        assert_band_is_drawn(page.evaluate(OUTLINE), result.fit_at(2, 0.6).region)
        page.reload()
