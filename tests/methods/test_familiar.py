"""The bands of other software, against that software or against their definitions."""

import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern

import bandviz
from bandviz.model.observations import Observations
from bandviz.scene import Scene
from bandviz.sets.base import Method
from bandviz.sets.requirements import assess
from bandviz.sets.software import gp, kriging

ORDERS = {"rbf": None, "matern12": 0.5, "matern32": 1.5, "matern52": 2.5}
NAMES = ["gp", "loess", "bootstrap"]
Z = stats.norm.ppf(0.975)


def uneven_rows(n=90, ties=False):
    """With a gap in x, and unequal errors."""
    rng = np.random.default_rng(0)
    x = np.sort(np.concatenate([rng.uniform(0, 4, n // 2), rng.uniform(5, 10, n - n // 2)]))
    x, error = x.round(1) if ties else x, rng.uniform(0.1, 0.5, n)
    return x, 3 + np.sin(x) + error * rng.normal(size=n), error


def scikit_model(kernel, length, variance, error, bounds="fixed"):
    shape = RBF(length, bounds) if kernel == "rbf" else Matern(length, bounds, ORDERS[kernel])
    # A constant of great variance stands for the free level.
    covariance = ConstantKernel(variance, bounds) * shape + ConstantKernel(1e6, "fixed")
    return GaussianProcessRegressor(covariance, alpha=error**2)


@pytest.mark.parametrize("kernel", ORDERS)
@pytest.mark.parametrize("length", [0.01, 0.2])
def test_gp_is_scikit_learns_at_the_data_and_between(kernel, length):
    x, y, error = uneven_rows(ties=True)
    band = bandviz.fit(x, y, error, set="gp", kernel=kernel, length_scale=length, variance=2).band
    model = scikit_model(kernel, length * np.ptp(x), 2, error).fit(x[:, None], y)
    mean, sd = model.predict(band.x[:, None], return_std=True)
    assert not band.judged.all()
    np.testing.assert_allclose(band.centre, mean, atol=1e-5)
    np.testing.assert_allclose(band.upper - band.centre, Z * sd, rtol=1e-5)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kernel", ORDERS)
def test_gp_finds_the_likelihood_that_scikit_learn_finds(kernel):
    x, y, error = uneven_rows()
    fit = bandviz.fit(x, y, error, set="gp", kernel=kernel)
    model = scikit_model(kernel, 1, 1, error, (1e-3, 1e3)).fit(x[:, None], y)
    ours = np.log([fit.band.estimates["variance"], fit.band.estimates["length_scale"] * np.ptp(x)])
    assert model.log_marginal_likelihood(ours) > model.log_marginal_likelihood_value_ - 0.1
    mean, sd = model.predict(x[:, None], return_std=True)
    assert np.max(np.abs(fit.centre - mean) / sd) < 0.1
    np.testing.assert_allclose(fit.upper - fit.centre, Z * sd, rtol=0.05)


@pytest.mark.parametrize(("kernel", "most"), [("rbf", 0.965), ("matern12", 0.98)])
def test_the_simultaneous_gp_band_holds_its_share_of_the_posterior(kernel, most):
    x, y, error = uneven_rows()
    settings = {"kernel": kernel, "length_scale": 0.2, "variance": 1, "intervals": "simultaneous"}
    fit = bandviz.fit(x, y, error, set="gp", **settings)
    model = scikit_model(kernel, 0.2 * np.ptp(x), 1, error).fit(x[:, None], y)
    mean, covariance = model.predict(x[:, None], return_cov=True)
    rng = np.random.default_rng(0)
    curves = rng.multivariate_normal(mean, covariance, 20_000, check_valid="ignore")
    assert 0.945 < ((fit.lower <= curves) & (curves <= fit.upper)).all(axis=1).mean() < most


@pytest.mark.parametrize("kernel", ["matern12", "matern32", "matern52"])
@pytest.mark.parametrize("given", [{}, {"variance": 2}, {"length_scale": 3}], ids=str)
def test_a_filtered_matern_fit_is_the_spectral_one(kernel, given, monkeypatch):
    x, y, error = uneven_rows()
    x[1] = x[0] + 1e-12
    settings = {"set": "gp", "kernel": kernel, "intervals": "simultaneous"} | given
    plain = bandviz.fit(x, y, error, **settings).band
    monkeypatch.setattr(gp, "_FEWEST_FILTERED", 0)
    monkeypatch.delattr(kriging, "expansion")
    filtered = bandviz.fit(x, y, error, **settings).band
    assert filtered.estimates == pytest.approx(plain.estimates, rel=1e-5)
    np.testing.assert_allclose(filtered.centre, plain.centre, atol=1e-6)
    sds = [(band.upper - band.centre) / band.critical_value for band in (filtered, plain)]
    np.testing.assert_allclose(*sds, atol=1e-6)
    # Rounding decides whether the quantile counts the near tie as one point or two.
    assert filtered.critical_value == pytest.approx(plain.critical_value, rel=1e-4)


@pytest.mark.parametrize("n", [40, 41])
def test_an_even_designs_expansion_is_orthogonal_and_sums_to_the_kernel(n):
    t = np.arange(1, n + 1) / (n + 0.5)
    found = kriging.expansion("matern32", 0.3, t, np.ones(n))
    functions = found.functions
    np.testing.assert_allclose(functions @ functions.T, Matern(0.3, nu=1.5)(t[:, None]), atol=1e-13)
    np.testing.assert_allclose(functions.T @ functions, np.diag(found.eigenvalues), atol=1e-12)


@pytest.mark.parametrize("kernel", ORDERS)
@pytest.mark.parametrize("filtered", [False, True])
def test_gp_is_the_dense_posterior_when_errors_span_five_orders(kernel, filtered, monkeypatch):
    monkeypatch.setattr(gp, "_FEWEST_FILTERED", 0 if filtered else 1000)
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 120)
    error = 10 ** rng.uniform(-5.5, -0.5, len(x))
    y = np.sin(9 * x) + error * rng.normal(size=len(x))
    settings = {"kernel": kernel, "length_scale": 0.2, "variance": 1, "errors": "exact"}
    band = bandviz.fit(x, y, error, set="gp", **settings).band
    # The manual's floor: 10⁻⁵ of the kernel's standard deviation, at those points alone.
    noise = np.diag(np.maximum(error, 1e-5) ** 2)
    shape = RBF(0.2) if kernel == "rbf" else Matern(0.2, nu=ORDERS[kernel])
    prior, ones = shape(x[:, None]), np.ones((len(x), 1))
    cross = np.hstack([prior, ones])
    weights = np.linalg.solve(np.block([[prior + noise, ones], [ones.T, 0]]), cross.T).T
    sd = np.sqrt(1 - np.vecdot(cross, weights))
    np.testing.assert_allclose((band.upper - band.centre)[band.judged], Z * sd, rtol=2e-3)
    assert (np.abs(band.centre[band.judged] - weights[:, :-1] @ y) < 0.01 * sd).all()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"c": "risk", "design": "random", "noise": "estimated"},
        {"c": 2, "spread": "rising"},
        {"truth": "f0"},
        {"truth": "blocks", "sigma": 0.01},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "method", [{"set": "gam"}, {"set": "posterior", "prior": "spline"}], ids=str
)
def test_the_splines_shared_eigenvectors_give_each_samples_own_band(settings, method):
    setup = Scene(**method, n=150, level=0.99, **settings).setup()
    batch = setup.experiment().batch(range(10))
    fast, slow = setup.method.judge(batch), Method.judge(setup.method, batch)
    np.testing.assert_array_equal(fast.hits, slow.hits)
    np.testing.assert_allclose(fast.sizes, slow.sizes, rtol=1e-6)


def test_loess_is_rs_on_the_motorcycle_data(shared_data):
    """R 4.2.2's loess(accel ~ times), with predict(se = TRUE)."""
    data = bandviz.read(shared_data / "files" / "mcycle.csv", "times", "accel")
    fit = bandviz.fit(data, set="loess")
    at = np.searchsorted(fit.x, [2.4, 14.6, 21.2, 29.4, 57.6])
    centre = [25.33014, -49.62212, -82.08053, -17.92926, -20.01883]
    width = [25.66232, 8.92924, 9.59893, 10.36683, 30.96213]
    np.testing.assert_allclose(fit.centre[at], centre, atol=1e-5)
    np.testing.assert_allclose((fit.upper - fit.centre)[at], width, rtol=1e-4)


@pytest.mark.parametrize(
    ("n", "ties", "span", "weighted", "centre", "width"),
    [
        (12, False, 0.75, False, [3.3672, 2.8595, 3.444], [0.3418, 0.2709, 0.2537]),
        (40, False, 0.2, True, [3.215, 3.3931, 2.7826], [0.3693, 0.2437, 0.4245]),
        (90, True, 0.75, False, [3.3297, 3.3361, 2.884], [0.35, 0.1705, 0.3055]),
        (90, True, 0.3, True, [2.9208, 3.4427, 2.5397], [0.2547, 0.1354, 0.3365]),
        (300, False, 1, False, [3.9235, 3.0076, 3.2767], [0.2233, 0.1074, 0.2116]),
        (1200, True, 0.1, False, [3.0571, 3.3169, 2.3989], [0.1853, 0.0912, 0.2264]),
    ],
)
def test_loess_is_rs_default(n, ties, span, weighted, centre, width):
    """R 4.2.2's loess(y ~ x, span = span, weights = 1 / error^2), at three of the rows."""
    x, y, error = uneven_rows(n, ties)
    fit = bandviz.fit(x, y, error if weighted else None, set="loess", span=span)
    at = np.searchsorted(fit.x, x[[0, n // 3, n - 2]])
    np.testing.assert_allclose(fit.centre[at], centre, atol=1e-4)
    np.testing.assert_allclose((fit.upper - fit.centre)[at], width, rtol=2e-3)


@pytest.mark.parametrize(("n", "named"), [(999, True), (1000, False)])
def test_loess_has_ggplots_name_below_a_thousand_rows(n, named):
    x, y, _ = uneven_rows(n, ties=True)
    fit = bandviz.fit(x, y, set="loess", assume_correlation=0)
    assert ("ggplot" in f"{fit.band.facts} {fit.origin().title} {fit.claim.text}") == named


@pytest.mark.parametrize(("name", "varies"), [("gp", False), ("gam", False), ("posterior", True)])
def test_gp_and_gam_take_one_noise_level_unless_told(name, varies):
    x, y, _ = uneven_rows()
    assert (np.ptp(bandviz.fit(x, y, set=name).sample.sigma) > 0) == varies
    assert np.ptp(bandviz.fit(x, y, set=name, scatter="local").sample.sigma) > 0


def row_smoother(x, error, reach, degree):
    """A weighted fit for each row, with no pooling."""
    matrix = []
    for at, radius in zip(x, reach, strict=True):
        root = np.maximum(1 - np.abs((x - at) / radius) ** 3, 0) ** 1.5 / error
        matrix.append(np.linalg.pinv(root[:, None] * np.vander(x - at, degree + 1))[-1] * root)
    return np.array(matrix)


def test_the_bootstrap_is_a_local_line_with_the_spread_of_its_rows_residuals():
    x, y, _ = uneven_rows(600, ties=True)
    smoother = row_smoother(x, np.ones(600), np.full(600, 0.05 * np.ptp(x)), 1)
    sandwich = np.sqrt(smoother**2 @ (y - smoother @ y) ** 2)
    fit = bandviz.fit(x, y, set="bootstrap", bandwidth=0.05, intervals="simultaneous")
    rows = np.searchsorted(fit.x, x)
    np.testing.assert_allclose(fit.centre[rows], smoother @ y)
    sd = (fit.upper - fit.centre)[rows] / fit.band.critical_value
    assert np.median(sd / sandwich) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("intervals", ["pointwise", "simultaneous"])
def test_the_bootstrap_is_its_plain_formula(intervals):
    x, y, _ = uneven_rows()
    fit = bandviz.fit(x, y, set="bootstrap", intervals=intervals)
    smoother = row_smoother(x, np.ones(90), np.full(90, 0.15 * np.ptp(x)), 1)
    maker = np.eye(90) - smoother
    leverage = np.sum(maker**2, axis=1, keepdims=True)
    sizes = np.abs(maker @ y[:, None]) / np.sqrt(leverage)
    noise = sizes * (2 * fit.sample.rng().integers(2, size=(90, 499), dtype=np.int8) - 1)
    t = np.abs(smoother @ noise) / np.sqrt(smoother**2 @ ((maker @ noise) ** 2 / leverage))
    q = np.sort(t if intervals == "pointwise" else t.max(axis=0))[..., 474]
    width = q * np.sqrt(smoother**2 @ sizes[:, 0] ** 2)
    np.testing.assert_allclose(fit.upper - fit.centre, width, rtol=1e-5)


def test_one_far_point_does_not_blow_up_the_bootstrap():
    x, y, _ = uneven_rows()
    settings = {"set": "bootstrap", "intervals": "simultaneous", "bandwidth": 0.005}
    assert bandviz.fit(np.append(x, 1e3), np.append(y, 0), **settings).band.critical_value < 4


def test_gp_on_exact_data_stays_unsure_in_a_gap():
    x = np.delete(np.linspace(0, 10, 41), range(15, 25))
    band = bandviz.fit(x, np.sin(x), 1e-9, set="gp", kernel="matern32").band
    assert (np.abs(band.centre - np.sin(band.x)) < band.upper - band.centre).all()


def test_the_bootstrap_draws_from_the_seed_alone():
    x, y, _ = uneven_rows()
    first, again, other = (bandviz.fit(x, y, set="bootstrap", seed=s).upper for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert (first != other).any()


@pytest.mark.parametrize(("name", "reps"), [("loess", 2000), ("bootstrap", 300)])
def test_without_bias_the_local_bands_cover_about_as_they_say(name, reps):
    scene = Scene(set=name, truth="f0", n=200, level=0.9)
    setup = scene.setup()
    assert assess(setup.method, setup.experiment()).hold
    each = bandviz.MissRate(scene.replace(reps=200)).run().pointwise_coverage
    assert each == pytest.approx(0.9, abs=0.03)
    whole = bandviz.count_coverage(reps=reps, intervals="simultaneous", **scene.given())
    assert whole.rate == pytest.approx(0.9, abs=0.05)
    curved = scene.replace(truth="f1").setup()
    assert assess(curved.method, curved.experiment()).hold is False


@pytest.mark.parametrize(
    "settings",
    [
        {"set": "gp"},
        {"set": "gp", "kernel": "matern32", "noise": "estimated", "level": 0.6},
        {"set": "gp", "variance": 0.3, "noise": "estimated"},
        {"set": "loess", "span": 0.3},
        {"set": "gam", "level": 0.6},
    ],
    ids=str,
)
def test_a_batch_is_judged_as_its_samples_are(settings):
    scene = Scene(n=60, intervals="simultaneous", **settings)
    x, y, error = uneven_rows(ties=True)
    for data in (None, Observations.of(x, y, error), Observations.of(x, y)):
        setup = scene.setup(data)
        batch = setup.experiment().batch(range(3 if data else 20))
        fast, slow = setup.method.judge(batch), Method.judge(setup.method, batch)
        np.testing.assert_array_equal(fast.hits, slow.hits)
        np.testing.assert_allclose(fast.sizes, slow.sizes, rtol=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_the_units_do_not_matter(name):
    x, y, _ = uneven_rows(ties=True)
    plain, moved = bandviz.fit(x, y, set=name), bandviz.fit(1e6 + 1e3 * x, 1e-40 * y, set=name)
    np.testing.assert_allclose(1e40 * moved.upper, plain.upper, rtol=1e-5)


@pytest.mark.parametrize(
    ("intervals", "same"), [("pointwise", "pointwise"), ("simultaneous", "posterior")]
)
def test_gam_is_the_spline_band(intervals, same):
    gam = bandviz.simulate(set="gam", n=40, intervals=intervals, level=0.8)
    spline = bandviz.simulate(set=same, n=40, prior="spline", level=0.8)
    np.testing.assert_array_equal(gam.upper, spline.upper)
    assert gam.claim == spline.claim


def test_a_curve_too_fine_for_the_spline_stops_no_comparison():
    scene = Scene(sets="gam,bonferroni", n=20_000, sigma=0.001, alpha=0.1, beta=0.1, reps=1)
    gam, other = bandviz.SetComparison(scene).run().rows()
    assert "more detail" in gam["unavailable"]
    assert other["reps"] == 1


@pytest.mark.parametrize(
    ("flags", "most"),
    [
        ("gp", "3,000"),
        ("gp --kernel matern12", "1,000"),
        ("loess", "2,000"),
        ("bootstrap", "2,000"),
    ],
)
def test_the_largest_n_is_stated(cli, flags, most):
    status, _, error = cli("coverage", "--set", *flags.split(), "--n", 5000)
    assert status == 2
    assert f"up to n = {most}" in error
