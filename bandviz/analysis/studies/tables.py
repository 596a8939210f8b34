"""The talk's simulation tables as a study."""

from collections import Counter

from bandviz import reproduce
from bandviz.scene import Scene
from bandviz.analysis.runner import Row
from bandviz.analysis.studies.study import Study, coverage_columns, shared_cell


class TalkTables(Study):
    """The rows of `bandviz reproduce`. Of the scene only `seed` and `reps` count."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, [shared_cell(row.scene(scene.seed)) for row in reproduce.ROWS])

    def comparisons(self) -> list[reproduce.Comparison | None]:
        pairs = zip(reproduce.ROWS, self.results(), strict=True)
        return [reproduce.compare(row, result) if result else None for row, result in pairs]

    def rows(self) -> list[Row]:
        return [
            {"set": row.set, "noise": row.noise, "truth": row.truth}
            | {"published_coverage": row.coverage, "published_radius": row.radius}
            | coverage_columns(result)
            | {"verdict": comparison.verdict if comparison else None}
            for row, result, comparison in zip(
                reproduce.ROWS, self.results(), self.comparisons(), strict=True
            )
        ]

    def summary(self) -> str:
        counts = Counter(found.verdict for found in self.comparisons() if found)
        return " ".join(
            f"{verdict.title()} ({counts[verdict]} of {len(self.cells)}): {meaning}."
            for verdict, meaning in reproduce.VERDICTS.items()
        )
