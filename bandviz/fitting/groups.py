"""One band for each group of a user's data, and for two groups a band for their difference."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.fitting.answers import Answers, AnswerTable, in_own_x, listed, runs, stretch_bars
from bandviz.fitting.fit import Fit, method_text
from bandviz.model.axes import Axes
from bandviz.model.sample import Sample
from bandviz.model.subsets import split
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import add_lower_panel
from bandviz.plotting.on_matplotlib import as_label
from bandviz.plotting.traces import MOST_MARKERS, curve, data_points, drawable, level_line, ribbon
from bandviz.plotting.units import as_plotly_text
from bandviz.probes.linear import Span
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene import Scene
from bandviz.scene.setup import DECORATIONS, Setup
from bandviz.scene.sources import OwnData
from bandviz.sets.base import CREDIBLE, Guarantee, Method
from bandviz.sets.results import Band
from bandviz.wording import percent

if TYPE_CHECKING:
    import pandas as pd

_SLOPES_AROUND_A_JUMP = 9
_PROVED = (Guarantee.FINITE_SAMPLE, Guarantee.APPROXIMATE, Guarantee.ASYMPTOTIC)

_ROLES = ("estimate", "probe", "model", "draws", "rose", "olive", "cyan", "muted")
# Groups differ by shape as well as by colour.
_SYMBOLS = (
    "circle",
    "triangle-up",
    "square",
    "diamond",
    "triangle-down",
    "star",
    "cross",
    "hexagon",
)
_PANEL = 0.3

_COLUMNS = ("x", "centre", "lower", "upper")


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    setup: Setup
    sample: Sample
    band: Band

    @cached_property
    def answers(self) -> Answers | None:
        return Answers.of(self.band)


@dataclass(frozen=True, eq=False)
class Comparison:
    column: str
    groups: list[Group]
    # For each group that has no band, the reason.
    left_out: dict[str, str]
    # The second group less the first, or the reason why there is no such band.
    difference: Band | str

    @classmethod
    def of(cls, setup: Setup) -> "Comparison":
        source, method = setup.source, setup.method
        assert isinstance(source, OwnData)
        assert source.given.groups
        if method.shape != "band":
            raise InputError(f"Groups are compared by bands, and {method.named()} is a ball.")
        rows, groups, refused = split(source.given), [], {}
        for number, name in enumerate(rows.parts, 1):
            own = replace(setup, source=replace(source, group_shown=str(number)))
            try:
                groups.append(Group(name, own, own.sample(), method.build_band(own.sample())))
            except InputError as problem:
                refused[name] = str(problem)
        if not groups:
            raise InputError(next(iter(refused.values())))
        difference: Band | str = ""
        if len(groups) == 2:
            try:
                difference = difference_band(method, groups[0].sample, groups[1].sample)
            except InputError as problem:
                difference = str(problem)
        return cls(source.given.groups.column, groups, rows.left_out | refused, difference)

    @property
    def difference_name(self) -> str:
        return f"{self.groups[1].name} minus {self.groups[0].name}"

    def signs(self) -> dict[str, list[Span]]:
        """The stretches in which the band for the difference lies above zero, and below."""
        band = self.difference
        if isinstance(band, str):
            return {}
        return {"above": runs(band.x, band.lower > 0), "below": runs(band.x, band.upper < 0)}

    def sentence(self) -> str:
        """What the difference shows, and which groups are missing."""
        missing = [f"Group {name!r} is left out. {why}" for name, why in self.left_out.items()]
        return " ".join(filter(None, [self._difference_sentence(), *missing]))

    def remarks(self) -> list[str]:
        """How each group's noise was read, where that is worth a word."""
        said = {group.name: group.setup.source.remarks() for group in self.groups}
        first = next(iter(said.values()))
        common = [text for text in first if all(text in texts for texts in said.values())]
        return [f"In each group: {text}" for text in common] + [
            f"In {name!r}: {text}"
            for name, texts in said.items()
            for text in texts
            if text not in common
        ]

    def claim(self) -> str:
        first = self.groups[0]
        claim = first.setup.method.claim(first.sample)
        text = f"Each group has a band of its own. {claim.text}"
        if isinstance(self.difference, str):
            return text
        if claim.target is None:
            return f"{text} The band for the difference promises nothing as a whole."
        aim = "has the same guarantee, at" if claim.guarantee in _PROVED else "aims at"
        level = percent(claim.target)
        return f"{text} The band for the difference {aim} {level} for all shared x at once."

    def _difference_sentence(self) -> str:
        if isinstance(self.difference, str):
            return self.difference
        first, second = self.groups
        write = first.sample.x_text
        found = [
            f"{side} {first.name!r} throughout {listed(spans, write)}"
            for side, spans in self.signs().items()
            if spans
        ]
        if not found:
            return (
                f"The band for the difference holds zero everywhere: {first.name!r} and "
                f"{second.name!r} may have the same curve, which does not show that they do."
            )
        return f"If the band for the difference covers, {second.name!r} is {', and '.join(found)}."


def difference_band(method: Method, first: Sample, second: Sample) -> Band:
    """A band for the second curve less the first, at the x of either within the range of both."""
    x = np.union1d(first.x, second.x)
    x = x[(x >= max(first.x[0], second.x[0])) & (x <= min(first.x[-1], second.x[-1]))]
    if len(x) < 2:
        raise InputError(
            "The two groups share no stretch of x, so they have no difference to show."
        )
    guarantee = method.claim(first).guarantee
    if guarantee not in CREDIBLE and (level := getattr(method, "level", None)):
        # Each band takes half of the risk.
        halved: dict[str, Any] = {"level": (1 + level) / 2}
        method = replace(method, **halved)
    bands = [method.build_band(replace(s, grid=np.union1d(s.grid, x))) for s in (first, second)]
    for band in bands:
        if band.refuted:
            raise InputError(f"There is no band for the difference. {band.refuted}")
        x = x[np.isin(x, band.x[band.judged] if guarantee in _PROVED else band.x)]
    if len(x) < 2:
        raise InputError(
            "This band speaks only of each group's own x, and the groups have too few in common "
            "for a difference: choose another set."
        )
    if guarantee is Guarantee.SIMULATED:
        bands = [_across_jumps(band) for band in bands]
    (low_1, centre_1, high_1), (low_2, centre_2, high_2) = (_at(band, x) for band in bands)
    centre = centre_2 - centre_1
    if guarantee not in CREDIBLE:
        # Such a width may allow for a bias, and two biases may add in full.
        return Band(x, centre, low_2 - high_1, high_2 - low_1)
    # Independent standard deviations add in squares.
    below = np.hypot(centre_2 - low_2, high_1 - centre_1)
    return Band(x, centre, centre - below, centre + np.hypot(high_2 - centre_2, centre_1 - low_1))


def _across_jumps(band: Band) -> Band:
    """Widened between the group's own x, since a jump may lie anywhere in its gap."""
    own, centre = band.x[band.judged], band.centre[band.judged]
    gaps, slopes = np.diff(own), np.diff(centre) / np.diff(own)
    jumps = gaps * (slopes - ndimage.median_filter(slopes, _SLOPES_AROUND_A_JUMP, mode="mirror"))
    gap = np.clip(np.searchsorted(own, band.x) - 1, 0, len(gaps) - 1)
    along = np.clip((band.x - own[gap]) / gaps[gap], 0, 1)
    levels = ~band.judged * jumps[gap] * np.stack([-along, 1 - along])
    lower, upper = band.lower + levels.min(axis=0), band.upper + levels.max(axis=0)
    return replace(band, lower=lower, upper=upper)


def _at(band: Band, x: Array) -> Array:
    return np.stack([band.lower, band.centre, band.upper])[:, np.searchsorted(band.x, x)]


def groups_figure(comparison: Comparison, look: Look) -> Figure:
    rows = [data for group in comparison.groups if (data := group.setup.observations)]
    x, y = np.concatenate([part.x for part in rows]), np.concatenate([part.y for part in rows])
    standing = [group.band for group in comparison.groups if not group.band.refuted]
    y_range = _range(y, standing)
    crowded = len(x) > MOST_MARKERS
    pooled = data_points(x, y, look, y_range)
    under, over = [pooled | {"name": "all rows"}] if crowded else [], []
    for group, part, role, symbol in zip(comparison.groups, rows, _ROLES, _SYMBOLS, strict=False):
        if not crowded:
            marker = pooled["marker"] | {"color": look.colour(role, 0.6), "symbol": symbol}
            points = {"x": part.x, "y": part.y, "marker": marker, "showlegend": False}
            under.append(pooled | points | {"name": "", "meta": {}})
        if not group.band.refuted:
            over += _band_traces(group.band, group.name, y_range, look, role)
    pad = 0.008 * np.ptp(x)
    layout = look.layout(
        xaxis=look.axis("x", range=[x.min() - pad, x.max() + pad]),
        yaxis=look.axis("y", range=list(y_range)),
    )
    figure = {"data": under + over, "layout": layout}
    if isinstance(band := comparison.difference, Band):
        reach = _range(np.append(band.centre, 0), [band], float(np.ptp(y)))
        traces = _band_traces(band, comparison.difference_name, reach, look, "ink")
        traces.append(level_line(band.x[[0, -1]], 0, look, "muted", width=1.2, dash="dash"))
        if apart := sorted(span for spans in comparison.signs().values() for span in spans):
            key = {"meta": {"role": "rose"}, "showlegend": True}
            traces.append(stretch_bars(apart, 0, look, "rose", "zero excluded") | key)
        add_lower_panel(
            figure, traces, _PANEL, look.axis("difference", range=list(reach), nticks=4)
        )
    return figure


def _band_traces(
    band: Band, name: str, y_range: tuple[float, float], look: Look, role: str
) -> list[Trace]:
    edges = drawable(band.lower, y_range), drawable(band.upper, y_range)
    area = ribbon(band.x, *edges, look, role, as_plotly_text(name))
    # The page's key writes `label` as plain text.
    area |= {"meta": {"role": role, "label": name}, "fillcolor": look.colour(role, 0.15)}
    return [area, curve(band.x, band.centre, look, role, width=2.2)]


def _range(values: Array, bands: list[Band], room: float = 0.0) -> tuple[float, float]:
    """It holds the values, and the bands as far as they stay within reason."""
    low, high, room = values.min(), values.max(), room or np.ptp(values)
    edges = np.concatenate([values, *(edge for band in bands for edge in (band.lower, band.upper))])
    reach = np.clip(edges[np.isfinite(edges)], low - room, high + room)
    return float(reach.min() - 0.08 * np.ptp(reach)), float(reach.max() + 0.04 * np.ptp(reach))


@dataclass(frozen=True, eq=False)
class Difference:
    """The second group's curve less the first's, at the x of either within the range of both."""

    name: str
    x: Array
    centre: Array
    lower: Array
    upper: Array
    # The stretches in which the whole band lies above zero, and below.
    above: list[Span]
    below: list[Span]


@dataclass(frozen=True, eq=False, repr=False)
class GroupFits(Result):
    """`groups` holds a `Fit` for each name, and `left_out` the reason for each that has none."""

    comparison: Comparison

    @classmethod
    def of(cls, scene: Scene, setup: Setup) -> "GroupFits":
        comparison = Comparison.of(setup)
        return cls(scene, comparison.groups[0].setup, comparison)

    @cached_property
    def groups(self) -> dict[str, Fit]:
        return {g.name: Fit(self.scene, g.setup, g.band) for g in self.comparison.groups}

    @property
    def left_out(self) -> dict[str, str]:
        return self.comparison.left_out

    @cached_property
    def difference(self) -> Difference | None:
        """None unless there are two groups, and they share some x."""
        band = self.comparison.difference
        if isinstance(band, str):
            return None
        axes = self._axes_of_two
        name, signs = self.comparison.difference_name, in_own_x(self.comparison.signs(), axes)
        return Difference(name, axes.own(band.x), band.centre, band.lower, band.upper, **signs)

    @cached_property
    def answers(self) -> AnswerTable:
        stretches = {name: fit.answers.stretches[""] for name, fit in self.groups.items()}
        lines = [f"{name}: {fit.answers.sentence}" for name, fit in self.groups.items()]
        if found := self.difference:
            stretches[found.name] = {"above zero": found.above, "below zero": found.below}
        sentence = "\n".join(filter(None, [*lines, self.comparison.sentence()]))
        return AnswerTable(self.scene, self.setup, stretches, sentence, self._draw, self)

    @property
    def method_text(self) -> str:
        """Two sentences for a paper's methods."""
        return method_text(list(self.groups.values()))

    def at(self, x: ArrayLike) -> "pd.DataFrame":
        """Each group's band at these x, as `Fit.at` gives it, after a column `group`."""
        import pandas as pd

        tables = {name: fit.at(x) for name, fit in self.groups.items()}
        return pd.concat(tables, names=["group"]).reset_index("group").reset_index(drop=True)

    def columns(self) -> Columns:
        bands: dict[str, Fit | Difference] = dict(self.groups)
        if self.difference:
            bands[self.difference.name] = self.difference
        names = np.repeat(np.array(list(bands), object), [len(band.x) for band in bands.values()])
        return {"group": names} | {
            key: np.concatenate([getattr(band, key) for band in bands.values()]) for key in _COLUMNS
        }

    def summary(self) -> str:
        axes = self.sample.axes
        sizes = ", ".join(f"{name!r} ({fit.rows_used:,} rows)" for name, fit in self.groups.items())
        heading = (
            f"{self.setup.method.name} on {axes.y!r} against {'log ' * axes.log}{axes.x!r}, "
            f"by {self.comparison.column!r}: {sizes}"
        )
        claim, remarks = self.comparison.claim(), self.comparison.remarks()
        return "\n".join([heading, claim, *remarks, self.answers.sentence])

    def acting(self) -> set[str]:
        return self.setup.keys() - {"group_shown", *DECORATIONS} | {"reveal", "show_answers"}

    def origin(self) -> Origin:
        one = next(iter(self.groups.values())).origin()
        title = f"{one.title} · by {self.comparison.column}"
        return replace(one, title=title, name=f"{one.name} groups", keys=self.acting())

    def _draw(self, look: Look) -> Figure:
        return groups_figure(self.comparison, look)

    def _plot(self, ax: Any, line: dict[str, Any]) -> None:
        for name, fit in self.groups.items():
            fit.plot(ax, **{"label": as_label(name)} | line)

    @property
    def _axes_of_two(self) -> Axes:
        """Axes that give back the x of both groups exactly."""
        axes = self.sample.axes
        both = np.union1d(*(fit.x for fit in self.groups.values()))
        return replace(axes, written=both) if axes.log else axes


def fit_of(scene: Scene, setup: Setup) -> Fit | GroupFits:
    """Groups are fitted side by side, except by a ball, which is of one curve."""
    source = setup.source
    if isinstance(source, OwnData) and source.given.groups and setup.method.shape == "band":
        return GroupFits.of(scene, setup)
    return Fit.of(scene, setup)
