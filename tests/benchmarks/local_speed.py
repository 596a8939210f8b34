"""The locally adaptive band's cost: a replicate, one fit beside mgcv's, and many rows."""

import shutil
import tracemalloc
from functools import partial
from time import process_time

import numpy as np

import bandviz
from bandviz.coverage.rate import coverage_task
from tests.benchmarks.local_band import SINE, SPIKE, STEP, mgcv_bands
from tests.support.benchmark import Row, median_seconds, noise_seconds
from tests.support.local_band import Case, samples

SAMPLES = 10


def replicate_rows():
    for name, settings, most in [
        ("σ and ρ given", {}, 100),
        ("σ and ρ estimated", {"noise": "estimated", "assume_correlation": "auto"}, None),
        ("spline, σ and ρ given", {"prior": "spline"}, 500),
    ]:
        setup = bandviz.Scene(set="local", **settings).setup()
        task = coverage_task(setup.method, setup.experiment())
        seconds = median_seconds(partial(task.rows, range(64)), 11, process_time) / 64
        ratio = seconds / noise_seconds(500)
        label = f"One `local` replicate, n = 500, {name}, against drawing its noise"
        target = (f"≤ {most}×", ratio <= most) if most else ()
        yield Row(label, f"{ratio:.0f}× ({1000 * seconds:.2f} ms)", *target)


def mgcv_rows():
    if not shutil.which("Rscript"):
        yield Row("`local` against mgcv", "not run: install r-cran-mgcv")
        return
    drawn = [each for truth in (SINE, SPIKE, STEP) for each in samples(Case(truth), SAMPLES)]
    ours = np.median([median_seconds(partial(bandviz.fit, x, y), 1) for x, y, *_ in drawn])
    peer = np.median([seconds for seconds, *_ in mgcv_bands(drawn)])
    result = f"{peer / ours:.0f}× faster ({1000 * ours:.1f} ms against {1000 * peer:.0f} ms)"
    yield Row("One `local` fit and band, n = 200, against mgcv", result, "≥ 20×", peer >= 20 * ours)


def cost(rows):
    """Seconds and peak megabytes of one fit, with σ and ρ estimated."""
    rng = np.random.default_rng(0)
    x = rng.random(rows)
    y = SINE(x) + 0.3 * rng.standard_normal(rows)
    seconds = median_seconds(lambda: bandviz.fit(x, y), 1 if rows > 10**6 else 3)
    tracemalloc.start()
    bandviz.fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak / 1e6])


def scaling_rows():
    fewer = cost(20_000)
    for rows in (200_000, 2_000_000):
        more = cost(rows)
        slower, larger = more / fewer
        result = f"{slower:.1f}× the time ({more[0]:.2g} s), "
        result += f"{larger:.2f}× the memory ({more[1]:.0f} MB)"
        label = f"`local` on {rows:,} rows, against a tenth of them"
        yield Row(label, result, "≤ 15×, ≤ 10×", slower <= 15 and larger <= 10)
        fewer = more


def measure():
    yield from replicate_rows()
    yield from mgcv_rows()
    yield from scaling_rows()
