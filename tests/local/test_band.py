"""The locally adaptive band through `bandviz.fit`: invariance, hard inputs and coverage."""

import numpy as np
import pytest

import bandviz
from tests.support.local_band import Case, autoregressive, band_outcomes, bump, normal, samples

pytestmark = pytest.mark.parametrize("prior", ["brownian", "spline"])


def rows(n, rho=0.0):
    rng = np.random.default_rng(n)
    x = np.sort(rng.random(n))
    return x, np.sin(6 * x) + 0.3 * autoregressive(rho, (1, n), rng)[0]


def limits(band):
    return np.array([band.lower, band.centre, band.upper])


@pytest.mark.parametrize(("across", "up"), [(1e-60, 1e80), (1e70, -1e-80)])
def test_units_and_row_order_do_not_matter(prior, across, up):
    x, y = rows(150, 0.6)
    x[40:43] = x[40]
    order = np.random.default_rng(0).permutation(150)
    plain = bandviz.fit(x, y, prior=prior)
    moved = bandviz.fit(across * (x[order] + 5), up * (y[order] - 9), prior=prior)
    assert moved.correlation == plain.correlation > 0
    np.testing.assert_allclose(np.sort(limits(moved) / up + 9, axis=0), limits(plain), atol=1e-5)


@pytest.mark.parametrize("rho", ["auto", 0.95])
def test_hard_inputs_give_finite_ordered_limits(prior, rho):
    x, y = rows(60)
    near = np.repeat(x[::3], 3) + 1e-12 * np.tile([0, 1, 2], 20)
    for across, up, error in [
        (x[:5], y[:5], None),
        (near, y, None),
        (near, 1e9 * y, 1.0),
        (x.round(1), y - 7e9, None),
        (x, 2 * x, None),
        (x, 1.0 * (np.arange(60) == 30), None),
        (10 ** (12 * x), y, None),
        (np.append(x[:-1], 1e9), y, None),
        (x, y, np.where(np.arange(60) % 7, 1, 1e-5)),
    ]:
        found = limits(bandviz.fit(across, up, error, prior=prior, assume_correlation=rho).band)
        assert np.isfinite(found).all()
        assert (np.diff(found, axis=0) >= 0).all()


def test_a_long_series_keeps_its_jump_and_narrows(prior):
    x, y = rows(30_000)
    band = bandviz.fit(x, y + 3 * (x > 0.5), prior=prior)
    truth = np.sin(6 * x) + 3 * (x > 0.5)
    assert ((band.lower <= truth) & (truth <= band.upper)).mean() > 0.9999
    assert band.band.size < 0.16


@pytest.mark.parametrize(
    ("truth", "rho", "widest"),
    [
        (lambda x: 2.0 * (x > 0.43), 0, {"brownian": 0.51, "spline": 0.244}),
        (bump(3, 0.3, 0.01), 0, {"brownian": 0.52, "spline": 0.283}),
        (np.zeros_like, 0.6, {"brownian": 0.31, "spline": 0.363}),
    ],
    ids=["step", "needle", "correlated"],
)
def test_coverage(prior, truth, rho, widest):
    drawn = samples(Case(truth, noise=normal(rho=rho)), 100)
    rate, width = band_outcomes(drawn, prior=prior).mean(axis=0)
    # That is under two standard errors below the level.
    assert rate >= 0.92
    assert width < widest[prior]


def test_the_scale_panel_peaks_at_a_jump(prior):
    scene = bandviz.Scene(set="local", prior=prior, sigma=0.2)
    table = bandviz.ScaleChoice(scene, lambda x: 2.0 * (x > 0.43)).table()
    assert table.x[table.c.idxmax()] == pytest.approx(0.43, abs=0.01)
