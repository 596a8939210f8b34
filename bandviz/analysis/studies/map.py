"""Coverage over the smoothness α and the self-similarity β of the `series` truth."""

from dataclasses import replace

from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import Simulation
from bandviz.analysis.studies.study import SetupStudy, coverage_columns
from bandviz.analysis.work import Row
from bandviz.model.parameters import ALPHA, BETA
from bandviz.model.truths import SeriesWithCusp
from bandviz.sets.sniekers import Sniekers, theorem_applies
from bandviz.settings.kinds import Number

_HIGHEST_ORDER = 2.0


class CoverageMap(SetupStudy):
    """`map_size` values of each order, evenly up to 2."""

    name = "map"
    label = "Coverage map"

    map_size: int = Number(
        "Cells a side", "Values of α, and of β.", 2, 20, whole=True, display_only=True
    ).default(10)
    # The point that the figure marks.
    alpha: float = ALPHA
    beta: float = BETA

    def keys(self) -> set[str]:
        return self.cells[0].setup.keys() - {"truth"} | set(self.declared())

    @property
    def orders(self) -> list[float]:
        size = self.map_size
        return [round(_HIGHEST_ORDER * step / size, 3) for step in range(1, size + 1)]

    @property
    def points(self) -> list[tuple[float, float]]:
        """Each cell's α and β. β changes slowest, since a new β costs a transform."""
        return [(alpha, beta) for beta in self.orders for alpha in self.orders]

    def setups(self) -> list[Setup]:
        source = self.setup.source
        assert isinstance(source, Simulation)
        truths = (SeriesWithCusp(alpha=alpha, beta=beta) for alpha, beta in self.points)
        return [replace(self.setup, source=replace(source, truth=truth)) for truth in truths]

    @property
    def region_orders(self) -> list[float]:
        """The orders at which the diagonal α = β belongs to Theorem 3.2's region."""
        return [order for order in self.orders if theorem_applies(order, order)]

    def rows(self) -> list[Row]:
        # The effective orders min(α, β) and min(β, α + ½) meet the condition just when α and β do.
        return [
            {"alpha": alpha, "beta": beta, "in_theorem_region": theorem_applies(alpha, beta)}
            | coverage_columns(result)
            for (alpha, beta), result in zip(self.points, self.results(), strict=True)
        ]

    def summary(self) -> str:
        sentences, method = [], self.setup.method
        counted = list(zip(self.points, self.results(), strict=True))
        for inside, where in ((True, "Where α ≥ β > ½,"), (False, "Elsewhere")):
            rates = [r.whole_percent for at, r in counted if r and theorem_applies(*at) == inside]
            if rates:
                sentences.append(f"{where} coverage runs from {min(rates)}% to {max(rates)}%.")
        if isinstance(method, Sniekers) and isinstance(method.c, str):
            scope = "promises coverage tending to 1 in that region, and is silent outside it."
        else:
            sentences.append(self.cells[0].claim.text)
            scope = "is about band (3.4) with c estimated, so here its region is only a landmark."
        return " ".join([*sentences, "Theorem 3.2", scope])
