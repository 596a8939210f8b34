import numpy as np
import pytest

import bandviz
from bandviz.diagnostics import DIAGNOSTICS
from bandviz.diagnostics.coefficients import TruthCoefficients
from bandviz.diagnostics.error import ErrorSplit
from bandviz.diagnostics.misses import MissRate
from bandviz.diagnostics.pivot import BallPivot
from bandviz.diagnostics.scale import ScaleChoice
from bandviz.diagnostics.weights import SmootherWeights
from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.model.own_truth import OwnFunction
from bandviz.model.truths import self_similar_series
from bandviz.plotting.look import Look
from bandviz.priors.eigenbasis import design
from bandviz.results.tables import rows_csv
from bandviz.scene import SETTINGS, Scene
from bandviz.sets.registry import SETS
from tests.support.scenes import coverage_of, experiment_of, method_of


def dense_weights(n, c, points):
    """Row k is a(points[k]) = (I + cU)⁻¹·c·v, as Sniekers defines it."""
    x = design(n)
    covariance = np.eye(n) + c * np.minimum.outer(x, x)
    return np.linalg.solve(covariance, c * np.minimum.outer(x, points)).T


@pytest.mark.parametrize("truth", ["series", "prior", "f2"])
@pytest.mark.parametrize(
    ("c", "noise"), [("likelihood", "known"), ("risk", "estimated"), (3, "known")]
)
def test_bias_plus_noise_equals_the_error_and_each_matches_the_dense_smoother(truth, c, noise):
    panel = ErrorSplit.of(Scene(n=60, truth=truth, c=c, noise=noise, sigma=0.4, replicate=7))
    split, sample = panel.split(), panel.sample
    assert split.bias + split.noise == pytest.approx(split.error, abs=1e-10)
    weights, f = dense_weights(60, panel.result.c, split.x), sample.truth_at(sample.x)
    assert split.bias == pytest.approx(weights @ f - sample.truth, abs=1e-9)
    assert split.noise == pytest.approx(weights @ (sample.y - f), abs=1e-9)
    outside = split.claimed & ((split.error < split.low) | (split.error > split.high))
    assert np.array_equal(outside, panel.result.misses(sample))


def test_the_simulated_split_is_exact_for_a_linear_smoother():
    class Simulated(ErrorSplit):
        in_sniekers_model = False

    scene = Scene(n=80, c=2, alpha=0.3, reps=3)
    simulated, exact = Simulated.of(scene).run().split(), ErrorSplit.of(scene).split()
    assert 0.7 in simulated.x
    assert simulated.bias == pytest.approx(np.interp(simulated.x, exact.x, exact.bias), abs=1e-10)


def test_a_miss_at_a_sharp_cusp_is_put_down_to_bias():
    summary = ErrorSplit.of(Scene(alpha=0.2)).summary()
    assert "outside the band at x = 0.7," in summary
    assert "mostly bias" in summary


@pytest.mark.parametrize("name", ["sniekers", "posterior"])
def test_whole_curve_coverage_is_the_counters_and_misses_gather_at_the_cusp(name):
    scene = Scene(set=name, n=700, alpha=0.4, reps=100)
    panel = MissRate.of(scene).run()
    assert panel.whole_curve_coverage == coverage_of(scene, 100).rate
    assert panel.pointwise_coverage > 0.98 > panel.whole_curve_coverage
    assert panel.x[panel.miss_rate.argmax()] == pytest.approx(0.7, abs=0.002)
    assert panel.miss_rate.max() <= 1 - panel.whole_curve_coverage + 1e-12


def test_pointwise_intervals_miss_at_their_level_under_the_prior():
    panel = MissRate.of(Scene(set="pointwise", truth="prior", c=1, n=200, reps=600)).run()
    assert panel.pointwise_coverage == pytest.approx(0.95, abs=0.01)
    assert panel.miss_rate.mean() == pytest.approx(1 - panel.pointwise_coverage)
    assert panel.whole_curve_coverage < 0.6


def test_the_criteria_and_their_parts_match_dense_formulas():
    panel = ScaleChoice.of(Scene(n=40, sigma=0.5, replicate=2))
    sample, identity = panel.sample, np.eye(40)
    y, f = sample.y / 0.5, sample.truth_at(sample.x) / 0.5

    def dense(c):
        rest = np.linalg.inv(identity + c * np.minimum.outer(sample.x, sample.x))
        smoother, log_det = identity - rest, -np.linalg.slogdet(rest)[1]
        variance = np.trace(smoother @ smoother)
        risk = y @ rest @ rest @ y + variance - np.trace(rest @ rest)
        return {
            "likelihood": (y @ rest @ y + log_det, f @ rest @ f, log_det - np.trace(smoother)),
            "risk": (risk, f @ rest @ rest @ f, variance),
        }

    for method in ("likelihood", "risk"):
        rule = panel.rule(method)
        expected = np.array([dense(c)[method] for c in panel.c])
        assert np.column_stack([rule.criterion, rule.d1, rule.d2]) == pytest.approx(expected)
        _, d1, d2 = dense(rule.oracle)[method]
        assert d1 == pytest.approx(d2)
        assert dense(rule.estimate)[method][0] <= rule.criterion.min() + 1e-9


def test_the_spread_of_c_is_that_of_the_bands_own_estimates():
    scene = Scene(n=100, c="risk", reps=40)
    experiment, panel = experiment_of(scene), ScaleChoice.of(scene).run()
    estimates = [method_of(scene).build(experiment.sample(k)).c for k in range(40)]
    assert panel.shares("risk") * 40 == pytest.approx(np.histogram(estimates, panel.edges)[0])


def test_a_flat_truth_has_no_oracle():
    assert ScaleChoice.of(Scene(truth="f0")).rule("risk").oracle is None


@pytest.mark.parametrize("at", [0, 0.003, 0.37, 0.7, 1])
def test_weights_match_the_dense_definition(at):
    panel = SmootherWeights.of(Scene(n=90, at=at))
    assert panel.weights == pytest.approx(dense_weights(90, panel.c, [at])[0], abs=1e-12)


def test_weights_follow_proposition_3_1_away_from_the_ends():
    panel = SmootherWeights.of(Scene(n=1000, c=1, at=500 / 1000.5))
    assert panel.weights == pytest.approx(panel.envelope, abs=1e-7)
    assert panel.weights @ panel.weights / np.sqrt(1 / 1000) == pytest.approx(0.2499, abs=1e-4)


@pytest.mark.parametrize("beta", [0.6, 1.0, 1.5])
def test_coefficients_recover_a_self_similar_series(beta):
    scene = Scene(n=4000)
    panel = TruthCoefficients.of(scene, OwnFunction.of(self_similar_series(beta)))
    assert np.abs(panel.values[:20]) == pytest.approx(panel.j[:20] ** (-0.5 - beta), rel=0.01)
    assert panel.fitted_order == pytest.approx(beta, abs=0.05)
    assert panel.tail_ratio[29] == pytest.approx(1 / (1 - 4**-beta), rel=0.05)


def test_the_tail_ratio_exposes_detail_behind_a_gap():
    def gapped(x):
        return np.sin(0.5 * np.pi * x) + 0.1 * np.sin(99.5 * np.pi * x) + self_similar_series(2)(x)

    scene = Scene(n=400)
    panel = TruthCoefficients.of(scene, OwnFunction.of(gapped))
    energy = panel.values**2
    expected = [energy[m - 1 :].sum() / energy[m - 1 : 2 * m].sum() for m in range(1, 401)]
    assert panel.tail_ratio == pytest.approx(expected, rel=1e-6)
    assert panel.tail_ratio.max() > 1000


def test_the_pivot_is_near_standard_normal_and_passes_z_when_the_ball_misses():
    scene = Scene(set="pivot-ball", radius="published", truth="f1", n=1024, reps=600)
    panel = BallPivot.of(scene).run()
    assert panel.shares.sum() == pytest.approx(1)
    assert np.abs(np.cumsum(panel.shares - panel.normal_shares)).max() < 0.15
    assert panel.means[2] == pytest.approx(1 - coverage_of(scene, 600).rate)
    truth = panel.sample.truth_at(panel.sample.x)
    assert panel.truth_coefficients @ panel.truth_coefficients == pytest.approx(np.mean(truth**2))


@pytest.mark.parametrize("name", ["posterior", "lipschitz"])
def test_on_a_users_data_the_panels_follow_the_counters_simulation(name):
    rng = np.random.default_rng(0)
    x = 1900 + 100 * rng.random(80)
    scene = Scene(set=name, reps=20)
    observations = Observations.of(x, np.sin(x / 15) + 0.3 * rng.standard_normal(80))
    experiment = experiment_of(scene, observations)
    misses = MissRate.of(scene, observations).run()
    assert misses.whole_curve_coverage == coverage_of(scene.on(observations), 20, experiment).rate
    assert "at x = 19" in ErrorSplit.of(scene, observations).run().summary()
    with pytest.raises(InputError, match="equally spaced"):
        TruthCoefficients.of(scene, observations)


def test_a_balls_bias_and_noise_are_given_in_the_units_of_its_radius():
    x = np.linspace(0, 1, 60) ** 2
    observations = Observations.of(x, np.sin(6 * x), np.linspace(0.01, 0.05, 60))
    scene = Scene(set="chi2-ball", reps=1)
    panel = ErrorSplit.of(scene, observations).run()
    # The centre is the data, so the error is all noise.
    distance = panel.result.distance(panel.sample.truth_at(x))
    assert f"bias is 0 and the noise {distance:.3g}; the error is {distance:.3g}" in panel.summary()


def test_every_panel_has_a_diagnostic():
    assert ["none", *DIAGNOSTICS] == list(SETTINGS["panel"].labels())


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    ("truth", "noise"), [("f0", "estimated"), ("prior", "known"), ("f2", "known")]
)
def test_every_panel_reports_on_every_set_or_says_why_not(name, truth, noise):
    scene = Scene(set=name, truth=truth, noise=noise, n=32, sigma=0.3, reps=1)
    for diagnostic in DIAGNOSTICS.values():
        try:
            panel = diagnostic.of(scene).run()
        except InputError as error:
            text = str(error)
        else:
            text = panel.summary()
            assert rows_csv(panel.rows(), {})[0].count(b"\n") > 1
        assert text.endswith(".")
        assert "nan" not in text.split()


def test_the_spline_prior_is_not_taken_for_the_brownian_one():
    scene = Scene(set="posterior", prior="spline", n=100, reps=5)
    for panel in (ScaleChoice, SmootherWeights):
        with pytest.raises(InputError, match="spline"):
            panel.of(scene)
    assert not ErrorSplit.of(scene).in_sniekers_model
    assert ErrorSplit.of(scene.replace(set="sniekers")).in_sniekers_model


@pytest.mark.parametrize("own_data", [False, True])
def test_the_posterior_of_c_is_drawn_with_both_empirical_choices(own_data):
    scene = Scene(set="posterior", c="hierarchical")
    data = bandviz.example() if own_data else None
    panel = bandviz.ScaleChoice(scene, data=data)
    c, density = panel.density
    assert np.trapezoid(density, np.log(c)) == pytest.approx(1, abs=0.01)
    marks = {t["text"][1].strip(): t["x"][0] for t in panel.charts(Look())[0]["data"][1:]}
    for rule in ("likelihood", "risk"):
        settings = {"set": "posterior", "c": rule}
        fit = bandviz.fit(data, **settings) if own_data else bandviz.simulate(**settings)
        assert marks[f"by {rule}"] == pytest.approx(fit.c)
    assert c[density.argmax()] == pytest.approx(marks["by likelihood"], rel=0.15)


def test_each_truths_count_is_that_of_its_own_curve():
    settings = {"set": "posterior", "c": 1, "n": 20, "level": 0.5}
    rows = bandviz.EachTruth(Scene(truth="prior", reps=50, **settings)).run().rows()
    sample = bandviz.simulate("prior", replicate=7, **settings).sample
    alone = bandviz.count_coverage(sample.truth_at, 50, seed=8, start="pinned", **settings)
    assert rows[7]["hits"] == alone.hits
    with pytest.raises(InputError, match="a new truth in each sample"):
        bandviz.EachTruth(Scene(**settings))


@pytest.mark.parametrize(
    "settings",
    [{"set": "gam"}, {"set": "pointwise"}, {"set": "posterior", "c": "hierarchical"}],
    ids=str,
)
def test_a_centre_found_alone_is_the_bands(settings):
    setup = Scene(n=60, design="random", **settings).setup()
    method, sample = setup.method, setup.sample()
    np.testing.assert_array_equal(method.centre(sample), method.build(sample).centre)
