"""Bands on a user's own data: invariance, coverage, and what is refused."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandviz
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.model.observations import Observations
from bandviz.scene import Scene
from bandviz.sets.base import Method
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import missing_from
from tests.support.own_data import CURVES, sevenfold_coverage


def rows(seed, n=60):
    """Unsorted, irregular and often tied."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 128, n) / 128
    error = 0.1 + 0.6 * x
    return x, np.sin(6 * x) + error * rng.standard_normal(n), error


def edges(fit):
    return np.stack([fit.lower, fit.centre, fit.upper])


SEEDS = st.integers(0, 1000)
FACTORS = st.builds(
    lambda sign, power: sign * 10**power, st.sampled_from([-1, 1]), st.floats(-12, 12)
)
SHIFTS = st.floats(-1e6, 1e6)
OPTIONS = st.sampled_from(
    [
        {},
        {"scatter": "constant"},
        {"prior": "spline"},
        *({"set": "posterior"} | more for more in ({"c": "risk"}, {"prior": "spline"})),
    ]
)
# Where the errors are given, no noise is estimated.
SCATTER_MAY_BE_IDLE = pytest.mark.filterwarnings("ignore:scatter has no effect")


@SCATTER_MAY_BE_IDLE
@given(SEEDS, OPTIONS, st.booleans())
def test_row_order_changes_nothing(seed, options, with_errors):
    columns = np.array(rows(seed))[: 2 + with_errors]
    shuffled = np.random.default_rng(seed).permutation(columns, axis=1)
    one, other = bandviz.fit(*columns, **options), bandviz.fit(*shuffled, **options)
    np.testing.assert_allclose(edges(other), edges(one), atol=1e-4)


@SCATTER_MAY_BE_IDLE
@given(SEEDS, OPTIONS, FACTORS, SHIFTS, st.booleans())
def test_the_units_of_y_change_only_the_units(seed, options, a, shift, with_errors):
    x, y, error = rows(seed)
    one = bandviz.fit(x, y, error if with_errors else None, **options)
    other = bandviz.fit(x, a * (y + shift), abs(a) * error if with_errors else None, **options)
    np.testing.assert_allclose(
        (edges(other) / a - shift)[:: int(np.sign(a))], edges(one), atol=1e-4
    )


@given(SEEDS, OPTIONS, FACTORS, SHIFTS)
def test_the_units_of_x_change_only_the_units(seed, options, a, shift):
    x, y, _ = rows(seed)
    one, other = bandviz.fit(x, y, **options), bandviz.fit(a * (x + shift), y, **options)
    np.testing.assert_allclose(edges(other)[:, :: int(np.sign(a))], edges(one), atol=1e-4)
    assert (other.band.x[0], other.band.x[-1]) == (other.x[0], other.x[-1])


@pytest.mark.parametrize("curve", ["f1", "sine", "kink"])
def test_coverage_with_noise_that_varies_sevenfold(curve):
    assert sevenfold_coverage(CURVES[curve], n=200, reps=400) >= 0.93


def test_the_noise_estimate_follows_the_noise_unless_told_that_it_is_constant():
    x = np.linspace(0, 1, 20_000)
    sigma = 0.1 + 0.6 * x
    y = np.sin(6 * x) + sigma * np.random.default_rng(0).standard_normal(len(x))
    inner = (x > 0.15) & (x < 0.85)
    np.testing.assert_allclose(
        bandviz.fit(x, y, set="bonferroni").sample.sigma[inner], sigma[inner], rtol=0.08
    )
    constant = bandviz.fit(x, y, set="bonferroni", scatter="constant").sample.sigma
    np.testing.assert_allclose(constant, np.sqrt(np.mean(sigma**2)), rtol=0.03)


@pytest.mark.parametrize(("curve", "n"), [("kink", 20), ("weak", 50)])
def test_a_signal_near_the_noise_is_not_taken_for_a_flat_line(curve, n):
    assert sevenfold_coverage(CURVES[curve], n, reps=1000) >= 0.93


def test_a_small_sample_allows_for_its_rough_noise_estimate():
    assert sevenfold_coverage(CURVES["sine"], n=10, reps=400) >= 0.93


def test_mcycle_is_narrow_before_the_impact_and_wide_after(shared_data):
    fit = bandviz.fit(bandviz.read(shared_data / "files" / "mcycle.csv"))
    width = fit.upper - fit.lower
    assert width[fit.x < 12].mean() < 0.4 * width[(fit.x > 20) & (fit.x < 40)].mean()


def test_ties_pool_by_precision():
    sample = bandviz.fit([0, 1, 2, 3, 4, 4], [0, 1, 0, 1, 0, 5], [1, 1, 1, 1, 1, 2]).sample
    assert (sample.y[-1], sample.sigma[-1]) == pytest.approx((1, 0.8**0.5))


def test_replicates_measure_the_noise_however_a_smooth_curve_bends():
    x = np.repeat(np.arange(6.0), 200)
    y = 50 * x**2 + np.random.default_rng(0).standard_normal(len(x))
    np.testing.assert_allclose(bandviz.fit(x, y).sample.sigma * 200**0.5, 1, rtol=0.15)


def test_repeated_rows_do_not_narrow_the_band():
    x, y = np.arange(50.0), np.random.default_rng(0).standard_normal(50)
    twice = bandviz.fit(np.tile(x, 2), np.tile(y, 2))
    np.testing.assert_allclose(edges(twice), edges(bandviz.fit(x, y)), atol=1e-6)


@pytest.mark.parametrize(
    ("y", "prior"),
    [
        *product(
            [np.arange(80.0), np.arange(80) > 70, np.eye(80)[3] + 1e9], ["brownian", "spline"]
        ),
        (np.exp(np.arange(80) / 4), "brownian"),
    ],
)
def test_data_without_noise_still_get_a_band(y, prior):
    fit = bandviz.fit(np.arange(80), y, prior=prior)
    # The mean of 0/1 outcomes lies from 0 to 1, so there the band may end at its centre.
    assert ((fit.lower < fit.centre) | (fit.centre == 0)).all()
    assert ((fit.centre < fit.upper) | (fit.centre == 1)).all()
    assert (fit.lower < fit.upper).all()


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("n", [5, 60])
def test_each_set_works_or_says_why_not(name, n):
    x, y = np.arange(n) ** 1.5 + 1e9, rows(1, n)[1]
    if missing_from(Observed(), Scene(set=name).setup(Observations.of(x, y)).method):
        with pytest.raises(InputError, match="unavailable here: it needs"):
            bandviz.fit(x, y, set=name)
    else:
        np.testing.assert_array_equal(bandviz.fit(x, y, set=name).x, x)


@pytest.mark.parametrize("settings", [{"level": 0.5}, {"set": "pointwise", "c": "risk"}])
def test_the_counter_judges_batches_as_it_would_single_samples(settings):
    setup = Scene(**{"set": "posterior"} | settings).setup(Observations.of(*rows(2)[:2]))
    batch = setup.experiment().batch(range(30))
    fast, slow = setup.method.judge(batch), Method.judge(setup.method, batch)
    assert 0 < fast.hits.sum() < 30
    np.testing.assert_array_equal(fast.hits, slow.hits)
    np.testing.assert_allclose(fast.sizes, slow.sizes, rtol=1e-6)


SIX = [1, 2, 3, 4, 5, 7]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (([1, 1, 2, 2, 3, 4], SIX), "at least 5 distinct"),
        (([], []), "at least 5 distinct"),
        ((SIX, [2] * 6), "constant"),
        ((SIX, SIX, [1, 1, 0, 1, 1, 1]), "above 0, but position 2"),
        ((SIX, SIX, -1), "above 0"),
        ((SIX, SIX, [1, 1, 1e9, 1, 1, 1]), "factor of a million"),
        ((SIX, SIX[1:]), "x has 6 values, but y has 5"),
        ((SIX, np.multiply(SIX, 1e200)), "change its units"),
        ((SIX, list("abcdef")), "holds text"),
        ((SIX, np.multiply(SIX, 1j)), "complex"),
        ((np.ones((6, 2)), SIX), "shape"),
    ],
)
def test_unusable_data_get_a_clear_message(columns, message):
    with pytest.raises(InputError, match=message):
        bandviz.fit(*columns)
