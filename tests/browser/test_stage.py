"""On stage, every page can be read from the back row, and nothing is cut off."""

import json

import pytest

from bandviz.web.page import all_pages
from tests.support.pages import assert_fills_screen, settle

WORDS = (
    "The band is built from one sample, and the truth is known only because we simulate. "
    r"Lower $\alpha$, and the curve grows a cusp that the band does not notice. "
    "The counter judges a fresh sample many times each second. "
    "Watch where it starts to fall, and compare that with the theorem."
)
SETTINGS = {
    "compare": {"reps": 10, "n": 64, "sets": "sniekers, posterior"},
    "catalog": {"reps": 10},
}
SCENES = [
    {"title": name, "page": name, "settings": SETTINGS.get(name, {}), "text": WORDS}
    for name in all_pages().keys() - {"lessons"}
] + [
    {"title": "panel", "settings": {"panel": "error"}, "text": WORDS, "controls": ["n"]},
    {"title": "own data", "data": "trial", "text": WORDS},
    {"title": "text", "page": "text", "text": "\n".join([f"- {WORDS}"] * 5)},
]
TRIAL = "x,y\n" + "".join(f"{x},{x * x % 7 + x / 4}\n" for x in range(40))
DECK = {"format": 1, "scenes": sorted(SCENES, key=lambda s: s["title"]), "data": {"trial": TRIAL}}

# Each text on show that is small, or reaches past the screen or a box that hides its overflow.
FAULTS = """() => {
    const faults = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const unseen = ".visually-hidden, #counter-play, .formula, option, #js-plotly-tester";
    for (let text; (text = texts.nextNode()); ) {
        const host = text.parentElement, range = new Range();
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        const shown = host.checkVisibility({visibilityProperty: true}) && box.width;
        if (!text.data.trim() || !shown || host.closest(unseen)) continue;
        // An exponent or an index is measured by its line.
        const line = host.closest("text") ?? host.closest("sub, sup")?.parentElement ?? host;
        const size = parseFloat(getComputedStyle(line).fontSize);
        if (size < 18) faults.push(`${size} px: ${text.data}`);
        const slack = size / 4;
        for (let around = host; around; around = around.parentElement) {
            if (getComputedStyle(around).overflow === "visible") continue;
            const {left, right, top, bottom} = around.getBoundingClientRect();
            const past = [left - box.left, box.right - right, top - box.top, box.bottom - bottom];
            if (Math.max(...past) > slack) faults.push(`cut off: ${text.data}`);
        }
    }
    return [...new Set(faults)];
}"""
DRAWN = """() => [...document.querySelectorAll("#page .plot")].every((plot) => {
    const drawn = plot.querySelector(".main-svg"), room = plot.querySelector(".plot-graph");
    const fits = (side) => Math.abs(drawn[`client${side}`] - room[`client${side}`]) < 2;
    const due = plot.matches("#main-plot, #catalog-charts *");
    return !plot.checkVisibility() || (drawn ? fits("Width") && fits("Height") : !due);
})"""


def faults_on(page):
    # In one go, since the count's verdict can lengthen the sentence and so resize the plot.
    return page.wait_for_function(f"({DRAWN})() && ({FAULTS})()").json_value()


def scenes_on_stage(page):
    """Show each scene at each size of screen, and give its title and width."""
    file = {"name": "deck.yaml", "mimeType": "text/plain", "buffer": json.dumps(DECK).encode()}
    page.set_input_files("#deck-file", file)
    page.click("#deck-present")
    sizes = [(1024, 768), (1920, 1080)]
    for scene in DECK["scenes"]:
        page.locator("#step-words h2", has_text=scene["title"]).wait_for()
        settle(page)
        for width, height in sizes:
            page.set_viewport_size({"width": width, "height": height})
            # The page hears of its new size just before it next paints.
            page.evaluate("bandviz.nextFrame()")
            yield scene["title"], width
        # The next scene starts at the size that the screen has.
        sizes.reverse()
        page.keyboard.press("PageDown")


@pytest.mark.thorough
def test_no_text_on_stage_is_small_or_cut_off(visit):
    page, faults = visit("/lessons"), {}
    for place in scenes_on_stage(page):
        faults[place] = faults_on(page)
    assert {place: found for place, found in faults.items() if found} == {}

    # A view with no words, at the least common size.
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("bandviz.pages.go('', {})")
    settle(page)
    assert_fills_screen(page)
    assert faults_on(page) == []
