"""The rates at which theory has a set shrink as n grows."""

from dataclasses import dataclass

from bandviz.model.truths import PriorTruth, Truth
from bandviz.scene import Scene
from bandviz.sets.brownian import BrownianSet
from bandviz.sets.registry import SETS
from bandviz.sets.sniekers import Sniekers, SniekersDesign

# The highest order to which each estimate of c adapts (Theorem 3.2).
_SATURATION = {"likelihood": 1, "risk": 2}


@dataclass(frozen=True)
class Rate:
    label: str
    # Of log size against log n.
    slope: float
    # Whether it bounds the size from below, up to a constant.
    floor: bool = False


def has_brownian_prior(scene: Scene) -> bool:
    """Whether the set lies around the Brownian posterior's mean, and not the spline's."""
    set_type = SETS[scene.set]
    spline = "prior" in set_type.settings and scene.prior == "spline"
    return isinstance(set_type, BrownianSet) and not spline


def has_log_factor(scene: Scene) -> bool:
    """Whether the set's formula multiplies its rate by √log n."""
    return scene.set in (Sniekers.name, SniekersDesign.name)


def theory_rates(scene: Scene, truth: Truth | PriorTruth) -> list[Rate]:
    """The rates that bear on this set and truth; none where the sources give none."""
    set_type, order = SETS[scene.set], truth_order(truth)
    adaptive = [Rate(f"n^(−β/(1+2β)) at β = {order:.3g}", _slope(order))] if order else []
    if set_type.shape == "ball":
        return [Rate("n^(−1/4), the floor for honest balls", -0.25, floor=True), *adaptive]
    if not has_brownian_prior(scene):
        return []
    if not isinstance(scene.c, str):
        return [Rate("n^(−1/4), as c is fixed", -0.25)]
    limit = _SATURATION[scene.c]
    if order and order > limit:
        label = f"n^(−{limit}/{1 + 2 * limit}), as the {scene.c} saturates at β = {limit}"
        return [*adaptive, Rate(label, _slope(limit))]
    return adaptive


def truth_order(truth: Truth | PriorTruth) -> float | None:
    """β where the truth's coefficients are known to fall as j^(−½−β)."""
    if isinstance(truth, PriorTruth):
        return 0.5
    return truth.self_similarity or truth.gaussian_order


def _slope(order: float) -> float:
    return -order / (1 + 2 * order)
