"""A catalog as a table: each entry in a few numbers, with its simulated coverage."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from bandviz.analysis.catalogs.ask import answer_text
from bandviz.analysis.catalogs.base import Catalog, Entry, Status
from bandviz.analysis.runner import Task
from bandviz.analysis.work import Row, Work
from bandviz.probes.peaks import Peak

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
        return cls(entry.value, entry.shown_size, entry.status, entry.published, location)


class CatalogStudy(Work):
    """Each entry is judged on `reps` replicates, which may be 0."""

    # Entries take short turns, so that all their rates firm up together.
    turn = 100

    catalog: Catalog
    # The entries' summaries, if they are at hand: some take long to work out.
    known: tuple[Summary, ...] = ()

    @cached_property
    def entries(self) -> list[Summary]:
        return list(self.known or map(Summary.of, self.catalog))

    @property
    def wanted(self) -> list[int]:
        return [self.reps] * len(self.catalog)

    def width(self) -> int:
        return 1

    def task(self, part: int) -> Task:
        catalog, value = self.catalog, self.catalog.values[part]
        return Task(
            catalog.setup.experiment(),
            lambda batch: catalog.hits(value, batch)[:, None].astype(float),
        )

    def rows(self) -> list[Row]:
        own = self.catalog.sample.axes.own
        return [
            {
                "entry": self.catalog.label_of(entry.value),
                "value": entry.value,
                "size": entry.size,
                "talk": entry.published,
                "peak_from": entry.location and float(own(entry.location[0])),
                "peak_to": entry.location and float(own(entry.location[1])),
                "status": entry.status,
                "reps": int(reps) or None,
                "coverage": hits / reps if reps else None,
            }
            for entry, (reps, hits, _) in zip(self.entries, self.tally.tolist(), strict=True)
        ]

    def summary(self) -> str:
        catalog, sentences = self.catalog, [self.catalog.claim(self.entries[0].value).text]
        if catalog.lower_bound is not None:
            sentences.append(
                f"The lower confidence bound on {catalog.symbol} is {catalog.lower_bound:.3g}; "
                "the data can give no upper one."
            )
        return " ".join(
            filter(None, [*sentences, answer_text(catalog), *catalog.setup.source.remarks()])
        )
