"""The counter under the series prior and hierarchical Bayes, and the manual's tables of balls."""

import time

from bandviz.scene import Scene
from tests.support.benchmark import Row
from tests.support.scenes import coverage_of

SERIES = {"prior": "series"}
# The settings, and the replicates a second that they must reach.
SPEEDS = {
    "the series prior with ĉ": (SERIES, 1000),
    "the series prior with its order estimated": (SERIES | {"prior_order": "likelihood"}, 1000),
    "hierarchical Bayes for c": ({"c": "hierarchical"}, 100),
    "hierarchical Bayes for the order": (SERIES | {"prior_order": "hierarchical"}, 100),
}
PRIORS = {
    "order ½, c = 1": {"prior_order": 0.5, "c": 1},
    "order 1, c = 1": {"prior_order": 1, "c": 1},
    "order 2, c = 1": {"prior_order": 2, "c": 1},
    "order by likelihood": {"prior_order": "likelihood"},
    "order 3, ĉ": {"prior_order": 3},
}
BALL = Scene(set="credible-ball", truth="self-similar", **SERIES)


def speeds():
    for label, (settings, least) in SPEEDS.items():
        for name in ("posterior", "credible-ball"):
            scene = Scene(set=name, n=500, **settings)
            # The first count fills the table of quantiles.
            coverage_of(scene, least)
            began = time.process_time()
            coverage_of(scene, 3 * least)
            speed = 3 * least / (time.process_time() - began)
            result = f"{speed:,.0f} replicates a second of CPU time"
            yield Row(f"`{name}` under {label}, n = 500", result, f"≥ {least:,}", speed >= least)


def coverages():
    for label, settings in PRIORS.items():
        counts = [coverage_of(BALL.replace(n=n, **settings), 1000) for n in (100, 1000, 10_000)]
        cells = ", ".join(f"{count.rate:.2f} / {count.mean_size:.3f}" for count in counts)
        yield Row(f"Coverage / radius at n = 100, 1,000 and 10,000: {label}", cells)
    for truth in ("self-similar", "inconvenient"):
        for blowup in (1, 2):
            scene = BALL.replace(truth=truth, beta=0.5, blowup=blowup, prior_order="likelihood")
            sizes = 100, 300, 1000, 3000, 10_000
            cells = ", ".join(f"{coverage_of(scene.replace(n=n), 1000).rate:.2f}" for n in sizes)
            yield Row(f"Coverage from n = 100 to 10,000: {truth}, blow-up {blowup}", cells)


def measure():
    yield from speeds()
    yield from coverages()
