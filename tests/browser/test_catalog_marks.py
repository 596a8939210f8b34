"""The cone, the tent, the refuting places and the strip on screen, against the library's."""

import numpy as np
import pytest
from playwright.sync_api import expect

import bandviz
from bandviz.catalogs.result import CatalogResult
from bandviz.decks.files import open_deck, write_deck
from bandviz.reading.snapshot import read_snapshot
from bandviz.scene import Scene
from tests.browser.test_decks import open_from_disk
from tests.browser.test_small_screens import PHONE, swipe
from tests.support.catalog_page import loaded, record_frames, strip_on_screen
from tests.support.drawn import OUTLINE
from tests.support.pages import choose, pixel, settle, trace

WAVE = {"truth": "wave", "sigma": 0.1, "n": 200}
PAGE = "/catalog?n=200&reps=1&speed=30"


def assert_cone(outline, cone):
    across, up = np.array(outline["x"]) - cone.x, np.array(outline["y"]) - cone.y
    assert np.hypot(across, up).min() < outline["pixel"]
    for side in (across > 0.001, across < -0.001):
        slopes = up[side] / across[side]
        assert (slopes.min(), slopes.max()) == pytest.approx((-cone.fall, cone.rise), rel=0.01)


def assert_tent(outline, tent):
    x, y = np.array(outline["x"]), np.array(outline["y"])
    assert (x[y.argmax()], np.ptp(y)) == pytest.approx((tent.x, tent.height), abs=outline["pixel"])
    assert np.ptp(y) / (np.ptp(x) / 2) == pytest.approx(tent.slope, rel=0.01)


def drag(page, start, end):
    page.mouse.move(*pixel(page, *start))
    page.mouse.down()
    page.mouse.move(*pixel(page, *end), steps=3)
    page.mouse.up()
    settle(page)


@pytest.mark.parametrize(("mark", "check"), [("cone", assert_cone), ("tent", assert_tent)])
def test_a_mark_is_the_librarys_in_two_plays_and_after_a_reload(visit, mark, check):
    page = visit(f"{PAGE}&mark={mark}&entries=0.3,0.7,1,3,9")
    page.mouse.click(*pixel(page, 0.3, 0))
    page.wait_for_url("**mark_at=0.3*")
    result = bandviz.catalog(**WAVE, entries=[0.3, 0.7, 1, 3, 9], mark_at=0.3)
    by_label = {entry.label: result.frame(index) for index, entry in enumerate(result)}
    assert {entry.status for entry in result} == {"stands", "rejected", "refuted"}
    for plays in (2, 1):
        settle(page)
        loaded(page)
        for drawn in (frame for _ in range(plays) for frame in record_frames(page, 7)):
            frame = by_label[drawn["label"]]
            if mark == "tent" and frame.entry.refuted:
                assert len(drawn["tent"]["x"]) <= 1
            else:
                check(drawn[mark], getattr(frame, mark))
            found = frame.refutation
            expected = np.transpose([found.x, found.y]).ravel() if found else []
            assert drawn["places"] == pytest.approx(expected, abs=drawn["band"]["pixel"])
        page.reload()


def test_a_dragged_claim_fills_the_strip_which_is_the_slider(visit):
    page = visit(PAGE)
    drag(page, (0.75, -0.2), (0.25, 0.2))
    page.wait_for_url("**claim=higher*")
    result = bandviz.catalog(**WAVE, claim="higher", x_from=0.25, x_to=0.75)
    expected = [[stop.tick, stop.verdict] for stop in result.strip]
    assert {"refuted", "supported", "unsupported"} <= {verdict for _, verdict in expected}
    for reloaded in (False, True):
        if reloaded:
            page.reload()
        settle(page)
        loaded(page)
        expect(page.locator("#catalog-answer")).to_have_text(result.answer)
        record_frames(page, 16)
        assert strip_on_screen(page) == expected
    for place in (0, 6, 13):
        stop, box = (
            result.strip[place],
            page.locator(".strip-ticks > div").nth(place).bounding_box(),
        )
        page.mouse.click(box["x"] + 0.8 * box["width"], box["y"] - 10)
        expect(page.locator("#catalog-value")).to_have_text(stop.label)
        expect(page.locator(".strip-ticks .current")).to_have_text(stop.tick)
        slider = page.get_by_role("slider", name="assumed slope L")
        expect(slider).to_have_attribute("aria-valuetext", f"{stop.label}, {stop.words}")

    choose(page, "claim", "above-somewhere")
    drag(page, (0.4, 0.1), (-0.005, 0.3))
    stated = page.evaluate("['x_from', 'x_to', 'claim_value'].map(bandviz.scene.get)")
    assert stated == ["0", "0.4", 0.1]


@pytest.mark.thorough
def test_a_finger_moves_the_strip_and_places_a_claim_but_a_swipe_only_scrolls(visit):
    page = visit(f"{PAGE}&entries=1,3,9", **PHONE)
    for part in ("#main-plot .nsewdrag", "#catalog-scrub"):
        swipe(page, part)
    assert page.evaluate("['claim', 'mark_at', 'frame'].map(bandviz.scene.get)") == ["none", "", 0]
    swipe(page, "#catalog-scrub", across=-0.4, up=0)
    expect(page.locator("#catalog-value")).to_have_text("L = 1")
    swipe(page, "#main-plot .nsewdrag", across=1, up=0)
    expect(page.locator("#catalog-answer")).to_contain_text("higher at 0.3 than at 0.7")


def test_the_tent_goes_into_the_data_and_hides_with_the_truth(visit):
    page = visit(f"{PAGE}&mark=tent&truth=f0&entries=2,9&frame=1")
    page.get_by_role("button", name="Add it to the truth").click()
    page.wait_for_url("**tent=2*")
    settle(page)
    result = bandviz.catalog(**WAVE | {"truth": "f0"}, entries=[2, 9], tent=2)
    assert trace(page, "data")["y"] == pytest.approx(result.sample.y, abs=1e-6)
    assert_tent(page.evaluate(OUTLINE, "tent"), result.catalog.added_tent)
    page.get_by_role("button", name="Hide the truth").click()
    settle(page)
    assert trace(page, "tent") is trace(page, "truth") is None


def test_the_talk_is_one_click_away_and_a_clicker_runs_it(visit):
    page, talk = visit(PAGE), open_deck("money-and-life")
    (rows,) = map(read_snapshot, talk.data.values())
    page.get_by_role("link", name="Five-minute talk").click()
    for step in talk.scenes[:-1]:
        expect(page.locator("#step-words h2")).to_have_text(step.title)
        result = CatalogResult.of(Scene(**step.settings), rows)
        expect(page.locator("#catalog-value")).to_have_text(result.shown.entry.label)
        if step.ask:
            expect(page.locator("#catalog-answer")).to_have_text(result.answer)
            expect(page.locator("#catalog-answer")).to_be_hidden()
            expect(page.locator("#catalog-strip [data-verdict=supported]")).to_be_hidden()
            gap = page.locator("#main-plot [class*=tracegap] .js-fill")
            expect(gap).to_be_hidden()
            page.keyboard.press("PageDown")
            expect(gap).to_be_visible(visible=result.shown.entry.supports)
            expect(page.locator("#catalog-answer")).to_be_visible()
            assert strip_on_screen(page) == [[stop.tick, stop.verdict] for stop in result.strip]
            page.keyboard.press("PageDown")
            expect(page.locator(".step-answer")).to_be_visible()
        page.keyboard.press("PageDown")
    expect(page.locator("#step-words")).to_contain_text("gapminder.org")


def test_an_exported_claim_gives_no_answer_away_and_waits_for_play(browser, cli, tmp_path):
    talk = open_deck("money-and-life")
    step = talk.scenes[4]
    step = step.model_copy(update={"settings": step.settings | {"entries": "8,40,80", "frame": 1}})
    (tmp_path / "deck.yaml").write_text(write_deck(talk.model_copy(update={"scenes": [step]})))
    assert (
        cli("export", tmp_path / "deck.yaml", "--with-data", "-o", tmp_path / "talk.html")[0] == 0
    )
    page, problems = open_from_disk(browser, tmp_path / "talk.html")
    gap, remarks = page.locator("[class*=tracegap] .js-fill"), page.locator("#catalog-remarks")
    expect(gap).to_be_attached()
    expect(gap).to_be_hidden()
    expect(remarks).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(gap).to_be_visible()
    expect(remarks).to_be_visible()
    assert strip_on_screen(page) == [["8", "refuted"], ["40", "supported"], ["80", "unsupported"]]
    expect(page.locator("#play-frame")).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#catalog-heading")).to_contain_text("L = 40")
    page.context.close()
    assert problems == []
