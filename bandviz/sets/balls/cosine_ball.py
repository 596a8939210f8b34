"""`pivot-ball`: Beran and Dümbgen's ball around a modulator of the cosine basis."""

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.freedom import DegreesOfFreedom
from bandviz.model.sample import Sample
from bandviz.sets.balls.base import PivotSet, Rows
from bandviz.sets.balls.modulators import modulate
from bandviz.sets.balls.pivot import Guard, Pivot
from bandviz.sets.base import Assumptions
from bandviz.sets.results import Ball
from bandviz.settings.kinds import Choice


class PivotBall(PivotSet):
    name = "pivot-ball"
    label = "Pivot ball (cosines)"

    modulator: str = Choice(
        "Modulator",
        "Monotone shrinks each cosine no less than the one before; nested keeps the first "
        "few whole. Your own data always get the nested one.",
        {"monotone": "Monotone", "nested": "Nested"},
    ).default("monotone")
    # Unless guarded, the radius ignores that the data chose the number of terms. It then covers
    # only curves whose coefficients drop sharply, as a power spectrum's do.
    guarded: bool = True

    def assumptions(self, experiment: Experiment) -> Assumptions:
        if experiment.estimator:
            return Assumptions(
                None, "Estimating the noise assumes that the curve's finest detail is negligible."
            )
        return Assumptions(
            True, "It assumes no smoothness, but the level is a limit: at this n it may fall short."
        )

    def shrink(self, rows: Rows) -> tuple[Pivot, Array]:
        basis, n, monotone = rows.cosines(), rows.n, self._monotone(rows)
        z, rest = basis.expand(rows.y)
        own_estimate = rows.balanced and not rows.freedom.known
        pivot = modulate(z, rest, n, None if own_estimate else rows.sigma**2 / n, monotone)
        if self.guarded and (own_estimate or not rows.balanced):
            noise_freedom = (
                DegreesOfFreedom(n - n // 2, n - n // 2) if own_estimate else rows.freedom
            )
            # For monotone shrinkage, Stein's lemma has already paid for the choice.
            guard = Guard(n, 1 if monotone else z.shape[1], noise_freedom)
            pivot = pivot.guarded(guard, rows.hidden_bias(n * pivot.noise))
        return pivot, basis.curves(pivot.estimate)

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
