"""The balls' coverage and counters, the Probes page's requests, and `bandviz reproduce`."""

import time
from functools import partial

from bandviz import TalkTables
from bandviz.model.truths import TRUTHS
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
DEFAULT_BALLS = {
    "monotone": Scene(set="pivot-ball"),
    "nested": Scene(set="pivot-ball", modulator="nested"),
    "levelwise": Scene(set="wavelet-ball"),
    "global": Scene(set="wavelet-ball", thresholds="global"),
    "universal": Scene(set="wavelet-ball", thresholds="universal"),
    "Baraud": Scene(set="baraud-ball"),
    "χ²": Scene(set="chi2-ball"),
}
POWERS_OF_TWO = [2**k for k in range(4, 11)]
CONDITIONS = {
    "σ = 1": ({}, POWERS_OF_TWO),
    "σ = 0.3": ({"sigma": 0.3}, POWERS_OF_TWO),
    "σ = 3": ({"sigma": 3}, POWERS_OF_TWO),
    "other n": ({}, [17, 25, 50, 100, 300, 777]),
    "σ = 1, estimated": ({"noise": "estimated"}, POWERS_OF_TWO),
}


def least_coverage(scene, sizes):
    """Screen every truth and n, then recount the five lowest on a fresh seed.

    The least of so many short counts lies well below the least true coverage.
    """
    cases = [scene.replace(truth=truth, n=n) for truth in TRUTHS for n in sizes]
    cases.sort(key=lambda case: coverage_of(case.replace(seed=101), 1000).rate)
    recounts = [(coverage_of(case.replace(seed=102), 10_000).rate, case) for case in cases[:5]]
    return min(recounts, key=lambda recount: recount[0])


def coverage_rows():
    for condition, (settings, sizes) in CONDITIONS.items():
        for name, scene in DEFAULT_BALLS.items():
            if scene.set == "wavelet-ball" and sizes != POWERS_OF_TWO:
                continue
            rate, case = least_coverage(scene.replace(**settings), sizes)
            result = f"{rate:.4f} on `{case.truth}`, n = {case.n:,}"
            yield Row(f"Least coverage, {name}, {condition}", result, "0.945", rate >= 0.945)


def radius_rows():
    for name, scene in DEFAULT_BALLS.items():
        if "radius" in scene.setup().keys():  # noqa: SIM118
            steps = scene.replace(truth="f2", n=1024, seed=102)
            ours = coverage_of(steps, 10_000)
            published = coverage_of(steps.replace(radius="published"), 10_000)
            rms, mean = ours.rms_size / published.rms_size, ours.mean_size / published.mean_size
            result = f"{rms:.3f} in root mean square ({mean:.3f} in mean)"
            yield Row(f"Radius over the published, {name}", result, "at most 1.12", rms <= 1.12)


def measure():
    yield from radius_rows()
    yield from coverage_rows()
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
