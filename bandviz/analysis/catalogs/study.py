"""A catalog as a table: each entry in a few numbers, with its simulated coverage."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from bandviz.arrays import Array
from bandviz.analysis.catalogs.ask import answer_text
from bandviz.analysis.catalogs.base import Catalog, Entry, Status
from bandviz.analysis.coverage import batches
from bandviz.probes.peaks import Peak
from bandviz.model.experiment import Experiment
from bandviz.analysis.runner import Resumable, Row

# Entries take turns of this many replicates, so that all their rates firm up together.
_TURN = 100
_Amount = Annotated[float, Field(ge=0, le=1e200)]


@dataclass(frozen=True)
class Summary:
    """The browser holds these between requests, so their types say what may come back."""

    value: float
    size: _Amount | None
    status: Status
    published: _Amount | None = None
    # The interval for a peak's location.
    location: tuple[float, float] | None = None

    @classmethod
    def of(cls, entry: Entry) -> "Summary":
        result = entry.result
        location = result.location if isinstance(result, Peak) and not result.refuted else None
        return cls(entry.value, entry.size, entry.status, entry.published, location)


class CatalogStudy(Resumable):
    """Each entry is judged on `scene.reps` replicates of `experiment`, if there is one."""

    def __init__(
        self,
        catalog: Catalog,
        experiment: Experiment | None = None,
        entries: Sequence[Summary] = (),
    ) -> None:
        self.scene, self.catalog, self.experiment = catalog.scene, catalog, experiment
        self.entries = list(entries or map(Summary.of, catalog))
        # Replicates and hits.
        self.tally = np.zeros((len(self.entries), 2))

    @property
    def wanted(self) -> Array:
        return np.full(len(self.entries), float(self.scene.reps if self.experiment else 0))

    def advance(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self.experiment and self.done < self.total and seconds > 0:
            index = int(self.tally[:, 0].argmin())
            turn = range(int(self.tally[index, 0]), self.scene.reps)[:_TURN]
            for batch in batches(self.experiment, turn, seconds):
                hits = self.catalog.hits(self.entries[index].value, batch)
                self.tally[index] += len(batch), hits.sum()
            seconds = deadline - time.perf_counter()

    def rows(self) -> list[Row]:
        return [
            {
                "entry": self.catalog.label_of(entry.value),
                "value": entry.value,
                "size": entry.size,
                "talk": entry.published,
                "peak_from": entry.location and entry.location[0],
                "peak_to": entry.location and entry.location[1],
                "status": entry.status,
                "reps": int(reps) or None,
                "coverage": hits / reps if reps else None,
            }
            for entry, (reps, hits) in zip(self.entries, self.tally.tolist(), strict=True)
        ]

    def summary(self) -> str:
        catalog, sentences = self.catalog, [self.catalog.claim(self.entries[0].value).text]
        if catalog.lower_bound is not None:
            sentences.append(
                f"The lower confidence bound on {catalog.symbol} is {catalog.lower_bound:.3g}; "
                "the data can give no upper one."
            )
        return " ".join(filter(None, [*sentences, answer_text(catalog)]))
