"""Each entry in a few numbers, with its simulated coverage, which is counted in small steps."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bandviz.catalogs.base import Catalog, Entry, Status
from bandviz.coverage import batches
from bandviz.sampling.experiment import Experiment

# Entries take turns, so that all their rates firm up together.
_TURN = 100


@dataclass(frozen=True)
class Summary:
    value: float
    size: float | None
    status: Status
    published: float | None = None
    hits: int = 0
    reps: int = 0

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
