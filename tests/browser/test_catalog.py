import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from bandviz.catalogs import plan_catalog
from bandviz.catalogs.claims import ask
from bandviz.scene import Scene
from tests.support.catalog_page import loaded, record_frames
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.pages import choose, plot_box, settle, trace, type_value
from tests.support.scenes import coverage_of

TALK = Scene(truth="wave", sigma=0.1)


def band_of(entry):
    return None if entry.refuted else entry.result


def assert_frames_are_the_librarys(frames, catalog):
    by_label = {entry.label: entry for entry in catalog}
    for frame in frames:
        assert_band_is_drawn(frame["band"], band_of(by_label[frame["label"]]))


def test_it_plays_and_scrubs_by_keyboard_with_the_server_silent(visit):
    page = visit("/catalog?speed=30&reps=1")
    value, catalog = page.locator("#catalog-value"), plan_catalog(TALK)
    expect(page.locator("#catalog-heading")).to_have_text("L = 7.94w = 0.145covers the truth")
    loaded(page)
    asked = []
    page.route("**/api/**", lambda route: asked.append(route.request.url))

    # Two loops, which outlast the redraw that brings back Plotly's own markers.
    frames = record_frames(page, 28)
    labels = [entry.label for entry in catalog]
    assert [frame["label"] for frame in frames] == (labels * 3)[1:29]
    assert len({frame["axes"] for frame in frames}) == 1
    assert {frame["markers"] for frame in frames} == {500}
    entries = [catalog[labels.index(frame["label"])] for frame in frames]
    assert_frames_are_the_librarys(frames, catalog)
    banners = {"stands": "", "rejected": "Reject", "refuted": "Refute"}
    assert [frame["objection"][:6] for frame in frames] == [banners[e.status] for e in entries]

    scrubber = page.locator("#catalog-scrub")
    scrubber.press("Home")
    expect(value).to_have_text("L = 0.4")
    expect(page.locator("#main-plot .textpoint").last).to_contain_text("Refuted")
    assert trace(page, "band") is None
    for key in ("End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"):
        scrubber.press(key)
    expect(value).to_have_text("L = 5.01")
    expect(scrubber).to_have_attribute("aria-valuetext", "L = 5.01, not refuted")
    page.evaluate("bandviz.nextFrame()")
    assert max(trace(page, "band")["y"]) == pytest.approx(catalog[2].result.upper.max(), rel=1e-5)
    scrubber.press("ArrowLeft")
    expect(value).to_have_text("L = 3.98")
    page.wait_for_url("**frame=3*")

    # A second play passes the frames on which both plays began.
    assert_frames_are_the_librarys(record_frames(page, len(catalog) + 2), catalog)
    for index in (1, 4, 9):
        scrubber.fill(str(13 - index))
        expect(value).to_have_text(labels[index])
        page.evaluate("bandviz.nextFrame()")
        assert_band_is_drawn(page.evaluate(OUTLINE), band_of(catalog[index]))
    assert asked == []


@pytest.mark.thorough
def test_less_motion_means_one_slow_pass(visit):
    page = visit("/catalog?frame=11&reps=1", reduced_motion="reduce")
    loaded(page)
    first, second = record_frames(page, 2, pause=False)
    assert (first["label"], second["label"]) == ("L = 0.5", "L = 0.4")
    assert second["time"] - first["time"] > 750
    assert_frames_are_the_librarys([first, second], plan_catalog(TALK))
    expect(page.locator("#catalog-play")).to_have_attribute("data-state", "paused")


def test_the_address_keeps_within_safaris_limit_and_ends_up_right(visit):
    page = visit("/lessons", own_tab=True)
    page.clock.install()
    page.evaluate("""() => {
        const replace = history.replaceState.bind(history);
        window.changes = window.frame = 0;
        history.replaceState = (...values) => (changes++, replace(...values));
        window.playback = setInterval(() => bandviz.scene.update({frame: ++frame}), 100);
    }""")
    page.clock.run_for(30_000)
    assert 30 < page.evaluate("changes") < 80
    last = page.evaluate("clearInterval(playback), frame")
    page.clock.run_for(1000)
    assert page.evaluate("location.search") == f"?frame={last}"


def test_the_charts_and_the_answer_are_the_librarys(visit):
    page = visit("/catalog?reps=40")
    choose(page, "claim", "above-somewhere")
    type_value(page, "claim_value", 0.1)
    catalog = plan_catalog(TALK.replace(claim="above-somewhere", claim_value=0.1))
    loaded(page)
    expect(page.locator("#catalog-answer")).to_have_text(ask(catalog).text)
    rates = [
        coverage_of(TALK.replace(set="lipschitz", lipschitz=value), 40).rate
        for value in catalog.values
    ]
    assert trace(page, "covered", "catalog-coverage")["y"] == pytest.approx(rates)
    refuted = [entry.value for entry in catalog if entry.refuted]
    assert trace(page, "✕ refuted", "catalog-sizes")["x"] == pytest.approx(refuted)
    expect(page.locator("#catalog-sizes .annotation")).to_have_text("true L = 1.26")
    page.locator("#catalog-coverage .point").nth(6).click(force=True)
    expect(page.locator("#catalog-value")).to_have_text("L = 2")
    for chart in ("#catalog-sizes", "#catalog-coverage"):
        cursor = page.locator(f"{chart} .catalog-cursor").bounding_box()
        point = page.locator("#catalog-coverage .point").nth(6).bounding_box()
        assert cursor["x"] < point["x"] < cursor["x"] + cursor["width"]


@pytest.mark.thorough
def test_other_catalogs_play_in_the_same_player(visit):
    page = visit("/catalog?reps=1&frame=4&entries=1,2,3,4,5")
    for name, second in [("besov", "C = "), ("monotone", "falling"), ("peak-terms", "J = 48")]:
        choose(page, "catalog", name)
        loaded(page)
        # The strip runs by rising value, and the first entry is a shape's first.
        page.locator("#catalog-scrub").press("ArrowRight" if name == "monotone" else "ArrowLeft")
        expect(page.locator("#catalog-value")).to_contain_text(second)
        expect(page.locator("#value-n")).to_have_value("512" if name == "besov" else "500")
    page.get_by_role("button", name="An example").click()
    settle(page)
    low, high = trace(page, "peak location")["x"][:2]
    assert 0.2 < low < 0.3 < high < 0.4


def test_it_works_on_a_users_file_in_their_units(visit, tmp_path):
    rng = np.random.default_rng(0)
    days = np.sort(rng.choice(4000, 200, replace=False))
    levels = 400 + 30 * np.sin(days / 700) + rng.normal(0, 5, 200)
    rows = zip(np.datetime64("2000-01-01") + days, levels, strict=True)
    file = tmp_path / "levels.csv"
    file.write_text("day,level\n" + "".join(f"{day},{level}\n" for day, level in rows))
    page = visit("/catalog?reps=2&speed=30")
    page.get_by_role("button", name="Your data").click()
    page.set_input_files("#read-file", file)
    page.click("#read-use")
    expect(page.locator("#main-plot .xtitle")).to_have_text("day")
    loaded(page)
    expect(page.locator("#catalog-count")).to_contain_text("no coverage claim")
    labels = [frame["label"] for frame in record_frames(page, 13)]
    values = [float(label.removeprefix("L = ").removesuffix(" per day")) for label in labels]
    assert values[-1] < 30 / 700 < values[0]
    assert all(before > after for before, after in pairwise(values))
    box = plot_box(page)
    page.mouse.move(box["x"] + 0.27 * box["width"], box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 9, box["y"] + 200, steps=3)
    page.mouse.up()
    last = np.datetime64("2000-01-01") + days[-1]
    expect(page.locator("#catalog-answer")).to_contain_text(re.compile(f"at 200[23]-.* at {last}”"))
    expect(page.locator("#value-catalog [value=cosine]")).to_be_disabled()
    expect(page.locator("#value-catalog [value=extremes]")).to_be_enabled()
