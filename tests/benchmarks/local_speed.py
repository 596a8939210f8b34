"""The locally adaptive band's cost: a replicate, one fit beside mgcv's, and many rows."""

import io
import shutil
import subprocess
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import bandviz
from bandviz.coverage.rate import coverage_task
from tests.benchmarks.local_band import SINE, SPIKE, STEP
from tests.support.benchmark import Row, median_seconds, noise_seconds

SAMPLES = 40


def replicate_rows():
    for name, settings, most in [
        ("σ and ρ given", {}, 100),
        ("σ and ρ estimated", {"noise": "estimated", "assume_correlation": "auto"}, None),
        ("spline, σ and ρ given", {"prior": "spline"}, None),
    ]:
        setup = bandviz.Scene(set="local", **settings).setup()
        task = coverage_task(setup.method, setup.experiment())
        seconds = median_seconds(partial(task.rows, range(64)), 11) / 64
        ratio = seconds / noise_seconds(500)
        label = f"One `local` replicate, n = 500, {name}, against drawing its noise"
        target = (f"≤ {most}×", ratio <= most) if most else ()
        yield Row(label, f"{ratio:.0f}× ({1000 * seconds:.2f} ms)", *target)


def local_bands(x, samples):
    """As the R script writes them: the seconds, the lower edge and the upper edge."""
    for y in samples:
        began = time.perf_counter()
        band = bandviz.fit(x, y)
        edges = [*band.lower, *band.upper]
        yield [time.perf_counter() - began, *edges]


def mgcv_bands(x, samples):
    table = io.StringIO()
    np.savetxt(table, [x, *samples])
    command = ["Rscript", Path(__file__).with_name("adaptive_spline.R")]
    written = subprocess.check_output(command, input=table.getvalue(), text=True)
    return np.loadtxt(written.splitlines())


def mgcv_rows():
    if not shutil.which("Rscript"):
        yield Row("`local` against mgcv", "not run: install r-cran-mgcv")
        return
    x, rng, seconds = np.arange(1, 201) / 200, np.random.default_rng(0), []
    for name, truth in {"sin 2πx": SINE(x), "spike": SPIKE(x), "step": STEP(x)}.items():
        samples, results = truth + 0.3 * rng.standard_normal((SAMPLES, 200)), []
        for bands in (np.array(list(local_bands(x, samples))), mgcv_bands(x, samples)):
            lower, upper = np.split(bands[:, 1:], 2, axis=1)
            hits = ((lower <= truth) & (truth <= upper)).all(axis=1).sum()
            results.append(f"{hits} of {SAMPLES} / {np.mean(upper - lower) / 2:.2f}")
            seconds.append(bands[:, 0])
        yield Row(f"Covered / half-width on {name}: `local`, then mgcv", "; ".join(results))
    ours, peer = np.median(seconds[::2]), np.median(seconds[1::2])
    result = f"{peer / ours:.0f}× faster ({1000 * ours:.1f} ms against {1000 * peer:.0f} ms)"
    yield Row("One `local` fit and band, n = 200, against mgcv", result, "≥ 30×", peer >= 30 * ours)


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
