"""What a replicate of each set costs, and the coverage of other software's bands."""

import time
import warnings

from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from bandviz import arrays
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from tests.support.benchmark import Row, median_seconds, noise_seconds
from tests.support.scenes import coverage_of, experiment_of


def scikit_band(x, y):
    """It is told σ, as ours is, and starts its one search near the answer."""
    model = GaussianProcessRegressor(ConstantKernel(0.2) * RBF(0.1), alpha=1.0)
    with warnings.catch_warnings(action="ignore"):
        return model.fit(x[:, None], y - y.mean()).predict(x[:, None], return_std=True)


def replicate_costs(reps=300):
    """Every set with its defaults, and the costlier options. Work that replicates share counts."""
    options = [{"set": name} for name in SETS]
    options += [{"set": name, "intervals": "simultaneous"} for name in ("gam", "bootstrap")]
    options += [{"set": name, "prior": "spline"} for name in ("posterior", "local")]
    options += [{"set": "gp", "kernel": "matern32"}]
    for settings in options:
        n = 512 if SETS[settings["set"]].needs_power_of_two else 500
        # Another n warms up the imports, and none of the work for this design.
        coverage_of(Scene(n=64, **settings), 1)
        arrays._cache.clear()
        began = time.process_time()
        coverage_of(Scene(n=n, **settings), reps)
        ours = (time.process_time() - began) / reps
        ratio, most = ours / noise_seconds(n), 100 if settings == {"set": "gam"} else 500
        label = f"One replicate of `{', '.join(settings.values())}`, n = {n}, against its noise"
        yield Row(label, f"{ratio:,.0f}× ({1000 * ours:.2g} ms)", f"≤ {most}×", ratio <= most)


def measure():
    scene, began = Scene(set="gp"), time.perf_counter()
    coverage_of(scene, 1000)
    ours, batch = (time.perf_counter() - began) / 1000, experiment_of(scene).batch(range(5))
    peer = median_seconds(lambda: [scikit_band(batch.x, y) for y in batch.y], 1) / 5
    label = "One `gp` replicate of the first 1,000, n = 500, against a loop over scikit-learn"
    result = f"{peer / ours:,.0f}× faster ({1000 * ours:.2g} ms)"
    yield Row(label, result, "≥ 100×", peer >= 100 * ours)
    yield from replicate_costs()

    for name in ("gp", "loess", "gam", "bootstrap"):
        for truth in ("f0", "series"):
            counts = [
                coverage_of(Scene(set=name, truth=truth, intervals=intervals), 400)
                for intervals in ("pointwise", "simultaneous")
            ]
            rates = " and ".join(f"{count.rate:.0%}" for count in counts)
            label = f"`{name}` on `{truth}`, n = 500: coverage, pointwise and simultaneous"
            yield Row(label, rates)
