from itertools import combinations_with_replacement, pairwise

import numpy as np
import pytest
from scipy import optimize, signal

from bandviz.errors import InputError
from bandviz.probes.peaks_count import check_peak_count
from bandviz.sets.results import Ball, Metric


def least_distance(ball, peaks):
    """Bounded least squares on the steps, for every pattern of falls and rises."""
    n = len(ball.x)
    steps = ball.metric.whiten(np.triu(np.ones((n, n)))).T
    target, distances = ball.metric.whiten(ball.centre), []
    for turns in combinations_with_replacement(range(1, n + 1), 2 * peaks + 1):
        low, high = np.full(n, -np.inf), np.full(n, np.inf)
        for piece, (start, stop) in enumerate(pairwise([1, *turns, n])):
            (low if piece % 2 else high)[start:stop] = 0
        fit = optimize.lsq_linear(steps, target, (low, high), method="bvls")
        distances.append(np.sqrt(2 * fit.cost / n))
    return min(distances)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("peaks", [0, 1])
def test_equals_brute_force(peaks, seed):
    rng = np.random.default_rng(seed)
    ball = Ball(np.arange(9.0), rng.normal(size=9), 0.3, metric=Metric(rng.uniform(0.3, 2, 9)))
    check = check_peak_count(ball, peaks)
    assert check.exact
    assert check.distance == pytest.approx(least_distance(ball, peaks), abs=1e-7)
    assert len(signal.find_peaks(check.nearest)[0]) <= peaks


def test_a_search_of_only_the_main_turns_says_so():
    check = check_peak_count(Ball(np.arange(500.0), np.sin(np.arange(500.0)), 0.1), 1)
    assert check.rejected
    assert not check.exact


def test_correlated_errors_are_refused():
    ball = Ball(np.arange(5.0), np.zeros(5), 1, metric=Metric.from_errors(np.eye(5), 5))
    with pytest.raises(InputError, match="independent errors"):
        check_peak_count(ball, 1)
