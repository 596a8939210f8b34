"""Simulations of the answers on a user's data, which the tests and the benchmark share."""

import numpy as np

import bandviz
from tests.support.local_band import outcome

DESIGNS = {
    "regular": lambda rng, n: np.linspace(0, 1, n),
    "random": lambda rng, n: rng.random(n),
    "crowded left": lambda rng, n: rng.beta(1, 2.5, n),
    "crowded right": lambda rng, n: rng.beta(2.5, 1, n),
    "eight doses": lambda rng, n: np.resize(np.linspace(0, 1, 8), n),
}


def difference_outcomes(first, second, reps, **settings):
    """Whether the difference was covered, and the half-width. A group is (curve, design, n, σ)."""
    rng, hits = np.random.default_rng(0), []
    for _ in range(reps):
        x, y, labels = [], [], []
        for label, (curve, design, n, sigma) in zip("ab", (first, second), strict=True):
            x.append(DESIGNS[design](rng, n))
            y.append(curve(x[-1]) + sigma * rng.standard_normal(n))
            labels += [label] * n
        band = bandviz.fit(
            np.concatenate(x), np.concatenate(y), group=labels, **settings
        ).difference
        hits.append(outcome(lambda x: second[0](x) - first[0](x), band.x, band.lower, band.upper))
    return np.array(hits)


def false_rises(curve, design, n, sigma, reps, **settings):
    """For a curve that never rises: whether any rise was reported, and whether any fall was."""
    rng, found = np.random.default_rng(0), []
    for _ in range(reps):
        x = DESIGNS[design](rng, n)
        fit = bandviz.fit(x, curve(x) + sigma * rng.standard_normal(n), **settings)
        found.append((bool(fit.rises), bool(fit.falls)))
    return np.array(found).T
