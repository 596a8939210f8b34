"""The rates at which theory has a set shrink as n grows."""

from dataclasses import dataclass

from bandviz.model.truths import PriorTruth, Truth
from bandviz.priors.registry import Brownian
from bandviz.sets.base import Method
from bandviz.sets.bayesian import BayesianBand
from bandviz.sets.sniekers import ConstantWidthBand

# The highest order to which each estimate of c adapts (Theorem 3.2).
_SATURATION = {"likelihood": 1, "risk": 2}


@dataclass(frozen=True)
class Rate:
    label: str
    # The slope of log size against log n.
    slope: float
    # Whether it bounds the size from below, up to a constant.
    floor: bool = False


def has_log_factor(method: Method) -> bool:
    """Whether the set's formula multiplies its rate by √log n."""
    return isinstance(method, ConstantWidthBand)


def theory_rates(method: Method, truth: Truth | PriorTruth) -> list[Rate]:
    """The rates that bear on this set and truth; none where the sources give none."""
    order = truth_order(truth)
    adaptive = [Rate(f"n^(−β/(1+2β)) at β = {order:.3g}", _slope(order))] if order else []
    if method.shape == "ball":
        return [Rate("n^(−1/4), the floor for honest balls", -0.25, floor=True), *adaptive]
    if not (isinstance(method, BayesianBand) and isinstance(method.assumed_prior(), Brownian)):
        return []
    if not isinstance(method.c, str):
        return [Rate("n^(−1/4), as c is fixed", -0.25)]
    limit = _SATURATION[method.c]
    if order and order > limit:
        label = f"n^(−{limit}/{1 + 2 * limit}), as the {method.c} saturates at β = {limit}"
        return [*adaptive, Rate(label, _slope(limit))]
    return adaptive


def truth_order(truth: Truth | PriorTruth) -> float | None:
    """β where the truth's coefficients are known to fall as j^(−½−β)."""
    if isinstance(truth, PriorTruth):
        return 0.5
    return truth.self_similarity or truth.gaussian_order


def _slope(order: float) -> float:
    return -order / (1 + 2 * order)
