"""The series prior, hierarchical Bayes and the credible ball, against dense algebra and draws."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special

import bandviz
from bandviz import InputError, Scene
from bandviz.coverage.causes import cause_of_shortfall
from bandviz.plotting.look import Look
from bandviz.priors import eigenbasis
from bandviz.priors.registry import ORDERS, Series, Spline
from bandviz.sets.base import Method
from bandviz.sets.requirements import assess
from tests.support.scenes import coverage_of

SERIES = {"prior": "series"}
UNEVEN = {"design": "random", "spread": "rising", "start": "free"}
HIERARCHICAL = [
    {"c": "hierarchical"},
    {"c": "hierarchical", "truth": "f0"},
    {"c": "hierarchical", **UNEVEN},
    {"c": "hierarchical", "prior": "spline"},
    {"c": "hierarchical", **SERIES, "prior_order": 3, "start": "free"},
    {"prior_order": "hierarchical", **SERIES, "truth": "wave"},
    {"prior_order": "hierarchical", **SERIES, **UNEVEN},
]
GAUSSIAN = [
    {"c": 3},
    {"c": 3, **UNEVEN},
    {"c": 0.01, "design": "clustered"},
    {"c": 3, "prior": "spline"},
    *({"c": 1, **SERIES, "prior_order": order} for order in ORDERS),
    {**SERIES, "start": "free"},
    {**SERIES, "prior_order": "likelihood", **UNEVEN},
]


def dense(prior, sample, c):
    """−2·log(marginal likelihood), and the mean and covariance at x. A flat prior is a wide one."""
    t, noise = sample.x, np.diag(np.broadcast_to(sample.sigma, sample.n) ** 2)
    prior = replace(prior, terms=sample.n) if isinstance(prior, Series) else prior
    variance = np.median(sample.sigma) ** 2 * (c**2 * sample.n if isinstance(prior, Spline) else c)
    free = prior.free_terms(t)
    gram = variance * prior.covariance(t[:, None], t) + 1e6 * free @ free.T
    solved = np.linalg.solve(gram + noise, np.column_stack([sample.y, noise]))
    deviance = np.linalg.slogdet(gram + noise)[1] + sample.y @ solved[:, 0]
    return deviance, sample.y - noise @ solved[:, 0], noise - noise @ solved[:, 1:]


def dense_components(method, sample):
    """The weights, means and covariances of the posterior's Gaussian parts."""
    prior = method.prior
    if not prior.is_hierarchical(method.c):
        fitted = method.build(sample)
        return np.ones(1), [dense(prior.changed(**fitted.estimates), sample, fitted.c)[1:]]
    shares = (np.arange(120) + 0.5) / 120
    if getattr(prior, "order", None) == "hierarchical":
        orders = np.interp(shares, (0, 1), ORDERS)
        parts = [dense(replace(prior, order=order), sample, 1) for order in orders]
    else:
        low, high = prior.hyperparameter(sample, method.c).span
        # Far past any weight, dense algebra loses its digits.
        parts = [dense(prior, sample, c) for c in low * (min(high, 1e7) / low) ** shares]
    return special.softmax([-part[0] / 2 for part in parts]), [part[1:] for part in parts]


@pytest.mark.parametrize("settings", GAUSSIAN + HIERARCHICAL, ids=str)
def test_each_set_holds_its_level_of_the_dense_posterior(settings):
    scene = Scene(n=50, level=0.9, **settings)
    setup, rng = scene.replace(set="credible-ball").setup(), np.random.default_rng(0)
    sample = setup.sample()
    weights, parts = dense_components(setup.method, sample)
    counts = rng.multinomial(20_000, weights)
    draws = np.vstack(
        [
            rng.multivariate_normal(*part, count, method="eigh", check_valid="ignore")
            for part, count in zip(parts, counts, strict=True)
            if count
        ]
    )
    ball = setup.method.build(sample)
    np.testing.assert_allclose(ball.centre, weights @ [mean for mean, _ in parts], atol=3e-3)
    held = ball.metric.norm(draws - ball.centre) <= ball.radius
    assert held.mean() == pytest.approx(0.9, abs=0.015)
    for name in ("posterior", "pointwise"):
        method = scene.replace(set=name).setup().method
        band = method.build(sample)
        lower, upper = (edge[sample.on_design] for edge in (band.lower, band.upper))
        inside = (lower <= draws) & (draws <= upper)
        if name == "pointwise":
            assert inside.mean(axis=0) == pytest.approx(0.9, abs=0.01)
        else:
            # A band for every x holds more at the design points alone.
            assert 0.885 < inside.all(axis=1).mean() < (0.93 if method.everywhere() else 0.915)


@pytest.mark.parametrize("where", [{}, {"start": "free"}, UNEVEN, {"n": 400, "beta": 0.2}], ids=str)
def test_the_estimated_order_has_the_largest_dense_likelihood(where):
    fit = bandviz.simulate(**{"n": 60} | where, set="posterior", **SERIES, prior_order="likelihood")
    order, prior = fit.estimates()["prior_order"], fit.setup.method.prior
    others = np.clip([order - 0.01, order + 0.01, *np.geomspace(*ORDERS, 6)], *ORDERS)
    least, *rest = (dense(replace(prior, order=a), fit.sample, 1)[0] for a in (order, *others))
    assert fit.c == 1
    assert least <= min(rest) + 1e-9


@pytest.mark.parametrize("n", [10, 53, 700])
def test_a_series_is_summed_alike_on_every_kind_of_points(n):
    amplitudes = np.random.default_rng(n).normal(size=(2, n)) / np.arange(1, n + 1)
    design = eigenbasis.design(n)
    for t in (design, np.arange(1, n + 1) / n, np.union1d(design, np.linspace(0, 1, 4097))):
        functions = eigenbasis.functions(t, n).T
        found = eigenbasis.series_at(amplitudes, t), eigenbasis.squares_at(amplitudes**2, t)
        expected = amplitudes @ functions, amplitudes**2 @ functions**2
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(("n", "order"), [(1201, 0.25), (1201, 1.5)])
def test_the_quantile_from_a_smaller_lattice_holds_on_the_whole_design(n, order):
    fit = bandviz.simulate(set="posterior", **SERIES, prior_order=order, n=n, level=0.8)
    posterior = fit.setup.method.prior.posterior(fit.sample, fit.c)
    draws = posterior.draws_at(fit.sample.x, 1500, np.random.default_rng(0))
    largest = (np.abs(draws - posterior.mean) / posterior.sd).max(axis=1)
    assert (largest <= fit.band.critical_value).mean() == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize("name", ["posterior", "pointwise", "credible-ball", "gam", "sniekers"])
@pytest.mark.parametrize("noise", ["known", "estimated"])
def test_a_batch_is_judged_as_its_samples_are(name, noise):
    for settings in [GAUSSIAN[1], GAUSSIAN[-2], GAUSSIAN[-1], HIERARCHICAL[0], HIERARCHICAL[-2]]:
        if name == "sniekers" and "design" in settings:
            continue
        setup = Scene(set=name, n=30, level=0.5, noise=noise, **settings).setup()
        batch = setup.experiment().batch(range(3))
        fast, slow = setup.method.judge(batch), Method.judge(setup.method, batch)
        np.testing.assert_array_equal(fast.hits, slow.hits)
        np.testing.assert_allclose(fast.sizes, slow.sizes, rtol=1e-4)


@pytest.mark.parametrize("name", ["posterior", "credible-ball"])
@pytest.mark.parametrize(
    "settings",
    [
        {"c": 4},
        {"c": 4, **SERIES, "prior_order": 0.3},
        {"c": 50, **SERIES, "prior_order": 3, "sigma": 0.1},
        {"c": 1, **SERIES, "design": "clustered"},
    ],
    ids=str,
)
def test_truths_from_the_prior_are_covered_at_the_level(name, settings):
    scene, reps = Scene(set=name, truth="prior", n=60, level=0.8, **settings), 1200
    assert assess(scene.setup().method, scene.setup().experiment()).hold
    assert coverage_of(scene, reps).rate == pytest.approx(0.8, abs=3.5 * np.sqrt(0.16 / reps))


@pytest.mark.parametrize(
    ("settings", "coverage", "radius"),
    [
        ({"prior_order": 0.5, "c": 1}, 1.0, 0.246),
        ({"prior_order": 1, "c": 1}, 0.95, 0.137),
        ({"prior_order": 2, "c": 1}, 0.0, 0.092),
        ({"prior_order": "likelihood"}, 0.89, 0.137),
        ({"prior_order": 3}, 0.14, 0.107),
    ],
    ids=str,
)
def test_the_ball_meets_the_sequence_model(settings, coverage, radius):
    count = bandviz.count_coverage(
        "self-similar", set="credible-ball", n=1000, **SERIES, **settings
    )
    assert count.rate == pytest.approx(coverage, abs=0.05)
    assert count.mean_size == pytest.approx(radius, rel=0.02)


def test_oversmoothing_is_named_only_where_a_rougher_prior_mends_the_coverage():
    scene = Scene(set="credible-ball", truth="self-similar", **SERIES, c=1)
    for order, verb in ((0.5, "undersmooths"), (1, "matches"), (2, "oversmooths")):
        setup = scene.replace(prior_order=order).setup()
        assert f"{verb} this truth (β = 1)" in assess(setup.method, setup.experiment()).text
    assert cause_of_shortfall(setup).startswith("The prior oversmooths: with order 1 it covers")
    assert "oversmooths" not in cause_of_shortfall(scene.replace(prior_order=2, c=1e-6).setup())
    steps = scene.replace(truth="f2", start="free").setup()
    assert "oversmooths this truth (β ≈ 0." in assess(steps.method, steps.experiment()).text


def test_the_series_is_refused_at_once_on_a_large_uneven_design():
    for where in ({"design": "random"}, {"spread": "rising"}):
        with pytest.raises(InputError, match="up to n = 1,000"):
            Scene(set="credible-ball", n=1001, **SERIES, **where).setup().experiment()


def test_the_ball_is_drawn_as_a_cloud_of_its_own_draws():
    plain, blown = (bandviz.simulate(set="credible-ball", n=80, blowup=by) for by in (1, 3))
    assert blown.radius == pytest.approx(3 * plain.radius)
    for fit in (plain, blown):
        traces = [t for t in fit.draw(Look())["data"] if t["meta"]["role"] == "draws"]
        distances = [fit.ball.distance(trace["y"][:-1]) for trace in traces]
        assert len(distances) > 30
        assert 0.8 * fit.radius < max(distances) <= fit.radius


@pytest.mark.parametrize(
    ("settings", "variance"),
    [
        ({"set": "sniekers", "c": 4}, 4 * 0.5),
        ({"set": "credible-ball", "c": 4, **SERIES}, 4 * special.zeta(3)),
        ({"set": "gp", "variance": 3, "length_scale": 0.003, "kernel": "matern12"}, 3 / 0.25),
    ],
    ids=str,
)
def test_prior_draws_have_the_priors_variance(settings, variance):
    region = bandviz.simulate(n=101, sigma=0.5, **settings).region
    draws = region.draw_prior(200, np.random.default_rng(0))
    middle = draws[:, np.abs(region.x - 0.5).argmin()]
    assert middle.var() == pytest.approx(0.25 * variance, rel=0.3)


@pytest.mark.parametrize("kernel", ["rbf", "matern12"])
def test_the_gaussian_process_draws_from_its_posterior(kernel):
    band = bandviz.simulate("f1", set="gp", n=30, kernel=kernel).band
    draws = band.draw(200, np.random.default_rng(0))
    standard = (draws - band.centre) / (band.upper - band.centre) * band.critical_value
    assert (standard.mean(), standard.std()) == pytest.approx((0, 1), abs=0.1)


@pytest.mark.parametrize(
    ("rule", "growth"), [("loglog", np.log(np.log(500))), ("log", np.log(500))]
)
def test_the_inflation_grows_by_its_rule(rule, growth):
    settings = {"set": "sniekers-design", "truth": "gaussian", "alpha": 0.7}
    grown = bandviz.simulate(**settings, ell=1.5, ell_rule=rule)
    assert grown.band.size == pytest.approx(
        bandviz.simulate(**settings, ell=1.5 * growth).band.size
    )
    assert assess(grown.setup.method, grown.setup.experiment()).hold is (rule == "log")


@pytest.mark.parametrize("prior", ["brownian", "spline"])
@pytest.mark.parametrize("name", ["local", "posterior"])
def test_prior_draws_are_as_rough_as_posterior_draws_between_the_data(name, prior):
    band = bandviz.simulate("f1", set=name, prior=prior, n=12, sigma=0.3).band
    fine = np.linspace(0.2, 0.8, 25)

    def roughness(draw):
        rows = [np.interp(fine, band.x, row) for row in draw(150, np.random.default_rng(0))]
        return np.diff(rows, 3).std()

    assert roughness(band.draw_prior) == pytest.approx(roughness(band.draw), rel=0.2)


def test_a_sweep_over_n_shows_coverage_vanish_and_return():
    scene = Scene(set="credible-ball", truth="inconvenient", beta=0.5, **SERIES, reps=40)
    sweep = bandviz.Sweep(scene.replace(prior_order="likelihood", sweep_values="64,1024,16384"))
    assert sweep.run().summary().startswith("Coverage falls to 0.0% at n = 1,024, and returns.")


@pytest.mark.parametrize(
    "choice",
    [{}, {"c": "hierarchical"}, {"prior_order": "likelihood"}, {"prior_order": "hierarchical"}],
)
def test_on_own_data_the_series_prior_follows_a_curve_far_larger_than_the_noise(choice):
    x = np.linspace(0, 1, 60)
    curve = 1000 * np.sin(6 * x)
    y = curve + np.random.default_rng(0).normal(size=60)
    fit = bandviz.fit(x, y, sigma=1, errors="exact", set="posterior", **SERIES, **choice)
    # No worse than the rows themselves; a prior of the noise's size was off by 17 to 125.
    assert np.abs(fit.centre - curve).max() < 4
