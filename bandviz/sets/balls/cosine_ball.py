"""`pivot-ball`: Beran and Dümbgen's ball around a modulator of the cosine basis."""

from dataclasses import replace

import numpy as np
import scipy

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import PivotSet, Samples
from bandviz.sets.balls.pivot import FiniteSampleCorrection, Pivot, selection_optimism
from bandviz.sets.base import Assumptions
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice


def monotone_shrinkage(squares: Array, noise: Array) -> Array:
    """The weighted isotonic regression of 1 − s²/Z², clipped.

    The unweighted isotonic regression of Z² pools the same blocks, and is safe where Z = 0.
    """
    pooled = np.array(
        [scipy.optimize.isotonic_regression(row, increasing=False).x for row in squares]
    )
    return np.asarray(1 - noise[:, None] / np.maximum(pooled, noise[:, None]))


def nested_shrinkage(squares: Array, noise: Array) -> Array:
    """Keep the first K ≥ 1 terms: each one lowers the estimated risk by Z² − 2s²."""
    # The first term is always kept, and a large offset in it would swamp the sums.
    gain = np.pad(np.cumsum(squares[:, 1:] - 2 * noise[:, None], axis=1), ((0, 0), (1, 0)))
    return np.asarray(np.arange(squares.shape[1]) <= gain.argmax(axis=1)[:, None], dtype=float)


def modulate(z: Array, rest: Array, n: int, noise: Array | None, monotone: bool) -> Pivot:
    """Shrink the leading coefficients `z` (R, K); drop the others, whose squares sum to `rest`.

    `noise` is s² (R,). None estimates it from the upper half of the coefficients, and needs K = n.
    """
    squares, dropped, half = z**2, n - z.shape[1], n // 2
    s2 = squares[:, half:].mean(axis=1) if noise is None else noise
    b = (monotone_shrinkage if monotone else nested_shrinkage)(squares, s2)
    bias = np.sum((1 - b) ** 2 * (squares - s2[:, None]), axis=1) + rest - dropped * s2
    # Each squared error enters loss − S with this weight.
    weights = 2 * b - 1
    if noise is None:
        weights[:, half:] -= weights.sum(axis=1, keepdims=True) / (n - half)
    # Stein's lemma applies once to each block of equal b > 0, and adds nothing where b is 1.
    block_ends = np.diff(b, append=0.0) < 0
    return Pivot(
        coefficients=z,
        estimate=b * z,
        noise=s2,
        risk=s2 * np.sum(b**2, axis=1) + bias,
        base_variance=2 * s2**2 * (np.sum(weights**2, axis=1) + dropped),
        squared_bias=np.maximum(bias, 0),
        freedom=b.sum(axis=1),
        optimism=4 * s2 * np.sum(1 - b, axis=1, where=block_ends),
    )


class PivotBall(PivotSet):
    """The ball around the coefficients bⱼZⱼ, where b minimises the risk estimate S.

    With s² = σ²/n and B = Σ (1 − bⱼ)²(Zⱼ² − s²), S = s²Σ bⱼ² + B. The published radius has r² = S +
    z√V, for V = 2s⁴Σ (2bⱼ − 1)² + 4s²B₊. `Pivot` has the corrected one.

    References
    ----------
    Beran and Dümbgen (1998), as given in Genovese and Wasserman, Uniform Confidence Sets for
    Nonparametric Regression (talk).
    """

    name = "pivot-ball"
    label = "Pivot ball (smooth fit)"

    modulator: str = Choice(
        "Modulator",
        "Monotone shrinks each cosine no less than the one before; nested keeps the first "
        "few whole. Your own data always get the nested one.",
        {"monotone": "Monotone", "nested": "Nested"},
    ).default("monotone")
    # Unless guarded, the radius has no finite-sample correction. It then covers only curves whose
    # coefficients drop sharply, as a power spectrum's do.
    guarded: bool = True

    def assumptions(self, experiment: Experiment) -> Assumptions:
        note = self.level_caveat(experiment)
        if experiment.estimator:
            return Assumptions(None, note)
        return Assumptions(True, f"It assumes no smoothness. {note}")

    def estimate(self, samples: Samples) -> tuple[Pivot, Array]:
        basis = samples.cosines()
        z, rest = basis.expand(samples.y)
        noise = (
            None if samples.balanced and not samples.freedom.known else samples.sigma**2 / samples.n
        )
        pivot = modulate(z, rest, samples.n, noise, self._monotone(samples))
        return pivot, basis.curves(pivot.estimate)

    def correct(self, pivot: Pivot, samples: Samples) -> Pivot:
        if not self.guarded:
            return pivot
        n, z, noise_freedom = samples.n, pivot.coefficients, samples.freedom
        if samples.balanced and not noise_freedom.known:
            noise_freedom = DegreesOfFreedom(n - n // 2, n - n // 2)
        optimism, candidates = pivot.optimism + samples.absorbed_bias(n * pivot.noise), 1
        # The optimism of monotone shrinkage already allows for the choice that the data made.
        if not self._monotone(samples):
            if samples.balanced and noise_freedom.known:
                optimism += pivot.noise * selection_optimism(z / np.sqrt(pivot.noise)[:, None])
            else:
                candidates = z.shape[1]
        # S bounds the squared bias. Off the regular design, the simultaneous z is margin enough.
        squared_bias = pivot.risk if samples.balanced else pivot.squared_bias
        correction = FiniteSampleCorrection(n, squared_bias, candidates, noise_freedom)
        return replace(pivot, optimism=optimism, correction=correction)

    def build(self, sample: Sample) -> Ball:
        return self.ball(Samples.of(sample))

    def ball(self, samples: Samples) -> Ball:
        pivot, centres = self.shrink(samples)
        radius, freedom = self.radii(pivot).item(), pivot.freedom.item()
        if self._monotone(samples):
            return Ball(samples.x, centres[0], radius, {"effective terms": f"{freedom:.1f}"})
        terms = round(freedom)
        return Ball(
            samples.x, centres[0], radius, {"terms kept": str(terms)}, samples.metric, terms
        )

    def _monotone(self, samples: Samples) -> bool:
        # Under unequal errors the monotone centre is jagged.
        return self.modulator == "monotone" and samples.balanced
