import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import bandviz
from bandviz.model.axes import to_days
from bandviz.probes.linear import block_average, block_difference
from bandviz.probes.peaks import height_ratio, probe_peaks
from bandviz.probes.tools import Blocks, judge_probes
from tests.support.pages import count, pixel, plot_box, settle, trace, type_value
from tests.support.scenes import experiment_of, method_of


def paused(page):
    page.click("#counter-play")
    return page


def drag_plot(page, start, end):
    box = plot_box(page)
    middle = box["y"] + box["height"] / 2
    page.mouse.move(pixel(page, start, 0)[0], middle)
    page.mouse.down()
    page.mouse.move(pixel(page, end, 0)[0], middle, steps=4)
    page.mouse.up()
    settle(page)


def pick(page, tool):
    page.locator("#probe-tools").get_by_role("button", name=tool).click()
    settle(page)


def cells(page, number):
    row = page.locator("#probe-answers tbody tr").nth(number - 1)
    expect(row.get_by_role("button").first).to_have_attribute("aria-pressed", "true")
    return row.locator("td").all_inner_texts()


def pair(text):
    return tuple(float(end.replace("−", "-")) for end in text.split(" to "))


def listed(page, key):
    return page.input_value(f"#value-{key}").split(", ")


def test_a_dragged_probe_has_the_librarys_numbers_and_survives_in_the_link(visit):
    page = paused(visit("/probes?truth=f2&n=400&seed=3"))
    ball = bandviz.simulate("f2", set="pivot-ball", n=400, seed=3).ball
    drag_plot(page, 0.78, 0.62)
    block = pair(listed(page, "probes")[1])
    assert block == pytest.approx((0.62, 0.78), abs=0.003)
    found = block_average(ball, block)
    expect(page.locator("#probe-answers")).to_contain_text(listed(page, "probes")[1])
    assert pair(cells(page, 2)[3]) == pytest.approx((found.low, found.high), abs=0.005)
    inside = (ball.x >= block[0]) & (ball.x <= block[1])
    for name, curve in (("highest", found.highest), ("lowest", found.lowest)):
        assert np.array(trace(page, name)["y"])[inside] == pytest.approx(curve[inside], abs=1e-5)

    pick(page, "Difference")
    drag_plot(page, 0.05, 0.25)
    drag_plot(page, 0.82, 0.98)
    difference = listed(page, "probes")[2]
    found = block_difference(ball, *map(pair, difference.split(" minus ")))
    expect(page.locator("#probe-answers")).to_contain_text(difference)
    assert pair(cells(page, 3)[3]) == pytest.approx((found.low, found.high), abs=0.005)

    page.get_by_role("button", name="Remove 1").click()
    page.wait_for_function("!location.search.includes('20%25')")
    assert parse_qs(urlsplit(page.url).query)["probes"][0].count(",") == 1
    answer = page.inner_text("#answer")
    page.reload()
    settle(page)
    assert page.inner_text("#answer") == answer

    # Both presses come before the table is drawn again.
    type_value(page, "probes", "0 to 0.2,  0.3  to 0.5, 0.6 to 0.8")
    expect(page.locator("#probe-answers tbody tr")).to_have_count(3)
    page.get_by_role("button", name="Remove").evaluate_all("([a, b]) => (a.click(), b.click())")
    assert listed(page, "probes") == ["0.6 to 0.8"]


def test_peaks_boxcar_and_messages(visit):
    page = paused(visit("/probes?tool=peaks&windows=0.1+to+0.5"))
    # At 0.5 a drag would take hold of the first window's end.
    drag_plot(page, 0.54, 0.9)
    windows = listed(page, "windows")
    ball = bandviz.simulate("peaks", set="pivot-ball").ball
    first, second = probe_peaks(ball, [pair(window) for window in windows], terms=12)
    expect(page.locator("#probe-answers")).to_contain_text(windows[1])
    shown = [pair(cell) for cell in cells(page, 2)[2:5]]
    expected = [second.location, second.height, height_ratio(second, first)]
    assert np.array(shown) == pytest.approx(np.array(expected), abs=0.005)
    type_value(page, "windows", "5 to 6")
    expect(page.locator("#answer")).to_contain_text("outside the data")

    pick(page, "Boxcar")
    drag_plot(page, 0.6, 0.85)
    assert float(page.input_value("#value-boxcar")) == pytest.approx(0.25, abs=0.005)
    height = float(re.search(r"stand (\S+) above", page.inner_text("#answer"))[1])
    assert height == pytest.approx(ball.radius / np.sqrt(0.25), abs=0.01)


def test_both_counters_agree_with_the_library(visit):
    settings = {"truth": "f1", "n": 100, "radius": "published", "level": 0.6, "probes": "0 to 0.5"}
    page = visit("/probes?" + "&".join(f"{key}={value}" for key, value in settings.items()))
    count(page, 200)
    page.click("#counter-play")
    reps, hits = count(page)
    scene = bandviz.Scene(set="pivot-ball", **settings)
    batch = experiment_of(scene).batch(range(reps))
    covered, right = judge_probes(method_of(scene), [scene.build(Blocks)], batch).T.astype(bool)
    assert hits == covered.sum() < right.sum()
    expect(page.locator("#probe-coverage")).to_have_attribute("data-hits", str(right.sum()))


def test_a_users_data_with_dates_and_a_large_offset(visit):
    rng = np.random.default_rng(0)
    dates = np.datetime64("2001-01-01") + np.sort(rng.choice(3000, 150, replace=False))
    y = 1e6 + np.sin(to_days(dates) / 400) + rng.normal(0, 0.2, 150)
    text = "day,level\n" + "".join(f"{day},{value}\n" for day, value in zip(dates, y, strict=True))
    page = paused(visit("/probes", timezone_id="Pacific/Auckland"))
    page.click("#source-open")
    file = {"name": "levels.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("#read-file", file)
    page.click("#read-use")
    settle(page)
    drag_plot(page, "2005-01-01", "2007-01-01")
    block = listed(page, "probes")[1]
    days = to_days(block.split(" to "))
    assert days == pytest.approx(to_days(["2005-01-01", "2007-01-01"]), abs=8)
    found = block_average(bandviz.fit(dates, y, set="baraud-ball").ball, tuple(days))
    expect(page.locator("#probe-answers")).to_contain_text(block)
    assert pair(cells(page, 2)[3]) == pytest.approx((found.low, found.high), abs=0.005)
    expect(page.locator("#claim")).to_contain_text("allowing for the estimated noise")
    for tool in ("Boxcar", "Peaks", "Models"):
        pick(page, tool)
        assert page.locator("#notices .alert").count() == 0
    expect(page.locator("#answer")).to_contain_text("Rejected")
