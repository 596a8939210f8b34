"""Coverage over two numeric settings."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.coverage.runner import Task
from bandviz.errors import InputError
from bandviz.model.own_truth import OwnCurve
from bandviz.model.truths import SeriesWithCusp, truth_order
from bandviz.plotting.charts import cell_axis, cell_edges, ring
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.traces import polyline
from bandviz.priors.registry import FromThePrior
from bandviz.results.origin import Origin
from bandviz.results.tables import Row
from bandviz.scene.setup import Setup, setup_settings
from bandviz.scene.sources import Simulation
from bandviz.sets.credible.sniekers import Sniekers, theorem_applies
from bandviz.settings.configurable import HasSettings
from bandviz.settings.kinds import Choice, Number, Text, refuse_grouped_number
from bandviz.studies.cells import VariedStudy, coverage_columns, shared_cell
from bandviz.studies.sweep import parse_values, refuse_idle, sweep_labels, varied, varied_to

_ORDERS = {"alpha", "beta"}
_HIGHEST_ORDER = 2.0
# Narrower than their sliders: the largest n take hours, and a bump's valley would fill few cells.
_USUAL_RANGES = {"n": (32, 4096), "a": (0.0, 3.0), "b": (0.005, 0.5)}


def _parse_range(text: str) -> list[float]:
    if len(ends := parse_values(text)) not in (0, 2):
        raise ValueError("not two numbers")
    return ends


def _axis(label: str, default: str) -> Any:
    text = f"The setting that varies {label.lower()} the map."
    return Choice(label, text, sweep_labels, display_only=True).default(default)


def _range(side: str) -> Any:
    return Text(
        f"Range {side}",
        f"The first and last value {side} the map.",
        "two different numbers with a comma between, or empty for the setting's usual range",
        _parse_range,
        max_length=100,
        is_list=True,
        display_only=True,
    ).default("")


@dataclass(frozen=True)
class MapAxis:
    key: str
    label: str
    values: list[float]
    logarithmic: bool
    # The scene's own value; None if that is a word, such as "likelihood".
    chosen: float | None


class CoverageMap(VariedStudy):
    name = "map"
    label = "Coverage map"

    across: str = _axis("Across", "alpha")
    across_range: str = _range("across")
    up: str = _axis("Up", "beta")
    up_range: str = _range("up")
    map_size: int = Number(
        "Cells a side", "Values of each of a map's settings.", 2, 20, whole=True, display_only=True
    ).default(10)

    def parts(self) -> list[HasSettings]:
        return [self.base]

    @property
    def overridden(self) -> Set[str]:
        return super().overridden | (set() if self.base is self.setup else {"truth"})

    def origin(self) -> Origin:
        return replace(super().origin(), varied={self.across, self.up})

    @property
    def over_orders(self) -> bool:
        return {self.across, self.up} == _ORDERS

    @cached_property
    def base(self) -> Setup:
        """What the cells vary. Of the built-in truths only the series has both α and β."""
        source = self.setup.source
        assert isinstance(source, Simulation)
        if not self.over_orders or isinstance(source.truth, SeriesWithCusp | OwnCurve):
            return self.setup
        series = SeriesWithCusp(alpha=self.scene.alpha, beta=self.scene.beta)
        return replace(self.setup, source=replace(source, truth=series))

    @cached_property
    def axes(self) -> tuple[MapAxis, MapAxis]:
        if self.across == self.up:
            raise InputError(
                f"⟨across⟩ and ⟨up⟩ must be two different settings; both are {varied(self.up)}."
            )
        return self._axis_of("across"), self._axis_of("up")

    def _axis_of(self, side: str) -> MapAxis:
        key, text = getattr(self, side), getattr(self, f"{side}_range")
        refuse_idle(key, self.base, "set ⟨across⟩ and ⟨up⟩ to two of")
        name = f"⟨{side}_range⟩: {varied(key)}"
        refuse_grouped_number(f"{side}_range", text)
        setting = setup_settings()[key].setting
        assert isinstance(setting, Number)
        stated = [setting.checked(key, end, name) for end in _parse_range(text)]
        low, high = stated or _USUAL_RANGES.get(key, setting.span)
        size, logarithmic = self.map_size, setting.log and low > 0
        if key in (*_ORDERS, "prior_order") and not stated:
            values = [round(_HIGHEST_ORDER * step / size, 3) for step in range(1, size + 1)]
        else:
            values = _round_values(low, high, size, logarithmic)
        if key == "n" and self.base.method.needs_power_of_two:
            values = [2**power for power in range(17) if low <= 2**power <= high] or values
        values = sorted(set(map(round, values))) if setting.whole else values
        own = self.base.value_of(key)
        return MapAxis(key, setting.label, values, logarithmic, None if type(own) is str else own)

    @cached_property
    def points(self) -> list[dict[str, float]]:
        """Each cell's two settings. `up` changes slowest, since a new β costs a transform."""
        across, up = self.axes
        return [{across.key: x, up.key: y} for y in up.values for x in across.values]

    def setups(self) -> list[Setup]:
        return [self.base.changed(**point) for point in self.points]

    def task(self, part: int) -> Task:
        try:
            self.cells[part].setup.sample()
        except InputError as error:
            raise InputError(f"At {self._place(part)}: {error.message}") from None
        return super().task(part)

    @cached_property
    def theorem_region(self) -> list[bool]:
        """Whether Theorem 3.2 covers each cell; empty where it is not about this set and noise."""
        if not (self.over_orders and isinstance(self.base.method, Sniekers)):
            return []
        inside = shared_cell(self.base.changed(alpha=1, beta=1))
        return list(map(_meets_condition, self.points)) if inside.assumptions.hold else []

    @cached_property
    def not_oversmoothed(self) -> list[bool]:
        """Whether the prior's order is at most the truth's β, in a map along that order."""
        if "prior_order" not in {self.across, self.up} & self.base.method.keys():
            return []
        sources = [cell.setup.source for cell in self.cells]
        families = [source.truth for source in sources if isinstance(source, Simulation)]
        # A truth from the prior has the prior's own order.
        fixed = (family for family in set(families) if not isinstance(family, FromThePrior))
        betas = {family: beta for family in fixed if (beta := truth_order(family.truth()))}
        pairs = zip(self.points, families, strict=True)
        return [p["prior_order"] <= betas[family] + 1e-9 for p, family in pairs] if betas else []

    def rows(self) -> list[Row]:
        return [
            point
            | ({"in_theorem_region": _meets_condition(point)} if self.over_orders else {})
            | coverage_columns(result)
            for point, result in zip(self.points, self.results(), strict=True)
        ]

    def sentence(self) -> str:
        percents = {part: r.whole_percent for part, r in enumerate(self.results()) if r}
        if self.theorem_region:
            sentences = self._by_region(percents)
        elif self.not_oversmoothed:
            sentences = [*self._by_smoothing(percents), *self._overall(percents)]
        else:
            sentences = self._overall(percents)
        if self.base is not self.setup:
            sentences.append("The truth is the series with a cusp, which α and β shape.")
        if reason := next((cell.unavailable for cell in self.cells if cell.unavailable), None):
            sentences.append(f"Some cells are blank: {reason}")
        return " ".join(sentences)

    def _by_smoothing(self, percents: dict[int, int]) -> list[str]:
        means = []
        for side, where in ((True, "the order is at most β"), (False, "the prior oversmooths")):
            if rates := [p for part, p in percents.items() if self.not_oversmoothed[part] == side]:
                means.append(f"{np.mean(rates):.0f}% where {where}")
        return [f"Coverage averages {', and '.join(means)}."] if means else []

    def _by_region(self, percents: dict[int, int]) -> list[str]:
        sentences = []
        for inside, where in ((True, "Where α ≥ β > ½,"), (False, "Elsewhere")):
            if rates := [p for part, p in percents.items() if self.theorem_region[part] == inside]:
                sentences.append(f"{where} coverage runs from {min(rates)}% to {max(rates)}%.")
        scope = "promises coverage tending to 1 in that region, and is silent outside it."
        return [*sentences, f"Theorem 3.2 {scope}"]

    def _overall(self, percents: dict[int, int]) -> list[str]:
        sentences = []
        if percents:
            worst, most = min(percents, key=percents.__getitem__), max(percents.values())
            span = f"runs from {percents[worst]}%, as at {self._place(worst)}, to {most}%"
            flat = percents[worst] == most
            sentences.append("Coverage " + (f"is {most}% throughout" if flat else span) + ".")
        usable = [part for part, cell in enumerate(self.cells) if not cell.unavailable]
        first, last = (self.cells[part].claim.text for part in (usable[0], usable[-1]))
        return [
            *sentences,
            first if first == last else f"At {self._place(usable[-1])}: {last}",
        ]

    def _place(self, part: int) -> str:
        return " and ".join(varied_to(*pair) for pair in self.points[part].items())

    def charts(self, look: Look) -> list[Figure]:
        (across, up), results = self.axes, self.results()
        shape = len(up.values), len(across.values)
        rates = np.reshape([100 * result.rate if result else np.nan for result in results], shape)
        numbers = [str(result.whole_percent) if result else "" for result in results]
        counts = [
            f"{result.hits:,} of {result.reps:,}" if result else "not run" for result in results
        ]
        # Only low coverage gets a strong colour, so that the eye goes to the misses.
        shades = [
            (0, "miss", 0.62),
            (0.8, "miss", 0.2),
            (0.95, "muted", 0.06),
            (1, "estimate", 0.2),
        ]
        place = f"{across.label} = %{{x}}<br>{up.label} = %{{y}}"
        cells = {
            "type": "heatmap",
            "x": across.values,
            "y": up.values,
            "z": rates,
            "zmin": 0,
            "zmax": 100,
            "xgap": 1,
            "ygap": 1,
            "colorscale": [[at, look.colour(role, opacity)] for at, role, opacity in shades],
            "colorbar": {"thickness": 10, "outlinewidth": 0, "ticksuffix": "%", "xpad": 4},
            "text": np.reshape(numbers, shape),
            "texttemplate": "%{text}",
            # With no size given, Plotly fits the numbers to the cells.
            "textfont": {"color": look.colour("ink")},
            "customdata": np.reshape(counts, shape),
            "hovertemplate": place
            + "<br>covered: %{customdata}<br>Click to explore<extra></extra>",
        }
        traces = [cells]
        if any(self.theorem_region):
            traces.append(_outline(self, self.theorem_region, "Theorem 3.2: α ≥ β > ½", look))
        if any(self.not_oversmoothed):
            traces.append(_outline(self, self.not_oversmoothed, "order ≤ the truth's β", look))
        if across.chosen is not None and up.chosen is not None:
            traces.append(ring(across.chosen, up.chosen, look, "the chosen values", 30))
        x_axis, y_axis = (cell_axis(look, a.label, a.values, a.logarithmic) for a in self.axes)
        layout = look.layout(xaxis=x_axis, yaxis=y_axis, hovermode="closest")
        layout["margin"]["l"] += 14 * look.scale * up.logarithmic
        return [{"data": traces, "layout": layout}]


def _meets_condition(point: dict[str, float]) -> bool:
    # The effective orders min(α, β) and min(β, α + ½) meet the condition just when α and β do.
    return theorem_applies(point["alpha"], point["beta"])


def _round_values(low: float, high: float, count: int, logarithmic: bool) -> list[float]:
    """Evenly from `low` to `high`, with the fewest digits that keep the steps nearly even."""
    exact = (np.geomspace if logarithmic else np.linspace)(low, high, count)
    slack = 0.02 * np.gradient(exact)
    inner = [
        next(
            r for digits in range(1, 18) if abs((r := float(f"{value:.{digits}g}")) - value) <= room
        )
        for value, room in zip(exact[1:-1], slack[1:-1], strict=True)
    ]
    return [low, *inner, high]


def _outline(study: CoverageMap, region: list[bool], name: str, look: Look) -> Trace:
    """Every side between a cell inside the `region` and one outside it."""
    x, y = (cell_edges(axis.values, axis.logarithmic) for axis in study.axes)
    inside = np.pad(np.reshape(region, (len(y) - 1, len(x) - 1)), 1)
    sides = [
        [(x[column], y[row]), (x[column + wide], y[row + 1 - wide]), (np.nan, np.nan)]
        for wide, changes in enumerate([np.diff(inside[1:-1]), np.diff(inside[:, 1:-1], axis=0)])
        for row, column in np.argwhere(changes)
    ]
    xs, ys = np.concatenate(sides).T
    return polyline(xs, ys, look, "ink", name, width=2.5) | {"hoverinfo": "skip"}
