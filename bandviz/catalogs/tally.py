"""Each entry in a few numbers, with its simulated coverage, which is counted in small steps."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from bandviz.catalogs.base import Catalog, Entry, Status
from bandviz.coverage import batches
from bandviz.sampling.experiment import Experiment
from bandviz.scene.core import MAX_REPLICATE

# Entries take turns, so that all their rates firm up together.
_TURN = 100
_Amount = Annotated[float, Field(ge=0, le=1e200)]


@dataclass(frozen=True)
class Summary:
    """The browser holds these between requests, so their types say what may come back."""

    value: float
    size: _Amount | None
    status: Status
    published: _Amount | None = None
    hits: int = 0
    reps: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.hits <= self.reps <= MAX_REPLICATE:
            raise ValueError("hits must lie from 0 to reps")

    @classmethod
    def of(cls, entry: Entry) -> "Summary":
        return cls(entry.value, entry.size, entry.status, entry.published)


def count_coverage(
    catalog: Catalog,
    experiment: Experiment,
    summaries: Sequence[Summary],
    reps: int,
    seconds: float | None = None,
) -> list[Summary]:
    """The summaries counted on to replicate `reps`, or as far as `seconds` allow."""
    counted, began = list(summaries), time.perf_counter()
    while True:
        index = min(range(len(counted)), key=lambda index: counted[index].reps)
        row = counted[index]
        left = None if seconds is None else seconds - (time.perf_counter() - began)
        if row.reps >= reps or (left is not None and left <= 0):
            return counted
        for batch in batches(experiment, range(row.reps, min(row.reps + _TURN, reps)), left):
            hits = int(catalog.hits(row.value, batch).sum())
            row = replace(row, hits=row.hits + hits, reps=row.reps + len(batch))
        counted[index] = row
