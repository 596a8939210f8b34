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
PANDAS_OPTIONS = {
    "numbers": "",
    "decimal commas": "sep=';', decimal=','",
    "dates": "parse_dates=['x']",
}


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


def run(*arguments):
    """Seconds and peak megabytes of a whole Python process, start-up and output included."""
    timed = subprocess.check_output(
        [sys.executable, "-c", TIMER, sys.executable, *arguments], cwd=ROOT
    )
    seconds, peak = map(float, timed.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def in_turns(ours, floor, repeats):
    """The median seconds and megabytes of each, so that a slow spell falls on both alike."""
    return np.median([[run(*ours), run(*floor)] for _ in range(repeats)], axis=0)


def commands():
    (ours, _), (floor, _) = in_turns(["-m", "bandviz", "--help"], ["-c", "import numpy"], 9)
    result = f"{ours / floor:.2f}× ({1000 * ours:.0f} ms against {1000 * floor:.0f} ms)"
    yield Row("`bandviz --help`, against importing NumPy", result, "≤ 2×", ours <= 2 * floor)
    with tempfile.TemporaryDirectory() as folder:
        path, band = Path(folder, "data.csv"), Path(folder, "band.csv")
        for form, options in PANDAS_OPTIONS.items():
            write_file(path, 1_000_000, form)
            copy = f"import pandas, sys; table = pandas.read_csv(sys.argv[1], {options}); "
            copy += "table.to_csv(sys.argv[2], index=False)"
            (ours, megabytes), (floor, _) = in_turns(
                ["-m", "bandviz", "fit", path, "-o", band], ["-c", copy, path, band], 3
            )
            name = f"`bandviz fit` on a million rows of {form}, against pandas copying them"
            result = f"{ours / floor:.2f}× ({ours:.1f} s against {floor:.1f} s), {megabytes:.0f} MB"
            yield Row(name, result, "≤ 2×, 1 GB", ours <= 2 * floor and megabytes < 1000)


def measure():
    yield from commands()
    studies = [(200, {}), (200, {"scatter": "constant"}), (200, {"prior": "spline"})]
    studies += [(50, {}), (20, {})]
    for n, settings in studies:
        rates = [sevenfold_coverage(curve, n, 1000, **settings) for curve in CURVES.values()]
        name = ", ".join([f"`posterior` on own data, n = {n}", *settings.values()])
        result = ", ".join(f"{curve} {rate:.3f}" for curve, rate in zip(CURVES, rates, strict=True))
        target = ("0.93 but for the spike", min(rates[:-1]) >= 0.93) if not settings else ()
        yield Row(name, result, *target)
