"""The tube, cosine, pretest and wavelet bands."""

import numpy as np
import pytest
from scipy import fft, stats

from bandviz.scene import Scene
from bandviz.sets.assuming.besov import wavelet_basis
from bandviz.sets.assuming.cosine import cosine_noise
from bandviz.sets.classical.tube import local_polynomial
from tests.support.bands import assert_at_least, assert_honest, through
from tests.support.scenes import built, coverage_of, experiment_of, method_of


def test_bonferroni_is_the_data_give_or_take_the_normal_quantile():
    assert built(set="bonferroni", n=100, sigma=2).size == pytest.approx(2 * 3.481, abs=1e-3)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("bandwidth", [0.01, 0.2, 1])
def test_the_smoother_equals_weighted_least_squares(degree, bandwidth):
    smoother = local_polynomial(60, bandwidth, degree)
    rows = []
    for i in range(60):
        u = (np.arange(60) - i) / (60 * smoother.bandwidth)
        root = np.maximum(1 - np.abs(u) ** 3, 0) ** 1.5
        rows.append(np.linalg.pinv(root[:, None] * np.vander(u, degree + 1, True))[0] * root)
    np.testing.assert_allclose(smoother.smooth(np.eye(60)).T, rows, atol=1e-10)
    norms = np.linalg.norm(rows, axis=1)
    np.testing.assert_allclose(smoother.norms, norms)
    unit = rows / norms[:, None]
    assert smoother.length == pytest.approx(np.arccos(np.sum(unit[1:] * unit[:-1], 1)).sum())


@pytest.mark.parametrize("cure", ["none", "undersmooth", "correct"])
def test_the_tube_covers_its_own_expectation_at_its_level(cure):
    scene = Scene(set="tube", truth="f2", n=200, cure=cure)
    batch = experiment_of(scene).batch(range(6000))
    edges = method_of(scene).edges(batch.y, batch.sigma)
    expectation = method_of(scene).smoother(200).smooth(batch.truth[0])
    hits = (np.abs(edges.centre - expectation) <= edges.width).all(axis=1).sum()
    assert_at_least(hits, 6000)
    assert hits / 6000 < 0.965


def test_bias_breaks_the_tube_and_each_cure_costs_width():
    none, under, corrected = (
        coverage_of(Scene(set="tube", truth="f1", sigma=0.2, cure=cure), 200)
        for cure in ("none", "undersmooth", "correct")
    )
    assert none.rate < 0.1 < 0.8 < min(under.rate, corrected.rate)
    assert none.mean_size < min(under.mean_size, corrected.mean_size)


@pytest.mark.parametrize(("n", "terms"), [(10, 1), (11, 2), (50, 17), (50, 50)])
def test_the_cosine_projection_equals_its_matrix(n, terms):
    rows = fft.dct(np.eye(n), norm="ortho", axis=0)[:terms]
    noise = cosine_noise(n, terms)
    np.testing.assert_allclose(noise.variance, np.diag(rows.T @ rows), atol=1e-12)
    np.testing.assert_allclose(noise.neighbour, np.diag(rows.T @ rows, 1), atol=1e-12)


@pytest.mark.parametrize(
    ("terms", "q", "width"),
    [(4, 2.724, 0.539), (8, 2.985, 0.840), (32, 3.387, 1.913), (100, 3.474, 3.474)],
)
def test_cosine_matches_the_reference_table_and_covers_its_span(terms, q, width):
    band = built(set="cosine", n=100, terms=terms)
    assert (band.critical_value, band.size) == pytest.approx((q, width), abs=0.002)
    scene = Scene(set="cosine", n=100, terms=terms)
    truth = through(fft.idct(np.full(terms, 30.0), n=100, norm="ortho"))
    assert assert_honest(scene, experiment_of(scene, truth), 2000).rate < 0.97


@pytest.mark.parametrize(
    ("pretest", "truth", "terms", "rate", "width"),
    [
        ("honest", "f1", "auto", 0.975, 3.65),
        ("honest", "f0", 16, 0.975, 1.36),
        ("smallest", "f1", "auto", 0.996, 5.99),
        ("narrow", "f1", "auto", 0.288, 0.43),
        ("narrow", "f2", "auto", 0.098, 0.60),
    ],
)
def test_pretest_matches_the_reference_table(pretest, truth, terms, rate, width):
    scene = Scene(set="pretest", n=100, truth=truth, pretest=pretest, terms=terms)
    result = coverage_of(scene, 4000)
    assert stats.binomtest(result.hits, 4000, rate).pvalue > 1e-3
    # The table's widths include the samples whose edges cross, which a study counts as 0.
    batch = experiment_of(scene).batch(range(4000))
    edges = method_of(scene).edges(batch.y, batch.sigma)
    assert edges.width.mean() == pytest.approx(width, abs=0.04)


@pytest.mark.parametrize("pretest", ["honest", "smallest"])
@pytest.mark.parametrize("height", [2, 3.3, 4.5, 6])
def test_honest_pretests_cover_a_spike_that_may_pass_the_test(pretest, height):
    scene = Scene(set="pretest", n=100, pretest=pretest)
    assert_honest(scene, experiment_of(scene, through(height * (np.arange(100) == 40))), 1500)


def test_the_honest_pretest_is_wider_than_its_outline_and_the_narrow_one_is_labelled():
    band = built(set="pretest", n=100)
    assert band.size > band.outlines["full-basis band"].size == pytest.approx(3.474, abs=1e-3)
    scene = Scene(set="pretest", n=100, pretest="narrow")
    claim = method_of(scene).claim(experiment_of(scene).sample())
    assert claim.guarantee == "none"
    assert "failure" in claim.text


@pytest.mark.parametrize("name", ["haar", "sym8"])
def test_the_wavelet_shortcuts_equal_the_dense_basis(name):
    basis = wavelet_basis(name, 32)
    psi = basis.synthesise(np.eye(32))
    np.testing.assert_allclose(psi @ psi.T / 32, np.eye(32), atol=1e-9)
    np.testing.assert_allclose(basis.analyse(psi), np.eye(32), atol=1e-9)
    box = np.random.default_rng(0).random((2, 32))
    np.testing.assert_allclose(basis.reach(box), box @ np.abs(psi))
    for j in range(5):
        np.testing.assert_allclose(basis.level_reach()[j], np.abs(psi[basis.levels == j]).sum(0))
        projection, noise = psi[: 1 << j].T @ psi[: 1 << j] / 32, basis.projected_noise(j)
        np.testing.assert_allclose(noise.variance, np.diag(projection), atol=1e-9)
        np.testing.assert_allclose(noise.neighbour, np.diag(projection, 1), atol=1e-9)


@pytest.mark.parametrize(
    ("basis", "order", "radius", "kept", "levels", "coefficients"),
    [
        ("haar", 1, 1, 3, 0.489, 0.542),
        ("haar", 0.5, 1, 5, 1.055, 1.161),
        ("sym8", 2, 3.84, 3, 0.381, None),
    ],
)
def test_besov_matches_the_reference_table_on_its_least_favourable_curve(
    basis, order, radius, kept, levels, coefficients
):
    wavelets = wavelet_basis(basis, 1024)
    truth = through(wavelets.synthesise(radius * 2.0 ** (-wavelets.levels * (order + 0.5))))
    scene = Scene(set="besov", n=1024, besov=radius, besov_order=order, besov_basis=basis)
    experiment = experiment_of(scene, truth)
    assert method_of(scene).build(experiment.sample()).facts["Levels kept"] == str(kept)
    assert assert_honest(scene, experiment, 1000).mean_size == pytest.approx(levels, abs=0.002)
    shrunk = assert_honest(scene.replace(besov_rule="coefficients"), experiment, 600)
    if coefficients:
        assert shrunk.mean_size == pytest.approx(coefficients, rel=0.05)
    bounds = [method_of(scene).lower_bound(experiment.sample(k)) for k in range(300)]
    assert_at_least(sum(bound <= radius for bound in bounds), 300)
