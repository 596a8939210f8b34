"""The estimate of the noise's correlation and size, and of errors that tied rows share."""

import re

import numpy as np
import pytest

import bandviz
from bandviz.fitting.residuals import residual_checks
from bandviz.model.correlation import correlate, estimate_correlation, line_residual_share
from bandviz.model.observations import Observations
from bandviz.probes.models import check_polynomial
from bandviz.scene.sources import OwnData
from tests.support.local_band import autoregressive

X = np.arange(1, 201) / 200
CURVES = {
    "line": lambda x: 4 * x,
    "needle": lambda x: 3 * np.exp(-(((x - 0.3) / 0.01) ** 2)),
    "step": lambda x: 2.0 * (x > 0.43),
    "cycle": lambda x: np.sin(50 * x),
}


def noise(rho, reps=200, n=200):
    return 0.3 * autoregressive(rho, (reps, n), np.random.default_rng(9))


def found(x, y):
    return estimate_correlation(x, y, np.ones_like(y))


@pytest.mark.parametrize("name", CURVES)
def test_a_feature_is_not_taken_for_correlation_and_does_not_hide_it(name):
    curve = CURVES[name](X)
    assert (found(X, curve + noise(0)) > 0).mean() < 0.12
    assert np.median(found(X, curve + noise(0.6))) == pytest.approx(0.6, abs=0.06)


def test_a_steep_line_on_an_uneven_design_is_not_taken_for_correlation():
    x = np.sort(np.random.default_rng(10).random(200))
    assert (found(x, 300 * x + noise(0)) > 0).mean() < 0.12


def test_a_long_series_gives_rho_and_the_marginal_deviation():
    x = np.sort(np.random.default_rng(11).random(50_000))
    fit = bandviz.fit(x, np.sin(9 * x) + noise(0.7, 1, len(x))[0], set="bonferroni")
    assert fit.correlation == pytest.approx(0.7, abs=0.03)
    assert fit.sample.sigma.mean() == pytest.approx(0.3, rel=0.06)


def test_simulated_noise_has_the_covariance_of_its_name():
    factor = correlate(np.eye(6), 0.6)
    np.testing.assert_allclose(
        factor.T @ factor, 0.6 ** np.abs(np.subtract.outer(range(6), range(6)))
    )


def test_the_share_that_line_residuals_see():
    x = np.sort(np.random.default_rng(12).random(12))
    covariance = 0.6 ** np.abs(np.subtract.outer(range(3), range(3)))
    shares = []
    for near in zip(x, x[1:], x[2:], strict=False):
        weights = np.cross(np.ones(3), near)
        shares.append(weights @ covariance @ weights / (weights @ weights))
    assert line_residual_share(x, np.array([0.6])) == pytest.approx(np.mean(shares))


@pytest.mark.parametrize("shared", [0, 0.5])
def test_the_means_set_the_noise_where_tied_rows_share_an_error(shared):
    rng, x = np.random.default_rng(13), np.repeat(np.linspace(0, 1, 24), 4)
    y = np.sin(3 * x) + 0.1 * rng.standard_normal((100, 96))
    y += np.repeat(shared * rng.standard_normal((100, 24)), 4, axis=1)
    fits = [bandviz.fit(x, row) for row in y]
    noticed = np.mean(["share an error" in fit.summary() for fit in fits])
    assert noticed == pytest.approx(float(shared > 0), abs=0.12)
    assert np.median([f.sample.sigma for f in fits]) == pytest.approx(
        np.hypot(shared, 0.05), rel=0.1
    )
    assert (
        np.mean([(abs(np.sin(3 * f.x) - f.centre) <= f.upper - f.centre).all() for f in fits]) > 0.9
    )


def test_sets_on_own_data_allow_for_the_correlation():
    constants, waves = noise(0.6, 100), np.sin(2 * np.pi * X) + noise(0.6, 100)
    for ball in ("baraud-ball", "pivot-ball"):
        balls = [bandviz.fit(X, y, set=ball).ball for y in constants]
        assert np.mean([check_polynomial(found, 0).rejected for found in balls]) <= 0.1
    bands = [bandviz.fit(X, y, set="lipschitz", lipschitz=2 * np.pi) for y in waves]
    truth = np.sin(2 * np.pi * X)
    assert np.mean([((b.lower <= truth) & (truth <= b.upper)).all() for b in bands]) >= 0.9
    told_none = bandviz.probe(X, constants[0], model="constant", assume_correlation=0)
    assert told_none.answers["constant"].rejected


def test_a_set_that_cannot_allow_for_it_is_withheld_with_the_way_out():
    x, y = np.arange(1200), noise(0.6, 1, 1200)[0]
    with pytest.raises(bandviz.InputError, match=r"withheld.*ρ ≈ 0\.\d.*assume_correlation to 0"):
        bandviz.fit(x, y, set="pivot-ball")
    assert bandviz.fit(x, y, set="pivot-ball", assume_correlation=0).radius > 0


def test_the_command_says_what_it_found_unless_errors_are_given(cli, cli_json, tmp_path):
    file = tmp_path / "series.csv"
    np.savetxt(file, np.c_[X, noise(0.6, 1)[0]], delimiter=",")
    rho = cli_json("fit", file)["correlation"]
    assert f"correlated noise, ρ ≈ {rho:.2g}. If they are part" in cli("fit", file)[1]
    assert cli_json("fit", file, "--sigma", 0.3)["correlation"] == 0
    assert cli_json("fit", file, "--assume-correlation", 0.2)["correlation"] == 0.2


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda y: y + 3.0 * (np.arange(200) == 99), ["at 0.5 lies"]),
        (lambda y: correlate(y[None], 0.7)[0], ["too narrow"]),
        (lambda y: y + 0.3 * np.tile([1, 1, -1, -1], 50), ["a cycle"]),
        (lambda y: np.abs(y), ["skewed"]),
        (lambda y: y**3, ["heavier|skewed"]),
    ],
)
def test_each_residual_check_notices_its_own_fault(change, words):
    data = Observations.of(X, change(noise(0, 1)[0]))
    said = " ".join(residual_checks(OwnData(given=data)).sentences())
    assert all(re.search(word, said) for word in words), said


def test_the_residual_checks_seldom_fault_sound_data():
    data = [OwnData(given=Observations.of(X, np.sin(5 * X) + y)) for y in noise(0, 40)]
    said = [residual_checks(each).sentences() for each in data]
    for check, sound in enumerate(["No point", "as alike as", "like those"]):
        assert np.mean([sound in sentences[check] for sentences in said]) >= 0.75


@pytest.mark.parametrize("x", [np.linspace(0, 1, 40), np.repeat(np.linspace(0, 1, 10), 3)])
def test_exponential_growth_with_noise_in_proportion_is_covered_to_its_end(x):
    errors = np.exp(np.random.default_rng(0).normal(-0.02, 0.2, (40, len(x))))
    fits = [bandviz.fit(x, np.exp(7 * x) * error) for error in errors]
    curve = np.exp(7 * fits[0].x)
    # A moving window alone covers about 0.6 and 0.75 of such samples.
    assert np.mean([((fit.lower <= curve) & (curve <= fit.upper)).all() for fit in fits]) >= 0.9
