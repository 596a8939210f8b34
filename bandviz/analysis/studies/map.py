"""Coverage over two numeric settings."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandviz.analysis.runner import Task
from bandviz.analysis.setup import Setup, setup_settings
from bandviz.analysis.sources import Simulation
from bandviz.analysis.studies.study import SetupStudy, coverage_columns, shared_cell
from bandviz.analysis.studies.sweep import (
    parse_values,
    refuse_idle,
    sweep_labels,
    varied,
    varied_to,
)
from bandviz.analysis.work import Row
from bandviz.errors import InputError
from bandviz.model.own_truth import OwnCurve
from bandviz.model.parameters import ALPHA, BETA
from bandviz.model.truths import SeriesWithCusp
from bandviz.naming import joined
from bandviz.sets.sniekers import Sniekers, theorem_applies
from bandviz.settings.kinds import Choice, Number, Text
from bandviz.settings.lists import refuse_grouped_number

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


class CoverageMap(SetupStudy):
    name = "map"
    label = "Coverage map"

    across: str = _axis("Across", "alpha")
    across_range: str = _range("across")
    up: str = _axis("Up", "beta")
    up_range: str = _range("up")
    map_size: int = Number(
        "Cells a side", "Values of each of a map's settings.", 2, 20, whole=True, display_only=True
    ).default(10)
    # For the series, where it takes the place of the scene's truth.
    alpha: float = ALPHA
    beta: float = BETA

    def keys(self) -> set[str]:
        unused = set() if self.base is self.setup else {"truth"}
        return (self.base.keys() - unused) | (set(self.declared()) - _ORDERS)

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
        series = SeriesWithCusp(alpha=self.alpha, beta=self.beta)
        return replace(self.setup, source=replace(source, truth=series))

    @cached_property
    def axes(self) -> tuple[MapAxis, MapAxis]:
        if self.across == self.up:
            raise InputError(
                self._sides + " must be two different settings; both are " + varied(self.up) + "."
            )
        return self._axis_of("across"), self._axis_of("up")

    @property
    def _sides(self) -> str:
        return joined(" and ", map(self.setting_named, ("across", "up")))

    def _axis_of(self, side: str) -> MapAxis:
        key, text = getattr(self, side), getattr(self, f"{side}_range")
        refuse_idle(key, self.base, "set " + self._sides + " to two of")
        name = self.setting_named(f"{side}_range")
        refuse_grouped_number(name, text)
        setting = setup_settings()[key].setting
        assert isinstance(setting, Number)
        stated = [setting.checked(name + ": " + varied(key), end) for end in _parse_range(text)]
        low, high = stated or _USUAL_RANGES.get(key, setting.span)
        size, logarithmic = self.map_size, setting.log and low > 0
        if key in _ORDERS and not stated:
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
            raise InputError("At " + self._place(part) + ": " + str(error)) from None
        return super().task(part)

    @cached_property
    def theorem_region(self) -> list[bool]:
        """Whether Theorem 3.2 covers each cell; empty where it is not about this set and noise."""
        if not (self.over_orders and isinstance(self.base.method, Sniekers)):
            return []
        inside = shared_cell(self.base.changed(alpha=1, beta=1))
        return list(map(_meets_condition, self.points)) if inside.assumptions.hold else []

    def rows(self) -> list[Row]:
        return [
            point
            | ({"in_theorem_region": _meets_condition(point)} if self.over_orders else {})
            | coverage_columns(result)
            for point, result in zip(self.points, self.results(), strict=True)
        ]

    def summary(self) -> str:
        percents = {part: r.whole_percent for part, r in enumerate(self.results()) if r}
        sentences = self._by_region(percents) if self.theorem_region else self._overall(percents)
        if self.base is not self.setup:
            sentences.append("The truth is the series with a cusp, which α and β shape.")
        if reason := next((cell.unavailable for cell in self.cells if cell.unavailable), None):
            sentences.append("Some cells are blank: " + reason)
        return joined(" ", sentences)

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
            span = f"runs from {percents[worst]}%, as at " + self._place(worst) + f", to {most}%"
            flat = percents[worst] == most
            sentences.append("Coverage " + (f"is {most}% throughout" if flat else span) + ".")
        usable = [part for part, cell in enumerate(self.cells) if not cell.unavailable]
        first, last = (self.cells[part].claim.text for part in (usable[0], usable[-1]))
        return [
            *sentences,
            first if first == last else "At " + self._place(usable[-1]) + f": {last}",
        ]

    def _place(self, part: int) -> str:
        return joined(" and ", (varied_to(*pair) for pair in self.points[part].items()))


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
