"""The prior scale that the local band chooses along x."""

from functools import cached_property

from bandviz.analysis.diagnostics.base import Diagnostic
from bandviz.analysis.work import Row, rows_of
from bandviz.arrays import Array
from bandviz.model.sample import Sample
from bandviz.priors.local.envelope import LocalFit
from bandviz.sets.local import Local


class LocalScale(Diagnostic):
    """The c_i of each step between neighbouring points, on the shown sample."""

    name = "local-scale"
    label = "Choice of c along x"
    simulates = False

    @cached_property
    def sample(self) -> Sample:
        return self.setup.sample()

    @cached_property
    def _fit(self) -> LocalFit:
        assert isinstance(self.method, Local)
        return self.method.fit(self.sample)

    @property
    def x(self) -> Array:
        return (self.sample.x[:-1] + self.sample.x[1:]) / 2

    @property
    def scales(self) -> Array:
        return self._fit.scales.ravel()

    @property
    def typical(self) -> float:
        return self._fit.typical.item()

    def rows(self) -> list[Row]:
        return rows_of({"x": self.sample.axes.own(self.x), "c": self.scales})

    def summary(self) -> str:
        top = self.scales.argmax()
        return (
            f"The band lets the curve move fastest near x = {self.sample.x_text(self.x[top])}, "
            f"where c is {self.scales[top] / self.typical:,.1f} times its typical value of "
            f"{self.typical:.3g}. Where c is large, it smooths less and is wider."
        )
