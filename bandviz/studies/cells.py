"""The coverage of each of several setups, on the same replicates."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import ClassVar, Self

from bandviz.coverage.rate import MEASURES, Coverage, coverage_task
from bandviz.coverage.runner import Task
from bandviz.coverage.study import Study
from bandviz.errors import InputError, in_keys
from bandviz.results.tables import Row
from bandviz.scene.setup import Setup
from bandviz.sets.base import Assumptions, Claim, Method
from bandviz.sets.requirements import assess
from bandviz.sets.results import Band


@dataclass(frozen=True, eq=False)
class Cell:
    setup: Setup
    # Whether a set that may refuse its sample is built once, so that it stops no other cell.
    tried: bool = False
    # Why its count was given up.
    failure: str | None = None

    @property
    def method(self) -> Method:
        return self.setup.method

    @cached_property
    def unavailable(self) -> str | None:
        """Why the set cannot run here."""
        try:
            self.setup.source.check(self.method)
            if self.tried and self.method.may_refuse:
                self.method.build(self.setup.sample())
        except InputError as error:
            return error.message
        return self.failure

    @cached_property
    def claim(self) -> Claim:
        return self.method.claim(self.setup.sample())

    @cached_property
    def assumptions(self) -> Assumptions:
        return assess(self.method, self.setup.experiment())

    @cached_property
    def scope(self) -> str:
        """A clause on the part of the curve that a band leaves out, if it does."""
        sample = self.setup.sample()
        band = self.method.build(sample)
        if not isinstance(band, Band) or band.judged.sum() == len(sample.grid):
            return ""
        if band.claimed_from is not None:
            return f", but it skips the first {band.claimed_from:.0%} of the curve"
        return ", judged at the design points only" if band.judged.sum() <= sample.n else ""

    def terms(self) -> Row:
        """What the set promises here, or why it cannot run."""
        if self.unavailable:
            blank = dict.fromkeys(["guarantee", "target", "assumptions_hold"])
            return blank | {"unavailable": in_keys(self.unavailable)}
        return {
            "guarantee": self.claim.guarantee.value,
            "target": self.claim.target,
            "assumptions_hold": self.assumptions.hold,
            "unavailable": None,
        }


# A cell keeps its claim from one step of a study to the next.
shared_cell = lru_cache(maxsize=512)(Cell)


class CellStudy(Study):
    page = "compare"
    chosen_by = "study"
    takes_data = False
    tries_cells: ClassVar[bool] = False

    @property
    def overridden(self) -> Set[str]:
        # It judges every replicate, and shows none.
        return super().overridden | {"replicate"}

    def setups(self) -> list[Setup]:
        raise NotImplementedError

    @cached_property
    def cells(self) -> list[Cell]:
        return [shared_cell(setup, self.tries_cells) for setup in self.setups()]

    @property
    def wanted(self) -> list[int]:
        return [0 if cell.unavailable else self.reps for cell in self.cells]

    def width(self) -> int:
        return len(MEASURES)

    def task(self, part: int) -> Task:
        setup = self.cells[part].setup
        return coverage_task(setup.method, setup.experiment())

    def give_up(self, part: int, error: InputError) -> None:
        """A count of only the samples on which a set ran would flatter it, so none is kept."""
        if not self.tries_cells or self.cells[part].unavailable:
            raise error
        self.cells[part] = replace(self.cells[part], failure=error.message)
        self.tally[part] = 0

    def saved(self) -> str:
        """The tally, and a line for each cell that was given up."""
        failures = (f"{i} {cell.failure}" for i, cell in enumerate(self.cells) if cell.failure)
        return "\n".join([super().saved(), *failures])

    def resume(self, saved: str) -> Self:
        tally, *lines = saved.split("\n")
        failures = dict(line.partition(" ")[::2] for line in lines)
        for part, cell in enumerate(self.cells):
            if failure := failures.get(str(part)):
                self.cells[part] = replace(cell, failure=failure)
        return super().resume(tally)

    def results(self) -> list[Coverage | None]:
        """For each cell its coverage so far, or None before its first replicate."""
        return [Coverage.of(sums) if sums[0] else None for sums in self.tally]

    def counted(self) -> list[tuple[Cell, Coverage]]:
        """The cells that have a result."""
        pairs = zip(self.cells, self.results(), strict=True)
        return [(cell, result) for cell, result in pairs if result]


class VariedStudy(CellStudy):
    """Its cells vary the settings of one setup."""

    def check(self) -> None:
        if all(cell.unavailable for cell in self.cells):
            raise InputError(self.cells[0].unavailable)


def coverage_columns(result: Coverage | None) -> Row:
    counts = {name: getattr(result, name, 0) for name in ("reps", "hits", "refuted")}
    names = ["coverage", "coverage_low", "coverage_high", "mean_size", "rms_size"]
    if result is None:
        return counts | dict.fromkeys(names)
    sizes = [result.mean_size, result.rms_size] if result.built else [None, None]
    figures = [result.rate, *result.interval, *sizes]
    return counts | dict(zip(names, figures, strict=True))
