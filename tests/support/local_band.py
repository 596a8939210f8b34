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


def lognormal(sigma):
    return lambda x, f, rng: f * np.exp(sigma * rng.standard_normal(len(x)) - sigma**2 / 2)


def mostly_zero(x, f, rng):
    """Amounts with mean f, of which nine in ten are 0 at x = 0, and half at x = 1."""
    chance = 0.1 + 0.4 * x
    return (rng.random(len(x)) < chance) * f / chance * rng.gamma(3, 1 / 3, len(x))


def bump(height, middle, width):
    return lambda x: height * np.exp(-(((x - middle) / width) ** 2))


def plus(*curves):
    return lambda x: sum(curve(x) for curve in curves)


def flat(height):
    return lambda x: np.full(len(x), float(height))


def wave(height=1, cycles=1, phase=0):
    return lambda x: height * np.sin(2 * np.pi * cycles * x + phase)


def jump(height, at):
    return lambda x: height * (x > at)


def cusp(height, at, power):
    return lambda x: height * np.abs(x - at) ** power


def eclipse(x):
    return 1 - 0.3 * ((x > 0.5) & (x <= 0.54))


def outbreak(x):
    return 1 + 200 * np.exp(-48 * np.abs(x - 0.5)) * (x >= 0.5)


@dataclass(frozen=True)
class Case:
    truth: Callable
    n: int = 200
    noise: Callable = PLAIN
    design: Callable = even
    # The errors that the band is given, from x and the truth; without them it estimates the noise.
    error: Callable | None = None

    def draw(self, rng):
        """x, y, the errors and the truth as a function."""
        x = self.design(self.n, rng)
        f = self.truth(x)
        return x, self.noise(x, f, rng), self.error and self.error(x, f), self.truth


@dataclass(frozen=True)
class RandomCurves:
    """A fresh curve in each sample, with n from 60 to 800, even or random x, σ from 0.1 to 0.4."""

    curve: Callable
    n = 800

    def draw(self, rng):
        n = int(60 * (self.n / 60) ** rng.random())
        design, noise = rng.choice([even, uniform]), normal(rng.uniform(0.1, 0.4))
        return Case(self.curve(rng), n, noise, design).draw(rng)


def samples(case, reps, name=""):
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    return [case.draw(rng) for _ in range(reps)]


def outcome(truth, x, lower, upper):
    """Whether the band holds the truth at all `x`, and its mean half-width."""
    return ((lower <= truth(x)) & (truth(x) <= upper)).all(), np.mean(upper - lower) / 2


def band_outcomes(drawn, **settings):
    """The `outcome` of `bandviz.fit` on each sample, as two columns."""
    fits = ((truth, bandviz.fit(x, y, error, **settings)) for x, y, error, truth in drawn)
    return np.array([outcome(truth, fit.x, fit.lower, fit.upper) for truth, fit in fits])


def slope_outcomes(drawn):
    found = []
    for x, y, error, truth in drawn:
        band = bandviz.fit(x, y, error).slope.band

        def slope(x, truth=truth):
            return (truth(x + 1e-6) - truth(x - 1e-6)) / 2e-6

        found.append(outcome(slope, band.sample.x, band.lower, band.upper))
    return np.array(found)
