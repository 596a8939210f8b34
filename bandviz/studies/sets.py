"""Several sets on the same replicates."""

from typing import NamedTuple

import numpy as np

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
# Names are placed as if the axes had these many pixels. On larger axes they only lie further apart.
_WIDTH, _HEIGHT = 420, 360
_LETTER, _LINE, _DOT = 7, 15, 8
_RIGHT_END = 1.04


class _Box(NamedTuple):
    """In pixels from the axes' lower left corner."""

    left: float
    right: float
    middle: float

    def overlaps(self, other: "_Box") -> bool:
        beside = self.right <= other.left or other.right <= self.left
        return not beside and abs(self.middle - other.middle) < _LINE - 0.01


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

    def _reaching(self, shape: str) -> list[tuple[Cell, Coverage]]:
        """The sets that reach the level, within Monte Carlo error; the smallest first."""
        pairs = [
            (cell, result)
            for cell, result in self.counted()
            if cell.method.shape == shape and result.built and result.interval[1] >= self.level
        ]
        # Sizes are rounded, so that equal sets tie and the first is named.
        return sorted(pairs, key=lambda pair: round(pair[1].mean_size, 9))

    def finding(self) -> str:
        """The short form of `sentence`."""
        best = [reaching[0][0] for shape in SIZE_NAMES if (reaching := self._reaching(shape))]
        if not best:
            return f"No set reaches {percent(self.level)} here."
        names = "; ".join(cell.method.plain_name() + cell.scope for cell in best)
        return f"Smallest that reaches {percent(self.level)} so far: {names}."

    def sentence(self) -> str:
        level, sentences = self.level, list[str]()
        for shape, size in SIZE_NAMES.items():
            pairs = [pair for pair in self.counted() if pair[0].method.shape == shape]
            if reaching := self._reaching(shape):
                cell, result = reaching[0]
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
        return [_figure(self, shape, look, keyed=shape == shapes[0]) for shape in shapes]


def guarantee_name(guarantee: Guarantee) -> str:
    return "no guarantee" if guarantee == Guarantee.NONE else guarantee.value


def _figure(study: SetComparison, shape: str, look: Look, keyed: bool) -> Figure:
    # A band that is always refuted, or unbounded, has no place on a log axis.
    placed = [(cell, result) for cell, result in study.counted() if 0 < result.mean_size < np.inf]
    pairs = [(cell, result) for cell, result in placed if cell.method.shape == shape]
    pairs.sort(key=lambda pair: pair[1].mean_size)
    heights = np.log([result.mean_size for _, result in pairs] or [1.0])
    low, high = heights.min() - 0.25, heights.max() + 0.25
    scale = _HEIGHT / (high - low)
    marks = [
        _Box(_WIDTH * result.interval[0] - _DOT, _WIDTH * result.interval[1] + _DOT, middle)
        for (_, result), middle in zip(pairs, scale * (heights - low), strict=False)
    ]
    names = _name_boxes(marks, [_LETTER * len(cell.method.plain_name()) for cell, _ in pairs])

    traces = []
    for (cell, result), mark, name in zip(pairs, marks, names, strict=True):
        traces += _marks(cell, result, mark, name, np.exp(low + name.middle / scale), look)
    if keyed:
        traces += _key([cell for cell, _ in placed], look)
    layout = look.layout(
        xaxis=percent_axis(look, f"coverage of the {shape}s", high=_RIGHT_END),
        yaxis=log_axis(look, SIZE_NAMES[shape], np.exp(low), np.exp(high)),
        shapes=[guide("x", study.level, look)],
    )
    longest = max(
        len(cell.method.plain_name()) for cell in study.cells if cell.method.shape == shape
    )
    layout["margin"]["r"] = (24 + _LETTER * longest) * look.scale
    return {"data": traces, "layout": layout}


def _key(cells: list[Cell], look: Look) -> list[Trace]:
    """One key serves the bands' chart and the balls'."""
    entries = [
        dots([np.nan], [np.nan], look, GUARANTEE_ROLES[guarantee], guarantee_name(guarantee))
        for guarantee in dict.fromkeys(cell.claim.guarantee for cell in cells)
    ]
    broken = any(cell.assumptions.hold is False for cell in cells)
    return entries + [key_entry("○ its assumptions fail here", look)] * broken


def _name_boxes(marks: list[_Box], widths: list[int]) -> list[_Box]:
    """For each mark, the nearest place at its right or left that no mark or earlier name takes."""
    names: list[_Box] = []
    shifts = sorted(np.arange(-_HEIGHT, _HEIGHT, _LINE / 3), key=abs)
    for mark, width in zip(marks, widths, strict=True):
        sides = [(mark.right, mark.right + width), (mark.left - width, mark.left)]
        # Past the axis's end a name has the margin, where no mark can be.
        if mark.right > 0.9 * _WIDTH:
            sides[0] = (_WIDTH + _DOT, _WIDTH + _DOT + width)
        places = (_Box(*side, mark.middle + shift) for shift in shifts for side in sides)
        free = (
            place
            for place in places
            if place.left > 0
            and _DOT < place.middle < _HEIGHT
            and not any(map(place.overlaps, marks + names))
        )
        names.append(next(free, _Box(*sides[0], mark.middle)))
    return names


def _marks(
    cell: Cell, result: Coverage, mark: _Box, name: _Box, name_size: float, look: Look
) -> list[Trace]:
    """The set's dot, and its name at the end of a faint line. `name_size` is the name's y."""
    role, rate, size = GUARANTEE_ROLES[cell.claim.guarantee], result.rate, result.mean_size
    symbol = "circle-open" if cell.assumptions.hold is False else "circle"
    rim = {"width": 2, "color": look.colour(role)}
    point = dots([rate], [size], look, role, symbol=symbol, size=11, line=rim)
    point["error_x"] = whiskers([result], look, role)
    side, end = ("right", name.left) if name.left > mark.left else ("left", name.right)
    leader = polyline([rate, end / _WIDTH], [size, name_size], look, role, width=1, opacity=0.3)
    # The spaces keep a name off its dot on narrow axes.
    words = {
        "mode": "lines+text",
        "text": ["", f" {cell.method.plain_name()} "],
        "textfont": look.font(role),
        "textposition": f"middle {side}",
        "cliponaxis": False,
    }
    return [leader | words, point]
