"""The Catalog page's frame rate and first frame, and the bands on large irregular data."""

from functools import partial

import numpy as np

from bandviz.model.observations import Observations
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from tests.support.benchmark import Row, median_seconds
from tests.support.catalog_page import loaded, record_frames
from tests.support.live import chromium, serving
from tests.support.pages import settle

_CHANGE = """async (seed) => {
    const began = performance.now();
    const strip = document.getElementById("catalog-strip");
    const graph = bandviz.plot.graph("main-plot");
    const drawn = new Promise((done) => graph.once("plotly_afterplot", done));
    bandviz.scene.update({seed});
    await drawn;
    const [first, held] = [performance.now() - began, +strip.dataset.loaded];
    while (strip.dataset.loaded < 14) await bandviz.sleep(5);
    return [first, held, performance.now() - began];
}"""


def measure():
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.url}/catalog?speed=30&reps=1")
        settle(page)
        loaded(page)
        frames = record_frames(page, 99)[14:]
        rate = 1000 * (len(frames) - 1) / (frames[-1]["time"] - frames[0]["time"])
        markers = min(frame["markers"] for frame in frames)
        name = f"Catalog animation, n = 500, {markers} markers drawn"
        yield Row(name, f"{rate:.1f} frames/s", "≥ 20", rate >= 20 and markers == 500)
        changes = []
        for seed in range(1, 6):
            changes.append(page.evaluate(_CHANGE, seed))
            loaded(page)
        first, _, every = np.median(changes, axis=0)
        result = f"{first:.0f} ms; all 14 in {every:.0f} ms"
        alone = all(held == 0 for _, held, _ in changes)
        yield Row("Catalog, first frame after a change", result, "before the rest", alone)

    rng = np.random.default_rng(0)
    for name in ("lipschitz", "extremes", "convex"):
        n, scene = SETS[name].max_n or 10**6, Scene(set=name)
        x, error = rng.random(n), rng.uniform(0.1, 1, n)
        setup = scene.setup(Observations.of(x, x**2 + error * rng.normal(size=n), error))
        seconds = median_seconds(partial(setup.method.build, setup.sample()), 3)
        yield Row(f"`{name}` on {n:,} irregular points", f"{1000 * seconds:.0f} ms")
