import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import linalg, stats

from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.experiment import Experiment
from bandviz.model.noise_estimate import SecondDifferences
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.balls.weighted import weighted_ball
from bandviz.sets.base import Guarantee, Method
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import missing_from
from tests.support.scenes import coverage_of, experiment_of, method_of

N = 120
X = np.sort(np.random.default_rng(0).uniform(1950, 2020, N))
ERRORS = np.linspace(0.1, 0.7, N)
COVARIANCE = np.outer(ERRORS, ERRORS) * linalg.toeplitz(0.6 ** np.arange(N))
WAVE = Truth(lambda x: np.sin(x / 8))
Y = WAVE.function(X) + ERRORS * np.random.default_rng(1).normal(size=N)
FOR_ANY_DATA = [
    name
    for name, kind in SETS.items()
    if kind.shape == "ball" and not missing_from(Observed(), kind())
]


class WobblyEstimate:
    freedom = SecondDifferences(N).freedom

    def __call__(self, y):
        return ERRORS * (1 + 0.1 * np.tanh(y))


@pytest.mark.parametrize("covariance", [np.diag(ERRORS**2), COVARIANCE])
def test_against_generalised_least_squares(covariance):
    ball = weighted_ball(X, Y, covariance, corrected=False)
    gap, precision = np.ptp(X) / (N - 1), np.linalg.inv(covariance)
    cosines = np.cos(np.pi * np.outer((X - X[0] + gap / 2) / (N * gap), np.arange(30)))

    def fit(k):
        c = cosines[:, :k]
        centre = c @ np.linalg.solve(c.T @ precision @ c, c.T @ precision @ Y)
        return ((Y - centre) @ precision @ (Y - centre) - N + 2 * k) / N, k, centre

    risk, k, centre = min(fit(k) for k in range(1, 31))
    spread = np.sqrt(2 / N + 4 * max(risk - k / N, 0) / N)
    assert (ball.terms, ball.centre) == (k, pytest.approx(centre))
    assert ball.radius**2 == pytest.approx(max(risk + stats.norm.ppf(0.95) * spread, 0))
    assert ball.distance(Y) ** 2 == pytest.approx((Y - centre) @ precision @ (Y - centre) / N)


def test_equal_errors_give_the_regular_nested_ball():
    scene = Scene(set="pivot-ball", modulator="nested", truth="f1", n=200, sigma=0.3)
    sample = experiment_of(scene).sample()
    regular, weighted = (
        replace(method_of(scene), guarded=False).build(sample),
        weighted_ball(sample.x, sample.y, 0.3, guarded=False),
    )
    assert weighted.centre == pytest.approx(regular.centre)
    assert 0.3 * weighted.radius == pytest.approx(regular.radius)


def test_units_and_offsets_change_nothing():
    ball, moved = (
        weighted_ball(X, Y, ERRORS),
        weighted_ball(1.7e9 + 3600 * X, 1e-9 * (Y + 1e8), 1e-9 * ERRORS),
    )
    assert (moved.terms, moved.radius) == (ball.terms, pytest.approx(ball.radius, rel=1e-5))
    assert 1e9 * moved.centre - 1e8 == pytest.approx(ball.centre, abs=1e-5)


def test_covers_under_correlated_errors():
    truth, rng = WAVE.function(X), np.random.default_rng(0)
    samples = rng.multivariate_normal(truth, COVARIANCE, 400)
    balls = [weighted_ball(X, y, COVARIANCE) for y in samples]
    hits = sum(ball.distance(truth) <= ball.radius for ball in balls)
    assert stats.binomtest(hits, 400, 0.95, alternative="less").pvalue > 0.001


@pytest.mark.parametrize("name", FOR_ANY_DATA)
def test_covers_under_unequal_errors(name):
    result = coverage_of(Scene(set=name), 3000, Experiment(X, WAVE, ERRORS, 0, design=Observed()))
    assert stats.binomtest(result.hits, 3000, 0.95, alternative="less").pvalue > 0.001


@pytest.mark.parametrize("name", FOR_ANY_DATA)
@pytest.mark.parametrize("estimate", [None, WobblyEstimate()])
def test_batched_judge_off_the_regular_design(name, estimate):
    scene = Scene(set=name, level=0.5)
    batch = Experiment(X, WAVE, ERRORS, 0, Observed(), estimator=estimate).batch(range(25))
    fast, slow = method_of(scene).judge(batch), Method.judge(method_of(scene), batch)
    assert np.array_equal(fast.hits, slow.hits)
    assert fast.sizes == pytest.approx(slow.sizes)
    claim = method_of(scene).claim(batch.sample(0))
    assert (claim.guarantee == Guarantee.APPROXIMATE) == (estimate is not None)


def test_memory_is_linear_in_n():
    x = np.arange(30_000.0)
    tracemalloc.start()
    weighted_ball(x, np.sin(x / 3000), 1 + x / 1e4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * x.nbytes


def test_first_year_wmap(shared_data):
    ell, power, error = np.loadtxt(shared_data / "cmb" / "wmap.dat", skiprows=1).T[:3]
    ball = weighted_ball(ell, power, error, guarded=False)
    assert (ball.terms, ell[ball.centre.argmax()]) == (12, 224)
    assert ball.radius**2 == pytest.approx(0.452, abs=5e-4)


@pytest.mark.parametrize(
    ("x", "errors", "message"),
    [
        (X[::-1], ERRORS, "ascending"),
        (X, ERRORS[1:], "120 standard deviations"),
        (X, -ERRORS, "positive"),
        (X, np.nan, "finite"),
        (X, np.triu(COVARIANCE), "symmetric"),
        (X, np.ones((N, N)), "positive definite"),
    ],
)
def test_bad_input_names_its_cause(x, errors, message):
    with pytest.raises(InputError, match=message):
        weighted_ball(x, Y, errors)
