"""The interface that every catalog meets."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from bandviz.arrays import Mask
from bandviz.errors import InputError
from bandviz.probes.peaks import Peak
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.scene.catalogs import parse_entries
from bandviz.sets.base import Assumptions, Claim
from bandviz.sets.registry import SETS
from bandviz.sets.results import Band

Status = Literal["stands", "rejected", "refuted"]


@dataclass(frozen=True, eq=False)
class Entry:
    """One value of the assumption, and what follows from it."""

    value: float
    # Such as "L = 7.94".
    label: str
    result: Band | Peak
    # A band's half-width w, or the length of a peak's interval. None if there is no such thing.
    size: float | None
    # Why a separate test rejects the assumption. The result stands: emptying it on that test's
    # word would add the test's errors to its own.
    rejected: str | None = None
    # The size that Genovese and Wasserman's talk gives for this entry.
    published: float | None = None

    @property
    def refuted(self) -> str | None:
        """Why the result itself is empty. It then counts as a miss."""
        return self.result.refuted

    @property
    def status(self) -> Status:
        return "refuted" if self.refuted else "rejected" if self.rejected else "stands"


@dataclass(frozen=True)
class Example:
    """A simulation that shows a catalog well."""

    truth: str
    n: int
    sigma: float


class Catalog(ABC):
    """A sample's entries, from the weakest assumption to the strongest, each built when asked."""

    name: ClassVar[str]
    label: ClassVar[str]
    # The set type behind every entry.
    set_name: ClassVar[str]
    # The assumption's letter, and its name on an axis.
    symbol: ClassVar[str]
    axis: ClassVar[str]
    size_symbol: ClassVar[str] = "w"
    size_axis: ClassVar[str] = "half-width w"
    logarithmic: ClassVar[bool] = True
    # Scene keys that it reads, besides `level` and those that make the sample.
    settings: ClassVar[tuple[str, ...]] = ("entries",)
    example: ClassVar[Example]

    def __init__(self, scene: Scene, sample: Sample) -> None:
        self.scene, self.sample = scene.replace(set=self.set_name), sample
        self.set_type = SETS[self.set_name]
        self.set_type.check(self.scene, sample.n, sample.regular)

    @cached_property
    def values(self) -> tuple[float, ...]:
        stated = parse_entries(self.scene.entries) if "entries" in self.settings else ()
        if self.logarithmic and 0 in stated:
            raise InputError(
                f"entries must be above 0 for this catalog: {self.symbol} is on a log axis."
            )
        for value in stated:
            self.scene_at(value)
        return tuple(sorted(set(stated), reverse=True)) or self.fitting_values()

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Entry:
        return self.entry(self.values[index])

    def __iter__(self) -> Iterator[Entry]:
        return map(self.entry, self.values)

    def label_of(self, value: float) -> str:
        return f"{self.symbol} = {value:.6g}"

    @property
    def lower_bound(self) -> float | None:
        """A lower confidence bound on the assumption's value. No upper one exists."""
        return None

    def own_value(self, experiment: Experiment) -> float | None:
        """The strongest assumption that the truth meets, where there is one."""
        return None

    @abstractmethod
    def fitting_values(self) -> tuple[float, ...]:
        """A range that shows where these data begin to object. It selects no entry."""

    @abstractmethod
    def scene_at(self, value: float) -> Scene:
        """The scene of one entry's set. Raises InputError for a value that cannot be."""

    @abstractmethod
    def entry(self, value: float) -> Entry: ...

    def claim(self, value: float) -> Claim:
        return self.set_type.claim(self.scene_at(value), self.sample)

    def assumptions(self, value: float, experiment: Experiment) -> Assumptions:
        return self.set_type.assumptions(self.scene_at(value), experiment)

    def covers(self, entry: Entry) -> bool:
        """Whether the entry is right about this sample's truth."""
        assert isinstance(entry.result, Band)
        return entry.result.covers(self.sample)

    def hits(self, value: float, batch: Batch) -> Mask:
        """Whether this entry would be right, in each replicate."""
        return self.set_type.judge(self.scene_at(value), batch).hits


def descending(top: float, count: int, tenths: int = 1) -> tuple[float, ...]:
    """`count` round values from about `top` down, `tenths` of a decade apart."""
    first = round(10 * np.log10(top))
    return tuple(float(f"{10 ** ((first - k * tenths) / 10):.3g}") for k in range(count))


def term_ladder(most: int) -> list[int]:
    """`most`, then the powers of two and their halfway marks below it."""
    marks = {m for k in range(most.bit_length()) for m in (1 << k, 3 << k) if m < most}
    return [most, *sorted(marks, reverse=True)]
