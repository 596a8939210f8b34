from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize

from bandviz.errors import InputError
from bandviz.probes import peaks_search
from bandviz.probes.peaks import Peak, curve_peak, height_ratio, most_terms, probe_peaks
from bandviz.sets.results import Ball, Metric

KINDS = ["plain", "weighted", "correlated"]
ASSUMPTIONS = [{"terms": 6}, {"curvature": 60.0}]
WINDOW = (0.15, 0.85)


def cosines(x, terms):
    gap = (x[-1] - x[0]) / (len(x) - 1)
    return np.cos(np.pi * np.outer((x - x[0] + gap / 2) / (gap * len(x)), np.arange(terms)))


def make_ball(kind, n, radius=0.2):
    rng = np.random.default_rng(n)
    x = (np.arange(1, n + 1) - (kind != "plain") * rng.uniform(0, 0.6, n)) / n
    errors = 0.5 + x
    if kind == "correlated":
        errors = np.outer(errors, errors) * 0.4 ** np.abs(np.subtract.outer(range(n), range(n)))
    metric = Metric() if kind == "plain" else Metric.from_errors(errors, n)
    centre = cosines(x, 8) @ [1, 0.2, -1, 0.1, 0.3, 0, 0.05, 0.02]
    return Ball(x, centre, radius, metric=metric)


def by_general_optimiser(ball, window, terms=None, curvature=None):
    """The probe's definition, handed to SLSQP with all n values or J coefficients as unknowns."""
    x, n = ball.x, len(ball.x)
    basis = cosines(x, terms) if terms else np.eye(n)
    held = (x >= window[0]) & (x <= window[1])
    values, start = basis[held], np.linalg.lstsq(basis, ball.centre)[0]
    assumed = []
    if curvature is not None:
        t = x[held][:, None]
        bends = 2 * np.diff(np.diff(values, axis=0) / np.diff(t, axis=0), axis=0) / (t[2:] - t[:-2])
        assumed = [optimize.LinearConstraint(bends / curvature, -1, 1)]

    def least(objective, constraints):
        options = {"ftol": 1e-11, "maxiter": 500}
        fit = optimize.minimize(
            objective, start, method="SLSQP", constraints=constraints + assumed, options=options
        )
        return fit.fun

    def excess(c):
        return ball.distance(basis @ c) ** 2 - ball.radius**2

    def excess_with(rows, limit):
        return least(excess, [optimize.LinearConstraint(rows, ub=limit)])

    possible = [
        place
        for k, place in enumerate(x[held])
        if excess_with(np.delete(values - values[k], k, axis=0), 0) <= 0
    ]
    inside = optimize.NonlinearConstraint(excess, -np.inf, 0)
    high = max(-least(lambda c, row=row: -row @ c, [inside]) for row in values)
    low = optimize.brentq(lambda h: excess_with(values, h), -5, high - 0.3 * ball.radius, xtol=1e-8)
    return (possible[0], possible[-1]), (low, high)


@pytest.mark.parametrize("assumption", ASSUMPTIONS)
@pytest.mark.parametrize("radius", [0.12, 0.4])
@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_a_general_optimiser(kind, radius, assumption):
    ball = make_ball(kind, 18, radius)
    (peak,) = probe_peaks(ball, [WINDOW], **assumption)
    location, height = by_general_optimiser(ball, WINDOW, **assumption)
    assert peak.location == location
    assert peak.height == pytest.approx(height, abs=1e-5)


@pytest.mark.parametrize("assumption", ASSUMPTIONS)
@pytest.mark.parametrize("nodes", [4, 9, 40])
@pytest.mark.parametrize("kind", KINDS)
def test_fewer_nodes_than_points_only_widen(kind, nodes, assumption, monkeypatch):
    ball = make_ball(kind, 85, 0.12)
    (exact,) = probe_peaks(ball, [WINDOW], **assumption)
    monkeypatch.setattr(peaks_search, "COSINE_NODES", nodes)
    monkeypatch.setattr(peaks_search, "CURVATURE_NODES", nodes)
    (relaxed,) = probe_peaks(ball, [WINDOW], **assumption)
    for wide, narrow in ((relaxed.location, exact.location), (relaxed.height, exact.height)):
        assert wide[0] <= narrow[0] + 1e-6
        assert wide[1] >= narrow[1] - 1e-6
    if nodes == 40:
        # 60 points in 40 nodes leave at most two points to a node; an end may move by two nodes.
        assert relaxed.location == pytest.approx(exact.location, abs=4 / 85)
        assert np.ptp(relaxed.height) < 1.25 * np.ptp(exact.height)


@pytest.mark.parametrize("kind", KINDS)
def test_curves_in_the_ball_attain_the_ends(kind):
    ball = make_ball(kind, 150)
    (peak,) = probe_peaks(ball, [WINDOW], terms=7)
    assert max(map(ball.distance, peak.curves.values())) <= ball.radius * (1 + 1e-9)
    heights = {end: curve_peak(ball.x, curve, WINDOW)[1] for end, curve in peak.curves.items()}
    assert (heights["lowest"], heights["highest"]) == pytest.approx(peak.height)
    for end, place in zip(("earliest", "latest"), peak.location, strict=True):
        assert peak.curves[end][ball.x == place] == pytest.approx(heights[end])


@pytest.mark.parametrize("assumption", ASSUMPTIONS)
def test_a_failing_solver_only_widens(assumption, monkeypatch):
    def give_up(*_, **__):
        raise RuntimeError("Maximum number of iterations reached.")

    ball = make_ball("plain", 60)
    (exact,) = probe_peaks(ball, [WINDOW], **assumption)
    monkeypatch.setattr("scipy.optimize.nnls", give_up)
    (wide,) = probe_peaks(ball, [WINDOW], **assumption)
    assert wide.location[0] < exact.location[0] <= exact.location[1] < wide.location[1]
    assert wide.height[0] < exact.height[0] < exact.height[1] <= wide.height[1]


@pytest.mark.parametrize("kind", ["plain", "weighted"])
def test_curves_on_a_large_balls_surface_keep_within_the_answers(kind):
    ball = make_ball(kind, 5000, 0.1)
    basis, rng = cosines(ball.x, 8), np.random.default_rng(0)
    steps = rng.normal(size=(200, 8)) @ basis.T
    curves = ball.centre + ball.radius * steps / ball.metric.norm(steps)[:, None]
    sharpest = np.abs(np.gradient(np.gradient(curves, ball.x, axis=1), ball.x, axis=1))[:, 5:-5]
    found = np.array([curve_peak(ball.x, curve, WINDOW) for curve in curves])
    for assumption in ({"terms": 8}, {"curvature": 1.01 * sharpest.max()}):
        (peak,) = probe_peaks(ball, [WINDOW], **assumption)
        assert not peak.unconstrained
        assert (found.min(axis=0) >= [peak.location[0], peak.height[0]]).all()
        assert (found.max(axis=0) <= [peak.location[1], peak.height[1]]).all()


@pytest.mark.parametrize(("stretch", "gain"), [(1e6, 1e-9), (1e-3, 1e12)])
@pytest.mark.parametrize("assumption", ASSUMPTIONS)
def test_answers_follow_a_change_of_units(assumption, stretch, gain):
    ball = make_ball("weighted", 700)
    (peak,) = probe_peaks(ball, [WINDOW], **assumption)
    moved = replace(
        ball,
        x=stretch * (ball.x + 2000),
        centre=gain * (ball.centre + 1e7),
        metric=Metric(gain * ball.metric.scale),
    )
    if "curvature" in assumption:
        assumption = {"curvature": assumption["curvature"] * gain / stretch**2}
    (other,) = probe_peaks(moved, [tuple(stretch * (np.array(WINDOW) + 2000))], **assumption)
    assert np.array(other.location) / stretch - 2000 == pytest.approx(peak.location)
    assert np.array(other.height) / gain - 1e7 == pytest.approx(peak.height, abs=1e-4)


def test_weaker_assumptions_widen_until_the_peak_is_unconstrained():
    ball = make_ball("plain", 128, 0.25)
    peaks = [probe_peaks(ball, [WINDOW], terms=terms)[0] for terms in (5, 10, 20, 128)]
    assert (np.diff([np.ptp(peak.height) for peak in peaks]) > 0).all()
    assert [peak.unconstrained for peak in peaks] == [False, False, False, True]
    # With all n cosines nothing is assumed, and a spike of r√n fits.
    assert peaks[-1].height[1] == pytest.approx(peaks[-1].centre_height + 0.25 * 128**0.5)


def test_a_flat_curve_peaks_anywhere():
    ball = replace(make_ball("weighted", 500), centre=np.full(500, 3.0))
    for assumption in ({"terms": 1}, {"curvature": 0.0}):
        (peak,) = probe_peaks(ball, [WINDOW], **assumption)
        assert peak.location == peak.window


@pytest.mark.parametrize("assumption", [{"terms": 2}, {"curvature": 1.0}])
def test_an_assumption_that_no_member_meets_is_refuted(assumption):
    (peak,) = probe_peaks(make_ball("plain", 200), [WINDOW], **assumption)
    assert peak.refuted.startswith("No curve in the ball")
    assert not peak.unconstrained
    assert np.isnan([*peak.location, *peak.height, *height_ratio(peak, peak)]).all()


def test_a_ball_of_radius_zero_is_called_empty():
    assert "empty" in probe_peaks(make_ball("plain", 50, 0.0), [WINDOW], terms=8)[0].refuted


@pytest.mark.parametrize(
    ("top", "bottom", "ratio"),
    [((2, 3), (4, 8), (0.25, 0.75)), ((-1, 3), (-4, -2), (-1.5, 0.5)), ((2, 3), (-1, 8), None)],
)
def test_ratio_is_the_outer_bound_of_two_heights(top, bottom, ratio):
    first, second = (Peak((0, 1), 0.5, 1, (0.4, 0.6), height) for height in (top, bottom))
    assert height_ratio(first, second) == (ratio or (-np.inf, np.inf))


@pytest.mark.parametrize(
    ("window", "assumption", "cause"),
    [
        ((0.501, 0.509), {"terms": 6}, "holds no design point"),
        ((2, 3), {"curvature": 1.0}, "design runs from 0.02 to 1"),
        ((0.49, 0.53), {"terms": 6}, "holds two design points"),
        ((0.1, np.nan), {"terms": 6}, "two numbers"),
        (WINDOW, {}, "one assumption"),
        (WINDOW, {"terms": 6, "curvature": 1.0}, "one assumption"),
        (WINDOW, {"terms": 51}, "J from 1 to 50"),
        (WINDOW, {"terms": 2.5}, "J from 1 to 50"),
        (WINDOW, {"curvature": -1.0}, "at least 0"),
    ],
)
def test_bad_input_names_its_cause(window, assumption, cause):
    with pytest.raises(InputError, match=cause):
        probe_peaks(make_ball("plain", 50), [window], **assumption)


def test_the_largest_design_is_probed():
    assert most_terms(200_000) == 35
    ball = make_ball("weighted", 200_000, 0.12)
    for assumption in ASSUMPTIONS:
        (peak,) = probe_peaks(ball, [WINDOW], **assumption)
        assert WINDOW[0] < peak.location[0] < peak.centre_location < peak.location[1] < WINDOW[1]
