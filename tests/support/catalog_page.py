"""Driving the Catalog page."""

from tests.support.drawn import OUTLINE

_RECORD = """([count, pause]) => new Promise((resolve) => {
    const graph = bandviz.plot.graph("main-plot");
    const play = document.getElementById("catalog-play");
    const frames = [];
    const listening = new AbortController();
    bandviz.on("catalog-frame", () => {
        const {xaxis, yaxis} = graph._fullLayout;
        const words = [...graph.querySelectorAll(".textpoint text")].map((t) => t.textContent);
        const places = [...graph.querySelectorAll(".trace")]
            .filter((trace) => trace.__data__[0].trace.name === "refuting places")
            .flatMap((trace) => [...trace.querySelectorAll(".point")])
            .map((point) => point.transform.baseVal[0].matrix);
        frames.push({
            time: performance.now(),
            label: document.getElementById("catalog-value").textContent,
            axes: [xaxis.range, yaxis.range, xaxis._length, yaxis._length].join(),
            markers: [...graph.querySelector(".trace").querySelectorAll(".point, .dots")]
                .reduce((sum, path) => sum + path.getAttribute("d").split("M").length - 1, 0),
            band: (OUTLINE)(),
            cone: (OUTLINE)("cone"),
            tent: (OUTLINE)("tent"),
            places: places.flatMap(({e, f}) => [xaxis.p2d(e), yaxis.p2d(f)]),
            objection: words.find((text) => /^Re(fut|ject)ed/.test(text)) ?? "",
        });
        if (frames.length < count) return;
        listening.abort();
        if (pause) play.click();
        resolve(frames);
    }, listening.signal);
    play.click();
})""".replace("OUTLINE", OUTLINE)


def loaded(page):
    """Wait until every frame has arrived and the coverage is counted."""
    page.wait_for_selector("#catalog-charts[data-state=done]", timeout=90_000)


def record_frames(page, count, pause=True):
    """Press Play, and describe each of the next `count` frames as it is drawn."""
    return page.evaluate(_RECORD, [count, pause])


def strip_on_screen(page):
    """From left to right, each value under the strip, and the verdict that is painted over it."""
    return page.evaluate("""() => [...document.querySelectorAll(".strip-ticks > *")].map(tick => {
        const {left, width} = tick.getBoundingClientRect();
        const {top} = document.querySelector(".strip-runs").getBoundingClientRect();
        const over = document.elementsFromPoint(left + width / 2, top + 3);
        return [tick.textContent, over.find((part) => part.dataset.verdict)?.dataset.verdict];
    })""")
