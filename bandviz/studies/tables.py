"""The simulation tables of Genovese and Wasserman's talk, and how our figures compare."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bandviz.coverage.rate import Coverage, whiskers
from bandviz.model.parameters import SEED
from bandviz.model.truths import TRUTHS
from bandviz.plotting.charts import percent_axis
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.marks import guide
from bandviz.plotting.traces import dots
from bandviz.results.tables import Row
from bandviz.scene.setup import Setup
from bandviz.scene.sources import Simulation
from bandviz.sets.registry import SETS
from bandviz.settings.configurable import HasSettings
from bandviz.studies.cells import CellStudy, coverage_columns

N, LEVEL = 1024, 0.95
PUBLISHED_REPS = 5000
PUBLISHED_CHI2_RADIUS = 1.074
# A gap beyond this many standard errors is not put down to chance.
_STANDARD_ERRORS = 3
# A gap this small leaves the table's message as it is.
_CLOSE = 0.02

_METHODS = {"wavelet-ball": "SureShrink (levelwise)", "pivot-ball": "Modulator (cosine)"}
VERDICTS = {
    "agrees": f"within {_STANDARD_ERRORS} standard errors of the difference between the two runs",
    "close": f"beyond Monte Carlo error, but within {_CLOSE}",
    "differs": f"beyond Monte Carlo error and more than {_CLOSE} away: not reproduced",
}


@dataclass(frozen=True)
class PublishedRow:
    """A published row. `radius` is None where the talk gives none."""

    set: str
    noise: str
    truth: str
    coverage: float
    radius: float | None = None

    @property
    def table(self) -> str:
        return "σ known" if self.noise == "known" else "σ unknown"

    @property
    def method(self) -> str:
        return _METHODS[self.set]

    @property
    def note(self) -> str | None:
        if (self.set, self.noise) != ("pivot-ball", "estimated"):
            return None
        return (
            "The talk does not say how it estimates σ for the modulator. We use the upper half "
            "of the cosine coefficients."
        )

    def beside(self, ours: "Comparison | None") -> list[str]:
        """As text: its coverage and ours, its radius and ours, and the verdict."""
        coverage, radius = f"{self.coverage:.3f}", f"{self.radius:.3f}" if self.radius else "–"
        if ours is None:
            return [coverage, "–", radius, "–", "–"]
        our_coverage = f"{ours.coverage:.3f} ± {ours.coverage_error:.3f}"
        our_radius = f"{ours.radius:.3f} ± {ours.radius_error:.3f}"
        return [coverage, our_coverage, radius, our_radius, ours.verdict]

    def setup(self, seed: int = 0) -> Setup:
        source = Simulation(truth=TRUTHS[self.truth](), n=N, noise=self.noise, seed=seed)
        return Setup(method=SETS[self.set]().changed(radius="published"), source=source)


ROWS = (
    PublishedRow("wavelet-ball", "known", "f0", 0.944, 0.268),
    PublishedRow("wavelet-ball", "known", "f1", 0.940, 0.289),
    PublishedRow("wavelet-ball", "known", "f2", 0.927, 0.395),
    PublishedRow("pivot-ball", "known", "f0", 0.931, 0.253),
    PublishedRow("pivot-ball", "known", "f1", 0.930, 0.259),
    PublishedRow("pivot-ball", "known", "f2", 0.905, 0.318),
    PublishedRow("wavelet-ball", "estimated", "f0", 0.954),
    PublishedRow("wavelet-ball", "estimated", "f1", 0.953),
    PublishedRow("wavelet-ball", "estimated", "f2", 0.929),
    PublishedRow("pivot-ball", "estimated", "f0", 0.999),
    PublishedRow("pivot-ball", "estimated", "f1", 0.999),
    PublishedRow("pivot-ball", "estimated", "f2", 0.997),
)


@dataclass(frozen=True)
class Comparison:
    """Our figures for `row`, each with its Monte Carlo standard error."""

    row: PublishedRow
    coverage: float
    coverage_error: float
    # Root-mean-square, which is what the talk's "average radius" matches.
    radius: float
    radius_error: float
    # The worse of the two figures' keys in `VERDICTS`.
    verdict: str


def compare(row: PublishedRow, result: Coverage) -> Comparison:
    """Judge a study of `row.setup()`, of any size, against the published row."""
    rate, reps = result.rate, result.reps
    # Both runs are simulations, so both add to the error of a difference.
    both = (1 / reps + 1 / PUBLISHED_REPS) ** 0.5
    pooled = (result.hits + row.coverage * PUBLISHED_REPS) / (reps + PUBLISHED_REPS)
    verdicts = [_verdict(rate - row.coverage, (pooled * (1 - pooled)) ** 0.5 * both)]
    # To first order the root mean square has the standard error of the mean.
    spread = max(result.rms_size**2 - result.mean_size**2, 0) ** 0.5
    if row.radius is not None and reps > 1:
        verdicts.append(_verdict(result.rms_size - row.radius, spread * both))
    return Comparison(
        row,
        rate,
        (rate * (1 - rate) / reps) ** 0.5,
        result.rms_size,
        spread / reps**0.5,
        max(verdicts, key=list(VERDICTS).index),
    )


def _verdict(gap: float, error: float) -> str:
    if abs(gap) <= _STANDARD_ERRORS * error:
        return "agrees"
    return "close" if abs(gap) <= _CLOSE else "differs"


class TalkTables(CellStudy):
    """The rows of `bandviz reproduce`."""

    name = "tables"
    label = "The talk's tables"
    of_one_set = False

    seed: int = SEED

    def parts(self) -> list[HasSettings]:
        return []

    def setups(self) -> list[Setup]:
        return [row.setup(self.seed) for row in ROWS]

    def comparisons(self) -> list[Comparison | None]:
        pairs = zip(ROWS, self.results(), strict=True)
        return [compare(row, result) if result else None for row, result in pairs]

    def rows(self) -> list[Row]:
        return [
            {"set": row.set, "noise": row.noise, "truth": row.truth}
            | {"published_coverage": row.coverage, "published_radius": row.radius}
            | coverage_columns(result)
            | {"verdict": comparison.verdict if comparison else None}
            for row, result, comparison in zip(
                ROWS, self.results(), self.comparisons(), strict=True
            )
        ]

    def sentence(self) -> str:
        counts = Counter(found.verdict for found in self.comparisons() if found)
        return " ".join(
            f"{verdict.title()} ({counts[verdict]} of {len(self.cells)}): {meaning}."
            for verdict, meaning in VERDICTS.items()
        )

    def charts(self, look: Look) -> list[Figure]:
        places = np.arange(len(ROWS), 0, -1.0)
        results = self.results()
        rate = np.array([result.rate if result else np.nan for result in results])
        ours = dots(rate, places, look, "estimate", "ours")
        traces = [
            dots(
                [row.coverage for row in ROWS], places, look, "probe", "the talk", symbol="diamond"
            ),
            ours | {"error_x": whiskers(results, look, "estimate")},
        ]
        names = [f"{row.method.split()[0]}, {row.table}, {row.truth}" for row in ROWS]
        lowest = min([0.86, *(result.interval[0] for _, result in self.counted())])
        layout = look.layout(
            xaxis=percent_axis(look, "coverage", low=lowest),
            yaxis=look.axis(tickvals=places, ticktext=names, range=[0.4, len(ROWS) + 0.6]),
            shapes=[guide("x", LEVEL, look)],
        )
        layout["margin"]["l"] = 180 * look.scale
        return [{"data": traces, "layout": layout}]
