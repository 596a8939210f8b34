"""Several sets on the same replicates."""

from bandviz.analysis.setup import Setup
from bandviz.analysis.sources import Source
from bandviz.analysis.studies.study import SIZE_NAMES, Study, coverage_columns
from bandviz.analysis.work import Row
from bandviz.model.parameters import LEVEL
from bandviz.naming import joined
from bandviz.sets.base import Method
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import MenuList
from bandviz.wording import percent


def parse_sets(text: str) -> list[str]:
    """The set names in `text`, each once; "all" is the whole registry."""
    names = text.replace(",", " ").split()
    if names == ["all"]:
        return [name for name, kind in SETS.items() if kind.listed]
    if not names or not SETS.keys() >= set(names):
        raise ValueError("not a list of sets")
    return list(dict.fromkeys(names))


SETS_TO_COMPARE = MenuList(
    "Sets",
    "The sets to compare.",
    "all, or set names with commas between, such as sniekers,posterior",
    parse_sets,
    is_list=True,
    display_only=True,
    kinds=SETS,
)


class SetComparison(Study):
    """Each set takes the same truth and the same noise."""

    name = "sets"
    label = "Sets side by side"
    tries_cells = True

    source: Source
    sets: tuple[Method, ...] = SETS_TO_COMPARE.default("all")
    level: float = LEVEL

    def setups(self) -> list[Setup]:
        return [Setup(method=method, source=self.source) for method in self.sets]

    def rows(self) -> list[Row]:
        return [
            {"set": cell.method.name, "shape": cell.method.shape}
            | coverage_columns(result)
            | cell.terms()
            for cell, result in zip(self.cells, self.results(), strict=True)
        ]

    def summary(self) -> str:
        level, sentences = self.level, list[str]()
        for shape, size in SIZE_NAMES.items():
            pairs = [pair for pair in self.counted() if pair[0].method.shape == shape]
            reaching = [pair for pair in pairs if pair[1].built and pair[1].interval[1] >= level]
            if reaching:
                # Sizes are rounded, so that equal sets tie and the first is named.
                cell, result = min(reaching, key=lambda pair: round(pair[1].mean_size, 9))
                sentences.append(
                    f"{shape.title()}s that reach {percent(level)}, within Monte Carlo error: "
                    f"{len(reaching)} of {len(pairs)}; the smallest is "
                    + cell.method.named()
                    + f", with {size} {result.mean_size:.3g}."
                )
            elif pairs:
                sentences.append(f"No {shape} reaches {percent(level)} here.")
        if skipped := sum(bool(cell.unavailable) for cell in self.cells):
            sentences.append(f"{skipped} of {len(self.cells)} sets cannot run in this scene.")
        return joined(" ", sentences)
