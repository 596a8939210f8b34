"""The CMB page's requests, and the peak probes at their largest."""

import itertools

import numpy as np

from bandviz.probes.peaks import most_terms, probe_peaks
from bandviz.scene import Scene
from bandviz.sets.results import Ball
from bandviz.web.api import Request
from bandviz.web.pages.cmb import view
from tests.support.benchmark import Row, median_seconds


def _row(name, work, limit):
    seconds = median_seconds(work, 3)
    return Row(name, f"{1000 * seconds:.0f} ms", f"under {1000 * limit:.0f} ms", seconds < limit)


def measure():
    fresh = itertools.count(1)

    def ask(**settings):
        view(Request(Scene(**settings)))

    curvature = {"question": "peaks", "peak_bound": "curvature"}
    yield _row("CMB: baryon slider, server", lambda: ask(baryon=0.01 + next(fresh) / 1e4), 0.05)
    yield _row(
        "CMB: curvature slider, server",
        lambda: ask(**curvature, peak_curvature=0.5 + next(fresh) / 100),
        0.3,
    )
    yield _row("CMB: catalog over J", lambda: ask(question="peaks", replicate=next(fresh)), 1.5)
    yield _row("CMB: catalog over curvature", lambda: ask(**curvature, replicate=next(fresh)), 1.5)

    x = np.linspace(0, 1, 200_000)
    ball, terms = Ball(x, np.sin(9 * x), 0.02), most_terms(len(x))
    windows = [(0, 0.5), (0.5, 1)]
    for words, assumption in ((f"J = {terms}", {"terms": terms}), ("K = 90", {"curvature": 90})):
        yield _row(
            f"Two peaks at n = 200,000, {words}",
            lambda assumption=assumption: probe_peaks(ball, windows, **assumption),
            1.5,
        )
