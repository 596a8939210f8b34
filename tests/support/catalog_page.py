"""Driving the Catalog page."""

from tests.support.drawn import OUTLINE

_RECORD = """([count, pause]) => new Promise((resolve) => {
    const graph = bandviz.plot.graph("main-plot");
    const play = document.getElementById("catalog-play");
    const frames = [];
    const listening = new AbortController();
    bandviz.on("catalog-frame", () => {
        const {xaxis, yaxis} = graph._fullLayout;
        const notes = [...graph.querySelectorAll(".annotation")];
        frames.push({
            time: performance.now(),
            label: document.getElementById("catalog-value").textContent,
            axes: [xaxis.range, yaxis.range, xaxis._length, yaxis._length].join(),
            markers: [...graph.querySelector(".trace").querySelectorAll(".point, .dots")]
                .reduce((sum, path) => sum + path.getAttribute("d").split("M").length - 1, 0),
            band: (OUTLINE)(),
            banner: notes.find((note) => note.style.opacity !== "0")?.textContent ?? "",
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
