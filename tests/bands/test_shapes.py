from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from scipy import optimize

from bandviz.model.designs import Observed, Regular
from bandviz.model.sample import Sample
from bandviz.model.truths import Truth
from bandviz.scene import Scene
from bandviz.sets.assuming import multiscale
from bandviz.sets.assuming.multiscale import (
    confidence_region,
    convex_envelope,
    interval_means,
    regular_margins,
)
from bandviz.sets.registry import SETS
from tests.support.bands import assert_at_least, assert_honest, through, uneven
from tests.support.scenes import built, coverage_of, experiment_of


def intervals(region):
    return [
        (a, a + m - 1, region.low[m][a], region.high[m][a])
        for m in region.low
        for a in range(len(region.low[m]))
    ]


def rising_piece(table, s, t):
    """Bounds on points s to t of a curve that rises there, or None."""
    inside = [row for row in table if s <= row[0] and row[1] <= t]
    low = [max(lo for _, b, lo, _ in inside if b <= i) for i in range(s, t + 1)]
    high = [min(hi for a, _, _, hi in inside if a >= i) for i in range(s, t + 1)]
    return None if np.greater(low, high).any() else np.array([low, high])


def brute_force(region, k):
    n, up, down = region.n, intervals(region), intervals(region.negated())
    piece = {}
    for s, t in combinations_with_replacement(range(n), 2):
        falling = rising_piece(down, s, t)
        piece[s, t, 0] = rising_piece(up, s, t)
        piece[s, t, 1] = None if falling is None else -falling[::-1]
    lower, upper = np.full(n, np.inf), np.full(n, -np.inf)
    for turns in combinations_with_replacement(range(n), k):
        for first in (0, 1):
            keys = [
                (s, t, (first + j) % 2) for j, (s, t) in enumerate(pairwise((0, *turns, n - 1)))
            ]
            if all(piece[key] is not None for key in keys):
                for key in keys:
                    held = slice(key[0], key[1] + 1)
                    lower[held] = np.minimum(lower[held], piece[key][0])
                    upper[held] = np.maximum(upper[held], piece[key][1])
    return (lower, upper) if np.isfinite(lower).all() else None


def test_extremes_equals_brute_force_over_all_turning_points(monkeypatch):
    monkeypatch.setattr(multiscale, "_FIRST_WINDOW", 2)
    rng, x, seen = np.random.default_rng(0), np.arange(1, 13) / 12, set()
    for case in range(60):
        y = np.cumsum(rng.normal(0, rng.uniform(1, 6), 12))
        sigma = rng.uniform(0.3, 1.5, 12) if case % 2 else 1.0
        region = confidence_region(
            Sample(x, y, sigma, x, Observed() if case % 2 else Regular()), 0.95
        )
        fewest = multiscale.fewest_extremes(region, 50)
        seen.add(fewest)
        for k in range(4):
            expected, found = brute_force(region, k), multiscale.envelope(region, k)
            assert (expected is None) == (found is None) == (k < fewest)
            if found is not None:
                np.testing.assert_array_equal(found, expected)
    assert seen >= {0, 1, 2, 3}


def test_the_regions_constants_match_the_reference():
    constants = [margin[0] * m**0.5 for m, margin in regular_margins(256, 0.95).items()]
    reference = [4.246, 4.243, 4.222, 4.173, 4.103, 4.011, 3.892, 3.702, 2.773]
    assert constants == pytest.approx(reference, abs=0.003)


def test_the_region_holds_every_interval_mean_under_unequal_noise():
    experiment = uneven(Truth(np.zeros_like), n=60)
    regions = (confidence_region(experiment.sample(k), 0.8) for k in range(300))
    hits = sum(all(r.low[m].max() <= 0 <= r.high[m].min() for m in r.low) for r in regions)
    assert_at_least(hits, 300, 0.8)
    assert hits < 290


@pytest.mark.parametrize(
    ("name", "truth", "k", "width"),
    [
        ("extremes", "f0", 0, 0.204),
        ("extremes", "f1", 1, 0.522),
        ("extremes", "f2", 2, 0.560),
        ("extremes", "f1", 2, 0.806),
        ("extremes", "f1", 3, 1.274),
        ("convex", "parabola", 0, 0.282),
    ],
)
def test_widths_match_the_reference_table(name, truth, k, width):
    scene = Scene(set=name, truth=truth, extremes=k, n=256, sigma=0.3)
    assert assert_honest(scene, experiment_of(scene), 120).mean_size == pytest.approx(
        width, rel=0.04
    )


@pytest.mark.parametrize(
    ("settings", "values"),
    [
        ({"set": "extremes", "extremes": 1}, 5.0 * (np.arange(64) == 30)),
        ({"set": "extremes", "extremes": 4}, np.zeros(64)),
        ({"set": "monotone"}, np.zeros(64)),
        ({"set": "monotone", "mirror": True}, -9.0 * (np.arange(64) // 8)),
        ({"set": "convex"}, np.arange(64.0)),
        ({"set": "convex", "mirror": True}, -np.abs(np.arange(64.0) - 20)),
    ],
)
def test_they_cover_spikes_flats_steps_and_kinks(settings, values):
    scene = Scene(n=64, **settings)
    assert_honest(scene, experiment_of(scene, through(values)), 300)


@pytest.mark.parametrize("name", ["extremes", "monotone", "convex"])
def test_they_cover_on_an_uneven_design(name):
    assert_honest(Scene(set=name), uneven(Truth(lambda x: np.maximum(x - 0.3, 0)), n=60), 150)


def convex_by_its_definition(region, x, centres):
    table = intervals(region)
    centre, high = np.concatenate(list(centres.values())), [row[3] for row in table]
    mixtures = np.stack([centre, np.ones_like(centre)])
    upper = np.array([optimize.linprog(high, A_eq=mixtures, b_eq=[t, 1]).fun for t in x])
    lower, index = region.low[1].copy(), np.arange(len(x))
    for (a, b, low, _), middle in zip(table, centre, strict=True):
        before, after = (index <= a) & (x < middle), (index >= b) & (x > middle)
        if before.any() and after.any():
            for side, other, pick in ((before, after, np.min), (after, before, np.max)):
                slope = pick((upper[other] - low) / (x[other] - middle))
                lower[side] = np.maximum(lower[side], low + slope * (x[side] - middle))
    return lower, upper


@pytest.mark.parametrize("seed", range(3))
def test_the_convex_envelope_equals_its_definition(seed):
    rng = np.random.default_rng(seed)
    x, sigma = np.sort(rng.random(80)), rng.uniform(0.1, 0.4, 80)
    sample = Sample(
        x, 9 * (x - 0.4) ** 2 + sigma * rng.normal(size=80), sigma, x, design=Observed()
    )
    arguments = confidence_region(sample, 0.95), x, interval_means(sample, x) | {1: x}
    np.testing.assert_allclose(
        convex_envelope(*arguments), convex_by_its_definition(*arguments), atol=1e-6
    )


@pytest.mark.parametrize("name", ["monotone", "convex"])
def test_the_mirror_image_is_the_band_of_minus_y(name):
    sample = uneven(Truth(np.exp)).sample()
    flipped = Sample(sample.x, -sample.y, sample.sigma, sample.grid, design=Observed())
    band = SETS[name]().build(sample)
    mirrored = SETS[name](mirror=True).build(flipped)
    assert not band.refuted
    np.testing.assert_allclose([mirrored.lower, mirrored.upper], [-band.upper, -band.lower])


def test_the_bound_on_k_is_reported_and_smaller_k_count_as_misses():
    settings = {"set": "extremes", "truth": "peaks", "sigma": 0.3, "extremes": 2}
    assert built(**settings).facts["Lower confidence bound on k"] == "3"
    assert coverage_of(Scene(**settings), 10).hits == 0
