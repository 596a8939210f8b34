"""The HTML file around an export's frames. It needs nothing but a browser."""

from collections.abc import Callable
from functools import cache
from html import escape
from string import Template

from bandviz.decks.model import Deck
from bandviz.decks.prose import step_words
from bandviz.plotting.look import PLOT_CONFIG
from bandviz.reading.snapshot import read_snapshot
from bandviz.web.api import Progress, script_json
from bandviz.web.export.frames import SceneFrames
from bandviz.web.export.packing import zipped
from bandviz.web.shell import palette_css
from bandviz.web.static import ASSETS, mathjax_script, vendor_folder

_STYLES = ("base", "controls", "counter", "decks", "stage")
_SCRIPTS = (
    "js/bandviz.js",
    "js/core/address.js",
    "js/core/touch.js",
    "js/core/popups.js",
    "js/core/dots.js",
    "js/core/plot.js",
    "js/core/tally.js",
    "js/core/readout.js",
    "js/decks/formulas.js",
    "js/decks/step-card.js",
    "js/decks/keys.js",
    "export/replay.js",
    "export/talk.js",
)


def export_shell(deck: Deck, theme: str) -> tuple[str, str]:
    """The text before and after the JSON list that holds each scene's list of frames."""
    styles = [vendor_folder("bootstrap") / "bootstrap.min.css"]
    styles += [*(ASSETS / "css" / f"{name}.css" for name in _STYLES), ASSETS / "export/talk.css"]
    scripts = [ASSETS / name for name in _SCRIPTS]
    words = {"title": deck.title, "steps": [step_words(step) for step in deck.scenes]}
    sheets = [*(path.read_text("utf-8") for path in styles), palette_css()]
    css = "\n".join(f"<style>{sheet}</style>" for sheet in sheets)
    parts = {
        "title": escape(deck.title),
        "theme": theme,
        "config": script_json({"plot": PLOT_CONFIG, "export": words}),
        "styles": css,
        "libraries": _libraries(),
        "scripts": "\n".join(f"<script>{path.read_text('utf-8')}</script>" for path in scripts),
    }
    before, after = (ASSETS / "export/talk.html").read_text("utf-8").split("$frames")
    return Template(before).substitute(parts), Template(after).substitute(parts)


@cache
def _libraries() -> str:
    """Packed, they take two fifths of the room."""
    plotly = (vendor_folder("plotly") / "plotly.min.js").read_bytes()
    return script_json({"plotly": zipped(plotly), "mathjax": zipped(mathjax_script().encode())})


def export_document(deck: Deck, theme: str, progress: Callable[[float], object]) -> str:
    """The whole file. `progress` is told each further share of a scene as it is done."""
    scenes: list[list[str]] = []
    for step in deck.scenes:
        data = read_snapshot(deck.data[step.data]) if step.data else None
        if step.page == "text":
            scenes.append([])
            progress(1)
            continue
        scene_frames, frames, so_far = SceneFrames(step, data, theme), [], Progress(total=1)
        while so_far.done < so_far.total:
            frame, so_far = scene_frames.advance(so_far)
            if frame:
                frames.append(frame)
                progress(1 / so_far.total)
        scenes.append(frames)
    before, after = export_shell(deck, theme)
    return before + script_json(scenes) + after
