from dataclasses import replace

import numpy as np
import pytest
import pywt
from scipy import optimize, stats

from bandviz.errors import InputError
from bandviz.scene import Scene
from bandviz.sets.balls.base import split_by_metric
from bandviz.sets.balls.cosine_ball import modulate, monotone_shrinkage, nested_shrinkage
from bandviz.sets.balls.pivot import selection_optimism
from bandviz.sets.balls.wavelet_ball import wavelet_levels
from tests.support.bands import assert_at_least
from tests.support.scenes import coverage_of, experiment_of, method_of, outcomes_of

Z95 = stats.norm.ppf(0.95)
MONOTONE, NESTED = {"set": "pivot-ball"}, {"set": "pivot-ball", "modulator": "nested"}
WAVELET = {"set": "wavelet-ball"}


def built(replicate=0, **settings):
    scene = Scene(**settings)
    sample = experiment_of(scene).sample(replicate)
    return scene, sample, method_of(scene).build(sample)


def cosine_matrix(n):
    basis = np.sqrt(2) * np.cos(np.pi * np.outer(np.arange(n), np.arange(n) + 0.5) / n)
    basis[0] = 1
    return basis


def risk(b, z, s2):
    return np.sum(s2 * b**2 + (1 - b) ** 2 * (z**2 - s2))


@pytest.mark.parametrize("seed", range(5))
def test_monotone_shrinkage_against_a_general_optimiser(seed):
    z = np.random.default_rng(seed).normal(size=12) + 6 / np.arange(1, 13)
    z[7] = 0
    best = optimize.minimize(
        risk,
        np.full(12, 0.5),
        (z, 1.0),
        method="SLSQP",
        bounds=[(0, 1)] * 12,
        constraints={"type": "ineq", "fun": lambda b: -np.diff(b)},
        tol=1e-12,
    )
    assert monotone_shrinkage(z[None] ** 2, np.ones(1))[0] == pytest.approx(best.x, abs=1e-4)


def test_optimism_is_steins_divergence_by_finite_differences():
    z = np.random.default_rng(0).normal(size=20) + 8 / np.arange(1, 21)

    def fit(rows):
        return modulate(rows, np.zeros(len(rows)), 20, np.full(len(rows), 0.7), monotone=True)

    nudge = 1e-6 * np.eye(20)
    divergence = np.trace(fit(z + nudge).estimate - fit(z - nudge).estimate) / 2e-6
    pivot = fit(z[None])
    assert pivot.optimism.item() > 0
    assert pivot.optimism == pytest.approx(2 * 0.7 * (divergence - pivot.freedom), rel=1e-5)


@pytest.mark.parametrize("n", [64, 75])
@pytest.mark.parametrize("noise", ["known", "estimated"])
def test_nested_ball_against_the_formula_with_dense_matrices(noise, n):
    settings = {"modulator": "nested", "radius": "published", "noise": noise}
    _, sample, ball = built(set="pivot-ball", truth="f2", n=n, sigma=0.4, **settings)
    basis, upper = cosine_matrix(n), np.arange(1, n + 1) > n / 2
    z = basis @ sample.y / n
    s2 = 0.4**2 / n if noise == "known" else np.mean(z[upper] ** 2)
    b = min(np.tril(np.ones((n, n))), key=lambda b: risk(b, z, s2))
    share = upper / upper.sum() * np.sum(1 - 2 * b) * (noise == "estimated")
    bias = np.sum((1 - b) ** 2 * (z**2 - s2))
    variance = 2 * s2**2 * np.sum((2 * b - 1 + share) ** 2) + 4 * s2 * max(bias, 0)
    assert ball.terms == b.sum()
    assert ball.centre == pytest.approx((b * z) @ basis)
    assert ball.radius**2 == pytest.approx(risk(b, z, s2) + Z95 * np.sqrt(variance))


def test_selection_optimism_against_a_search_for_each_terms_threshold():
    z = np.random.default_rng(0).normal(size=16) + 8 / np.arange(1, 17)
    tried, expected = np.linspace(0, 8, 8001), 0
    for j in range(1, 16):
        squares = np.where(np.arange(16) == j, tried[:, None], z) ** 2
        t = tried[nested_shrinkage(squares, np.ones(len(tried)))[:, j].argmax()]
        expected += 2 * t * stats.foldnorm.pdf(t, abs(z[j]))
    assert selection_optimism(z[None]).item() == pytest.approx(expected, rel=0.005)


def test_selection_optimism_makes_up_what_the_nested_risk_estimate_lacks():
    truth, ones = 12 / np.arange(1, 129) ** 0.6, np.ones(4000)
    z = np.random.default_rng(0).normal(truth, size=(4000, 128))
    pivot = modulate(z, 0 * ones, 128, ones, monotone=False)
    shortfall = np.mean(np.sum((pivot.estimate - truth) ** 2, axis=1) - pivot.risk)
    assert 5 < shortfall < selection_optimism(z).mean() < 2 * shortfall


@pytest.mark.parametrize("settings", [MONOTONE, NESTED, WAVELET], ids=str)
def test_the_corrected_radius_solves_its_equation(settings):
    scene, sample, ball = built(truth="blocks", n=128, **settings)
    pivot = method_of(scene).pivot(sample)
    weights = 2 * pivot.shrinkage - 1 if settings == MONOTONE else np.ones(128)
    edge, s2 = ball.radius**2 - pivot.optimism, 1 / 128
    variance = 2 * s2**2 * np.sum(weights**2) + 4 * s2 * edge
    assert pivot.optimism > 0
    assert edge == pytest.approx(pivot.risk + Z95 * np.sqrt(variance))


@pytest.mark.parametrize(
    "settings",
    [
        MONOTONE | {"truth": "f2", "n": 16},
        MONOTONE | {"truth": "bumps", "n": 128},
        MONOTONE | {"truth": "doppler", "n": 100, "sigma": 0.3},
        NESTED | {"truth": "bumps", "n": 64},
        NESTED | {"truth": "bumps", "n": 512},
        WAVELET | {"truth": "f2", "n": 512},
        WAVELET | {"truth": "f2", "n": 512, "thresholds": "global"},
        WAVELET | {"truth": "heavisine", "n": 512, "thresholds": "universal"},
    ],
    ids=str,
)
def test_the_default_radius_covers_the_hardest_cases(settings):
    assert coverage_of(Scene(**settings), 4000).rate >= 0.945


@pytest.mark.parametrize(
    "settings",
    [*(MONOTONE | {"truth": truth} for truth in ("f0", "f1", "f2")), NESTED, WAVELET],
    ids=str,
)
def test_default_ball_covers_for_little_more_radius(settings):
    scene = Scene(**{"truth": "f2", "n": 1024} | settings)
    default = coverage_of(scene, 2000)
    assert default.rate >= 0.945
    assert default.rms_size <= 1.12 * coverage_of(scene.replace(radius="published"), 2000).rms_size


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_only_the_published_radius_is_ever_zero(name):
    scene = Scene(set=name, truth="f0", n=256)
    assert outcomes_of(scene, range(500)).sizes.min() > 0.1
    assert outcomes_of(scene.replace(radius="published"), range(500)).sizes.min() == 0


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_published_ball_covers_exactly_when_the_pivot_is_below_z(name):
    scene = Scene(set=name, truth="f2", n=128, radius="published")
    batch = experiment_of(scene).batch(range(200))
    hits = method_of(scene).judge(batch).hits
    assert 0 < hits.sum() < 200
    assert np.array_equal(method_of(scene).pivot_values(batch) <= Z95, hits)


@pytest.mark.parametrize("noise", ["known", "estimated"])
@pytest.mark.parametrize("settings", [MONOTONE, NESTED, WAVELET], ids=str)
def test_corrected_ball_misses_when_the_pivot_passes_its_critical_value(settings, noise):
    scene = Scene(truth="blocks", n=256, noise=noise, level=0.8, **settings)
    method, batch = method_of(scene), experiment_of(scene).batch(range(300))
    ((rows, _),) = split_by_metric(batch)
    pivot, outcomes = method.shrink(rows)[0], method.judge(batch)
    passed = method.pivot_values(batch) > pivot.critical_value(0.8)
    at_floor = np.isclose(outcomes.sizes**2, pivot.floor(0.8))
    assert 0 < passed.sum() < 300
    assert passed[~outcomes.hits].all()
    assert at_floor[passed & outcomes.hits].all()


@pytest.mark.parametrize("name", ["pivot-ball", "wavelet-ball"])
def test_estimated_noise_never_reads_the_given_sigma(name):
    scene, sample, ball = built(set=name, n=128, noise="estimated")
    assert method_of(scene).build(replace(sample, sigma=50.0)).radius == ball.radius


@pytest.mark.parametrize("noise", ["known", "estimated"])
def test_the_wavelet_ball_covers_a_strong_signal_that_the_published_radius_misses(noise):
    scene = Scene(set="wavelet-ball", truth="blocks", n=256, sigma=0.1, noise=noise)
    assert_at_least(coverage_of(scene, 1000).hits, 1000)
    assert coverage_of(scene.replace(radius="published"), 1000).rate < 0.85


@pytest.mark.parametrize("n", [16, 256])
def test_wavelet_transform_is_orthonormal(n):
    matrix = np.hstack(wavelet_levels(np.eye(n)))
    assert n * matrix @ matrix.T == pytest.approx(np.eye(n), abs=1e-9)


@pytest.mark.parametrize("rule", ["levelwise", "global", "universal"])
@pytest.mark.filterwarnings("ignore:Level value")
def test_wavelet_ball_against_a_search_over_thresholds(rule):
    n, settings = 256, {"thresholds": rule, "radius": "published"}
    _, sample, ball = built(set="wavelet-ball", truth="bumps", n=n, sigma=0.5, **settings)
    coarse, *details = pywt.wavedec(sample.y / 0.5, "sym8", "periodization", level=5)
    top = np.sqrt(2 * np.log(n))

    def sure(z, t):
        return np.sum(1 - 2 * (np.abs(z) <= t) + np.minimum(z**2, t**2))

    def threshold(z):
        tried = np.append(np.linspace(0.72 * top, top, 200), np.abs(z))
        return min(tried[(tried >= 0.72 * top) & (tried <= top)], key=lambda t: sure(z, t))

    chosen = {
        "levelwise": [threshold(z) for z in details],
        "global": [threshold(np.concatenate(details))] * 5,
        "universal": [top] * 5,
    }[rule]
    shrunk = [pywt.threshold(z, t, "soft") for z, t in zip(details, chosen, strict=True)]
    total = 8 + sum(sure(z, t) for z, t in zip(details, chosen, strict=True))
    assert ball.centre / 0.5 == pytest.approx(
        pywt.waverec([coarse, *shrunk], "sym8", "periodization")
    )
    assert (ball.radius / 0.5) ** 2 == pytest.approx(total / n + Z95 / np.sqrt(n / 2))


def test_wavelet_ball_names_the_nearest_powers_of_two():
    with pytest.raises(InputError, match="power of two, such as 256 or 512"):
        built(set="wavelet-ball", n=500)
