"""AR(1) noise: the process, ρ estimated beside an unknown curve, and the ρ that a set assumes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import fft, linalg, ndimage

from bandviz.arrays import Array, Index, frozen, share_between_neighbours
from bandviz.model.outliers import widened

CORRELATIONS = frozen(np.arange(39) / 40)
# Frequencies are pooled where they differ by less than this share.
_POOLED = 0.08
# A curve whose steps vary by more than this share of the noise's variance is hard to tell from
# correlated noise. The second reading gives the wider band, so the first must win by a margin.
_ROUGH = 0.1
_ROUGH_MARGIN = 6.0

# A cycle's frequency is sought on a grid this many times finer than the Fourier frequencies.
_OVERSAMPLING = 8
_FEWEST_CYCLES = 2
# In rows. A faster cycle enters the estimate of the noise's size, so it counts as noise here too.
_SHORTEST_PERIOD = 8

# Too small a ρ costs coverage and too large a one only width, so the estimate leans upwards.
_LEAN = 0.6
# With fewer rows, nothing can be learnt of ρ.
_FEWEST_ROWS = 25
# A longer series is read in stretches, spread along it, each with a curve of its own.
_LONGEST_STRETCH = 1024
_MOST_STRETCHES = 8
_MOST_FEATURES = 6
# The fall in deviance that a feature must bring, beyond 2·log n for the search.
_FEATURE_EVIDENCE = 2.0
# The fall in deviance that any correlation must bring.
_CORRELATION_EVIDENCE = 4.0
# The rows over which the slope is measured, on an uneven design.
_SLOPE_ROWS = 17
# A row this many deviations of a step off its neighbours' line is on a tall feature, or wild.
_TALL_BEND = 8.0
# A cycle in x itself is sought up to this frequency, and must explain this share of the variance.
_MOST_CYCLES, _DOMINANT_SHARE = 25, 0.8


def variance_inflation(rho: float | Array) -> Array:
    """The most by which AR(1) noise raises the variance of a linear statistic, for ρ ≥ 0."""
    return np.asarray((1 + rho) / (1 - rho))


def correlate(innovations: Array, rho: float) -> Array:
    """Rows (R, n) of independent errors, made stationary AR(1). It is the Cholesky factor's map."""
    scaled = innovations * np.sqrt(1 - rho**2)
    scaled[:, 0] = innovations[:, 0]
    recursion = np.outer([1, -rho], np.ones(scaled.shape[1]))
    return np.ascontiguousarray(linalg.lapack.dtbtrs(recursion, scaled.T, uplo="L")[0].T)


@dataclass(frozen=True, eq=False)
class Spectra:
    """The candidates for series of one length n, over the frequencies k = 1..n − 1."""

    frequencies: Array
    # Where each pool of frequencies begins.
    starts: Index
    # The reciprocal spectra (candidates, pools), ordered by correlation and then by curve.
    precisions: Array
    # The part of each candidate's deviance that does not depend on the data.
    offsets: Array

    def fit(self, z: Array) -> tuple[Array, Array]:
        """For coefficients `z` (R, n − 1): the deviance at each correlation (R, correlations),
        and the reciprocal of the best spectrum (R, n − 1). Curve and overall size are fitted.
        """
        count = z.shape[1]
        energy = np.add.reduceat(z * z, self.starts, axis=1) + 1e-30
        sizes = energy @ self.precisions.T / count
        deviance = count * np.log(sizes) + self.offsets
        best = deviance.argmin(axis=1)
        precision = self.precisions[best] / sizes[np.arange(len(z)), best, None]
        return (
            deviance.reshape(len(z), len(CORRELATIONS), -1).min(axis=2),
            np.repeat(precision, np.diff(self.starts, append=count), axis=1),
        )


@lru_cache(maxsize=8)
def spectra(n: int) -> Spectra:
    frequencies = np.pi * np.arange(1, n) / n
    starts = np.unique(np.exp(np.arange(0, np.log(n - 1), _POOLED)).astype(np.intp)) - 1
    counts = np.diff(starts, append=n - 1)
    # What differencing does to the power at each frequency.
    gain = np.add.reduceat(2 - 2 * np.cos(frequencies), starts) / counts
    rho = CORRELATIONS[:, None, None]
    noise = (1 - rho**2) / ((1 - rho) ** 2 + rho * gain)
    # Brownian motion and its integral, from unseen at the lowest frequency to dominant at all.
    brownian = np.exp(np.arange(np.log(gain[0]) - 2, 5, 0.7))[:, None]
    integrated = np.exp(np.arange(2 * np.log(gain[0]) - 2, 6, 1.0))[:, None]
    total = noise + np.concatenate([brownian / gain, integrated / gain**2])
    margin = np.pad(_ROUGH_MARGIN * (brownian[:, 0] > _ROUGH), (0, len(integrated)))
    offsets = np.log(total) @ counts + margin
    return Spectra(frequencies, starts, 1 / total.reshape(-1, len(starts)), offsets.ravel())


def coefficients(series: Array) -> Array:
    return np.asarray(fft.dct(series, norm="ortho")[..., 1:])


def strongest_feature(z: Array, precision: Array, frequencies: Array) -> Array:
    """The feature whose estimated size is the most standard errors from 0."""
    candidates = [find(z * precision, precision, frequencies) for find in (_bump, _jump, _cycle)]
    gains = [np.vecdot(project(z, precision, found), z * precision) for found in candidates]
    return np.asarray(np.stack(candidates)[np.argmax(gains, axis=0), np.arange(len(z))])


def project(z: Array, precision: Array, feature: Array) -> Array:
    """The part of `z` that the feature explains, by generalised least squares."""
    weighted = feature * precision[:, None]
    gram = weighted @ feature.transpose(0, 2, 1)
    # An unused column gets the coefficient 0.
    gram[:, 1, 1] += gram[:, 1, 1] == 0
    return np.asarray((np.linalg.solve(gram, weighted @ z[..., None]) * feature).sum(axis=1))


def _bump(score: Array, precision: Array, frequencies: Array) -> Array:
    n = len(frequencies) + 1
    # Gaussian bumps, from about one row wide to about a third of the series.
    widths = 0.7 * 2.0 ** np.arange(max(np.log2(n / 8), 1))
    shapes = np.exp(-((widths[:, None] * frequencies) ** 2) / 2)
    filters = shapes / np.sqrt(precision @ shapes.T**2)[..., None]
    sizes = fft.dct(np.pad(filters * score[:, None], ((0, 0), (0, 0), (1, 0))), type=3)
    width, row = np.divmod(np.abs(sizes).reshape(len(score), -1).argmax(axis=1), n)
    return _alone(shapes[width] * np.cos(frequencies * (row[:, None] + 0.5)))


def _jump(score: Array, precision: Array, frequencies: Array) -> Array:
    shape = 1 / np.sin(frequencies / 2)
    row = np.abs(fft.dst(shape * score, type=1)).argmax(axis=1) + 1
    return _alone(shape * np.sin(frequencies * row[:, None]))


def _cycle(score: Array, precision: Array, frequencies: Array) -> Array:
    n = len(frequencies) + 1
    series = fft.idct(np.pad(score, ((0, 0), (1, 0))), norm="ortho")
    trials = np.arange(_FEWEST_CYCLES * _OVERSAMPLING, _OVERSAMPLING * n // _SHORTEST_PERIOD + 1)
    power = np.abs(fft.rfft(series, _OVERSAMPLING * n)[:, trials]) ** 2
    # Cosine k makes k/2 cycles.
    best = trials[(power / precision[:, 2 * trials // _OVERSAMPLING - 1]).argmax(axis=1)]
    phase = 2 * np.pi * best[:, None] / (_OVERSAMPLING * n) * np.arange(n)
    return coefficients(np.stack([np.cos(phase), np.sin(phase)], axis=1))


def _alone(column: Array) -> Array:
    return np.stack([column, np.zeros_like(column)], axis=1)


def estimate_correlation(x: Array, y: Array, sigma: Array) -> Array:
    """ρ (R,) from 0 to 0.95 for each row of `y` (R, n), at distinct ascending `x`.

    `sigma` (R, n) says how the noise's size varies along x; its overall size does not matter.
    The estimate is 0 unless correlation is clear, and then the `_LEAN` quantile of ρ's likelihood.
    """
    return _estimate(_profile(x, y, sigma))


@dataclass(frozen=True)
class CorrelationEstimate:
    """Of one series: the estimate of ρ, and the largest ρ that the data leave open."""

    value: float
    largest: float

    @classmethod
    def of(cls, x: Array, y: Array, sigma: Array) -> "CorrelationEstimate":
        """`y` and `sigma` are (1, n)."""
        deviance = _profile(x, y, sigma)
        left_open = CORRELATIONS[deviance[0] <= _CORRELATION_EVIDENCE]
        return cls(_estimate(deviance).item(), float(left_open[-1]))


def _profile(x: Array, y: Array, sigma: Array) -> Array:
    """The deviance (R, correlations), less its minimum. It is flat where nothing can be learnt."""
    n = len(x)
    if n < _FEWEST_ROWS:
        return np.zeros((len(y), len(CORRELATIONS)))
    deviance = _summed_deviance(x, y, sigma)
    if n <= _LONGEST_STRETCH:
        # In row order, a fast cycle on an uneven design passes for correlated noise.
        for row in np.flatnonzero(deviance[:, 0] > _CORRELATION_EVIDENCE):
            if (rest := _without_dominant_cycle(x, y[row])) is not None:
                deviance[row] = _summed_deviance(x, rest[None], sigma[row, None])
    return deviance


def _without_dominant_cycle(x: Array, y: Array) -> Array | None:
    """`y` less a line and a sine in x, if that sine is most of what the line leaves."""
    t = (x - x[0]) / np.ptp(x) - 0.5
    rest = y - np.polyval(np.polyfit(t, y, 1), t)
    cycles = np.arange(_FEWEST_CYCLES, min(len(x) / 4, _MOST_CYCLES), 1 / 4)
    waves = np.exp(2j * np.pi * np.outer(cycles, t))
    wave = waves[np.abs(waves @ rest).argmax()]
    # The terms t·wave make up for a frequency that is slightly off.
    terms = np.column_stack([t**0, t, wave.real, wave.imag, t * wave.real, t * wave.imag])
    left = rest - terms @ np.linalg.lstsq(terms, rest)[0]
    return left if left @ left < (1 - _DOMINANT_SHARE) * (rest @ rest) else None


def _summed_deviance(x: Array, y: Array, sigma: Array) -> Array:
    n = len(x)
    count = -(-n // _LONGEST_STRETCH)
    length = n // count
    starts = np.linspace(0, n - length, min(count, _MOST_STRETCHES)).astype(int)
    stretches = (slice(start, start + length) for start in starts)
    deviance = np.sum(
        [_deviance(_evened(x[rows], y[:, rows], sigma[:, rows])) for rows in stretches], axis=0
    )
    return np.asarray(deviance - deviance.min(axis=1, keepdims=True))


def _estimate(deviance: Array) -> Array:
    mass = np.cumsum(np.exp(-deviance / 2), axis=1)
    estimate = CORRELATIONS[(mass < _LEAN * mass[:, -1:]).sum(axis=1)]
    return np.where(deviance[:, 0] > _CORRELATION_EVIDENCE, estimate, 0.0)


def line_residual_share(x: Array, rho: Array) -> Array:
    """The share (R,) of AR(1) noise's variance that residuals from neighbours' lines see.

    On an even design it is 1 − 4ρ/3 + ρ²/3.
    """
    after = share_between_neighbours(x)
    product = after * (1 - after)
    return np.asarray(
        1 - rho * np.mean(1 / (1 - product)) + rho**2 * np.mean(product / (1 - product))
    )


def _evened(x: Array, y: Array, sigma: Array) -> Array:
    """The series as it would be with even gaps and noise of one size."""
    rises, gaps = np.diff(y), np.diff(x)
    noise, after = np.hypot(sigma[:, :-1], sigma[:, 1:]), share_between_neighbours(x)
    # No simple shape fits a tall feature closely enough, so its steps are left out altogether.
    bends = (1 - after) * rises[:, :-1] - after * rises[:, 1:]
    tall = np.abs(bends) > _TALL_BEND * np.minimum(noise[:, :-1], noise[:, 1:])
    rises[widened(np.pad(tall, ((0, 0), (0, 1))), 3)] = 0
    box = np.ones(_SLOPE_ROWS)
    rise, gap = (ndimage.convolve1d(steps, box) for steps in (rises, gaps))
    rises -= rise * (gaps / gap - 1 / _SLOPE_ROWS)
    steps = rises / noise
    return np.pad(np.cumsum(steps, axis=1), ((0, 0), (1, 0)))


def _deviance(series: Array) -> Array:
    """The deviance (R, correlations) of what is left when the clear features are taken away."""
    n = series.shape[1]
    candidates, z = spectra(n), coefficients(series)
    deviance, precision = candidates.fit(z)
    rows = np.arange(len(z))
    for _ in range(_MOST_FEATURES):
        feature = strongest_feature(z, precision, candidates.frequencies)
        # The first spectrum was raised by the feature itself, so its size is fitted twice.
        for _ in range(2):
            rest = z - project(z, precision, feature)
            without, precision = candidates.fit(rest)
        fall = deviance[rows].min(axis=1) - without.min(axis=1)
        clear = fall > 2 * np.log(n) + _FEATURE_EVIDENCE
        if not clear.any():
            break
        rows, z, precision = rows[clear], rest[clear], precision[clear]
        deviance[rows] = without[clear]
    return deviance


@dataclass(frozen=True)
class NoiseAssumption:
    # A number, or "auto" to estimate ρ from each sample.
    correlation: float | str = 0.0
    # A method made for independent noise gets a σ that bounds the correlated noise's effect.
    widened: bool = False
    # A method made for constant noise gets its root mean square.
    pooled: bool = False

    def sigma_and_rho(
        self, x: Array, y: Array, sigma: Array, estimated: bool
    ) -> tuple[Array, Array]:
        """σ and ρ (R,) for the rows of `y`. An `estimated` σ has taken the noise as independent."""
        if self.pooled and sigma.shape[1] > 1:
            sigma = np.sqrt(np.mean(sigma**2, axis=1, keepdims=True))
        if isinstance(self.correlation, str):
            rho = estimate_correlation(x, y, np.broadcast_to(sigma, y.shape))
        else:
            rho = np.full(len(y), self.correlation, dtype=float)
        if not rho.any():
            return sigma, rho
        factor = variance_inflation(rho) if self.widened else np.ones(len(y))
        if estimated:
            factor = factor / line_residual_share(x, rho)
        return sigma * np.sqrt(factor)[:, None], rho

    def allows_for(self, correlation: float) -> bool:
        if isinstance(self.correlation, str):
            return False
        return self.correlation >= correlation if self.widened else self.correlation == correlation
