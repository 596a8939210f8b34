"""The answers that are read from a band, in the user's own x."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bandviz.figures.look import Figure, Look
from bandviz.library.origin import Origin
from bandviz.library.result import Result
from bandviz.library.tables import Columns
from bandviz.model.axes import Axes
from bandviz.probes.linear import Span

# For each kind of answer, its stretches of x.
Stretches = Mapping[str, list[Span]]


@dataclass(frozen=True, eq=False, repr=False)
class AnswerTable(Result):
    """A row for each stretch. All are right whenever their band covers."""

    # By the group's name, which is empty where there are no groups.
    stretches: Mapping[str, Stretches]
    sentence: str
    picture: Callable[[Look], Figure]
    read_from: Result

    def columns(self) -> Columns:
        rows = [
            (group, kind, *span)
            for group, found in self.stretches.items()
            for kind, spans in found.items()
            for span in spans
        ]
        types = {"group": object, "answer": str, "x_from": float, "x_to": float}
        columns: Columns = {
            name: np.array([row[i] for row in rows], kind)
            for i, (name, kind) in enumerate(types.items())
        }
        return {name: c for name, c in columns.items() if name != "group" or any(self.stretches)}

    def summary(self) -> str:
        return self.sentence

    def origin(self) -> Origin:
        band = self.read_from.origin()
        return replace(band, name=f"answers {band.name}", call=f"{band.call}.answers")

    def _draw(self, look: Look) -> Figure:
        return self.picture(look)


def in_own_x(stretches: Stretches, axes: Axes) -> dict[str, list[Span]]:
    return {
        kind: [(start, end) for start, end in axes.own(spans).tolist()]
        for kind, spans in stretches.items()
    }
