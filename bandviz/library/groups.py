"""A band for each group, and for two groups a band for their difference."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandviz.analysis.groups import Comparison
from bandviz.arrays import Array
from bandviz.figures.groups import groups_figure
from bandviz.figures.look import Figure, Look
from bandviz.library.answers import AnswerTable, in_own_x
from bandviz.library.fit import Fit
from bandviz.library.origin import Origin
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.model.axes import Axes
from bandviz.model.observations import Observations
from bandviz.probes.linear import Span
from bandviz.scene import Scene
from bandviz.scene.model import Data

_COLUMNS = ("x", "centre", "lower", "upper")


@dataclass(frozen=True, eq=False)
class Difference:
    """The second group's curve less the first's, at the x of either within the range of both."""

    name: str
    x: Array
    centre: Array
    lower: Array
    upper: Array
    # The stretches in which the whole band lies above zero, and below.
    above: list[Span]
    below: list[Span]


@dataclass(frozen=True, eq=False, repr=False)
class GroupFits(Result):
    """`groups` holds a `Fit` for each name, and `left_out` the reason for each that has none."""

    comparison: Comparison

    @classmethod
    def of(cls, scene: Scene, data: Observations) -> "GroupFits":
        comparison = Comparison.of(scene.setup(data))
        return cls(scene, comparison.groups[0].setup, comparison)

    @cached_property
    def groups(self) -> dict[str, Fit]:
        return {g.name: Fit(self.scene, g.setup, g.band) for g in self.comparison.groups}

    @property
    def left_out(self) -> dict[str, str]:
        return self.comparison.left_out

    @cached_property
    def difference(self) -> Difference | None:
        """None unless there are two groups, and they share some x."""
        band = self.comparison.difference
        if isinstance(band, str):
            return None
        axes = self._axes_of_two
        name, signs = self.comparison.difference_name, in_own_x(self.comparison.signs(), axes)
        return Difference(name, axes.own(band.x), band.centre, band.lower, band.upper, **signs)

    @cached_property
    def answers(self) -> AnswerTable:
        stretches = {name: fit.answers.stretches[""] for name, fit in self.groups.items()}
        lines = [f"{name}: {fit.answers.sentence}" for name, fit in self.groups.items()]
        if found := self.difference:
            stretches[found.name] = {"above zero": found.above, "below zero": found.below}
        sentence = "\n".join(filter(None, [*lines, self.comparison.sentence()]))
        return AnswerTable(self.scene, self.setup, stretches, sentence, self._draw, self)

    def columns(self) -> Columns:
        bands: dict[str, Fit | Difference] = dict(self.groups)
        if self.difference:
            bands[self.difference.name] = self.difference
        names = np.repeat(np.array(list(bands), object), [len(band.x) for band in bands.values()])
        return {"group": names} | {
            key: np.concatenate([getattr(band, key) for band in bands.values()]) for key in _COLUMNS
        }

    def summary(self) -> str:
        axes = self.sample.axes
        sizes = ", ".join(f"{name!r} ({fit.rows_used:,} rows)" for name, fit in self.groups.items())
        heading = (
            f"{self.setup.method.name} on {axes.y!r} against {'log ' * axes.log}{axes.x!r}, "
            f"by {self.comparison.column!r}: {sizes}"
        )
        claim, remarks = self.comparison.claim(), self.comparison.remarks()
        return "\n".join([heading, claim, *remarks, self.answers.sentence])

    def origin(self) -> Origin:
        one = next(iter(self.groups.values())).origin()
        title = f"{one.title} · by {self.comparison.column}"
        return replace(
            one, title=title, name=f"{one.name} groups", keys=one.keys - {"group_shown", "pin"}
        )

    def _draw(self, look: Look) -> Figure:
        return groups_figure(self.comparison, look)

    @property
    def _axes_of_two(self) -> Axes:
        """Axes that give back the x of both groups exactly."""
        axes = self.sample.axes
        both = np.union1d(*(fit.x for fit in self.groups.values()))
        return replace(axes, written=both) if axes.log else axes


def fit_of(scene: Scene, data: Data) -> Fit | GroupFits:
    """Groups are fitted side by side, except by a ball, which is of one curve."""
    if isinstance(data, Observations) and data.groups and scene.setup(data).method.shape == "band":
        return GroupFits.of(scene, data)
    return Fit.of(scene, data)
