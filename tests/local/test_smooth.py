"""The default band on own data: what each of its steps is for, and its noise on hard files."""

from dataclasses import fields, replace

import numpy as np
import pytest

import bandviz
from bandviz.priors.local.likelihood import Likelihood
from bandviz.priors.local.smooth import Margins, SmoothFit
from tests.support import local_band as kinds
from tests.support.local_band import Case, bump, cusp, flat, jump, normal, plus, wave

X = np.arange(1, 151) / 150
SINE, CUSP = wave(), cusp(3, 0.7, 0.4)


def noisy(truth, reps=150, rho=0.0):
    return truth + 0.3 * kinds.autoregressive(rho, (reps, len(X)), np.random.default_rng(1))


def plain(truth):
    return truth, Likelihood.of(X, noisy(truth), 0.3)


def ripple_beside_waves():
    waves, ripple = 1.5 * np.sin(150 * X), 0.35 * np.sin(300 * X)
    return plain(np.select([X < 0.43, X < 0.5, X < 0.7], [0, ripple, waves]))


def skewed():
    y = kinds.lognormal(1)(np.ones(150 * len(X)), 1, np.random.default_rng(1)).reshape(150, -1)
    y *= 2 + SINE(X)
    return 2 + SINE(X), Likelihood.of(X, y, y.std(axis=1, keepdims=True))


def underrated_correlation():
    return 0 * X, Likelihood.of(X, noisy(0 * X, rho=0.8), 0.3, 0.5)


# For each margin: the truth and the samples that need it.
NEEDED_BY = {
    "sharper_features": ripple_beside_waves,
    "rough_curve": lambda: plain(0.06 * np.random.default_rng(2).normal(size=(150, 150)).cumsum(1)),
    "finer_detail": lambda: plain(CUSP(X)),
    "leaning_residuals": lambda: plain(CUSP(X)),
    "ends": lambda: plain(-0.6 * (np.exp(-40 * X) + np.exp(-40 * (1 - X)))),
    "hinted_jumps": lambda: plain(SINE(X) + 0.6 * (X > 0.43)),
    "rough_neighbourhood": ripple_beside_waves,
    "skewed_noise": skewed,
    "correlated_noise": underrated_correlation,
}


def covered(fit, truth):
    _, lower, upper = fit.band(0.95)
    return ((lower <= truth) & (truth <= upper)).all(axis=1).sum()


@pytest.mark.parametrize("margin", [field.name for field in fields(Margins)])
def test_each_margin_saves_samples_that_would_be_missed(margin):
    truth, data = NEEDED_BY[margin]()
    fit = SmoothFit.of(data)
    without = replace(fit, margins=Margins(**{margin: 0}))
    assert covered(fit, truth) >= covered(without, truth) + 4


def test_the_band_is_narrow_on_a_smooth_curve():
    for truth, widest in [(2 * X, 0.16), (SINE(X), 0.285)]:
        _, lower, upper = SmoothFit.of(plain(truth)[1]).band(0.95)
        assert np.mean(upper - lower) / 2 < widest


def test_the_edges_have_no_horns_at_a_spike_and_no_notches_on_a_sine():
    centre, lower, upper = SmoothFit.of(plain(bump(2, 0.5, 0.02)(X))[1]).band(0.95)
    assert max((upper - centre).max(), (centre - lower).max()) < 5.5 * 0.3
    centre, lower, upper = SmoothFit.of(plain(SINE(X))[1]).band(0.95)
    widths = upper - lower
    assert np.abs(np.diff(widths, 2)).mean() < 0.01 * widths.mean()


def test_the_band_bulges_in_a_long_gap_and_not_at_a_jump():
    kept = np.abs(X - 0.25) > 0.12
    band = bandviz.fit(X[kept], noisy(SINE(2 * X) + 30 * (X > 0.7))[0, kept]).band
    before, within, after = np.interp([0.125, 0.25, 0.375], band.x, band.upper - band.lower)
    assert within > 1.3 * max(before, after)
    assert band.upper.max() < 33


def test_lone_outliers_are_not_followed():
    data = Likelihood.of(X, noisy(SINE(X), 20) + 4.0 * (X == 0.5), 0.3)
    centre = SmoothFit.of(data, outliers=True).posterior.mean
    assert np.abs(centre[:, X == 0.5]).max() < 0.6


@pytest.mark.parametrize(
    ("truth", "least"), [(lambda x: np.exp(-12 * x), 135), (bump(1.5, 0.5, 0.03), 135)]
)
def test_the_slope_band_holds_a_steep_end_and_a_spike(truth, least):
    _, lower, upper = SmoothFit.of(plain(truth(X))[1]).slope_band(0.95)
    slope = (truth(X + 1e-6) - truth(X - 1e-6)) / 2e-6
    assert ((lower <= slope) & (slope <= upper)).all(axis=1).sum() >= least


def test_the_difference_holds_a_jump_that_falls_between_a_groups_rows():
    group = np.where(np.abs(X - 0.5) < 0.04, "a", np.tile(["a", "b"], 75))
    truth = 5.0 * (X > 0.47)
    found = bandviz.fit(X, noisy(truth * (group == "b"))[0], group=group).difference
    expected = np.interp(found.x, X, truth)
    assert ((found.lower <= expected) & (expected <= found.upper)).all()


def test_few_rows_widen_the_band_for_the_error_in_their_noise():
    estimated = bandviz.fit(X[::15], noisy(2 * X)[0, ::15])
    given = bandviz.fit(estimated.x, estimated.sample.y, estimated.sample.sigma, errors="exact")
    assert estimated.band.size > 1.3 * given.band.size


@pytest.mark.parametrize(
    ("case", "least", "widest"),
    [
        (Case(kinds.eclipse, noise=normal(0.001)), 0.9, 0.0025),
        (Case(bump(1000, 0.4, 0.015), noise=normal(1.0)), 0.9, 2),
        (Case(kinds.outbreak, 120, kinds.counts), 0.9, 4),
        (Case(lambda x: 1.5 + 18 * x**2, 150, kinds.mostly_zero, kinds.uniform), 0.85, 9),
        (Case(plus(flat(2), SINE), noise=kinds.lognormal(1)), 0.85, 2),
        (Case(wave(2, 8), 100, normal(0.1), kinds.uniform), 0.95, 0.5),
    ],
    ids=["eclipse", "line", "outbreak", "zeros", "lognormal", "fast cycle"],
)
def test_a_feature_is_not_noise_and_noise_may_grow_with_the_level(case, least, widest):
    rate, width = kinds.band_outcomes(kinds.samples(case, 40)).mean(axis=0)
    assert rate >= least - 2 * np.sqrt(least * (1 - least) / 40)
    assert width < widest


def test_neither_fast_bends_nor_a_tall_line_pass_for_noise():
    bends = bandviz.fit(X, noisy(wave(5, 20)(X))[0], assume_correlation=0)
    assert np.median(bends.sample.sigma) == pytest.approx(0.3, rel=0.25)
    tent = Case(lambda x: 1000 * np.maximum(1 - 30 * abs(x - 0.5), 0), noise=normal(1.0))
    assert sum(bandviz.fit(x, y).correlation > 0 for x, y, *_ in kinds.samples(tent, 10)) <= 1


def test_a_run_of_zeros_among_rare_amounts_is_not_taken_for_quiet():
    y = np.where((np.arange(150) % 12 == 0) & (X > 0.2), 10 + X, 0)
    assert bandviz.fit(X, y).sample.sigma.min() > 1


@pytest.mark.parametrize("name", ["bonferroni", "posterior", "pivot-ball"])
def test_other_sets_do_not_count_an_eclipse_as_noise_either(name):
    fit = bandviz.fit(X, kinds.eclipse(X) + noisy(0 * X)[0] / 300, set=name)
    assert fit.correlation == 0
    assert np.max(fit.sample.sigma) < 0.0015


@pytest.mark.parametrize("prior", ["spline", "brownian"])
def test_a_wild_value_is_named_and_widens_the_band_at_its_own_row_only(prior):
    y = noisy(SINE(X))[0]
    clean = bandviz.fit(X, y, prior=prior)
    wild = bandviz.fit(X, np.where(X == 0.5, 1e6, y), prior=prior)
    np.testing.assert_allclose(wild.upper[X != 0.5], clean.upper[X != 0.5], atol=0.15)
    assert wild.lower[X == 0.5] < 0 < 1e6 < wild.upper[X == 0.5]
    assert "x = 0.5 and y = 1e+06" in wild.summary()
    assert "very far" not in clean.summary()


@pytest.mark.parametrize("row", [0, 1, -2, -1])
def test_a_wild_value_near_an_end_leaves_the_band_narrow(row):
    y = noisy(SINE(X))[0]
    y[row] = -1e6
    fit = bandviz.fit(X, y)
    assert np.sort(fit.upper - fit.lower)[-2] < 2


def test_the_band_for_counts_and_shares_stays_in_their_range():
    rng = np.random.default_rng(3)
    assert bandviz.fit(X, rng.poisson(5 * X**3)).lower.min() == 0
    assert bandviz.fit(X, rng.random(150) < X).upper.max() == 1


def test_pooled_rows_keep_a_jump_and_a_needle_and_give_the_band_of_all_rows():
    rng = np.random.default_rng(4)
    x = np.sort(rng.random(20_000))
    truth = plus(SINE, jump(1.5, 0.5), bump(4, 0.2, 2e-4))(x)
    drawn = [Likelihood.of(x, truth + 0.3 * noise, 0.3) for noise in rng.normal(size=(10, len(x)))]
    assert sum(covered(SmoothFit.of(data), truth) for data in drawn) >= 8
    pooled, whole = SmoothFit.of(drawn[0]), SmoothFit(x, drawn[0], outliers=False)
    assert len(pooled.data.x) < len(x) / 10
    (centre, lower, upper), expected = pooled.band(0.95), whole.band(0.95)
    assert np.median(np.abs(centre - expected.centre)) < 0.005
    assert np.mean(upper - lower) == pytest.approx(
        np.mean(expected.upper - expected.lower), rel=0.3
    )


@pytest.mark.parametrize("n", [7000, 60_000])
def test_a_feature_of_six_rows_is_followed_among_many(n):
    truth = np.zeros(n)
    truth[3050:3056] = [6, 6, 6, -6, -6, -6]
    y = truth + np.random.default_rng(5).standard_normal(n)
    centre = SmoothFit.of(Likelihood.of(np.arange(n, dtype=float), y, 1.0)).band(0.95).centre
    assert np.abs(centre - truth).max() < 3


def test_only_local_takes_the_spline_by_default_and_only_on_own_data():
    y = noisy(SINE(X))[0]
    for given, prior in [({}, "spline"), ({"prior": "brownian"}, "brownian")]:
        fit = bandviz.fit(X, y, **given)
        assert fit.setup.method.prior.name == fit.origin().settings["prior"] == prior
    assert bandviz.fit(X, y, set="posterior").setup.method.prior.name == "brownian"
    assert bandviz.Scene(set="local").setup().method.prior.name == "brownian"


@pytest.mark.parametrize(
    ("name", "x", "y"), [("Nile", "time", "value"), ("ryegrass", "conc", "rootl")]
)
def test_real_falls_are_found(shared_data, name, x, y):
    fit = bandviz.fit(bandviz.read(shared_data / "files" / f"{name}.csv", x=x, y=y))
    assert fit.falls
    assert not fit.rises
