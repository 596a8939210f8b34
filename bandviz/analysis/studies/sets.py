"""Several sets on the same replicates."""

from bandviz.scene import Scene
from bandviz.scene.studies import parse_sets
from bandviz.model.own_truth import OwnTruth, as_truth
from bandviz.analysis.runner import Row
from bandviz.analysis.studies.study import SIZE_NAMES, Study, coverage_columns, shared_cell
from bandviz.wording import percent


class SetComparison(Study):
    """The sets named in `scene.sets`. Each takes the same noise, on its own design."""

    def __init__(self, scene: Scene, truth: OwnTruth | None = None) -> None:
        names, own = parse_sets(scene.sets), None if truth is None else as_truth(truth)
        super().__init__(scene, [shared_cell(scene.replace(set=name), own) for name in names])

    def rows(self) -> list[Row]:
        return [
            {"set": cell.scene.set, "shape": cell.set_type.shape}
            | coverage_columns(result)
            | cell.terms()
            for cell, result in zip(self.cells, self.results(), strict=True)
        ]

    def summary(self) -> str:
        level, sentences = self.scene.level, []
        for shape, size in SIZE_NAMES.items():
            pairs = [pair for pair in self.counted() if pair[0].set_type.shape == shape]
            reaching = [pair for pair in pairs if pair[1].built and pair[1].interval[1] >= level]
            if reaching:
                # Rounded, so that sets of one size tie and the first is named.
                cell, result = min(reaching, key=lambda pair: round(pair[1].mean_size, 9))
                sentences.append(
                    f"{shape.title()}s that reach {percent(level)}, within Monte Carlo error: "
                    f"{len(reaching)} of {len(pairs)}; the smallest is {cell.scene.set}, "
                    f"with {size} {result.mean_size:.3g}."
                )
            elif pairs:
                sentences.append(f"No {shape} reaches {percent(level)} here.")
        if skipped := sum(bool(cell.unavailable) for cell in self.cells):
            sentences.append(f"{skipped} of {len(self.cells)} sets cannot run in this scene.")
        return " ".join(sentences)
