"""The 10 × 10 coverage map at n = 1000, with 200 replicates a cell."""

import time

from bandviz import CoverageMap
from bandviz.scene import Scene
from tests.support.benchmark import Row, median_seconds
from tests.support.live import chromium, serving
from tests.support.pages import settle
from tests.support.studies import finish

_FIRST_CELL_DRAWN = """() => {
    const cells = bandviz.plot.graph("main-plot")._fullData[0];
    return cells.type === "heatmap" && cells.customdata[0][0].endsWith("of 200");
}"""


def measure():
    scene = Scene(n=1000, reps=200)
    seconds = median_seconds(lambda: CoverageMap(scene).run(), repeats=3)
    yield Row("10 × 10 map, n = 1000, 200 replicates a cell: library", f"{seconds:.1f} s")

    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        # The page opens on a small sweep, so that the server meets the map for the first time.
        page.goto(f"{server.url}/compare?study=sweep&sweep_values=16&n=1000&reps=200")
        settle(page)
        finish(page, "compare")
        began = time.perf_counter()
        page.click("#study-map")
        page.wait_for_function(_FIRST_CELL_DRAWN, polling=20)
        first = time.perf_counter() - began
        finish(page, "compare")
        whole = time.perf_counter() - began
    yield Row("the same map in the browser: first cells", f"{first:.2f} s", "1 s", first <= 1)
    yield Row("the same map in the browser: finished", f"{whole:.1f} s", "10 s", whole <= 10)
