"""Whole-curve coverage and width of the locally adaptive band, at level 0.95, beside mgcv's."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

import bandviz
from bandviz.model.truths import TRUTHS
from bandviz.probes.models import check_polynomial
from tests.support import local_band as kinds
from tests.support.benchmark import Row
from tests.support.local_band import (
    Case,
    RandomCurves,
    autoregressive,
    bump,
    counts,
    cusp,
    flat,
    jump,
    normal,
    plus,
    uniform,
    wave,
)

# Samples of a random curve, of a fixed one, and of those that mgcv and the Brownian band also get.
RANDOM_REPS, REPS, COMPARED_REPS = 400, 200, 40


def sines(rng, count=None):
    count = count or rng.integers(1, 6)
    heights = 1.3 * rng.uniform(0.2, 1, count) / np.sqrt(count)
    return plus(*(wave(h, rng.uniform(0.3, 2), rng.uniform(0, 2 * np.pi)) for h in heights))


def signed(rng, low, high):
    return rng.choice([-1, 1]) * rng.uniform(low, high)


def with_jump(rng):
    return plus(sines(rng), jump(signed(rng, 0.6, 3), rng.uniform(0.1, 0.9)))


def with_peak(rng):
    return plus(sines(rng), bump(signed(rng, 1, 4), rng.uniform(0.1, 0.9), rng.uniform(0.01, 0.06)))


def with_cusp(rng):
    return plus(
        sines(rng, 2), cusp(signed(rng, 1, 3), rng.uniform(0.15, 0.85), rng.uniform(0.4, 1))
    )


def sigmoid(rng):
    height, rate, middle = rng.uniform(1, 4), np.exp(rng.uniform(2, 4.1)), rng.uniform(0.2, 0.8)
    return lambda x: height * special.expit(rate * (x - middle))


def saturation(rng):
    height, half = rng.uniform(1, 4), np.exp(rng.uniform(-4, -1))
    return lambda x: height * x / (x + half)


def cycles(rng):
    return wave(rng.uniform(0.5, 2), rng.uniform(2, 10), rng.uniform(0, 2 * np.pi))


def brownian_path(rng):
    knots = np.linspace(0, 1, 20_000)
    path = rng.uniform(0.5, 2.5) * np.cumsum(rng.standard_normal(len(knots))) / np.sqrt(len(knots))
    return lambda x: np.interp(x, knots, path)


def growth(rate):
    return lambda x: np.exp(rate * x)


def chirp(x):
    return 4 * np.sqrt(x * (1 - x)) * np.sin(2.1 * np.pi / (x + 0.2))


def tenth(x, f):
    return 0.1 * f


def built_in(name, **settings):
    """One of the app's truths on its own design, with n = 1000 and σ = 1 given."""
    truth = cache(lambda: TRUTHS[name](**settings).truth())
    return Case(
        lambda x: truth().function(x),
        1000,
        normal(1.0),
        lambda n, rng: np.arange(1, n + 1) / (n + 0.5),
        lambda x, f: np.ones(len(x)),
    )


SINE, SPIKE, FAINT, STEP = wave(), bump(1.5, 0.5, 0.03), bump(0.8, 0.5, 0.03), jump(2, 0.43)
LINE, PARABOLA, BROAD, ZERO = cusp(2, 0, 1), cusp(2, 0, 2), bump(2, 0.4, 0.15), flat(0)
RISING = {"noise": normal(lambda x, f: 0.1 + 0.6 * x), "design": uniform}
CORRELATED = normal(rho=0.6)
FIVE_EACH = kinds.replicated(5)

# Each case has the coverage to reach and, if any, a half-width to stay within 10% of.
COMPARED = {
    "1 to 5 random sines": (RandomCurves(sines), 0.98, 0.22),
    "sines and a jump": (RandomCurves(with_jump), 0.99, 0.28),
    "sines and a peak": (RandomCurves(with_peak), 0.98, 0.32),
    "sines and a cusp": (RandomCurves(with_cusp), 0.97, 0.25),
    "a sigmoid": (RandomCurves(sigmoid), 0.99, 0.24),
    "x/(x + k)": (RandomCurves(saturation), 0.98, 0.2),
    "2 to 10 cycles": (RandomCurves(cycles), 0.99, 0.63),
    "a Brownian path": (RandomCurves(brownian_path), 0.94, 0.6),
    "2x": (Case(LINE), 0.99, 0.133),
    "sin 2πx": (Case(SINE), 1.0, 0.262),
    "sin 2πx and a step of 0.5": (Case(plus(SINE, jump(0.5, 0.43))), 0.61, 0.307),
    "spike": (Case(SPIKE), 1.0, 0.306),
    "step": (Case(STEP), 1.0, 0.222),
    "cusp": (Case(cusp(3, 0.7, 0.4)), 0.93, 0.355),
    "sin 2πx; ρ = 0.6": (Case(SINE, noise=CORRELATED), 0.98, 0.543),
}
OTHERS = {
    "sin 3.2πx": (Case(wave(1, 1.6)), 1.0, 0.307),
    "0": (Case(ZERO), 0.99, 0.133),
    "0.2 sin 2πx": (Case(wave(0.2)), 0.94, 0.306),
    "kink": (Case(cusp(2, 0.5, 1)), 0.96, 0.221),
    "faint spike": (Case(FAINT), 0.99, 0.292),
    "needle": (Case(bump(3, 0.3, 0.01)), 1.0, 0.257),
    "spike; random x, rising σ": (Case(SPIKE, **RISING), 1.0, 0.368),
    "step; random x, rising σ": (Case(STEP, **RISING), 1.0, 0.278),
    "sin 2πx; n = 20, random x, rising σ": (Case(SINE, 20, **RISING), 0.94, 0.89),
    "e^(5x); n = 100, σ = 10% of f": (Case(growth(5), 100, normal(tenth)), 0.98, 5),
    "the same, errors given": (Case(growth(5), 100, normal(tenth), error=tenth), 1.0, 4.76),
    "peak; n = 150, counts": (Case(plus(flat(0.05), bump(6, 0.5, 0.1)), 150, counts), 0.98, 1.09),
    "0.05 + 0.3x²; 0/1 outcomes": (
        Case(lambda x: 0.05 + 0.3 * x**2, noise=kinds.outcomes),
        0.98,
        0.182,
    ),
    "sin 2πx; t₃": (Case(SINE, noise=kinds.student(3)), 0.99, 0.229),
    "sin 2πx; exponential": (Case(SINE, noise=kinds.skewed(1)), 0.98, 0.244),
    "sin 2πx; 2% off by ±3": (Case(SINE, noise=kinds.with_outliers(0.02, 3)), 0.94, 0.344),
    "0; ρ = 0.6": (Case(ZERO, noise=CORRELATED), 0.98, 0.33),
    "sin 2πx; n = 1000, ρ = 0.6": (Case(SINE, 1000, CORRELATED), 1.0, 0.351),
    "spike; ρ = 0.6": (Case(SPIKE, noise=CORRELATED), 0.99, 0.589),
    "spike; n = 50, random x, rising σ": (Case(SPIKE, 50, **RISING), 0.61, 0.538),
    "chirp": (Case(chirp), 1.0, 0.535),
    "sine and bump": (Case(plus(SINE, bump(2, 0.6, 0.03))), 1.0, 0.364),
    "logistic; n = 80": (Case(lambda x: 3 * special.expit(25 * (x - 0.4)), 80), 0.99, 0.462),
    "two jumps on a slope; n = 300": (
        Case(plus(jump(1.5, 0.21), jump(-1, 0.66), lambda x: x), 300),
        1.0,
        0.283,
    ),
    "two needles; n = 400": (
        Case(plus(bump(2, 0.15, 0.006), bump(-2.5, 0.8, 0.012)), 400),
        1.0,
        0.282,
    ),
    "root cusp; n = 300": (Case(cusp(-2.5, 0.35, 0.5), 300), 0.86, 0.292),
    "damped wave; random x": (
        Case(lambda x: 2 * np.exp(-3 * x) * np.cos(20 * x), design=uniform),
        1.0,
        0.377,
    ),
    "two cycles; clustered x": (Case(wave(1, 2), design=kinds.clustered), 0.98, 0.283),
    "decay; n = 60, σ = 15% of f": (
        Case(growth(-4), 60, normal(lambda x, f: 0.15 * f)),
        0.94,
        0.0572,
    ),
    "two peaks; counts": (
        Case(plus(flat(1), bump(20, 0.3, 0.05), bump(8, 0.7, 0.1)), noise=counts),
        0.97,
        2.66,
    ),
    "logistic; n = 400, 0/1 outcomes": (
        Case(lambda x: special.expit(6 * x - 3), 400, kinds.outcomes),
        0.94,
        0.179,
    ),
    "broad bump; t₄": (Case(BROAD, noise=kinds.student(4)), 0.99, 0.287),
    "broad bump; gamma noise": (Case(BROAD, noise=kinds.skewed(2)), 1.0, 0.303),
    "2x; 3% off by ±2": (Case(LINE, noise=kinds.with_outliers(0.03, 2)), 0.97, 0.158),
    "2x; n = 150, ρ = 0.4": (Case(LINE, 150, normal(rho=0.4)), 0.99, 0.252),
    "broad bump; n = 300, ρ = 0.7": (Case(BROAD, 300, normal(rho=0.7)), 1.0, 0.723),
    "parabola; n = 500, ρ = 0.8": (Case(PARABOLA, 500, normal(rho=0.8)), 0.99, 0.611),
    "parabola; n = 60, ρ = 0.6": (Case(PARABOLA, 60, CORRELATED), 0.85, 0.514),
    "broad bump; 40 x, 5 rows each": (Case(BROAD, design=FIVE_EACH), 1.0, 0.283),
    "the same, sharing an error": (
        Case(BROAD, 200, kinds.shared(0.3, 0.05), FIVE_EACH),
        1.0,
        0.616,
    ),
    "series, α = 0.4": (built_in("series", alpha=0.4), 0.99, 0.903),
    "series, α = 0.2": (built_in("series", alpha=0.2), 0.98, 0.872),
    "f2": (built_in("f2"), 0.99, 0.706),
    "HeaviSine": (built_in("heavisine"), 0.97, 0.753),
    "Doppler": (built_in("doppler"), 0.8, 1.23),
    "eclipse of 300σ": (Case(kinds.eclipse, noise=normal(0.001)), 0.9, None),
    "line of 1,000σ": (Case(bump(1000, 0.4, 0.015), noise=normal(1.0)), 0.9, None),
    "outbreak; n = 120, counts": (Case(kinds.outbreak, 120, counts), 0.9, None),
    "mostly zeros; n = 150, random x": (
        Case(lambda x: (0.1 + 0.4 * x) * (15 + 24 * x), 150, kinds.mostly_zero, uniform),
        0.85,
        None,
    ),
    "2 + sin 2πx; lognormal, σ = 1": (
        Case(plus(flat(2), SINE), noise=kinds.lognormal(1)),
        0.85,
        None,
    ),
    "sines and a jump; n = 20,000": (
        Case(plus(SINE, jump(1, 0.43)), 20_000, design=uniform),
        0.9,
        None,
    ),
}
SLOPES = {
    "0": (Case(ZERO), 0.95, 0.804),
    "sin 2πx": (Case(SINE), 0.95, 6.05),
    "spike": (Case(SPIKE), 0.95, 14.9),
    "faint spike": (Case(FAINT), 0.8, 9.22),
    "sin 2πx; random x, rising σ": (Case(SINE, **RISING), 0.95, 6.93),
    "e^(5x); n = 100, σ = 10% of f": (Case(growth(5), 100, normal(tenth)), 0.95, 131),
    "sin 2πx; ρ = 0.6": (Case(SINE, noise=CORRELATED), 0.95, 8.45),
}


def mgcv_bands(drawn):
    """For each sample: the seconds that mgcv's adaptive spline took, and its band's two edges."""
    lines = [" ".join(map(str, column)) for x, y, *_ in drawn for column in (x, y)]
    command = ["Rscript", Path(__file__).with_name("adaptive_spline.R")]
    written = subprocess.check_output(command, input="\n".join([*lines, ""]), text=True)
    rows = (np.array(line.split(), dtype=float) for line in written.splitlines())
    return [(row[0], *np.split(row[1:], 2)) for row in rows]


def cell(outcomes):
    return "{:.2f} / {:.3g}".format(*np.mean(outcomes, axis=0))


def row(name, outcomes, least, width, beside=""):
    """A row is met within two standard errors of its coverage, and within 10% of its width."""
    # A reference coverage is itself counted on about as many samples, and rounded.
    goal, (rate, mean_width) = min(least, 0.995), outcomes.mean(axis=0)
    met = rate >= goal - 2 * np.sqrt(2 * goal * (1 - goal) / len(outcomes))
    met &= width is None or mean_width <= 1.1 * width
    target = f"{least:.2f}" + (f" / {1.1 * width:.3g}" if width else "")
    return Row(name, cell(outcomes) + beside, target, met)


def others_beside(drawn, ours):
    """The Brownian band and mgcv's on these samples, and our width over mgcv's."""
    text = f"; Brownian {cell(kinds.band_outcomes(drawn, prior='brownian'))}"
    if not shutil.which("Rscript"):
        return f"{text}; mgcv not run: install r-cran-mgcv"
    bands = zip(drawn, mgcv_bands(drawn), strict=True)
    peer = np.array([kinds.outcome(truth, x, *edges) for (x, _, _, truth), (_, *edges) in bands])
    return f"{text}; mgcv {cell(peer)}; ratio {ours[:, 1].mean() / peer[:, 1].mean():.2f}"


def band_rows():
    for name, (case, least, width) in (COMPARED | OTHERS).items():
        reps = RANDOM_REPS if isinstance(case, RandomCurves) else REPS
        drawn = kinds.samples(case, reps if case.n < 1000 else reps // 2, name)
        ours, first = kinds.band_outcomes(drawn), slice(COMPARED_REPS)
        beside = others_beside(drawn[first], ours[first]) if name in COMPARED else ""
        yield row(name, ours, least, width, beside)


def slope_rows():
    for name, (case, least, width) in SLOPES.items():
        yield row(
            f"slope: {name}", kinds.slope_outcomes(kinds.samples(case, REPS, name)), least, width
        )


def other_sets(n, rho, reps=400):
    """How often a ball rejects a true constant, and the Lipschitz band covers with a true L."""
    x = np.arange(1, n + 1) / n
    noise = 0.3 * autoregressive(rho, (reps, n), np.random.default_rng(1))
    for ball in ("baraud-ball", "pivot-ball"):
        rate = np.mean(
            [check_polynomial(bandviz.fit(x, y, set=ball).ball, 0).rejected for y in noise]
        )
        yield Row(
            f"{ball} rejects a constant, n = {n}, ρ = {rho}", f"{rate:.3f}", "0.10", rate <= 0.1
        )
    bands = (bandviz.fit(x, SINE(x) + y, set="lipschitz", lipschitz=2 * np.pi) for y in noise)
    rate = np.mean([((b.lower <= SINE(x)) & (SINE(x) <= b.upper)).all() for b in bands])
    yield Row(f"lipschitz covers sin 2πx, n = {n}, ρ = {rho}", f"{rate:.3f}", "0.90", rate >= 0.9)


def measure():
    yield from band_rows()
    yield from slope_rows()
    for n, rho in [(200, 0.6), (60, 0.6)]:
        yield from other_sets(n, rho)
