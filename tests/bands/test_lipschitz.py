from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from bandviz.model.designs import Observed
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.assuming.lipschitz import (
    Envelope,
    LipschitzBands,
    SlopeLimits,
    lipschitz_lower_bound,
    true_lipschitz,
)
from bandviz.sets.assuming.lipschitz_kernel import RangeTable, range_sums
from bandviz.sets.batched import chain_quantile
from bandviz.sets.registry import SETS
from tests.support.bands import assert_at_least, assert_honest, sawtooth, uneven
from tests.support.scenes import built, experiment_of


def half_width(band, x):
    return np.interp(x, band.x, (band.upper - band.lower) / 2)


@pytest.mark.parametrize(
    ("n", "sigma", "lipschitz", "q", "middle", "end"),
    [
        (500, 0.1, 0.4, 3.0073, 0.0477, 0.0597),
        (500, 0.1, 1, 3.1909, 0.0673, 0.0839),
        (500, 0.1, 7.94, 3.5719, 0.1446, 0.1747),
        (1024, 1, 1, 2.7900, 0.2251, 0.2831),
        (1024, 1, 10, 3.2614, 0.5381, 0.6731),
        (100, 0.1, 100, 3.4807, 0.3481, 0.3481),
        (500, 1, 0, 1.96, 1.96 / 500**0.5, 1.96 / 500**0.5),
    ],
)
def test_widths_match_the_reference_table(n, sigma, lipschitz, q, middle, end):
    band = built(set="lipschitz", truth="f0", n=n, sigma=sigma, lipschitz=lipschitz)
    assert band.critical_value == pytest.approx(q, rel=0.01)
    assert half_width(band, [0.5, 1]) == pytest.approx([middle, end], rel=0.01)


def hunter_worsley(q, rho):
    rho = np.clip(np.abs(rho), 0, 1)
    return 2 * special.ndtr(-q) + 4 * special.owens_t(q, np.sqrt((1 - rho) / (1 + rho))).sum()


@pytest.mark.parametrize("miss", [1e-5, 0.05, 0.5])
def test_the_quantile_solves_its_bound_from_the_safe_side(miss):
    rho = np.random.default_rng(0).uniform(0.97, 1, 400)
    exact = optimize.brentq(lambda q: hunter_worsley(q, rho) - miss, 0, 9)
    assert exact - 1e-5 <= chain_quantile(miss, rho) <= exact + 1e-3


@given(st.integers(1, 70), st.integers(0, 2))
def test_range_sums_equal_direct_sums(count, power):
    rng = np.random.default_rng(count)
    x, weights = np.sort(rng.random(count)), 10 ** rng.uniform(-12, 12, count)
    start, stop = rng.integers(0, count + 1, (2, 50))
    table = RangeTable(x)
    ranges = table.locate(start, stop)
    direct = [
        weights[a:b] @ (x[a:b] - pivot) ** power
        for a, b, pivot in zip(start, stop, ranges.pivot, strict=True)
    ]
    np.testing.assert_allclose(range_sums(table.fill(weights, power), ranges), direct, rtol=1e-9)


@pytest.mark.parametrize("lipschitz", [0.01, 3, 1e3, 1e7])
def test_the_fit_equals_dense_weights_on_an_uneven_design(lipschitz):
    sample = uneven(Truth(np.sin)).sample()
    fit = LipschitzBands(sample, 0.95).fit(lipschitz)
    reach = lipschitz * np.abs(sample.x - fit.envelope.knots[:, None])

    def excess(w, row):
        return np.sum((np.maximum(w - row, 0) / sample.sigma) ** 2) - fit.q**2

    width = np.array([optimize.brentq(excess, 0, 1e8, (row,)) for row in reach])
    weights = np.maximum(width[:, None] - reach, 0) / sample.sigma**2
    weights /= weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fit.width, width, rtol=1e-5)
    np.testing.assert_allclose(fit.centre, weights @ sample.y, atol=1e-3)
    unit = weights * sample.sigma / np.linalg.norm(weights * sample.sigma, axis=1, keepdims=True)
    rho = np.sum(unit[1:] * unit[:-1], axis=1)
    assert fit.q == pytest.approx(chain_quantile(0.05, rho), abs=2e-3)


def test_pooled_cells_bound_the_bias_and_noise_of_the_weights_really_used():
    experiment = uneven(Truth(np.sin), n=2100)
    bands = LipschitzBands(experiment.sample(), 0.95)
    smoother = bands.smoother(40)
    assert len(bands.cells.u) < len(experiment.x)
    columns = np.array_split(np.eye(len(experiment.x)), 200)
    weights = np.concatenate(
        [smoother.estimate(smoother.cells.sums(block))[:, ::50] for block in columns]
    ).T
    distance = np.abs(experiment.x - bands.cells.knots[::50, None])
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    np.testing.assert_allclose(
        np.sum(np.abs(weights) * distance, 1), smoother.bias[::50], rtol=1e-6
    )
    noise = np.linalg.norm(weights * experiment.sigma, axis=1)
    np.testing.assert_allclose(noise, bands.sigma * smoother.sd[::50], rtol=1e-6)


def test_the_envelope_is_the_least_of_all_cones():
    rng = np.random.default_rng(1)
    knots, values = np.sort(rng.random(30)), rng.normal(size=30)
    x = np.linspace(knots[0], knots[-1], 500)
    envelope = Envelope.through(knots, SlopeLimits.of(4), values - 3, values + 3)
    cones = 3 + 4 * np.abs(x[:, None] - knots)
    lower, upper = envelope.at(x)
    np.testing.assert_allclose(upper, (values + cones).min(axis=1))
    np.testing.assert_allclose(lower, (values - cones).max(axis=1))
    corners = envelope.corners()
    for exact, at_corners in zip((lower, upper), envelope.at(corners), strict=True):
        np.testing.assert_allclose(np.interp(x, corners, at_corners), exact)


@pytest.mark.parametrize(
    ("n", "lipschitz", "period"),
    [(500, 1, 0.067), (500, 1, 0.2), (100, 20, 0.02), (100, 100, 0.01), (3000, 30, 0.01)],
)
def test_it_covers_sawtooths_of_the_steepest_slope_allowed(n, lipschitz, period):
    scene = Scene(set="lipschitz", n=n, sigma=0.1, lipschitz=lipschitz)
    assert_honest(scene, experiment_of(scene, sawtooth(lipschitz, period)), 600 if n < 999 else 200)


@pytest.mark.parametrize("truth", [sawtooth(3, 0.1), Truth(lambda x: 3 * x)])
def test_it_covers_on_an_uneven_design_with_unequal_noise(truth):
    assert_honest(Scene(set="lipschitz", lipschitz=3), uneven(truth), 600)


def test_units_and_offsets_change_nothing_but_the_units():
    sample = uneven(Truth(np.sin)).sample()
    sample = replace(sample, x=np.linspace(0, 1, sample.n) ** 2)
    sample = replace(sample, grid=np.union1d(sample.x, [0.001, 0.505]))
    x, grid = (1.7e9 + 3e6 * points for points in (sample.x, sample.grid))
    moved = Sample(x, 1e-5 + 1e-9 * sample.y, 1e-9 * sample.sigma, grid, design=Observed())
    plain = SETS["lipschitz"](lipschitz=9).build(sample)
    other = SETS["lipschitz"](lipschitz=9e-9 / 3e6).build(moved)
    np.testing.assert_allclose((other.upper - 1e-5) / 1e-9, plain.upper, atol=1e-6)
    bound = lipschitz_lower_bound(sample, 0.95)
    assert lipschitz_lower_bound(moved, 0.95) == pytest.approx(bound * 1e-9 / 3e6, rel=1e-6, abs=0)


@pytest.mark.parametrize("n", [6, 66, 117])
def test_the_lower_bound_equals_a_loop_over_windows(n):
    sample = uneven(Truth(lambda x: 9 * np.sin(9 * x)), n).sample()
    lengths, best = [m for m in (2, 4, 8, 16, 32, 64) if m < n] + [n], 0
    for m in lengths:
        starts = sorted({*range(0, n - m + 1, max(1, m // 4)), n - m})
        z = -special.ndtri(0.05 / (2 * len(lengths) * len(starts)))
        for window in (slice(start, start + m) for start in starts):
            x, y, weight = sample.x[window], sample.y[window], sample.sigma[window] ** -2
            x = x - np.average(x, weights=weight)
            best = max(best, abs(weight @ (x * y) / (weight @ x**2)) - z / (weight @ x**2) ** 0.5)
    assert best > 0
    assert lipschitz_lower_bound(sample, 0.95) == pytest.approx(best, rel=1e-6)


def test_the_lower_bound_is_valid_and_has_power():
    def bounds(truth, reps):
        experiment = experiment_of(Scene(set="lipschitz", truth=truth, sigma=0.1))
        return [lipschitz_lower_bound(experiment.sample(k), 0.95) for k in range(reps)]

    assert_at_least(bounds("f0", 500).count(0), 500)
    assert np.median(bounds("f1", 60)) == pytest.approx(8.6, abs=0.2)


@pytest.mark.parametrize(
    ("truth", "own"), [("f0", 0), ("f1", 10.30), ("sawtooth", 4), ("f2", np.inf), ("prior", np.inf)]
)
def test_the_truths_own_constant(truth, own):
    experiment = experiment_of(Scene(set="lipschitz", truth=truth))
    assert true_lipschitz(experiment) == pytest.approx(own, abs=0.005)
