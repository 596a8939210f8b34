"""The catalog over two assumptions: the Lipschitz constant, and the noise's correlation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import ceil, log10

import numpy as np

from bandviz.catalogs.base import VERDICT_STYLES, Example, Status, Verdict, descending, verdict_of
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.plotting.charts import cell_axis, ring
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.traces import named
from bandviz.results.tables import Row

CORRELATIONS = tuple(tenths / 10 for tenths in range(10))
VERDICTS = tuple(VERDICT_STYLES)
_COLUMNS = 14


@dataclass(frozen=True)
class _AskedExample(Example):
    correlation: float = 0.5
    assume_correlation: float = 0.5
    claim: str = "higher"
    x_from: str = "0.25"
    x_to: str = "0.75"


@dataclass(frozen=True)
class Pair:
    """What the band says under one L and one ρ."""

    lipschitz: float
    correlation: float
    size: float
    status: Status
    # Whether the statement follows from the band; None without a statement, or without a band.
    supports: bool | None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.status, self.supports)


class PairCatalog(LipschitzCatalog):
    """Its entries are the row for the assumed ρ; `pairs` holds the rows for all `CORRELATIONS`."""

    name = "lipschitz-correlation"
    label = "Lipschitz L against noise ρ"
    example = _AskedExample("wave", n=500, sigma=0.1)

    mark: str = "none"
    mark_at: str = ""
    tent: float = 0.0

    def row_at(self, correlation: float | str) -> "PairCatalog":
        return replace(self, setup=self.setup.changed(assume_correlation=correlation))

    def fitting_values(self) -> tuple[float, ...]:
        """The same for every assumed ρ, so that choosing a row leaves the columns in place."""
        return _grid_of(self.row_at(0)).fitting_values

    def usual_values(self) -> tuple[float, ...]:
        return _grid_of(self.row_at(0)).usual_values

    def pairs(self, start: int = 0) -> Iterator[Pair]:
        """Row by row from ρ = 0, and within a row by rising L."""
        grid, values = _grid_of(self.row_at(0)), sorted(self.values)
        for index in range(start, len(CORRELATIONS) * len(values)):
            row, column = divmod(index, len(values))
            yield grid.pair(values[column], CORRELATIONS[row])

    def rows(self) -> list[Row]:
        return [
            {
                "lipschitz": pair.lipschitz,
                "assume_correlation": pair.correlation,
                "size": None if pair.status == "refuted" else pair.size,
                "status": pair.status,
                "verdict": pair.verdict,
            }
            for pair in self.pairs()
        ]

    def reading(self, verdicts: Sequence[Verdict]) -> str:
        """What the `verdicts` of all the pairs say, in a few sentences."""
        against = verdicts.count("refuted") + verdicts.count("rejected")
        opposed = f"The data speak against {against} of the {len(verdicts)} pairs."
        if not self.statement:
            return f"{opposed} Choose a claim to see which of the others support it."
        said, values = self.quoted(self.statement), sorted(self.values)
        # Later cells of a row replace earlier ones, which leaves its largest supporting L.
        reach = {
            CORRELATIONS[index // len(values)]: values[index % len(values)]
            for index, verdict in enumerate(verdicts)
            if verdict == "supported"
        }
        if not reach:
            return f"{opposed} None of the others supports {said}, which does not make it false."
        least_and_most = sorted({min(reach), max(reach)})
        ends = [f"{reach[rho]:.6g}{self.unit} at ρ = {rho:g}" for rho in least_and_most]
        return (
            f"{opposed} Of the others, {verdicts.count('supported')} support {said}. Their largest "
            f"L is {' and '.join(ends)}. The claim rests on your reasons for such a pair."
        )

    def summary(self) -> str:
        reading = self.reading([pair.verdict for pair in self.pairs()])
        return (
            f"{reading} Each band is at level {self.level:g} if f meets its assumption and the "
            "noise is normal and AR(1), with correlation at most its ρ; the level holds for a pair "
            "chosen in advance, not for all at once."
            + ("" if self.sample.freedom.known else " With estimated noise it is approximate.")
        )


class _Grid:
    """One sample's pairs, each worked out once."""

    def __init__(self, first_row: PairCatalog) -> None:
        self._first_row = self._row = first_row
        self._pairs: dict[tuple[float, float], Pair] = {}

    @cached_property
    def fitting_values(self) -> tuple[float, ...]:
        """Support reaches furthest at the least ρ."""
        return LipschitzCatalog.fitting_values(self._first_row)

    @cached_property
    def usual_values(self) -> tuple[float, ...]:
        """From well above what the least ρ objects to, down to what the largest objects to."""
        first, last = self._first_row, self._first_row.row_at(CORRELATIONS[-1])
        resolution = 20 * first.bands.faintest_slope
        top, bottom = 25 * max(first.lower_bound, resolution), max(last.lower_bound, resolution) / 3
        return descending(top, _COLUMNS, ceil(10 * log10(top / bottom) / (_COLUMNS - 1)))

    def pair(self, lipschitz: float, correlation: float) -> Pair:
        if (lipschitz, correlation) not in self._pairs:
            # Only one row's sample is kept, since it may be large.
            row = self._row
            if row.setup.source.assume_correlation != correlation:
                row = self._row = self._first_row.row_at(correlation)
            status: Status = "rejected" if row.rejection(lipschitz) else "stands"
            if row.fit(lipschitz).envelope.empty:
                status = "refuted"
            supports = row.supports(lipschitz, row.statement) if row.statement else None
            found = Pair(lipschitz, correlation, row.half_width(lipschitz), status, supports)
            self._pairs[lipschitz, correlation] = found
        return self._pairs[lipschitz, correlation]


# An export asks for the same pairs once for each frame.
_grid_of = lru_cache(maxsize=2)(_Grid)


def pairs_figure(
    catalog: PairCatalog, verdicts: Sequence[Verdict], look: Look, frame: int | None = None
) -> Figure:
    """`verdicts` are those of the first pairs. A ring marks the entry `frame`, if one is given."""
    values, styles = sorted(catalog.values), [VERDICT_STYLES[verdict] for verdict in VERDICTS]

    def grid(cells: list[object]) -> list[list[object]]:
        padded = np.full(len(CORRELATIONS) * len(values), None)
        padded[: len(cells)] = cells
        return list(padded.reshape(-1, len(values)).tolist())

    colours = [look.colour(role, opacity) for _, _, role, opacity in styles]
    cells = {
        "type": "heatmap",
        "x": values,
        "y": list(CORRELATIONS),
        "z": grid([VERDICTS.index(verdict) for verdict in verdicts]),
        "zmin": 0,
        "zmax": len(VERDICTS) - 1,
        "colorscale": [[code / (len(colours) - 1), colour] for code, colour in enumerate(colours)],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "text": grid([VERDICT_STYLES[verdict][0] for verdict in verdicts]),
        "texttemplate": "%{text}",
        "textfont": look.font("ink", 10),
        "customdata": grid([VERDICT_STYLES[verdict][1] for verdict in verdicts]),
        "hoverongaps": False,
        "hovertemplate": "L = %{x}, ρ = %{y}<br>%{customdata}<extra></extra>",
    }
    swatch = {"type": "scatter", "mode": "none", "x": [None], "y": [None], "fill": "toself"}
    key = [
        swatch | {"fillcolor": colour} | named(f"{mark} {words}".strip(), role)
        for verdict, (mark, words, role, _), colour in zip(VERDICTS, styles, colours, strict=True)
        if verdict in verdicts
    ]
    traces = [cells, *key]
    if frame is not None:
        shown = catalog.values[min(frame, len(values) - 1)]
        mark = ring(shown, catalog.sample.correlation, look, "on show", 22)
        traces.append(mark | {"cliponaxis": False})
    layout = look.layout(
        xaxis=cell_axis(look, catalog.axis + catalog.unit, values, logarithmic=True, ticks=4),
        yaxis=cell_axis(look, "assumed correlation ρ", CORRELATIONS, logarithmic=False),
        hovermode="closest",
    )
    layout["margin"]["b"] += 8 * look.scale
    return {"data": traces, "layout": layout}
