"""The HTML around a deck's frames: one file for an export, or a page of a site."""

from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from string import Template
from typing import Any

from bandviz.decks.model import Deck, Step
from bandviz.decks.prose import step_words
from bandviz.model.observations import Observations
from bandviz.plotting.look import PLOT_CONFIG
from bandviz.reading.snapshot import read_snapshot
from bandviz.web.api import script_json
from bandviz.web.export.frames import ExportFrames
from bandviz.web.export.packing import recolourings, zipped
from bandviz.web.shell import palette_css
from bandviz.web.static import ASSETS, mathjax_script, vendor_folder

_STYLES = ("base", "controls", "counter", "decks", "motion", "small-screens", "stage", "strip")
# Without their endings, in the order in which they run.
PLAYER_SCRIPTS = (
    "js/bandviz",
    *(f"js/core/{name}" for name in ("address", "touch", "popups", "notices", "dots", "plot")),
    *(f"js/core/{name}" for name in ("tally", "readout")),
    "export/embed",
    *(f"js/decks/{name}" for name in ("formulas", "step-card", "keys")),
    "js/pages/catalog-strip",
    *(f"export/{name}" for name in ("frames", "replay", "sliders", "scene", "talk")),
)


def player_styles(*more: str) -> list[str]:
    """The style sheets, with `more` from assets/export."""
    paths = [vendor_folder("bootstrap") / "bootstrap.min.css"]
    paths += [ASSETS / "css" / f"{name}.css" for name in _STYLES]
    paths += [ASSETS / "export" / f"{name}.css" for name in ("talk", *more)]
    return [*(path.read_text("utf-8") for path in paths), palette_css()]


def script_texts(names: Iterable[str]) -> list[str]:
    return [(ASSETS / f"{name}.js").read_text("utf-8") for name in names]


@cache
def libraries() -> dict[str, str]:
    """Packed, they take two fifths of the room, even from a server that compresses nothing."""
    plotly = (vendor_folder("plotly") / "plotly.min.js").read_bytes()
    return {"plotly": zipped(plotly), "mathjax": zipped(mathjax_script().encode())}


def template(name: str) -> Template:
    return Template((ASSETS / "export" / f"{name}.html").read_text("utf-8"))


def player_config(deck: Deck, notes: bool = True, **more: Any) -> str:
    steps = [step_words(step) | ({} if notes else {"notes": ""}) for step in deck.scenes]
    words = {"title": deck.title, "steps": steps, "colours": recolourings()}
    return script_json({"plot": PLOT_CONFIG, "export": words | more})


def data_of(deck: Deck, step: Step) -> Observations | None:
    return read_snapshot(deck.data[step.data]) if step.data else None


def export_shell(deck: Deck, theme: str) -> tuple[str, str]:
    """The text before and after the JSON list that holds each scene's list of frames."""
    scripts = "\n".join(f"<script>{text}</script>" for text in script_texts(PLAYER_SCRIPTS))
    parts = {
        "title": escape(deck.title),
        "theme": theme,
        "mode": "present",
        "sources": "",
        "header": "",
        "icon": "data:,",
        "config": player_config(deck),
        "styles": "\n".join(f"<style>{sheet}</style>" for sheet in player_styles()),
        "libraries": script_json(libraries()),
        "scripts": f"{scripts}\n<script>bandviz.talk.start()</script>",
    }
    before, after = template("talk").template.split("$frames")
    return Template(before).substitute(parts), Template(after).substitute(parts)


def export_document(deck: Deck, theme: str, progress: Callable[[float], object]) -> str:
    """The whole file. `progress` is told each further share of the deck as it is done."""
    plans = {
        number: ExportFrames(step, data_of(deck, step))
        for number, step in enumerate(deck.scenes)
        if step.page != "text"
    }
    # Any scene with too many combinations is refused here, before the work.
    total = sum(len(plan.changes) for plan in plans.values())
    scenes: list[list[str]] = [[] for _ in deck.scenes]
    for number, plan in plans.items():
        for index in range(len(plan.changes)):
            scenes[number].append(plan.frame(index))
            progress(1 / total)
    before, after = export_shell(deck, theme)
    return before + script_json(scenes) + after
