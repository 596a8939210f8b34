"""The Lipschitz catalog."""

from functools import cached_property
from math import isfinite

from bandviz.catalogs.base import Catalog, Entry, Example, Places, descending
from bandviz.model.experiment import Experiment
from bandviz.model.parameters import ANY_UNITS
from bandviz.scene.sources import Simulation
from bandviz.sets.assuming.lipschitz import (
    Lipschitz,
    LipschitzBands,
    lipschitz_lower_bound,
    true_lipschitz,
)
from bandviz.settings.kinds import Choice, Number, acts_if

TALK_VALUES = (7.94, 6.31, 5.01, 3.98, 3.16, 2.51, 2, 1.58, 1.26, 1, 0.79, 0.63, 0.5, 0.4)
# In thousandths, from Genovese and Wasserman's talk. It gives no n or σ; these two come closest.
_TALK_WIDTHS = (140, 129, 118, 109, 100, 92, 84, 77, 71, 65, 60, 55, 51, 46)
TALK_WIDTHS = {value: width / 1000 for value, width in zip(TALK_VALUES, _TALK_WIDTHS, strict=True)}
_TALK_N, _TALK_SIGMA = 500, 0.1


class LipschitzCatalog(Catalog, Places):
    name = set_name = swept = "lipschitz"
    label = "Lipschitz constant L"
    symbol = "L"
    axis = "assumed slope L"
    example = Example("wave", n=_TALK_N, sigma=_TALK_SIGMA)

    statement: str = Choice(
        "Ask the catalog: f is…",
        "A statement about f to put to the Lipschitz catalog.",
        {
            "none": "No claim",
            "above-somewhere": "Somewhere above a value",
            "above-everywhere": "Everywhere above a value",
            "below-somewhere": "Somewhere below a value",
            "below-everywhere": "Everywhere below a value",
            "higher": "Higher here than there",
            "not-constant": "Not constant",
        },
        display_only=True,
        key="claim",
    ).default("none")
    threshold: float = acts_if(
        lambda catalog: "where" in catalog.statement,
        Number(
            "Value",
            "What f is compared with.",
            -ANY_UNITS,
            ANY_UNITS,
            slider=False,
            display_only=True,
            key="claim_value",
        ).default(0.0),
    )

    @property
    def asks_where(self) -> bool:
        return self.statement != "none"

    @property
    def unit(self) -> str:
        return self.sample.axes.per_unit()

    @cached_property
    def bands(self) -> LipschitzBands:
        assert isinstance(self.setup.method, Lipschitz)
        return LipschitzBands(self.sample, self.level, self.setup.method.trend)

    @cached_property
    def lower_bound(self) -> float:
        return lipschitz_lower_bound(self.sample, self.level)

    @property
    def _as_in_talk(self) -> bool:
        source = self.setup.source
        simulated = isinstance(source, Simulation) and (source.n, source.sigma)
        plain = self.bands.trend == "any" and not self.sample.correlation
        return plain and self.sample.balanced and simulated == (_TALK_N, _TALK_SIGMA)

    def own_value(self, experiment: Experiment) -> float | None:
        own = true_lipschitz(experiment)
        met = (
            isfinite(own) and self.setup.method.changed(lipschitz=own).assumptions(experiment).hold
        )
        return own if met else None

    def fitting_values(self) -> tuple[float, ...]:
        if self._as_in_talk and self.lower_bound < TALK_VALUES[0] / 2:
            return TALK_VALUES
        # Even flat data cannot tell slopes below about this from 0.
        resolution = 20 * self.bands.faintest_slope
        return descending(8 * max(self.lower_bound, resolution), 14)

    def entry(self, value: float) -> Entry:
        fit = self.bands.fit(value)
        too_small = f"A separate test rules out L below {self.lower_bound:.3g}{self.unit}."
        return Entry(
            value,
            self.label_of(value),
            self.bands.band(fit, self.lower_bound),
            fit.typical_width,
            too_small if value < self.lower_bound else None,
            TALK_WIDTHS.get(value) if self._as_in_talk and self.level == 0.95 else None,
        )
