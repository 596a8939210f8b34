"""Large files through `bandviz fit`, and the coverage of the band on irregular data."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.support.benchmark import Row
from tests.support.live import ROOT
from tests.support.own_data import CURVES, sevenfold_coverage

# A child's peak memory starts at its parent's, so a small process of its own runs the command.
TIMER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_file(path, rows, form):
    rng = np.random.default_rng(0)
    x = rng.random(rows)
    y = np.sin(6 * x) + (0.1 + 0.6 * x) * rng.standard_normal(rows)
    if form == "dates":
        x = np.datetime_as_string(np.datetime64("2020-01-01T00:00:00") + (1e8 * x).astype(int))
    with path.open("w") as stream:
        stream.write("x;y\n" if form == "decimal commas" else "x,y\n")
        for start in range(0, rows, 10_000):
            pairs = zip(*(c[start : start + 10_000].tolist() for c in (x, y)), strict=True)
            text = "".join(f"{a},{b:.5f}\n" for a, b in pairs)
            stream.write(text.replace(",", ";").replace(".", ",") if "comma" in form else text)


def run_fit(path):
    """Seconds and peak megabytes of the whole command, start-up and output included."""
    command = [sys.executable, "-m", "bandviz", "fit", path, "-o", path.with_name("band.csv")]
    timed = subprocess.check_output([sys.executable, "-c", TIMER, *command], cwd=ROOT)
    seconds, peak = map(float, timed.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        for rows, form in [
            (250_000, "numbers"),
            (1_000_000, "numbers"),
            (1_000_000, "decimal commas"),
            (1_000_000, "dates"),
        ]:
            write_file(path, rows, form)
            seconds, megabytes = np.median([run_fit(path) for _ in range(3)], axis=0)
            name, result = (
                f"`bandviz fit`, {rows:,} rows of {form}",
                f"{seconds:.1f} s, {megabytes:.0f} MB",
            )
            yield Row(name, result, "5 s, 1 GB", seconds < 5 and megabytes < 1000)
    studies = [(200, {}), (200, {"scatter": "constant"}), (200, {"prior": "spline"})]
    studies += [(50, {}), (20, {})]
    for n, settings in studies:
        rates = [sevenfold_coverage(curve, n, 1000, **settings) for curve in CURVES.values()]
        name = ", ".join([f"`posterior` on own data, n = {n}", *settings.values()])
        result = ", ".join(f"{curve} {rate:.3f}" for curve, rate in zip(CURVES, rates, strict=True))
        target = ("0.93 but for the spike", min(rates[:-1]) >= 0.93) if not settings else ()
        yield Row(name, result, *target)
