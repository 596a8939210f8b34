"""Coverage over the smoothness α and the self-similarity β of the `series` truth."""

from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from bandviz.sets.sniekers import Sniekers, theorem_applies
from bandviz.analysis.runner import Row
from bandviz.analysis.studies.study import Cell, Study, coverage_columns

_HIGHEST_ORDER = 2.0


class CoverageMap(Study):
    """`scene.map_size` values of each order, evenly up to 2. Cells run through α, then β."""

    def __init__(self, scene: Scene) -> None:
        SETS[scene.set].check(scene, scene.n)
        size = scene.map_size
        self.orders = [round(_HIGHEST_ORDER * step / size, 3) for step in range(1, size + 1)]
        # β outermost: a new β costs a transform, and a new α next to nothing.
        cells = [
            Cell(scene.replace(truth="series", alpha=alpha, beta=beta))
            for beta in self.orders
            for alpha in self.orders
        ]
        super().__init__(scene, cells)

    @property
    def region_orders(self) -> list[float]:
        """The orders at which the diagonal α = β belongs to Theorem 3.2's region."""
        return [order for order in self.orders if theorem_applies(order, order)]

    def rows(self) -> list[Row]:
        return [
            {"alpha": cell.scene.alpha, "beta": cell.scene.beta, "in_theorem_region": _inside(cell)}
            | coverage_columns(result)
            for cell, result in zip(self.cells, self.results(), strict=True)
        ]

    def summary(self) -> str:
        sentences = []
        for inside, where in ((True, "Where α ≥ β > ½,"), (False, "Elsewhere")):
            rates = [
                result.whole_percent for cell, result in self.counted() if _inside(cell) == inside
            ]
            if rates:
                sentences.append(f"{where} coverage runs from {min(rates)}% to {max(rates)}%.")
        if self.scene.set == Sniekers.name and isinstance(self.scene.c, str):
            scope = "promises coverage tending to 1 in that region, and is silent outside it."
        else:
            sentences.append(self.cells[0].claim.text)
            scope = "is about band (3.4) with c estimated, so here its region is only a landmark."
        return " ".join([*sentences, "Theorem 3.2", scope])


def _inside(cell: Cell) -> bool:
    # The effective orders min(α, β) and min(β, α + ½) meet the condition just when α and β do.
    return theorem_applies(cell.scene.alpha, cell.scene.beta)
