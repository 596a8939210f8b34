"""`pivot-ball`: Beran and Dümbgen's ball around a modulator of the cosine basis."""

from dataclasses import replace

import numpy as np

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import PivotSet, Rows
from bandviz.sets.balls.modulators import modulate
from bandviz.sets.balls.pivot import FiniteSampleCorrection, Pivot
from bandviz.sets.balls.selection import selection_optimism
from bandviz.sets.base import Assumptions
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice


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
