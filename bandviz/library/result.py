"""The one kind of result: a summary, a table, a figure, and files of either."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bandviz.analysis.setup import Setup
from bandviz.errors import InputError
from bandviz.figures.encode import packed
from bandviz.figures.files import figure_html, figure_image, standalone
from bandviz.figures.look import PALETTES, Figure, Look
from bandviz.figures.units import of_observations
from bandviz.library.tables import Columns, along_x, csv_parts
from bandviz.model.axes import to_moments
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.saving import save_file
from bandviz.scene import Scene
from bandviz.sets.base import Claim

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

FORMATS = ("csv", "svg", "png", "html")


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    scene: Scene
    setup: Setup

    @cached_property
    def sample(self) -> Sample:
        return self.setup.sample()

    @property
    def observations(self) -> Observations | None:
        """None in a simulation."""
        return self.setup.observations

    @abstractmethod
    def columns(self) -> Columns:
        """The table, by heading. Dates are days since 1970."""

    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def _draw(self, look: Look) -> Figure: ...

    def __repr__(self) -> str:
        return self.summary()

    @property
    def claim(self) -> Claim:
        """What the set covers, where, and with what guarantee."""
        return self.setup.method.claim(self.sample)

    def table(self) -> "pd.DataFrame":
        """`columns()` as a data frame, with dates as dates."""
        import pandas as pd

        columns = self.columns()
        if self._dated:
            columns |= {name: to_moments(c) for name, c in columns.items() if along_x(name)}
        return pd.DataFrame(columns)

    def csv(self) -> str:
        return b"".join(self._file("csv")).decode()

    def figure(self, theme: str = "light") -> "go.Figure":
        """A Plotly figure; `theme` is "light" or "dark"."""
        import plotly.graph_objects as go

        figure = go.Figure(packed(self._standalone(theme)))
        # Plotly's toolbar would offer to upload the data.
        return figure.update_layout(template="none", modebar_remove=["sendChartToCloud"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table (.csv) or the figure (.svg, .png, .html)."""
        save_file(path, self._file(file_format(path)))

    def _in_own_x(self, columns: Columns) -> Columns:
        own = self.sample.axes.own
        return {name: own(c) if along_x(name) else c for name, c in columns.items()}

    @property
    def _dated(self) -> bool:
        return bool(self.observations and self.observations.axes.dates)

    def _file(self, kind: str) -> Iterable[bytes]:
        if kind == "csv":
            return csv_parts(self.columns(), self._dated)
        figure = self._standalone("light")
        return [figure_html(figure).encode() if kind == "html" else figure_image(figure, kind)]

    def _standalone(self, theme: str) -> Figure:
        figure = self._draw(look_of(theme))
        return standalone(
            of_observations(figure, self.observations) if self.observations else figure
        )


def look_of(theme: str) -> Look:
    if theme not in PALETTES:
        raise InputError(f"theme must be {' or '.join(PALETTES)}; got {theme!r}.")
    return Look(theme)


def file_format(path: str | os.PathLike[str], endings: Sequence[str] = FORMATS) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in endings:
        listed = " or ".join(f".{ending}" for ending in endings)
        raise InputError(f"Cannot write {os.fspath(path)}: its name must end in {listed}.")
    return kind
