"""Where a result came from, said four ways: as a heading, a file name, a link and Python."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from bandviz.model.designs import OwnDesign
from bandviz.model.own_truth import OwnFunction
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData, Simulation
from bandviz.sets.plugin import Plugin
from bandviz.sets.registry import SETS
from bandviz.wording import percent

# A figure states these whenever they act, and any other setting only if it was given.
_SYMBOLS = {"alpha": "α", "beta": "β", "n": "n", "sigma": "σ"}


_SYMBOLS |= {
    "baryon": "baryon density",
    "peak_terms": "J",
    "peak_curvature": "K",
    "box_width": "Δℓ",
}
# The title or the picture already shows these.
_EVIDENT = {"set", "sets", "truth", "level", "reveal", "reps", "focus", "pin", "show_answers"}


_EVIDENT |= {"question", "spectrum", "catalog", "model", "across", "up", "sweep", "map_size"}
_EVIDENT |= {"less_truth", "speed"}
_GIVE_THE_TRUTH_AWAY = {"alpha", "beta", "formula", "a", "b", "handles", "joins", "tent", "mark_at"}
_OF_SIMULATIONS = {"truth", "reveal", "show_answers", "less_truth"}
_LONGEST_FACT = 30
_LONGEST_NAME = 90


@dataclass(frozen=True)
class Origin:
    scene: Scene
    setup: Setup
    title: str
    # For a file's name.
    name: str
    # The settings that decide the result.
    keys: Set[str]
    # The call that repeats it. It has {settings}, and {data} for the user's rows and a comma.
    call: str
    # The settings that the call must state even at their defaults.
    stated: Set[str] = frozenset()
    # The page that shows it, and the settings that only the page needs.
    page: str = ""
    view: Mapping[str, Any] = field(default_factory=dict)
    # The settings that run along its axes, and so have no one value to state.
    varied: Set[str] = frozenset()
    # Further facts for a figure, such as a credit.
    remarks: Sequence[str] = ()
    # What a link cannot say, such as that a count is partial.
    note: str = ""

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Every setting that acts, whether it was given or not."""
        scene = self.scene.with_defaults_of(self.setup.source)
        keys = self.keys - ({"truth"} if self._own_function else set())
        keys -= {"design"} if self._own_design else set()
        if self.setup.observations:
            keys -= _OF_SIMULATIONS
            if "set" not in keys:
                # Of several sets each has its own default, and no one value can state them all.
                keys -= self.setup.method.defaults_on_data.keys() - self.scene.given().keys()
        return {key: getattr(scene, key) for key in SETTINGS if key in keys}

    def facts(self) -> str:
        """One line for a figure, which keeps a hidden truth hidden."""
        settings = {key: value for key, value in self.settings.items() if key not in self.varied}
        given = self.scene.given()
        if not self.scene.reveal:
            settings = {k: v for k, v in settings.items() if k not in _GIVE_THE_TRUTH_AWAY}
        facts = [self._source()]
        facts += [f"{symbol} = {settings[k]:g}" for k, symbol in _SYMBOLS.items() if k in settings]
        facts += [f"level {percent(settings['level'])}"] if "level" in settings else []
        others = [
            f"{key.replace('_', ' ')} = {_text(value)}"
            for key, value in settings.items()
            if key in given and key not in _EVIDENT and key not in _SYMBOLS and value != ""
        ]
        facts += [fact for fact in others if len(fact) <= _LONGEST_FACT]
        return " · ".join(filter(None, [*facts, *self.remarks, self.note]))

    def file_name(self) -> str:
        """Without an ending."""
        settings, parts = self.settings, ["bandviz", self.name]
        if rows := self.setup.observations:
            parts += [rows.axes.y[:24], "by", rows.axes.x[:24]]
        elif self.scene.reveal:
            parts.append(settings.get("truth", ""))
        parts += [f"n{settings['n']}"] if "n" in settings else []
        return "-".join(re.findall(r"\w+(?:\.\w+)*", " ".join(parts)))[:_LONGEST_NAME]

    def record(self) -> dict[str, str]:
        """For a table: the link that opens the scene, after the dashboard's address."""
        values = {key: _text(v) for key, v in {**self.view, **self.settings}.items() if v != ""}
        own = self.setup.observations or self._own_function or self._own_design
        unlinked = self._source() if own else ""
        note = "; ".join(filter(None, [unlinked, self.note]))
        return {"scene": f"/{self.page}?{urlencode(values)}"} | ({"note": note} if note else {})

    def python(
        self, source: str | bytes | None = None, reading: Mapping[str, str | int] | None = None
    ) -> str:
        """`source` is the name or the contents of the file that the data came from by `reading`.

        Every value enters through `repr`, so none can become code.
        """
        needed = self.stated | self.scene.given().keys()
        rows = self.setup.observations
        needed |= {"group_shown"} if rows else set()
        settings = {key: value for key, value in self.settings.items() if key in needed}
        lines = ["import bandviz", ""]
        names = [settings.get("set"), *str(settings.get("sets", "")).split(",")]
        for name in dict.fromkeys(names):
            if name in SETS and issubclass(SETS[name], Plugin):
                lines.append(f"# First import the file that registers the plug-in {name}.")
        lines += [f"# Saved from a {self.note}; this runs to the end."] if self.note else []
        if rows:
            lines.append(f"data = bandviz.read({source!r}, {_arguments(reading or {})})")
        data = "data, " if rows else f"{source!r}, " if self.reads_file else ""
        lines.append(f"result = {self.call.format(data=data, settings=_arguments(settings))}")
        shown = ["print(result)", "table = result.table()", "figure = result.figure()"]
        return "\n".join([*lines, *shown, ""])

    @property
    def reads_file(self) -> bool:
        return bool(self.setup.observations) or self.settings.get("spectrum") == "file"

    @property
    def _own_function(self) -> bool:
        source = self.setup.source
        return isinstance(source, Simulation) and isinstance(source.truth, OwnFunction)

    @property
    def _own_design(self) -> bool:
        source = self.setup.source
        return isinstance(source, Simulation) and isinstance(source.design, OwnDesign)

    def _source(self) -> str:
        source = self.setup.source
        if isinstance(source, OwnData):
            rows = source.observations if "group_shown" in self.keys else source.given
            return f"{rows.axes.y} against {rows.axes.x}, {rows.rows_used:,} rows"
        where = " at your x" if self._own_design else ""
        if self._own_function:
            return f"Simulated from your function{where}"
        if "truth" not in self.keys:
            return ""
        return (
            f"Simulated from {self.scene.truth if self.scene.reveal else 'a hidden truth'}{where}"
        )


def _text(value: object) -> str:
    if isinstance(value, bool | float):
        return str(value).lower().removesuffix(".0")
    return str(value)


def _arguments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in values.items())
