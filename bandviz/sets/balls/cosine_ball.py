"""`pivot-ball`: Beran and Dümbgen's ball around a modulator of the cosine basis."""

from dataclasses import replace

import numpy as np
from scipy import optimize

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import PivotSet, Rows
from bandviz.sets.balls.pivot import FiniteSampleCorrection, Pivot, selection_optimism
from bandviz.sets.base import Assumptions
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice


def monotone_shrinkage(squares: Array, noise: Array) -> Array:
    """The weighted isotonic regression of 1 − s²/Z², clipped.

    It pools the same blocks as the plain one of Z², which is safe where Z = 0.
    """
    pooled = np.array([optimize.isotonic_regression(row, increasing=False).x for row in squares])
    return np.asarray(1 - noise[:, None] / np.maximum(pooled, noise[:, None]))


def nested_shrinkage(squares: Array, noise: Array) -> Array:
    """Keep the first K ≥ 1 terms: each one lowers the estimated risk by Z² − 2s²."""
    # The first term is always kept, and a large offset in it would swamp the sums.
    gain = np.pad(np.cumsum(squares[:, 1:] - 2 * noise[:, None], axis=1), ((0, 0), (1, 0)))
    return np.asarray(np.arange(squares.shape[1]) <= gain.argmax(axis=1)[:, None], dtype=float)


def modulate(z: Array, rest: Array, n: int, noise: Array | None, monotone: bool) -> Pivot:
    """Shrink the leading coefficients `z` (R, K); the other n − K, with sum of squares `rest`, go.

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
    name = "pivot-ball"
    label = "Smooth-fit ball (cosine pivot)"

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

    def estimate(self, rows: Rows) -> tuple[Pivot, Array]:
        basis = rows.cosines()
        z, rest = basis.expand(rows.y)
        noise = None if rows.balanced and not rows.freedom.known else rows.sigma**2 / rows.n
        pivot = modulate(z, rest, rows.n, noise, self._monotone(rows))
        return pivot, basis.curves(pivot.estimate)

    def correct(self, pivot: Pivot, rows: Rows) -> Pivot:
        if not self.guarded:
            return pivot
        n, z, noise_freedom = rows.n, pivot.coefficients, rows.freedom
        if rows.balanced and not noise_freedom.known:
            noise_freedom = DegreesOfFreedom(n - n // 2, n - n // 2)
        optimism, candidates = pivot.optimism + rows.absorbed_bias(n * pivot.noise), 1
        # The optimism of monotone shrinkage already allows for the choice that the data made.
        if not self._monotone(rows):
            if rows.balanced and noise_freedom.known:
                optimism += pivot.noise * selection_optimism(z / np.sqrt(pivot.noise)[:, None])
            else:
                candidates = z.shape[1]
        # S bounds the squared bias. Off the regular design the larger z leaves room enough.
        squared_bias = pivot.risk if rows.balanced else pivot.squared_bias
        correction = FiniteSampleCorrection(n, squared_bias, candidates, noise_freedom)
        return replace(pivot, optimism=optimism, correction=correction)

    def build(self, sample: Sample) -> Ball:
        return self.ball(Rows.of(sample))

    def ball(self, rows: Rows) -> Ball:
        pivot, centres = self.shrink(rows)
        radius, freedom = self.radii(pivot).item(), pivot.freedom.item()
        if self._monotone(rows):
            return Ball(rows.x, centres[0], radius, {"effective terms": f"{freedom:.1f}"})
        terms = round(freedom)
        return Ball(rows.x, centres[0], radius, {"terms kept": str(terms)}, rows.metric, terms)

    def _monotone(self, rows: Rows) -> bool:
        # Under unequal errors the monotone centre is jagged.
        return self.modulator == "monotone" and rows.balanced
