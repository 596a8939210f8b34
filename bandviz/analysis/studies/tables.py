"""The talk's simulation tables as a study."""

from collections import Counter

from bandviz.analysis import published
from bandviz.analysis.setup import Setup
from bandviz.analysis.studies.study import Study, coverage_columns
from bandviz.analysis.work import Row
from bandviz.model.parameters import SEED


class TalkTables(Study):
    """The rows of `bandviz reproduce`."""

    name = "tables"
    label = "The talk's tables"

    seed: int = SEED

    def setups(self) -> list[Setup]:
        return [row.setup(self.seed) for row in published.ROWS]

    def comparisons(self) -> list[published.Comparison | None]:
        pairs = zip(published.ROWS, self.results(), strict=True)
        return [published.compare(row, result) if result else None for row, result in pairs]

    def rows(self) -> list[Row]:
        return [
            {"set": row.set, "noise": row.noise, "truth": row.truth}
            | {"published_coverage": row.coverage, "published_radius": row.radius}
            | coverage_columns(result)
            | {"verdict": comparison.verdict if comparison else None}
            for row, result, comparison in zip(
                published.ROWS, self.results(), self.comparisons(), strict=True
            )
        ]

    def summary(self) -> str:
        counts = Counter(found.verdict for found in self.comparisons() if found)
        return " ".join(
            f"{verdict.title()} ({counts[verdict]} of {len(self.cells)}): {meaning}."
            for verdict, meaning in published.VERDICTS.items()
        )
