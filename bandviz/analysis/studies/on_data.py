"""Several sets on a user's data. With no truth there is nothing to count, only sizes and claims."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import OwnData
from bandviz.analysis.studies.sets import SETS_TO_COMPARE
from bandviz.analysis.work import Row, Work
from bandviz.errors import InputError
from bandviz.model.designs import Observed
from bandviz.sets.base import Claim, Method
from bandviz.sets.requirements import missing_from
from bandviz.sets.results import Band
from bandviz.wording import count

# The columns of the tally: whether the set was tried, its size, and whether it has one.
_TRIED, _SIZE, _SIZED = range(3)


@dataclass(frozen=True)
class Entry:
    """One set on the data. It has a size, unless it is withheld or refuted or not yet built."""

    method: Method
    claim: Claim | None = None
    size: float | None = None
    withheld: str | None = None
    refuted: str | None = None


@lru_cache(maxsize=64)
def _built(setup: Setup) -> Entry:
    method = setup.method
    try:
        sample = setup.sample()
        result, claim = method.build(sample), method.claim(sample)
    except InputError as error:
        return Entry(method, withheld=str(error))
    refuted = result.refuted if isinstance(result, Band) else None
    return Entry(method, claim, None if refuted else result.size, refuted=refuted)


class SetsOnData(Work):
    """Each set is a part, and its one step is to build it."""

    name = "sets-on-data"
    label = "Sets on your data"

    source: OwnData
    sets: tuple[Method, ...] = SETS_TO_COMPARE.default("all")

    @cached_property
    def setups(self) -> list[Setup]:
        return [Setup(method=method, source=self.source) for method in self.sets]

    @property
    def wanted(self) -> list[int]:
        return [1] * len(self.sets)

    def keys(self) -> set[str]:
        possible = (s for s in self.setups if not missing_from(Observed(), s.method))
        return {"sets"}.union(self.source.keys(), *(s.keys() for s in possible)) - {"set"}

    def width(self) -> int:
        return 2

    def advance(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        for setup, row in zip(self.setups, self.tally, strict=True):
            if not row[_TRIED]:
                size = _built(setup).size
                row[[_TRIED, _SIZE, _SIZED]] = 1, size or 0, size is not None
                if time.perf_counter() >= deadline:
                    return

    def run(
        self, progress: Callable[[int], object] | None = None, executor: Executor | None = None
    ) -> Self:
        """It has no replicates to report, or to spread over an executor."""
        self.advance(float("inf"))
        return self

    def entries(self) -> list[Entry]:
        """Sizes come from the tally, so that another worker need not build those sets again."""
        entries = []
        for setup, row in zip(self.setups, self.tally, strict=True):
            method = setup.method
            if row[_SIZED]:
                entries.append(Entry(method, method.claim(setup.sample()), float(row[_SIZE])))
            else:
                entries.append(_built(setup) if row[_TRIED] else Entry(method))
        return entries

    def rows(self) -> list[Row]:
        return [
            {
                "set": entry.method.name,
                "shape": entry.method.shape,
                "size": entry.size,
                "guarantee": entry.claim and entry.claim.guarantee.value,
                "claim": entry.claim and entry.claim.text,
                "refuted": entry.refuted,
                "withheld": entry.withheld,
            }
            for entry in self.entries()
        ]

    def summary(self) -> str:
        entries = self.entries()
        counts = [f"{count(sum(e.size is not None for e in entries), 'set')} built"]
        for state in ("refuted", "withheld"):
            if number := sum(bool(getattr(entry, state)) for entry in entries):
                counts.append(f"{number} {state}")
        caveat = (
            "The truth is unknown, so no coverage can be counted. A smaller set is not thereby "
            "better: it may assume more, or claim less."
        )
        source, rows = self.source, "your data"
        if source.given.groups:
            rows = f"the group {source.group_name!r} of {rows}"
        return " ".join([f"On {rows}: {', '.join(counts)}.", caveat, *source.remarks()])
