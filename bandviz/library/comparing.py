"""Several sets on the user's own data."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from bandviz.analysis.studies.on_data import Entry, SetsOnData
from bandviz.analysis.studies.study import SIZE_NAMES
from bandviz.analysis.work import Row
from bandviz.errors import InputError
from bandviz.figures.look import Figure, Look
from bandviz.figures.studies.on_data import picture_grid, size_figures
from bandviz.figures.studies.thumbnail import thumbnail
from bandviz.figures.units import of_observations
from bandviz.library.arguments import resolve, warn_of_unused, with_non_defaults
from bandviz.library.fit import Fit
from bandviz.library.origin import Origin, partial_note
from bandviz.library.result import Result
from bandviz.library.tables import Columns, rows_columns
from bandviz.reading.loading import Loaded
from bandviz.sets.base import Claim


@dataclass(frozen=True, eq=False, repr=False)
class ComparisonResult(Result):
    """A row for each set: its size and claim, or why it is refuted or withheld."""

    work: SetsOnData

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """The sets that are not withheld, by name."""
        return {
            setup.method.name: Fit(self.scene, setup, setup.method.build(setup.sample()))
            for setup, entry in zip(self.work.setups, self.work.entries(), strict=True)
            if not entry.withheld
        }

    @property
    def claim(self) -> Claim:
        raise InputError("Each set here has its own claim: see the table.")

    def columns(self) -> Columns:
        return rows_columns(self.work.rows())

    def summary(self) -> str:
        lines = [
            f"{_title(entry)}. {entry.refuted or entry.claim.text}"
            if entry.claim
            else entry.withheld
            for entry in self.work.entries()
        ]
        return "\n".join([*filter(None, lines), self.work.summary()])

    def origin(self) -> Origin:
        return Origin(
            self.scene,
            self.setup,
            "Sets on the same data",
            "sets",
            self.work.keys(),
            "bandviz.compare({data}{settings})",
            page="compare",
            note=partial_note(self.work),
        )

    def _draw(self, look: Look) -> Figure:
        assert self.observations
        pictures = [
            (_title(entry), thumbnail(fit.sample, fit.region, self.scene, look))
            for entry in self.work.entries()
            if (fit := self.fits.get(entry.method.name))
        ]
        if not pictures:
            return size_figures(self.work, look)[0]
        return picture_grid([(t, of_observations(f, self.observations)) for t, f in pictures], look)

    def _in_own_units(self, figure: Figure) -> Figure:
        # Each picture is in the user's units already.
        return figure

    def _rows(self) -> list[Row]:
        return self.work.rows()


def _title(entry: Entry) -> str:
    size = f"{SIZE_NAMES[entry.method.shape].removeprefix('mean ')} {entry.size or 0:.3g}"
    return f"{entry.method.name}: {'refuted' if entry.refuted else size}"


def compare(
    x: ArrayLike | Loaded,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    sets: str | Iterable[str] = "all",
    level: float = 0.95,
    **settings: Any,
) -> ComparisonResult:
    """Build several sets on the same data. `SetComparison` counts their coverage in a simulation.

    Parameters
    ----------
    x, y, error
        The data, as `fit` takes them.
    sets : str or list of str, default "all"
        The sets to build.
    level : float, default 0.95
        The confidence or credibility.
    **settings
        Any other key of links and flags. One that cannot affect the result gets a warning.

    Returns
    -------
    ComparisonResult

    Examples
    --------
    >>> list(bandviz.compare(bandviz.example(), sets="local,sniekers").fits)
    ['local']
    """
    scene, data = resolve(x, y, error, None, with_non_defaults(settings, sets=sets, level=level))
    work = scene.plan(SetsOnData, data)
    warn_of_unused(scene, work.keys())
    return ComparisonResult(scene, scene.setup(data), work.run())
