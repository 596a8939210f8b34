"""The balls' counters, the Probes page's requests, and `bandviz reproduce`."""

import time
from functools import partial

from bandviz import TalkTables
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from bandviz.web.app import create_app
from tests.support.benchmark import Row, median_seconds
from tests.support.scenes import coverage_of

ASKED = {
    "set": "pivot-ball",
    "truth": "peaks",
    "probes": "0.2 to 0.4, 0.2 to 0.4 minus 0.6 to 0.8",
    "windows": "0.1 to 0.5, 0.5 to 0.9",
}


def measure():
    for ball in (kind for kind in SETS.values() if kind.shape == "ball"):
        result = coverage_of(Scene(set=ball.name, truth="f2", n=1024), 3000)
        yield Row(f"`{ball.name}`, n = 1,024", f"{result.reps / result.seconds:,.0f} replicates/s")

    client = create_app("/").server.test_client()
    for n in (500, 100_000):
        for tool in ("block", "boxcar", "peaks", "models"):
            body = {"scene": ASKED | {"n": n, "tool": tool}}
            seconds = median_seconds(partial(client.post, "/api/probes", json=body), 3)
            yield Row(f"Probes request, {tool}, n = {n:,}", f"{1000 * seconds:,.0f} ms")

    began = time.perf_counter()
    TalkTables(Scene(reps=5000)).run()
    seconds = time.perf_counter() - began
    yield Row("`bandviz reproduce`", f"{seconds:.1f} s", "under 60 s", seconds < 60)
