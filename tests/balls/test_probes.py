"""Each probe against a general optimiser that knows only the ball's quadratic form."""

import numpy as np
import pytest
from scipy import linalg, optimize

from bandviz.errors import InputError
from bandviz.probes.linear import block_average, block_difference, boxcar_sweep, linear_probe
from bandviz.probes.models import check_bump, check_family, check_monotone, check_polynomial
from bandviz.sets.results import Ball, Metric

N = 14
RNG = np.random.default_rng(0)
X = np.sort(RNG.uniform(0, 10, N))
CENTRE = 3 * np.exp(-(((X - 6) / 1.5) ** 2)) + 0.4 * RNG.normal(size=N)
ERRORS = RNG.uniform(0.5, 2, N)
CORRELATED = np.outer(ERRORS, ERRORS) * linalg.toeplitz(0.5 ** np.arange(N))
METRICS = {
    "plain": (1.0, np.eye(N)),
    "unequal": (ERRORS, np.diag(ERRORS**2)),
    "correlated": (CORRELATED, CORRELATED),
}


@pytest.fixture(params=METRICS)
def case(request):
    errors, covariance = METRICS[request.param]
    form = np.linalg.inv(covariance) / N
    ball = Ball(X, CENTRE, 0.6, metric=Metric.from_errors(errors, N))
    return ball, lambda f: (f - CENTRE) @ form @ (f - CENTRE)


def minimise(objective, start, constraint=None):
    constraints = {"type": "ineq", "fun": constraint} if constraint else ()
    return optimize.minimize(objective, start, method="SLSQP", constraints=constraints, tol=1e-11)


def check_interval(interval, functional, ball, squared):
    for sign, end, curve in (
        (1, interval.low, interval.lowest),
        (-1, interval.high, interval.highest),
    ):
        best = minimise(lambda f, s=sign: s * functional(f), CENTRE, lambda f: 0.36 - squared(f))
        assert end == pytest.approx(sign * best.fun, abs=1e-6)
        assert functional(curve) == pytest.approx(end)
        assert squared(curve) == pytest.approx(ball.radius**2)


def test_block_average(case):
    inside = (X >= 2) & (X <= 7)
    check_interval(block_average(case[0], (7, 2)), lambda f: f[inside].mean(), *case)


def test_difference_of_overlapping_blocks(case):
    interval = block_difference(case[0], (0, 7), (5, 10))
    check_interval(interval, lambda f: f[X <= 7].mean() - f[X >= 5].mean(), *case)


def test_any_linear_functional(case):
    check_interval(linear_probe(case[0], X - 5), lambda f: f @ (X - 5), *case)


def test_boxcar(case):
    ball, squared = case
    sweep = boxcar_sweep(ball, 3.1, positions=7)
    for middle, height in zip(sweep.x, sweep.height, strict=True):
        box = (middle - 1.55 - 1e-9 <= X) & (middle + 1.55 - 1e-9 > X)
        best = minimise(lambda h: -h[0], [0.1], lambda h, b=box: 0.36 - squared(CENTRE + h * b))
        assert height == pytest.approx(-best.fun, rel=1e-6)


def test_boxcar_is_flat_on_a_regular_design_and_unbounded_in_a_gap():
    ball = Ball(np.arange(1, 101) / 100, np.zeros(100), 0.3)
    assert boxcar_sweep(ball, 0.1).height == pytest.approx(0.3 / np.sqrt(0.1))
    assert np.isinf(boxcar_sweep(ball, 0.001).height).any()


@pytest.mark.parametrize("degree", [0, 1, 3])
def test_polynomial(case, degree):
    ball, squared = case
    best = minimise(lambda p: squared(np.polyval(p, X / 5 - 1)), np.zeros(degree + 1))
    assert check_polynomial(ball, degree).distance ** 2 == pytest.approx(best.fun, rel=1e-6)


@pytest.mark.parametrize("flip", [1, -1])
def test_monotone(case, flip):
    ball, squared = case
    best = min(minimise(squared, np.zeros(N), lambda f, s=s: s * np.diff(f)).fun for s in (1, -1))
    check = check_monotone(Ball(X, flip * CENTRE, 0.6, metric=ball.metric))
    assert check.distance**2 == pytest.approx(best, rel=1e-6)


def bump(x, base, height, middle, width):
    return base + height * np.exp(-0.5 * ((x - middle) / width) ** 2)


def test_bump_and_callable_family_against_a_global_search(case):
    ball, squared = case
    bounds = [(-3, 3), (0, 10), (X[0], X[-1]), (0.2, 10)]
    best = optimize.differential_evolution(
        lambda p: squared(bump(X, *p)), bounds, strategy="rand1bin", seed=0
    ).fun
    check = check_bump(ball)
    assert check.distance**2 == pytest.approx(best, rel=1e-4)
    assert bump(X, *check.parameters) == pytest.approx(check.nearest)
    starts = [(0, 1, middle, width) for middle in (2, 4, 6, 8) for width in (0.5, 2)]
    given = check_family(ball, bump, starts, tuple(np.transpose(bounds)))
    assert given.distance**2 == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize(("middle", "width"), [(0.03, 0.004), (0.81, 0.02), (0.4, 0.3), (1, 0.1)])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_bump_is_found_wherever_it_is_in_any_units(middle, width, unit):
    x = np.linspace(0, 1, 600)
    ball = Ball(1.7e9 + 1e4 * x, unit * bump(x, 50, 2, middle, width), 0.01 * unit)
    assert check_bump(ball).distance < 0.01 * ball.radius


def test_verdicts_never_confirm_and_admit_a_search():
    ball = Ball(X, CENTRE, 0.6)
    assert check_polynomial(ball, 0).verdict == "Rejected: the ball holds no constant."
    assert "does not confirm" in check_bump(ball).verdict
    assert "search" in check_family(ball, lambda x, a: a * x, [[1]]).verdict


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda ball: block_average(ball, (20, 30)), "no design point"),
        (lambda ball: block_difference(ball, (0, 5), (-2, -1)), "no design point"),
        (lambda ball: block_difference(ball, (0, 10), (-1, 11)), "same points"),
        (lambda ball: linear_probe(ball, np.ones(3)), "14 finite weights"),
        (lambda ball: boxcar_sweep(ball, 0), "width"),
        (lambda ball: check_polynomial(ball, 2.5), "whole number"),
        (lambda ball: check_family(ball, lambda x, a: x[:3], [[1]]), "one value for each x"),
        (lambda ball: check_family(ball, lambda x, a: x * np.nan, [[1]]), "finite"),
    ],
)
def test_bad_questions_get_a_message(ask, message):
    with pytest.raises(InputError, match=message):
        ask(Ball(X, CENTRE, 0.6))
