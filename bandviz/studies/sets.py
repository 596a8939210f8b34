"""Several sets on the same replicates."""

import numpy as np
from scipy import optimize

from bandviz.arrays import Array
from bandviz.coverage.rate import SIZE_NAMES, Coverage, whiskers
from bandviz.model.parameters import LEVEL
from bandviz.plotting.charts import key_entry, log_axis, percent_axis
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import dots, polyline
from bandviz.results.tables import Row
from bandviz.scene.setup import Setup
from bandviz.sets.base import Guarantee, Method
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import HasSettings, MenuList
from bandviz.studies.cells import Cell, CellStudy, coverage_columns
from bandviz.wording import percent

GUARANTEE_ROLES = {
    Guarantee.FINITE_SAMPLE: "model",
    Guarantee.APPROXIMATE: "probe",
    Guarantee.ASYMPTOTIC: "estimate",
    Guarantee.POSTERIOR_MASS: "draws",
    Guarantee.SIMULATED: "ink",
    Guarantee.NONE: "muted",
}
# Names stand in a column at this coverage, just right of the axis.
_NAMES_AT = 1.08
_NAMES_THAT_FIT = 16
_LETTER_WIDTH = 7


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


class SetComparison(CellStudy):
    """Each set takes the same truth and the same noise."""

    name = "sets"
    label = "Sets side by side"
    tries_cells = True
    of_one_set = False

    sets: tuple[Method, ...] = SETS_TO_COMPARE.default("all")
    level: float = LEVEL

    def parts(self) -> list[HasSettings]:
        return [self.setup.source, *self.sets]

    def setups(self) -> list[Setup]:
        return [Setup(method=method, source=self.setup.source) for method in self.sets]

    def rows(self) -> list[Row]:
        return [
            {"set": cell.method.name, "shape": cell.method.shape}
            | coverage_columns(result)
            | cell.terms()
            for cell, result in zip(self.cells, self.results(), strict=True)
        ]

    def sentence(self) -> str:
        level, sentences = self.level, list[str]()
        for shape, size in SIZE_NAMES.items():
            pairs = [pair for pair in self.counted() if pair[0].method.shape == shape]
            reaching = [pair for pair in pairs if pair[1].built and pair[1].interval[1] >= level]
            if reaching:
                # Sizes are rounded, so that equal sets tie and the first is named.
                cell, result = min(reaching, key=lambda pair: round(pair[1].mean_size, 9))
                sentences.append(
                    f"{shape.title()}s that reach {percent(level)}, within Monte Carlo error: "
                    f"{len(reaching)} of {len(pairs)}; the smallest is {cell.method.named()}, "
                    f"with {size} {result.mean_size:.3g}{cell.scope}."
                )
            elif pairs:
                sentences.append(f"No {shape} reaches {percent(level)} here.")
        if skipped := sum(bool(cell.unavailable) for cell in self.cells):
            sentences.append(f"{skipped} of {len(self.cells)} sets cannot run in this scene.")
        return " ".join(sentences)

    def charts(self, look: Look) -> list[Figure]:
        shapes = [shape for shape in SIZE_NAMES if any(c.method.shape == shape for c in self.cells)]
        return [_figure(self, shape, look) for shape in shapes]


def guarantee_name(guarantee: Guarantee) -> str:
    return "no guarantee" if guarantee == Guarantee.NONE else guarantee.value


def _figure(study: SetComparison, shape: str, look: Look) -> Figure:
    # A band that is always refuted, or unbounded, has no place on a log axis.
    pairs = [
        (cell, result)
        for cell, result in study.counted()
        if cell.method.shape == shape and 0 < result.mean_size < np.inf
    ]
    pairs.sort(key=lambda pair: pair[1].mean_size)
    heights = np.log([result.mean_size for _, result in pairs] or [1.0])
    low, high = heights.min() - 0.25, heights.max() + 0.25
    names = _spaced_apart(heights, (high - low) / _NAMES_THAT_FIT)
    pad = (high - low) / 30
    low, high = min(low, names[0] - pad), max(high, names[-1] + pad)

    traces = []
    for (cell, result), name_at in zip(pairs, np.exp(names), strict=False):
        traces += _marks(cell, result, name_at, look)
    for guarantee in dict.fromkeys(cell.claim.guarantee for cell, _ in pairs):
        name = guarantee_name(guarantee)
        traces.append(dots([np.nan], [np.nan], look, GUARANTEE_ROLES[guarantee], name))
    if any(cell.assumptions.hold is False for cell, _ in pairs):
        traces.append(key_entry("○ its assumptions fail here", look))
    layout = look.layout(
        xaxis=percent_axis(look, f"coverage of the {shape}s", high=_NAMES_AT - 0.04),
        yaxis=log_axis(look, SIZE_NAMES[shape], np.exp(low), np.exp(high)),
        shapes=[guide("x", study.level, look)],
    )
    longest = max(
        len(cell.method.plain_name()) for cell in study.cells if cell.method.shape == shape
    )
    layout["margin"]["r"] = (16 + _LETTER_WIDTH * longest) * look.scale
    return {"data": traces, "layout": layout}


def _marks(cell: Cell, result: Coverage, name_at: float, look: Look) -> list[Trace]:
    role, rate, size = GUARANTEE_ROLES[cell.claim.guarantee], result.rate, result.mean_size
    symbol = "circle-open" if cell.assumptions.hold is False else "circle"
    rim = {"width": 2, "color": look.colour(role)}
    point = dots([rate], [size], look, role, symbol=symbol, size=11, line=rim)
    point["error_x"] = whiskers([result], look, role)
    path = [rate, 1.02, _NAMES_AT - 0.005], [size, size, name_at]
    leader = polyline(*path, look, role, width=1, opacity=0.3) | {"cliponaxis": False}
    words = {
        "mode": "lines+text",
        "text": ["", "", cell.method.plain_name()],
        "textfont": look.font(role),
    }
    return [leader | words | {"textposition": "middle right"}, point]


def _spaced_apart(heights: Array, gap: float) -> Array:
    """The places nearest to ascending `heights` that are at least `gap` apart."""
    steps = gap * np.arange(len(heights))
    return np.asarray(optimize.isotonic_regression(heights - steps).x + steps)
