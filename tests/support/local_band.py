"""Curves, designs and noises on which the locally adaptive band's coverage is counted."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import signal

import bandviz


def even(n, rng):
    return np.arange(1, n + 1) / n


def uniform(n, rng):
    return np.sort(rng.random(n))


def clustered(n, rng):
    return np.sort(rng.integers(0, 6, n) / 6 + rng.random(n) / 15)


def replicated(times):
    return lambda n, rng: np.repeat(even(n // times, rng), times)


def autoregressive(rho, shape, rng):
    """Stationary AR(1) rows with variance 1."""
    fresh = rng.standard_normal(shape)
    fresh[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], fresh)


# A noise takes x, the truth and a generator to y.
def normal(sd=0.3, rho=0.0):
    """`sd` is a number, or a function of x and the truth."""
    return lambda x, f, rng: (
        f + (sd(x, f) if callable(sd) else sd) * autoregressive(rho, len(x), rng)
    )


def student(freedom, sd=0.3):
    scale = sd * np.sqrt(1 - 2 / freedom)
    return lambda x, f, rng: f + scale * rng.standard_t(freedom, len(x))


def skewed(shape, sd=0.3):
    return lambda x, f, rng: f + sd * (rng.gamma(shape, size=len(x)) - shape) / np.sqrt(shape)


def with_outliers(share, size, sd=0.3):
    def noise(x, f, rng):
        wild = (rng.random(len(x)) < share) * rng.choice([-size, size], len(x))
        return normal(sd)(x, f, rng) + wild

    return noise


def shared(sd, own):
    """Rows at one x share an error of size `sd`, and each adds its `own`."""

    def noise(x, f, rng):
        distinct, run = np.unique(x, return_inverse=True)
        return normal(own)(x, f, rng) + sd * rng.standard_normal(len(distinct))[run]

    return noise


def counts(x, f, rng):
    return rng.poisson(f).astype(float)


def outcomes(x, f, rng):
    return (rng.random(len(x)) < f).astype(float)


PLAIN = normal()


@dataclass(frozen=True)
class Case:
    name: str
    truth: Callable
    n: int = 200
    noise: Callable = PLAIN
    design: Callable = even
    # The errors that the band is given, from x and the truth; without them it estimates the noise.
    error: Callable | None = None
    prior: str = "brownian"
    # The coverage and mean half-width to meet, where there are such.
    reference: tuple[float, float] | None = None
    goal: float | None = 0.95


def array_band(x, y, error, prior):
    """The distinct x with the lower and upper limits there."""
    band = bandviz.fit(x, y, error, prior=prior)
    return band.x, band.lower, band.upper


def coverage(case, reps, band=array_band, target=None, seed=0):
    """The share of samples whose band holds the truth (or `target`), and the mean half-width."""
    rng = np.random.default_rng([seed, zlib.crc32(case.name.encode())])
    hits, widths = [], []
    for _ in range(reps):
        x = case.design(case.n, rng)
        f = case.truth(x)
        error = None if case.error is None else case.error(x, f)
        at, lower, upper = band(x, case.noise(x, f, rng), error, case.prior)
        wanted = (target or case.truth)(at)
        hits.append(((lower <= wanted) & (wanted <= upper)).all())
        widths.append(np.mean(upper - lower) / 2)
    return np.mean(hits), np.mean(widths)
