"""Slider to paint, a drag, and a cold first paint, beside an empty Dash page."""

import sys
from statistics import median

from tests.support.benchmark import Row
from tests.support.live import chromium, serving
from tests.support.pages import count, drag, settle

VIEWPORT = {"width": 1280, "height": 720}
GRAPH = "document.querySelector('#main-plot .js-plotly-plot')"
ALPHA = "#control-alpha [role=slider]"
# Each scene's link, the control that is stepped, and the most that it may cost in empty callbacks.
STEPS = {
    "Slider step to paint, default scene, counter running": ("set=sniekers", ALPHA, 1.3),
    "The same at n = 100,000": ("n=100000", ALPHA, 2),
    "The same for `local`": ("set=local", ALPHA, 2),
    "The same for a drawn truth's handle": ("truth=drawn", ".handle >> nth=2", 2),
    "The same for two bands, one pinned": ("set=posterior&pin=posterior,prior=spline", ALPHA, 1.5),
}

# From the key press to the end of the frame that shows its plot.
TIME_STEPS = f"""() => {{
    window.steps = [];
    let pressed = null;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    {GRAPH}.on("plotly_afterplot", () => {{
        const since = pressed;
        pressed = null;
        const record = () => steps.push(performance.now() - since);
        if (since) requestAnimationFrame(() => setTimeout(record));
    }});
}}"""

FIRST_PAINT = """new MutationObserver((_, observer) => {
    if (!document.querySelector("#main-plot .scatterlayer .point")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (window.firstPaint = performance.now())));
}).observe(document, {childList: true, subtree: true});"""


def opened(browser, url):
    page = browser.new_context(viewport=VIEWPORT).new_page()
    page.goto(url)
    page.wait_for_function(f"{GRAPH}?._fullData?.length")
    return page


def step_times(browser, url, slider, steps=10):
    page = opened(browser, url)
    page.evaluate(TIME_STEPS)
    page.focus(slider)
    for step in range(steps):
        # Long enough for the plot to be at rest and the counter running again.
        page.wait_for_timeout(900)
        page.keyboard.press("ArrowLeft")
        page.wait_for_function(f"steps.length > {step}", polling=100)
    times = page.evaluate("steps")
    page.context.close()
    return times


def first_paint(browser, url):
    page = browser.new_context(viewport=VIEWPORT).new_page()
    page.add_init_script(FIRST_PAINT)
    page.goto(url, wait_until="commit")
    milliseconds = page.wait_for_function("window.firstPaint", polling=100).json_value()
    page.context.close()
    return milliseconds


def drag_repaints(browser, url):
    page = opened(browser, url)
    count(page, 1)
    page.evaluate(f"""window.frames_ = new Set(); {GRAPH}.on("plotly_afterplot", () =>
        requestAnimationFrame((time) => bandviz.controls.dragging() && frames_.add(time))); 0""")
    drag(page, "alpha", 0.95, 0.1, seconds=3)
    settle(page)
    last = f"α = {page.input_value('#value-alpha')}," in page.text_content("#assumptions")
    repaints = page.evaluate("frames_.size")
    page.context.close()
    return repaints, last


def against_floor(measure, ours, floor, most):
    result = f"{ours / floor:.2f}× ({ours:.0f} ms against {floor:.0f} ms)"
    return Row(measure, result, f"≤ {most}×", ours <= most * floor)


def measure():
    empty = (sys.executable, "-m", "tests.support.empty_dash")
    with serving() as ours, serving(command=empty) as floor, chromium() as browser:
        cases = [(floor.url, "[role=slider]")]
        cases += [(f"{ours.url}/?{query}", slider) for query, slider, _ in STEPS.values()]
        # In turns, so that a slow spell of the machine falls on all alike.
        rounds = [[step_times(browser, *case) for case in cases] for _ in range(2)]
        empty_step, *steps = (median(a + b) for a, b in zip(*rounds, strict=True))
        for (label, (*_, most)), step in zip(STEPS.items(), steps, strict=True):
            yield against_floor(label, step, empty_step, most)

        repaints, last = drag_repaints(browser, ours.url)
        ending = "ending on the last value" if last else "ending on a stale value"
        yield Row(
            "Repaints in a 3 s drag", f"{repaints}, {ending}", "≥ 20", repaints >= 20 and last
        )

        paints = [[first_paint(browser, server.url) for server in (ours, floor)] for _ in range(7)]
        yield against_floor(
            "First paint of a cold page", *map(median, zip(*paints, strict=True)), 2
        )
