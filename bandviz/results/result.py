"""The one kind of result: a summary, a table, a figure, and files of either."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from bandviz.errors import InputError
from bandviz.model.axes import to_moments
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.plotting.files import figure_html, figure_images, image_file, packed
from bandviz.plotting.look import PALETTES, Figure, Look
from bandviz.plotting.sheet import SIZES, Size, size_of, standalone
from bandviz.plotting.units import of_observations
from bandviz.results.origin import Origin
from bandviz.results.tables import Columns, Row, along_x, csv_parts, rows_csv
from bandviz.saving import save_file
from bandviz.scene import Scene
from bandviz.scene.setup import Setup
from bandviz.sets.base import Claim

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


FORMATS = ("csv", "pdf", "svg", "png", "html")


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    scene: Scene
    setup: Setup

    formats: ClassVar[tuple[str, ...]] = FORMATS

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

    def acting(self) -> set[str]:
        """The settings that decide this result."""
        return self.setup.keys()

    def warn_of_unused(self, *also_used: str) -> Self:
        self.scene.warn_of_unused({*self.acting(), *also_used})
        return self

    def draw(self, look: Look) -> Figure:
        """The picture as a page shows it, in the user's own units."""
        return self._in_own_units(self._draw(look))

    @abstractmethod
    def origin(self) -> Origin:
        """The settings and the call that it came from, which title and name its files."""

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

    def csv(self, scene: bool = False) -> str:
        """With `scene`, a last column holds the link to the settings, in its first row."""
        return b"".join(self._csv(scene)).decode()

    def figure(self, theme: str = "light") -> "go.Figure":
        """A Plotly figure; `theme` is "light" or "dark"."""
        import plotly.graph_objects as go

        if theme not in PALETTES:
            raise InputError(f"theme must be {' or '.join(PALETTES)}; got {theme!r}.")
        figure = go.Figure(packed(self.sheets("html", Look(theme), SIZES["slide"])[0]))
        # Plotly's toolbar would offer to upload the data.
        return figure.update_layout(template="none", modebar_remove=["sendChartToCloud"])

    def save(self, path: str | os.PathLike[str], size: str = "slide", scene: bool = False) -> None:
        """Write the table (.csv) or the figure (.pdf, .svg, .png, .html).

        An image's `size` is "slide" or "paper". For `scene`, see `csv`.
        """
        kind, chosen = file_format(path, self.formats), size_of(size)
        save_file(path, self._csv(scene) if kind == "csv" else [self._image(kind, chosen)])

    def sheets(self, kind: str, look: Look, size: Size) -> list[Figure]:
        """The figure for a file of this `kind`, or an animation's frames, with title and key."""
        if kind not in self.formats:
            raise InputError(f"This cannot be saved as .{kind}.")
        figure, origin = self.draw(look), self.origin()
        return [standalone(figure, origin.title, origin.facts(), look, size)]

    def _in_own_units(self, figure: Figure) -> Figure:
        return of_observations(figure, self.observations) if self.observations else figure

    def _in_own_x(self, columns: Columns) -> Columns:
        own = self.sample.axes.own
        return {name: own(c) if along_x(name) else c for name, c in columns.items()}

    @property
    def _dated(self) -> bool:
        return bool(self.observations and self.observations.axes.dates)

    def _rows(self) -> list[Row] | None:
        """The table as rows, where it has cells that no array of numbers can hold."""
        return None

    def _csv(self, scene: bool) -> Iterable[bytes]:
        rows = self._rows()
        record = self.origin().record() if scene else {}
        return rows_csv(rows, record) if rows else csv_parts(self.columns(), self._dated, record)

    def _image(self, kind: str, size: Size) -> bytes:
        figures = self.sheets(kind, Look(), size)
        if kind == "html":
            return figure_html(figures[0]).encode()
        return image_file(figure_images(figures, kind, size), kind, size, float(self.scene.speed))


def file_format(path: str | os.PathLike[str], endings: Sequence[str] = FORMATS) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in endings:
        listed = " or ".join(f".{ending}" for ending in endings)
        raise InputError(f"Cannot write {os.fspath(path)}: its name must end in {listed}.")
    return kind
