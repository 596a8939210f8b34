"""The volume-of-tube band around a local polynomial smoother. It takes no account of bias."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import fft

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import BALANCED
from bandviz.model.sample import Sample
from bandviz.priors.simultaneous import tube_quantile
from bandviz.sets.base import Assumptions, Claim, Guarantee
from bandviz.sets.batched import BatchedBand, Edges
from bandviz.sets.results import Band
from bandviz.settings.kinds import Choice, Number
from bandviz.wording import percent

# A window at an end must hold more points than a quadratic has coefficients.
_FEWEST_POINTS = 4.5
BANDWIDTH = Number(
    "Bandwidth h", "Half the width of the smoother's window.", 0.005, 1, log=True
).default(0.15)


@dataclass(frozen=True, eq=False)
class LocalPolynomial:
    """Weights l_i(j) = Σ_k coefficients[i, k]·K(u)u^k with u = (j − i)/(nh), K the tricube."""

    bandwidth: float
    # K(u)u^k over one window, (degree + 1, window).
    kernels: Array
    coefficients: Array
    # ‖l_i‖, and the length κ of the path of l_i/‖l_i‖ on the sphere.
    norms: Array
    length: float

    def smooth(self, y: Array) -> Array:
        n, reach = y.shape[-1], self.kernels.shape[1] // 2
        size = fft.next_fast_len(n + 2 * reach, real=True)
        spectrum = fft.rfft(y, size)[..., None, :] * fft.rfft(self.kernels[:, ::-1], size)
        sums = fft.irfft(spectrum, size)[..., reach : reach + n]
        return np.asarray((sums * self.coefficients.T).sum(axis=-2))


@lru_cache(maxsize=4)
def local_polynomial(n: int, bandwidth: float, degree: int) -> LocalPolynomial:
    points = max(n * bandwidth, _FEWEST_POINTS)
    # The window's outermost weights are 0, so that shifting it by one loses none.
    reach = int(points) + 1
    u = np.arange(-reach, reach + 1) / points
    powers = u ** np.arange(degree + 1)[:, None]
    kernels = np.maximum(1 - np.abs(u) ** 3, 0) ** 3 * powers
    start = np.maximum(reach - np.arange(n), 0)
    stop = np.minimum(reach + n - np.arange(n), len(u))

    def gram(left: Array, right: Array) -> Array:
        """Σ left_k·right_l over the part of each window that holds data, (n, k, l)."""
        running = np.cumsum(np.pad(left[:, None] * right, ((0, 0), (0, 0), (1, 0))), axis=-1)
        return np.moveaxis(running[..., stop] - running[..., start], -1, 0)

    first = np.eye(degree + 1, 1)[None]
    coefficients = np.linalg.solve(gram(kernels, powers), first)[..., 0].astype(float)
    form = "ik,ikl,il->i"
    norms = np.sqrt(np.einsum(form, coefficients, gram(kernels, kernels), coefficients))
    shifted = gram(kernels, np.roll(kernels, 1, axis=1))[:-1]
    inner = np.einsum(form, coefficients[:-1], shifted, coefficients[1:])
    angles = np.arccos(np.clip(inner / (norms[:-1] * norms[1:]), -1, 1))
    return LocalPolynomial(points / n, kernels, coefficients, norms, float(angles.sum()))


class Tube(BatchedBand):
    """lᵢ·Y ± qσ‖lᵢ‖, where lᵢ holds the smoother's weights at xᵢ.

    q solves (κ/π)·exp(−q²/2) + 2Φ(−q) = α, with κ the length of the path of lᵢ/‖lᵢ‖.

    References
    ----------
    Sun and Loader's formula, as given in Genovese and Wasserman, Uniform Confidence Sets for
    Nonparametric Regression (talk).
    """

    name = "tube"
    label = "Volume-of-tube band (around a smoother)"
    conditions = BALANCED
    family = "Classical bands"

    bandwidth: float = BANDWIDTH
    cure: str = Choice(
        "Cure for bias",
        "Shrink the bandwidth by n^(−2/15), or subtract the bias that a local quadratic finds.",
        {"none": "None", "undersmooth": "Undersmooth", "correct": "Subtract estimated bias"},
    ).default("none")

    def claim(self, sample: Sample) -> Claim:
        chance = "at least" if sample.noise_known else "approximately"
        text = (
            f"Under {sample.noise_words} the band covers the smoother's own expectation at all "
            f"design points with probability {chance} {percent(self.level)}; for f itself, which "
            "the counter judges, it has no guarantee."
        )
        return Claim(text, Guarantee.NONE, self.level)

    def assumptions(self, experiment: Experiment) -> Assumptions:
        batch = experiment.batch(range(1))
        truth = batch.truth
        edges = self.edges(truth, batch.sigma)
        share = float(np.max(np.abs(edges.centre - truth) / edges.width))
        if share < 1e-6:
            return Assumptions(True, "The smoother has no bias on this truth, so the level holds.")
        return Assumptions(
            False, f"On this truth the bias reaches {share:.0%} of the half-width, and is ignored."
        )

    def normal_quantile(self, n: int) -> float:
        return tube_quantile(self.smoother(n).length, self.level).item()

    def edges(self, y: Array, sigma: Array) -> Edges:
        smoother = self.smoother(y.shape[1])
        q = self.normal_quantile(y.shape[1])
        return Edges(smoother.smooth(y), q * sigma * smoother.norms)

    def describe(self, sample: Sample, band: Band) -> Band:
        smoother = self.smoother(sample.n)
        facts = {
            "Bandwidth used": f"{smoother.bandwidth:.3g}",
            "Length κ": f"{smoother.length:.3g}",
        }
        return replace(band, critical_value=self.critical_value(sample), facts=facts)

    def smoother(self, n: int) -> LocalPolynomial:
        # Undersmoothing takes the best rate, n^(−1/5), down to n^(−1/3), at which the bias fades.
        shrink = n ** (-2 / 15) if self.cure == "undersmooth" else 1.0
        # A local linear fit less the bias that a local quadratic finds is that local quadratic.
        return local_polynomial(n, self.bandwidth * shrink, 2 if self.cure == "correct" else 1)
