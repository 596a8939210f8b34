"""The band for a fit's slope."""

from dataclasses import dataclass, replace

from bandviz.analysis.diagnostics.slope import SlopeBand
from bandviz.figures.look import Figure, Look
from bandviz.figures.panels.along_x import slope_figure
from bandviz.library.origin import Origin
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.sets.base import Claim


@dataclass(frozen=True, eq=False, repr=False)
class SlopeFit(Result):
    """The table has x, centre, lower and upper. Slopes are per day for dates."""

    band: SlopeBand
    read_from: Result

    @property
    def claim(self) -> Claim:
        return self.band.claim

    def columns(self) -> Columns:
        return dict(self.band.columns())

    def summary(self) -> str:
        return f"{self.band.sentence()}\n{self.claim.text}"

    def origin(self) -> Origin:
        fit = self.read_from.origin()
        title = f"Slope · guarantee: {self.claim.guarantee}"
        return replace(
            fit, title=title, name="slope", call=f"{fit.call}.slope", view={"panel": "slope"}
        )

    def _draw(self, look: Look) -> Figure:
        return slope_figure(self.band, look)
