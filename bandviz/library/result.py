"""A set together with the data and the settings that it came from."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bandviz.arrays import Array, Index
from bandviz.model.observations import Observations
from bandviz.errors import InputError
from bandviz.figures.encode import packed
from bandviz.figures.files import figure_html, figure_image, standalone
from bandviz.figures.look import PALETTES, Figure, Look
from bandviz.figures.sets import set_figure
from bandviz.figures.units import of_observations
from bandviz.library.tables import Columns, along_x, csv_parts
from bandviz.model.axes import to_moments
from bandviz.model.sample import Sample
from bandviz.saving import save_file
from bandviz.scene import Scene
from bandviz.sets.base import Claim
from bandviz.sets.registry import SETS
from bandviz.sets.results import Ball, Band

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

FORMATS = ("csv", "svg", "png", "html")


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """What the library's results share: a figure, a table, and files of either."""

    scene: Scene
    sample: Sample
    # None in a simulation.
    observations: Observations | None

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
        return SETS[self.scene.set].claim(self.scene, self.sample)

    def table(self) -> "pd.DataFrame":
        """`columns()` as a data frame, with dates as dates."""
        import pandas as pd

        columns = self.columns()
        if self.sample.axes.dates:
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

    def _file(self, kind: str) -> Iterable[bytes]:
        if kind == "csv":
            return csv_parts(self.columns(), self.sample.axes.dates)
        figure = self._standalone("light")
        return [figure_html(figure).encode() if kind == "html" else figure_image(figure, kind)]

    def _standalone(self, theme: str) -> Figure:
        if theme not in PALETTES:
            raise InputError(f"theme must be {' or '.join(PALETTES)}; got {theme!r}.")
        figure = self._draw(Look(theme))
        return standalone(
            of_observations(figure, self.observations) if self.observations else figure
        )


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """A band or a ball. On your own data, its arrays have one entry for each distinct x."""

    region: Band | Ball

    @classmethod
    def of(cls, scene: Scene, sample: Sample, observations: Observations | None = None) -> "Fit":
        set_type = SETS[scene.set]
        set_type.check(scene, sample.n, sample.regular)
        return cls(scene, sample, observations, set_type.build(scene, sample))

    @property
    def x(self) -> Array:
        """Ascending; dates are days since 1970."""
        return self.region.x[self._reported]

    @property
    def centre(self) -> Array:
        return self.region.centre[self._reported]

    @property
    def lower(self) -> Array:
        return self._edge(self.band.lower)

    @property
    def upper(self) -> Array:
        return self._edge(self.band.upper)

    @property
    def radius(self) -> float:
        return self.ball.radius

    @property
    def c(self) -> float | None:
        """The prior's scale, for the sets that have one."""
        return self.region.c if isinstance(self.region, Band) else None

    @property
    def refuted(self) -> str | None:
        """Why the data refute the band's assumption, if they do. Its edges are then NaN."""
        return self.region.refuted if isinstance(self.region, Band) else None

    @property
    def rows_used(self) -> int:
        return self.observations.rows_used if self.observations else self.sample.n

    @property
    def rows_dropped(self) -> int:
        return self.observations.rows_dropped if self.observations else 0

    @property
    def band(self) -> Band:
        if not isinstance(self.region, Band):
            raise InputError(f"{self.scene.set} is a ball: it has a radius, and no edges.")
        return self.region

    @property
    def ball(self) -> Ball:
        if not isinstance(self.region, Ball):
            raise InputError(f"{self.scene.set} is a band; fit a ball, such as set='pivot-ball'.")
        return self.region

    def columns(self) -> Columns:
        columns = {"x": self.x, "centre": self.centre}
        if isinstance(self.region, Ball):
            return columns | {"radius": np.full(len(self.x), self.radius)}
        return columns | {"lower": self.lower, "upper": self.upper}

    def summary(self) -> str:
        size = "radius" if isinstance(self.region, Ball) else "mean half-width"
        facts = [f"refuted: {self.refuted}" if self.refuted else f"{size} {self.region.size:.4g}"]
        facts += [] if self.c is None else [f"c = {self.c:.4g}"]
        facts += [f"{label} {value}" for label, value in self.region.facts.items()]
        rows = f"{self.rows_used:,} points"
        if self.observations:
            axes = self.sample.axes
            rows = (
                f"{axes.y!r} against {axes.x!r}, {self.rows_used:,} rows used "
                f"({self.sample.n:,} distinct x), {self.rows_dropped:,} dropped"
            )
        facts.append(f"guarantee: {self.claim.guarantee}")
        return "\n".join([f"{self.scene.set} on {rows}", "; ".join(facts), self.claim.text])

    def _draw(self, look: Look) -> Figure:
        return set_figure(self.sample, self.region, self.scene, look)

    def _edge(self, values: Array) -> Array:
        return np.full(len(self.x), np.nan) if self.refuted else values[self._reported]

    @cached_property
    def _reported(self) -> slice | Index:
        return slice(None) if self.sample.regular else np.searchsorted(self.region.x, self.sample.x)


def file_format(path: str | os.PathLike[str]) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        endings = ", ".join(f".{ending}" for ending in FORMATS)
        raise InputError(f"Cannot write {os.fspath(path)}: its name must end in one of {endings}.")
    return kind
