"""`pivot-ball`: Beran and Dümbgen's ball around a modulator of the cosine basis."""

from bandviz.arrays import Array
from bandviz.model.experiment import Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.balls.base import PivotSet, Rows, scene_radius
from bandviz.sets.balls.modulators import modulate
from bandviz.sets.balls.pivot import Guard, Pivot
from bandviz.sets.base import Assumptions
from bandviz.model.freedom import Doubt
from bandviz.sets.results import Ball


class PivotBall(PivotSet):
    name = "pivot-ball"
    label = "Pivot ball (cosines)"
    settings = ("level", "modulator", "radius", "surface")
    needs_regular = None

    def assumptions(self, scene: Scene, experiment: Experiment) -> Assumptions:
        if experiment.estimate_noise:
            return Assumptions(
                None, "Estimating the noise assumes that the curve's finest detail is negligible."
            )
        return Assumptions(
            True, "It assumes no smoothness, but the level is a limit: at this n it may fall short."
        )

    def shrink(self, scene: Scene, rows: Rows) -> tuple[Pivot, Array]:
        basis, n, monotone = rows.cosines(), rows.n, _monotone(scene, rows)
        z, rest = basis.expand(rows.y)
        own_estimate = rows.regular and not rows.sigma_known
        pivot = modulate(z, rest, n, None if own_estimate else rows.sigma**2 / n, monotone)
        if own_estimate or not rows.regular:
            doubt = Doubt(n - n // 2, n - n // 2) if own_estimate else rows.doubt
            # For monotone shrinkage, Stein's lemma has already paid for the choice.
            guard = Guard(n, 1 if monotone else z.shape[1], doubt)
            pivot = pivot.guarded(guard, rows.hidden_bias(n * pivot.noise))
        return pivot, basis.curves(pivot.estimate)

    def build(self, scene: Scene, sample: Sample) -> Ball:
        rows = Rows.of(sample)
        pivot, centres = self.shrink(scene, rows)
        radius, freedom = scene_radius(scene, pivot).item(), pivot.freedom.item()
        if _monotone(scene, rows):
            return Ball(sample.x, centres[0], radius, {"effective terms": f"{freedom:.1f}"})
        terms = round(freedom)
        return Ball(sample.x, centres[0], radius, {"terms kept": str(terms)}, rows.metric, terms)


def _monotone(scene: Scene, rows: Rows) -> bool:
    # Under unequal errors the monotone centre is jagged.
    return scene.modulator == "monotone" and rows.regular
