"""One replicate and one fit, beside the cost of the noise and beside two peers, on one core."""

import tracemalloc
import warnings
from time import process_time

import celerite2
import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern

from bandviz.priors import eigenbasis, empirical
from bandviz.priors.zero_start import ZeroStartPosterior
from bandviz.scene import Scene
from tests.support.benchmark import Row, median_seconds, noise_seconds
from tests.support.scenes import coverage_of

# The peers have no Brownian kernel. The nearest is an Ornstein–Uhlenbeck process of slow decay.
DECAY = 0.1


def celerite_fit(x, y):
    """The mean at the design points, with the scale fitted by likelihood over our range."""
    process = celerite2.GaussianProcess(celerite2.terms.RealTerm(a=1.0, c=DECAY))

    def cost(log_c):
        process.kernel = celerite2.terms.RealTerm(a=np.exp(log_c) / (2 * DECAY), c=DECAY)
        process.compute(x, diag=np.ones(len(x)), check_sorted=False)
        return -process.log_likelihood(y)

    bounds = np.log(empirical.search_range(len(x)))
    cost(minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-3}).x)
    return process.predict(y)


def scikit_fit(x, y):
    kernel = ConstantKernel(5.0) * Matern(1 / DECAY, "fixed", nu=0.5)
    with warnings.catch_warnings(action="ignore"):
        return GaussianProcessRegressor(kernel, alpha=1.0).fit(x[:, None], y).predict(x[:, None])


def our_first_fit(y):
    """A fit that finds no table of its n ready."""
    empirical._table.cache_clear()
    eigenbasis._chirps.cache_clear()
    return ZeroStartPosterior.fit(y, 1.0, "likelihood").mean


def replicate_seconds(n, reps=3000):
    return median_seconds(lambda: coverage_of(Scene(n=n), reps), clock=process_time) / reps


def peer_seconds(fit, reps, repeats):
    """Seconds a replicate at n = 1000; judging the band is left out, in the peer's favour."""
    batch = Scene(n=1000).setup().experiment().batch(range(reps))
    return median_seconds(lambda: [fit(batch.x, y) for y in batch.y], repeats, process_time) / reps


def peak_megabytes(reps):
    tracemalloc.start()
    coverage_of(Scene(n=1000), reps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure():
    ours = {}
    for n in (1000, 1024, 1500):
        ours[n], noise = replicate_seconds(n), noise_seconds(n)
        result = f"{ours[n] / noise:.1f}× ({1 / ours[n]:,.0f} replicates a second)"
        label = f"One `sniekers` replicate with ĉ, n = {n}, against drawing its noise"
        yield Row(label, result, "≤ 5×", ours[n] <= 5 * noise)

    peers = {"celerite2": (celerite_fit, 50, 3, 10), "scikit-learn": (scikit_fit, 2, 1, 1000)}
    for name, (fit, reps, repeats, least) in peers.items():
        ratio = peer_seconds(fit, reps, repeats) / ours[1000]
        label = f"The same at n = 1000, against a loop over {name}"
        yield Row(label, f"{ratio:,.0f}× faster", f"≥ {least:,}×", ratio >= least)

    for n in (10**3, 10**5, 10**6):
        x = eigenbasis.design(n)
        y = np.sin(7 * x) + np.random.default_rng(0).normal(size=n)
        repeats = 50 if n == 1000 else 3
        mine = median_seconds(lambda y=y: our_first_fit(y), repeats)
        peer = median_seconds(lambda x=x, y=y: celerite_fit(x, y), repeats)
        result = f"{peer / mine:.1f}× faster ({1000 * mine:.3g} ms)"
        yield Row(
            f"One fit with ĉ, nothing cached, n = {n:,}, against celerite2",
            result,
            "> 1×",
            mine < peer,
        )

    few, many = peak_megabytes(1000), peak_megabytes(50_000)
    result = f"{few:.1f} MB for 1,000 replicates, {many:.1f} MB for 50,000"
    yield Row("Peak memory of a coverage study", result, "flat", many < 1.2 * few)
