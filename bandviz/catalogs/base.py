"""The interface that every catalog meets."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from bandviz.arrays import Mask
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.model.experiment import Batch, Experiment
from bandviz.model.sample import Sample
from bandviz.probes.peaks import Peak
from bandviz.probes.questions import parse_place
from bandviz.scene.setup import Setup
from bandviz.sets.base import Assumptions, Claim, Method, MethodAtLevel
from bandviz.sets.requirements import assess
from bandviz.sets.results import Band
from bandviz.settings.configurable import Configurable
from bandviz.settings.kinds import Text, acts_if, refuse_grouped_number

MAX_ENTRIES = 30
Status = Literal["stands", "rejected", "refuted"]
Verdict = Literal["supported", "unsupported", "stands", "rejected", "refuted"]
# For each verdict: its mark, its words, and its colour's role and opacity.
VERDICT_STYLES: dict[Verdict, tuple[str, str, str, float]] = {
    "supported": ("✓", "supports the claim", "model", 0.45),
    "unsupported": ("", "cannot tell", "muted", 0.14),
    "stands": ("", "not refuted", "estimate", 0.18),
    "rejected": ("◆", "rejected", "probe", 0.25),
    "refuted": ("✕", "refuted", "miss", 0.25),
}


def verdict_of(status: Status, supports: bool | None) -> Verdict:
    """Support counts only where the data have nothing against the assumption."""
    if status != "stands" or supports is None:
        return status
    return "supported" if supports else "unsupported"


def parse_entries(text: str) -> tuple[float, ...]:
    # 1 000 passes here, so that a catalog can refuse it with the cause.
    values = tuple(map(float, re.split(r",|(?<=\d) (?=0\d\d)", text))) if text.strip() else ()
    if len(values) > MAX_ENTRIES or not all(math.isfinite(v) and v >= 0 for v in values):
        raise ValueError("too many, or not finite and at least 0")
    return values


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
    # Whether the claim follows from the band; None without a claim, or without a band.
    supports: bool | None = None

    @property
    def refuted(self) -> str | None:
        """Why the result itself is empty. It then counts as a miss."""
        return self.result.refuted

    @property
    def shown_size(self) -> float | None:
        """An empty band has no width, though the formula for a Lipschitz w still has a value."""
        return None if self.refuted else self.size

    @property
    def status(self) -> Status:
        return "refuted" if self.refuted else "rejected" if self.rejected else "stands"

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.status, self.supports)


@dataclass(frozen=True)
class Example:
    """A simulation that shows a catalog well."""

    truth: str
    n: int
    sigma: float


class Catalog(Configurable):
    """A sample's entries, from the weakest assumption to the strongest, each built when asked."""

    # The set type behind every entry, and the one of its settings that the entries vary.
    set_name: ClassVar[str]
    swept: ClassVar[str]
    # The assumption's letter, and its name on an axis.
    symbol: ClassVar[str]
    axis: ClassVar[str]
    size_symbol: ClassVar[str] = "w"
    size_axis: ClassVar[str] = "half-width w"
    logarithmic: ClassVar[bool] = True
    example: ClassVar[Example]
    # The most entries × rows that a page builds in one request: about a second's work.
    most_at_once: ClassVar[int] = 6_000_000

    # Its method is of the type `set_name`.
    setup: Setup
    entries: str = Text(
        "Values to sweep",
        "The values of the assumption. Left empty, they are chosen to fit the data.",
        f"up to {MAX_ENTRIES} numbers of at least 0, with commas between them",
        parse_entries,
        is_list=True,
        display_only=True,
    ).default("")

    def __post_init__(self) -> None:
        self.setup.source.check(self.setup.method)

    @property
    def overridden(self) -> set[str]:
        return {"set", self.swept}

    def with_own_truth(self) -> "Catalog":
        """With whatever this catalog's settings add to the simulated truth."""
        return self

    @cached_property
    def sample(self) -> Sample:
        return self.setup.sample()

    @property
    def level(self) -> float:
        assert isinstance(self.setup.method, MethodAtLevel)
        return self.setup.method.level

    @cached_property
    def values(self) -> tuple[float, ...]:
        return self.stated_values or self.fitting_values()

    @cached_property
    def stated_values(self) -> tuple[float, ...]:
        stated = parse_entries(self.entries)
        refuse_grouped_number("entries", self.entries, suspect=len(set(stated)) < len(stated))
        if self.logarithmic and 0 in stated:
            raise InputError(
                f"⟨entries⟩ must be above 0 for this catalog: {self.symbol} is on a log axis."
            )
        for value in stated:
            self.method_at(value)
        return tuple(sorted(set(stated), reverse=True))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> Entry:
        return self.entry(self.values[index])

    def __iter__(self) -> Iterator[Entry]:
        return map(self.entry, self.values)

    @property
    def unit(self) -> str:
        """To follow the assumption's value, such as " per day"."""
        return ""

    @property
    def size_unit(self) -> str:
        return ""

    @property
    def size_title(self) -> str:
        return self.size_axis + (self.size_unit and f" in{self.size_unit}")

    def label_of(self, value: float) -> str:
        return f"{self.symbol} = {value:.6g}{self.unit}"

    def tick_of(self, value: float) -> str:
        """The value alone, for an axis."""
        return self.label_of(value).removeprefix(f"{self.symbol} = ").removesuffix(self.unit)

    @property
    def lower_bound(self) -> float | None:
        """A lower confidence bound on the assumption's value. No upper one exists."""
        return None

    def own_value(self, experiment: Experiment) -> float | None:
        """The strongest assumption that the truth meets, where there is one."""
        return None

    def fitting_values(self) -> tuple[float, ...]:
        """A range that shows where these data begin to object. It selects no entry."""
        raise NotImplementedError

    def rejection(self, value: float) -> str | None:
        """Why a separate test speaks against this value, if it does."""
        return None

    def entry(self, value: float) -> Entry:
        raise NotImplementedError

    def method_at(self, value: float) -> Method:
        """One entry's method. Raises InputError for a value that cannot be."""
        return self.setup.method.changed(**{self.swept: value})

    def claim(self, value: float) -> Claim:
        return self.method_at(value).claim(self.sample)

    def assumptions(self, value: float, experiment: Experiment) -> Assumptions:
        return assess(self.method_at(value), experiment)

    def covers(self, entry: Entry) -> bool:
        """Whether the entry is right about this sample's truth."""
        assert isinstance(entry.result, Band)
        return entry.result.covers(self.sample)

    def hits(self, value: float, batch: Batch) -> Mask:
        """Whether this entry would be right, in each replicate."""
        return self.method_at(value).judge(batch).hits


def descending(top: float, count: int, tenths: int = 1) -> tuple[float, ...]:
    """`count` round values from about `top` down, `tenths` of a decade apart."""
    first = round(10 * np.log10(top))
    return tuple(float(f"{10 ** ((first - k * tenths) / 10):.3g}") for k in range(count))


def term_ladder(most: int) -> list[int]:
    """`most`, then the powers of two and their halfway marks below it."""
    marks = {m for k in range(most.bit_length()) for m in (1 << k, 3 << k) if m < most}
    return [most, *sorted(marks, reverse=True)]


def place_setting(label: str, text: str) -> Text:
    form = "a number, a date such as 1997-12-31, or empty"
    return Text(label, text, form, parse_place, max_length=40, display_only=True)


def read_place(key: str, text: str, sample: Sample, default: float) -> float:
    """The x that the setting `key` names, as the sample holds it."""
    place, axes = parse_place(text), sample.axes
    if place is None:
        return float(default)
    first, last = float(sample.grid[0]), float(sample.grid[-1])
    extent = f"from {axes.x_text(first)} to {axes.x_text(last)}"
    if isinstance(place, datetime) != axes.dates:
        kind = "a date" if axes.dates else "a number"
        raise InputError(f"⟨{key}⟩ must be {kind}, as x is: the data run {extent}.")
    if isinstance(place, datetime):
        naive = place.replace(tzinfo=None) - (place.utcoffset() or timedelta())
        place = float(to_days(np.datetime64(naive)))
    place = axes.held(place)
    if not first <= place <= last:
        raise InputError(f"⟨{key}⟩ must lie within the data, which run {extent}.")
    return place


class Places(Configurable):
    x_from: str = acts_if(
        lambda catalog: catalog.asks_where,
        place_setting(
            "From x (here)", "Where a claim's range or a peak's window starts, or “here”."
        ).default(""),
    )
    x_to: str = acts_if(
        lambda catalog: catalog.asks_where,
        place_setting(
            "To x (there)", "Where it ends, or “there”. Empty is the data's end."
        ).default(""),
    )

    @property
    def asks_where(self) -> bool:
        return True

    def places(self, sample: Sample) -> tuple[float, float]:
        """`x_from` and `x_to`, in that order; one left empty is that end of the data."""
        return (
            read_place("x_from", self.x_from, sample, sample.grid[0]),
            read_place("x_to", self.x_to, sample, sample.grid[-1]),
        )
