"""A small site: under a path on a plain file server, from disk, and inside reveal.js."""

import re
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

import bandviz
from bandviz.plotting.look import PALETTES
from tests.support.export import file_server
from tests.support.live import ROOT
from tests.support.pages import count, trace

REVEAL_VERSION = re.search(r"REVEAL_VERSION := (.+)", (ROOT / "Makefile").read_text())[1]
REVEAL = ROOT / f".venv/reveal.js-{REVEAL_VERSION}/node_modules/reveal.js/dist"
SLIDES = """<!DOCTYPE html><link rel="icon" href="data:,"><link rel="stylesheet" href="reveal.css">
<div class="reveal"><div class="slides">
  <section>Before</section>
  <section>
    <iframe data-src="{site}/small/index.html?mode=embed#1" width="960" height="600"></iframe>
  </section>
  <section>After</section>
  <section>Last</section>
</div></div>
<script src="reveal.js"></script><script>Reveal.initialize({{ transition: "none" }})</script>"""
AXES_SHARE = "bandviz.plot.geometry(bandviz.plot.graph('main-plot')).innerHeight / innerHeight"
SMALL = {"set": "bonferroni", "truth": "f1"}


@pytest.fixture
def open_at(browser, small_site):
    """Open an address. The test fails on a console error, or a request that leaves the site."""
    context, problems = browser.new_context(viewport={"width": 1366, "height": 768}), []
    page = context.new_page()

    def open_page(address, inside):
        page.on(
            "request",
            lambda r: r.url.startswith((*inside, "data:", "blob:")) or problems.append(r.url),
        )
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert problems == []


def wait_for_sample(page, **settings):
    y = bandviz.simulate(**settings).sample.y
    script = """y => {
        const traces = window.bandviz?.plot.graph("main-plot")?._fullData;
        const drawn = traces?.find(({ name }) => name === "data").y;
        return drawn?.length === y.length && y.every((at, i) => Math.abs(at - drawn[i]) < 0.01);
    }"""
    page.wait_for_function(script, arg=y.tolist())


def test_a_lesson_and_its_homework_under_a_path(open_at, small_site, cli_json):
    lesson = {"set": "pointwise", "truth": "prior", "c": 1}

    def commands_hits(n):
        flags = [word for key, value in lesson.items() for word in (f"--{key}", value)]
        return cli_json("coverage", *flags, "--n", n, "--reps", 200)["hits"]

    with file_server(small_site.parents[1]) as server:
        page = open_at(home := f"{server}/stats 101/site/".replace(" ", "%20"), [home])
        page.get_by_role("link", name="Pointwise is not simultaneous").click()
        expect(page.locator("#coverage-readout")).to_be_hidden()
        page.get_by_role("button", name="About half the time").click()
        assert count(page, 200) == (200, commands_hits(200))
        assert page.evaluate(AXES_SHARE) > 0.6
        page.fill("#step-box", "It <escapes> somewhere.")
        page.click("#step-next")
        expect(page.locator(".step-answer")).to_contain_text("Not quite")

        page.goto(f"{home}pointwise/#3")
        page.get_by_role("button", name="It falls to almost zero").click()
        wait_for_sample(page, **lesson, n=10)
        page.press("#value-n", "ArrowRight")
        wait_for_sample(page, **lesson, n=30)
        page.reload()
        wait_for_sample(page, **lesson, n=30)
        assert count(page, 200) == (200, commands_hits(30))
        page.click("#step-previous")
        expect(page.get_by_role("button", name="It stays put")).to_be_disabled()
        page.click("#step-next")
        page.press("#value-n", "ArrowRight")
        wait_for_sample(page, **lesson, n=30)
        page.fill("#student", "A student")
        with page.expect_download() as download:
            page.click("#hand-in")
        page.goto("about:blank")
        page.set_content(download.value.path().read_text())
    first, _, third = page.locator("section").all()[:3]
    expect(page.locator("body")).to_contain_text("Name: A student")
    expect(first).to_contain_text("My prediction: About half the time")
    expect(first).to_contain_text("It <escapes> somewhere.")
    expect(third).to_contain_text(f"{commands_hits(30)} of 200 covered")
    expect(third.locator("a")).to_have_attribute("href", f"{home}pointwise/#3-try&n=30")
    expect(third.locator("img")).to_have_count(1)


def test_three_sliders_samples_links_and_play_from_disk(open_at, small_site):
    page = open_at((small_site / "index.html").as_uri(), [small_site.as_uri()])
    page.get_by_role("link", name="Small").click()
    wait_for_sample(page, **SMALL, n=20)
    page.press("#value-n", "ArrowRight")
    page.press("#value-sigma", "ArrowLeft")
    page.select_option("#value-truth", "wave")
    page.click("#new-sample")
    moved = SMALL | {"n": 40, "sigma": 0.2, "truth": "wave"}
    wait_for_sample(page, **moved, replicate=1)
    counted = bandviz.count_coverage(reps=200, **moved)
    assert count(page, 200) == (200, counted.hits)

    page.click("#last-miss")
    page.click("#truth")
    miss = int(np.argmin(counted.outcomes[:, 0]))
    page.wait_for_url(f"**#1-try&n=40&sigma=0.2&truth=wave&replicate={miss}&reveal=false")
    page.reload()
    wait_for_sample(page, **moved, replicate=miss)
    assert trace(page, "truth") is None

    page.click("#theme")
    paper = "colour => bandviz.plot.graph('main-plot').layout.paper_bgcolor === colour"
    page.wait_for_function(paper, arg=PALETTES["dark"]["paper"])

    page.goto(f"{page.url.partition('#')[0]}#1-try&sigma=0.2")
    wait_for_sample(page, **SMALL, n=20, sigma=0.2)
    page.evaluate("""() => {
        window.ranges = new Set();
        const graph = bandviz.plot.graph("main-plot");
        graph.on("plotly_afterplot", () => ranges.add(graph.layout.yaxis.range.join()));
    }""")
    page.click("#play-n")
    wait_for_sample(page, **SMALL, n=80, sigma=0.2)
    expect(page.locator("#play-n")).to_have_attribute("aria-pressed", "false")
    assert page.evaluate("ranges.size") == 1


def test_a_catalog_hides_its_verdict_while_asking_and_plays_to_its_end(open_at, small_site):
    page = open_at(f"{(small_site / 'small/index.html').as_uri()}#2", [small_site.as_uri()])
    expect(page.locator("#catalog-value")).to_have_text("L = 4")
    expect(page.locator("#catalog-remarks")).to_be_hidden()
    page.click("#step-next")
    settings = {"truth": "wave", "sigma": 0.1, "n": 200}
    catalog = bandviz.catalog(**settings, entries="4, 2, 1", claim="not-constant")
    expect(page.locator("#sentence")).to_have_text(catalog.answer)
    page.click("#play-frame")
    expect(page.locator("#catalog-value")).to_have_text("L = 1")
    expect(page.locator("#play-frame")).to_have_attribute("aria-pressed", "false")
    counted = bandviz.count_coverage(reps=200, set="lipschitz", lipschitz=1, **settings)
    assert count(page, 200) == (200, counted.hits)


def test_a_frame_that_does_not_load_is_told_and_asked_for_again(browser, small_site):
    with file_server(small_site) as site, browser.new_context() as context:
        page = context.new_page()
        page.route(re.compile(r"frames/1-[1-9]"), lambda route: route.abort())
        page.goto(f"{site}/small/")
        wait_for_sample(page, **SMALL, n=20)
        page.press("#value-n", "ArrowRight")
        expect(page.locator("#notices")).to_contain_text("did not load")
        expect(page.locator("#coverage")).to_be_hidden()
        page.unroute_all()
        page.press("#value-n", "ArrowRight")
        page.press("#value-n", "ArrowLeft")
        wait_for_sample(page, **SMALL, n=40)
        expect(page.locator("#notices")).to_be_empty()


@pytest.mark.skipif(not REVEAL.is_dir(), reason="`make test` installs reveal.js.")
def test_an_embedded_scene_leaves_the_clicker_to_reveal_js(open_at, small_site, tmp_path):
    for name in ("reveal.js", "reveal.css"):
        shutil.copy(REVEAL / name, tmp_path)

    def wait_for_slide(number):
        page.wait_for_function("number => Reveal.getIndices().h === number", arg=number)

    # The slides and the site have different origins, as when a lecturer embeds a published course.
    with file_server(small_site) as site, file_server(tmp_path) as slides:
        (tmp_path / "index.html").write_text(SLIDES.format(site=site))
        page = open_at(slides, [site, slides])
        page.wait_for_function("Reveal.isReady()")
        page.keyboard.press("PageDown")
        scene = page.wait_for_selector("iframe[src]").content_frame()
        wait_for_sample(scene, **SMALL, n=20)
        expect(scene.locator(":is(button, header, h1, h2):visible")).to_have_count(0)
        scene.click("#value-n")
        wait_for_sample(scene, **SMALL, n=40)
        page.keyboard.press("PageDown")
        wait_for_slide(2)
        page.keyboard.press("PageUp")
        wait_for_slide(1)

        # A slider reached by the keyboard keeps its arrows, and still hands over Page Down.
        scene = page.wait_for_selector("iframe[src]").content_frame()
        scene.press("#value-n", "End")
        scene.press("#value-n", "ArrowLeft")
        wait_for_sample(scene, **SMALL, n=40)
        wait_for_slide(1)
        for number in (2, 3):
            page.keyboard.press("PageDown")
            wait_for_slide(number)
