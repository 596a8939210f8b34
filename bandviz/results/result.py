"""The one kind of result: a summary, a table, a figure, and files of either."""

import io
import os
import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import cloudpickle

from bandviz.errors import InputError
from bandviz.model.axes import to_moments
from bandviz.model.observations import Observations
from bandviz.model.sample import Sample
from bandviz.plotting.files import figure_html, figure_images, image_file, packed
from bandviz.plotting.look import PALETTES, PLOT_CONFIG, Figure, Look
from bandviz.plotting.on_matplotlib import as_label, new_axes, plot_band, plot_chart
from bandviz.plotting.sheet import SIZES, Captions, Size, size_of, standalone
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
    from matplotlib.axes import Axes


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

    def __reduce__(self) -> tuple[Any, ...]:
        """A result holds closures, such as its truth, which the standard pickle cannot carry."""
        file = io.BytesIO()
        _ResultPickler(file).dump(self)
        return pickle.loads, (file.getvalue(),)

    def __copy__(self) -> Self:
        shallow = object.__new__(type(self))
        vars(shallow).update(vars(self))
        return shallow

    @property
    def claim(self) -> Claim:
        """What the set covers, where, and with what guarantee."""
        return self.setup.method.claim(self.sample)

    def table(self) -> "pd.DataFrame":
        """`columns()` as a data frame, with dates as dates."""
        return self._frame(self.columns())

    def _frame(self, columns: Columns) -> "pd.DataFrame":
        import pandas as pd

        if self._dated:
            columns |= {name: to_moments(c) for name, c in columns.items() if along_x(name)}
        return pd.DataFrame(columns)

    def csv(self, scene: bool = False) -> str:
        """With `scene`, a last column holds the link to the settings, in its first row."""
        return b"".join(self._csv(scene)).decode()

    def figure(self, theme: str = "light", **captions: str | None) -> "go.Figure":
        """A Plotly figure; `theme` is "light" or "dark". For the `captions`, see `save`."""
        import plotly.graph_objects as go

        if theme not in PALETTES:
            raise InputError(f"theme must be {' or '.join(PALETTES)}; got {theme!r}.")
        (sheet,) = self.sheets("html", Look(theme), SIZES["slide"], _captions(captions))
        figure = go.Figure(packed(sheet))
        # Plotly's toolbar would offer to upload the data.
        return figure.update_layout(template="none", modebar_remove=["sendChartToCloud"])

    def plot(self, ax: "Axes | None" = None, **line: Any) -> "Axes":
        """Draw on Matplotlib's `ax`, or on new axes: the data, the band and the axes' names.

        Keywords such as `color` and `label` go to the line.
        """
        ax = ax or new_axes()
        self._plot(ax, line)
        return ax

    def save(
        self,
        path: str | os.PathLike[str],
        size: str = "slide",
        scene: bool = False,
        **captions: str | None,
    ) -> None:
        """Write the table (.csv) or the figure (.pdf, .svg, .png, .html).

        Parameters
        ----------
        path : str or path
            Its ending chooses the format.
        size : {"slide", "paper"}
            What an image is for.
        scene : bool, default False
            Give a table a last column with the link to the settings.
        **captions
            `title`, `xlabel` and `ylabel` replace a figure's own; "" or None leaves one out.
        """
        kind, chosen, own = file_format(path, self.formats), size_of(size), _captions(captions)
        save_file(path, self._csv(scene) if kind == "csv" else [self._image(kind, chosen, own)])

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        """In a notebook it shows its figure, with the viewer that comes with Plotly."""
        figure = self.figure().to_plotly_json() | {"config": PLOT_CONFIG}
        return {"application/vnd.plotly.v1+json": figure, "text/plain": self.summary()}

    def _plot(self, ax: "Axes", line: dict[str, Any]) -> None:
        plot_chart(ax, self.draw(Look()), **line)

    def _plot_band(self, ax: "Axes", line: dict[str, Any], y_name: str = "") -> None:
        """For a table of a band. It comes with the data, unless its y has a name of its own."""
        rows, axes = self.observations or self.sample, self.sample.axes
        x = to_moments(rows.x) if axes.dates else axes.own(rows.x)
        plot_band(ax, self.table(), None if y_name else (x, rows.y), **line)
        ax.set(xlabel=as_label(axes.x), ylabel=as_label(y_name or axes.y))
        if axes.zero_at is not None:
            # A logarithmic axis would leave out the control at 0.
            ax.set_xscale("symlog", linthresh=float(axes.own(rows.x[rows.x > axes.zero_at].min())))
        elif axes.log:
            ax.set_xscale("log")

    def sheets(self, kind: str, look: Look, size: Size, own: Captions) -> list[Figure]:
        """The figure for a file of this `kind`, or an animation's frames, with title and key."""
        if kind not in self.formats:
            raise InputError(f"This cannot be saved as .{kind}.")
        figure, origin = self.draw(look), self.origin()
        return [standalone(figure, origin.title, origin.facts(), look, size, own)]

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

    def _image(self, kind: str, size: Size, own: Captions) -> bytes:
        figures = self.sheets(kind, Look(), size, own)
        if kind == "html":
            return figure_html(figures[0]).encode()
        return image_file(figure_images(figures, kind, size), kind, size, float(self.scene.speed))


class _ResultPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, part: object) -> Any:
        if isinstance(part, Result):
            return object.__new__, (type(part),), vars(part)
        if hasattr(type(part), "cache_clear"):
            # A cached function goes without its cache.
            return partial, (vars(part)["__wrapped__"],)
        return super().reducer_override(part)


def _captions(given: Mapping[str, str | None]) -> Captions:
    return Captions(**{name: str(text or "") for name, text in given.items()})


def file_format(path: str | os.PathLike[str], endings: Sequence[str] = FORMATS) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in endings:
        listed = " or ".join(f".{ending}" for ending in endings)
        raise InputError(f"Cannot write {os.fspath(path)}: its name must end in {listed}.")
    return kind
