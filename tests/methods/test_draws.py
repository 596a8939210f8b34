"""A user's own posterior: bands from draws, plug-ins that return them, and own x and priors."""

import io

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import bandviz
from bandviz import InputError

X = np.linspace(0, 1, 40)


def walks(count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, len(X))).cumsum(axis=1) / 6


def held(fit, curves):
    return ((fit.lower <= curves) & (curves <= fit.upper)).all(axis=1).mean()


LAWS = {
    "skewed": lambda count, seed: np.exp(walks(count, seed)),
    "independent": lambda count, seed: np.random.default_rng(seed).gamma(2, size=(count, len(X))),
    "pinned at 0": lambda count, seed: X * walks(count, seed),
    "often 0": lambda count, seed: np.maximum(walks(count, seed) - 0.2, 0),
}


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize(("count", "level"), [(1000, 0.95), (1000, 0.8), (200, 0.95)])
def test_the_band_holds_the_level_of_new_draws(law, count, level):
    new = LAWS[law](10_000, 99)
    shares = [held(bandviz.from_draws(X, LAWS[law](count, k), level), new) for k in range(12)]
    error = np.sqrt(level * (1 - level) / count / len(shares))
    # Rounding up to a whole draw, on each side, errs towards more.
    assert level - 3.5 * error < np.mean(shares) < level + 3.5 * error + 3 / count


def test_the_band_keeps_the_skew_and_tells_what_the_pointwise_ribbon_holds():
    draws = np.exp(walks(2000))
    fit = bandviz.from_draws(X, draws)
    assert (fit.upper - fit.centre)[-1] > 5 * (fit.centre - fit.lower)[-1]
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    assert fit.pointwise_share == ((low <= draws) & (draws <= high)).all(axis=1).mean() < 0.85
    assert f"holds {fit.pointwise_share:.1%} of the whole curves" in fit.summary()


def test_every_layout_of_the_same_draws_gives_the_same_band():
    draws, order = walks(400), np.random.default_rng(0).permutation(len(X))
    chains = xr.DataArray(draws.reshape(4, 100, -1), dims=("chain", "draw", "t"), name="mu")
    expected = bandviz.from_draws(X, draws).table()
    for x, given in [
        (X, draws.T),
        (X, chains.values),
        (X, chains.transpose("t", "draw", "chain")),
        (X, chains.stack(sample=("chain", "draw"))),
        (X, chains.to_dataset()),
        (X, pd.DataFrame(draws)),
        (np.tile(X[order], 2), np.tile(draws[:, order], 2)),
    ]:
        pd.testing.assert_frame_equal(bandviz.from_draws(x, given).table(), expected)


def test_it_has_all_that_a_fit_has(tmp_path):
    days = pd.date_range("2020-01-01", periods=len(X))
    fit = bandviz.from_draws(days, 20 * X + 0.3 * walks(500))
    assert isinstance(fit, bandviz.Fit)
    assert fit.rises
    assert fit.lead.rises
    assert not fit.falls
    assert fit.at(days[3]).upper[0] == fit.upper[3]
    assert list(fit.table().x) == list(days)
    assert (fit.slope.table().lower < 20 / 39).all()
    assert (fit.slope.table().lower > 0).all()
    assert "500 posterior draws" in fit.method_text
    for result in (fit, fit.answers, fit.slope):
        assert "data" not in [trace.name for trace in result.figure().data]
        assert result.csv(scene=True)
        result.save(tmp_path / "band.html")
    assert fit.plot().get_xlabel() == "x"


@pytest.mark.parametrize(
    ("x", "draws", "level", "message"),
    [
        (X, walks(199), 0.95, "at least 200 draws; got 199"),
        (X, walks(999), 0.99, "at least 1,000 draws"),
        (X[1:], walks(300), 0.95, r"shape \(draws, 39\)"),
        (X, np.where(X > 0.5, np.nan, walks(300)), 0.95, "must be finite"),
        (X.round(1), walks(300), 0.95, "different values at the same x"),
        (X, xr.Dataset({"a": 1, "b": 2}), 0.95, "one variable"),
        (X, walks(300), 95, "level must be"),
    ],
)
def test_unusable_draws_are_refused_with_the_reason(x, draws, level, message):
    with pytest.raises(InputError, match=message):
        bandviz.from_draws(x, draws, level)


def test_draws_passed_as_data_are_pointed_to_from_draws():
    draws = walks(20)
    long = pd.DataFrame({"draw": np.repeat(range(20), len(X)), "t": np.tile(X, 20)})
    long["mu"] = draws.ravel()
    wide = pd.DataFrame(draws).add_prefix("mu").assign(chain=0)[["chain", "mu0", "mu1"]]

    def read(frame, **columns):
        return bandviz.read(io.BytesIO(frame.to_csv(index=False).encode()), **columns)

    for call in (
        lambda: bandviz.fit(X, draws),
        lambda: bandviz.fit(data=long, x="t", y="mu"),
        lambda: bandviz.fit(data=long.set_index(["draw", "t"]), x="t", y="mu"),
        lambda: read(long),
        lambda: read(long, x="t", y="mu"),
        lambda: read(wide),
    ):
        with pytest.raises(InputError, match="from_draws"):
            call()
    assert read(long.assign(draw=range(len(long))), x="draw", y="mu"), "a lottery's draws are data"
    assert read(long.drop(columns="draw").assign(chain="Spar"), x="t", y="mu"), "and so are shops"


def line_from_the_prior(x, rng):
    return rng.normal() + rng.normal() * x


def conjugate_line(x, y, sigma, rng, prior_sd=1.0):
    columns = np.vander(x, 2)
    weighted = columns.T / np.square(sigma)
    covariance = np.linalg.inv(weighted @ columns + np.eye(2) / prior_sd**2)
    return rng.multivariate_normal(covariance @ weighted @ y, covariance, 300) @ columns.T


def test_a_model_is_checked_on_curves_from_its_own_prior_at_its_own_x():
    x = np.append(np.geomspace(2, 30, 12), [2, 2])
    check = {"x": x, "set": conjugate_line, "level": 0.8, "sigma": 3}
    count = bandviz.count_coverage(line_from_the_prior, 400, **check)
    assert count.rate == pytest.approx(0.8, abs=0.07)
    assert count.claim.target == 0.8
    assert bandviz.count_coverage(line_from_the_prior, 50, prior_sd=0.05, **check).rate < 0.3
    missed = bandviz.simulate(line_from_the_prior, replicate=count.misses[0], **check)
    assert not missed.band.covers(missed.sample)
    assert missed.sample.sigma[:2] == pytest.approx([3 / np.sqrt(3), 3]), "ties are averaged"


def test_a_plug_in_that_returns_too_few_draws_is_told_how_many():
    with pytest.raises(InputError, match="at least 200 draws; got 10"):
        bandviz.simulate(set=lambda x, y: np.tile(y, (10, 1)), n=20)


@pytest.mark.parametrize("truth", ["f2", "prior"])
def test_a_built_in_truth_is_laid_over_x_in_any_units(truth):
    unit, years = (bandviz.simulate(truth, x=x, set="posterior") for x in (X, 1990 + 30 * X))
    np.testing.assert_allclose(years.sample.y, unit.sample.y)
    assert years.at(years.sample.x).upper[1:].tolist() == pytest.approx(
        unit.at(X).upper[1:].tolist(), abs=1e-6
    )


def test_posterior_mass_is_coverage_on_a_users_x():
    x = np.random.default_rng(0).beta(2, 2, 60)
    count = bandviz.count_coverage("prior", 2000, x=x, set="posterior", c=1, level=0.8)
    assert count.rate == pytest.approx(0.8, abs=0.03)
    assert bandviz.count_coverage(np.log, 5, x=x).setup.method.name == "local"
    with pytest.raises(InputError, match="leave out n"):
        bandviz.count_coverage("f1", x=x, n=30)


def test_between_its_x_the_band_holds_the_draws_that_it_holds_at_them():
    curves = walks(400)
    fit = bandviz.from_draws(X, curves)
    between, middles = fit.at((X[1:] + X[:-1]) / 2), (curves[:, 1:] + curves[:, :-1]) / 2
    assert held(between.to_records(), middles) >= held(fit, curves) > 0.9


def test_the_default_band_on_your_own_x_is_the_one_that_fit_gives():
    simulated = bandviz.simulate(np.sin, x=X, sigma=0.2)
    fitted = bandviz.fit(X, simulated.sample.y, sigma=0.2, errors="exact")
    assert simulated.at(X)["upper"].to_numpy() == pytest.approx(fitted.upper, abs=0.01)
