"""Whole-curve coverage and width of the locally adaptive band, at level 0.95."""

from functools import cache

import numpy as np
from scipy import special

import bandviz
from bandviz.model.truths import TRUTHS
from bandviz.probes.models import check_polynomial
from tests.support.benchmark import Row
from tests.support.local_band import (
    Case,
    autoregressive,
    clustered,
    counts,
    coverage,
    normal,
    outcomes,
    replicated,
    shared,
    skewed,
    student,
    uniform,
    with_outliers,
)

REPS = 1000


def bump(height, middle, width):
    return lambda x: height * np.exp(-(((x - middle) / width) ** 2))


def plus(*curves):
    return lambda x: sum(curve(x) for curve in curves)


def flat(height):
    return lambda x: np.full(len(x), float(height))


def wave(height=1, cycles=1):
    return lambda x: height * np.sin(2 * np.pi * cycles * x)


def jump(height, at):
    return lambda x: height * (x > at)


def cusp(height, at, power):
    return lambda x: height * np.abs(x - at) ** power


def growth(rate):
    return lambda x: np.exp(rate * x)


def chirp(x):
    return 4 * np.sqrt(x * (1 - x)) * np.sin(2.1 * np.pi / (x + 0.2))


def tenth(x, f):
    return 0.1 * f


def known(sd):
    return lambda x, f: np.full(len(x), sd)


def built_in(label, reference, name, **settings):
    """One of the app's truths on its own design, with σ = 1 given."""
    truth = cache(lambda: TRUTHS[name](**settings).truth())
    return Case(
        f"{label}; n = 1000, σ = 1 given",
        lambda x: truth().function(x),
        1000,
        normal(1.0),
        lambda n, rng: np.arange(1, n + 1) / (n + 0.5),
        known(1.0),
        reference=reference,
    )


SINE, SPIKE, FAINT, STEP = wave(), bump(1.5, 0.5, 0.03), bump(0.8, 0.5, 0.03), jump(2, 0.43)
KINK, CUSP, ZERO = cusp(2, 0.5, 1), cusp(3, 0.7, 0.4), flat(0)
RISING = {"noise": normal(lambda x, f: 0.1 + 0.6 * x), "design": uniform}
CORRELATED = normal(rho=0.6)

# The constants of the method were chosen on these.
DEVELOPMENT = [
    Case("0", ZERO, reference=(0.99, 0.14)),
    Case("0.2 sin 2πx", wave(0.2), reference=(0.98, 0.26)),
    Case("sin 2πx", SINE, reference=(0.99, 0.47)),
    Case("kink", KINK, reference=(0.99, 0.37)),
    Case("spike", SPIKE, reference=(0.99, 0.45)),
    Case("faint spike", FAINT, reference=(0.93, 0.36)),
    Case("needle", bump(3, 0.3, 0.01), reference=(0.86, 0.47)),
    Case("step", STEP, reference=(0.99, 0.46)),
    Case("cusp", CUSP, reference=(0.79, 0.45)),
    Case("spike; random x, rising σ", SPIKE, **RISING, reference=(0.97, 0.48)),
    Case("step; random x, rising σ", STEP, **RISING, reference=(0.99, 0.49)),
    Case("sin 2πx; n = 20, random x, rising σ", SINE, 20, **RISING, reference=(0.97, 1.07)),
    Case("e^(5x); n = 100, σ = 10% of f", growth(5), 100, normal(tenth), reference=(0.95, 9.0)),
    Case(
        "the same, errors given", growth(5), 100, normal(tenth), error=tenth, reference=(0.99, 8.6)
    ),
    Case(
        "peak; n = 150, counts",
        plus(flat(0.05), bump(6, 0.5, 0.1)),
        150,
        counts,
        reference=(0.92, 1.29),
    ),
    Case(
        "0.05 + 0.3x²; 0/1 outcomes",
        lambda x: 0.05 + 0.3 * x**2,
        noise=outcomes,
        reference=(0.96, 0.22),
    ),
    Case("sin 2πx; t₃", SINE, noise=student(3), reference=(0.96, 0.42)),
    Case("sin 2πx; exponential", SINE, noise=skewed(1), reference=(0.98, 0.44)),
    Case("sin 2πx; 2% off by ±3", SINE, noise=with_outliers(0.02, 3), reference=(0.98, 0.56)),
    Case("0; ρ = 0.6", ZERO, noise=CORRELATED, reference=(0.99, 0.28)),
    Case("sin 2πx; ρ = 0.6", SINE, noise=CORRELATED, reference=(0.90, 0.62)),
    Case("sin 2πx; n = 1000, ρ = 0.6", SINE, 1000, CORRELATED, reference=(0.99, 0.45)),
    Case("spike; ρ = 0.6", SPIKE, noise=CORRELATED, reference=(0.22, 0.54), goal=None),
    Case(
        "spike; n = 50, random x, rising σ", SPIKE, 50, **RISING, reference=(0.39, 0.53), goal=None
    ),
    built_in("series, α = 0.4", (0.95, 0.70), "series", alpha=0.4),
    built_in("series, α = 0.2", (0.78, 0.70), "series", alpha=0.2),
    built_in("f2", (1.0, 0.85), "f2"),
    built_in("HeaviSine", (0.97, 1.33), "heavisine"),
    built_in("Doppler", (0.95, 1.55), "doppler"),
]

SMOOTH = [
    Case(
        f"spline: {name}; n = {n}, σ given",
        truth,
        n,
        error=known(0.3),
        prior="spline",
        reference=reference,
    )
    for name, truth, *references in [
        ("sin 2πx", SINE, (0.99, 0.25), (0.99, 0.13)),
        ("kink", KINK, (0.98, 0.19), (0.96, 0.10)),
        ("spike", SPIKE, (0.98, 0.34), (1.0, 0.17)),
        ("sine and bump", plus(SINE, bump(2, 0.6, 0.03)), (0.98, 0.36), (1.0, 0.18)),
        ("step", STEP, (0.91, 0.37), (1.0, 0.20)),
        ("chirp", chirp, (0.99, 0.50), (1.0, 0.26)),
    ]
    for n, reference in zip((200, 1000), references, strict=True)
] + [
    Case(f"spline: {name}", truth, prior="spline", goal=None)
    for name, truth in [("faint spike", FAINT), ("cusp", CUSP)]
]

# These had no part in choosing the constants, but for the spline's inflation under correlation.
_OTHERS = [
    ("logistic; n = 80", lambda x: 3 * special.expit(25 * (x - 0.4)), {"n": 80}),
    (
        "two jumps on a slope; n = 300",
        plus(jump(1.5, 0.21), jump(-1, 0.66), lambda x: x),
        {"n": 300},
    ),
    ("two needles; n = 400", plus(bump(2, 0.15, 0.006), bump(-2.5, 0.8, 0.012)), {"n": 400}),
    ("root cusp; n = 300", cusp(-2.5, 0.35, 0.5), {"n": 300}),
    ("damped wave; random x", lambda x: 2 * np.exp(-3 * x) * np.cos(20 * x), {"design": uniform}),
    ("two cycles; clustered x", wave(1, 2), {"design": clustered}),
    ("decay; n = 60, σ = 15% of f", growth(-4), {"n": 60, "noise": normal(lambda x, f: 0.15 * f)}),
    ("two peaks; counts", plus(flat(1), bump(20, 0.3, 0.05), bump(8, 0.7, 0.1)), {"noise": counts}),
    (
        "logistic; n = 400, 0/1 outcomes",
        lambda x: special.expit(6 * x - 3),
        {"n": 400, "noise": outcomes},
    ),
    ("broad bump; t₄", bump(2, 0.4, 0.15), {"noise": student(4)}),
    ("broad bump; gamma noise", bump(2, 0.4, 0.15), {"noise": skewed(2)}),
    ("line; 3% off by ±2", lambda x: 2 * x, {"noise": with_outliers(0.03, 2)}),
    ("line; n = 150, ρ = 0.4", lambda x: 2 * x, {"n": 150, "noise": normal(rho=0.4)}),
    ("broad bump; n = 300, ρ = 0.7", bump(2, 0.4, 0.15), {"n": 300, "noise": normal(rho=0.7)}),
    ("parabola; n = 500, ρ = 0.8", lambda x: 2 * x * x, {"n": 500, "noise": normal(rho=0.8)}),
    ("parabola; n = 60, ρ = 0.6", lambda x: 2 * x * x, {"n": 60, "noise": CORRELATED}),
    ("broad bump; 40 x, 5 rows each", bump(2, 0.4, 0.15), {"design": replicated(5)}),
    (
        "the same, sharing an error",
        bump(2, 0.4, 0.15),
        {"design": replicated(5), "noise": shared(0.3, 0.05)},
    ),
]
CONFIRMATION = [
    Case(prefix + name, truth, prior=prior, **settings)
    for prefix, prior in [("", "brownian"), ("spline: ", "spline")]
    for name, truth, settings in _OTHERS
]

CASES = DEVELOPMENT + SMOOTH + CONFIRMATION

SLOPES = [
    Case("slope: 0", ZERO, prior="spline"),
    Case("slope: sin 2πx", SINE, prior="spline"),
    Case("slope: spike", SPIKE, prior="spline"),
    Case("slope: faint spike", FAINT, prior="spline", goal=None),
    Case("slope: sin 2πx; random x, rising σ", SINE, **RISING, prior="spline"),
    Case("slope: e^(5x); n = 100, σ = 10% of f", growth(5), 100, normal(tenth), prior="spline"),
    Case("slope: sin 2πx; ρ = 0.6", SINE, noise=CORRELATED, prior="spline"),
]


def slope_band(x, y, error, prior):
    band = bandviz.fit(x, y, error, prior=prior).slope.band
    return band.sample.x, band.lower, band.upper


def derivative(curve):
    return lambda x: (curve(x + 1e-6) - curve(x - 1e-6)) / 2e-6


def coverage_row(case, **how):
    """A row is met within two standard errors of its coverage, and within 10% of its width."""
    reps = REPS if case.n < 1000 and case.prior == "brownian" else REPS // 2
    rate, width = coverage(case, reps, **how)
    result = f"{rate:.3f} / {width:.3g}"
    least, widest = case.goal, np.inf
    if case.reference:
        # A reference coverage is itself counted on a few hundred samples.
        least = max(case.goal or 0, case.reference[0] - 0.02)
        widest = 1.1 * case.reference[1]
    if least is None:
        return Row(case.name, result)
    met = rate >= least - 2 * np.sqrt(least * (1 - least) / reps) and width <= widest
    return Row(case.name, result, f"{least:.2f} / {widest:.3g}".removesuffix(" / inf"), met)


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
    yield from (coverage_row(case) for case in CASES)
    for case in SLOPES:
        yield coverage_row(case, band=slope_band, target=derivative(case.truth))
    for n, rho in [(200, 0.6), (60, 0.6)]:
        yield from other_sets(n, rho)
