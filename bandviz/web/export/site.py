"""A course as static files: an index, and for each deck a page and a folder of frames.

Frames and libraries are scripts, since a page that is opened from disk may fetch nothing else.
"""

import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

import numpy as np
from threadpoolctl import threadpool_limits

from bandviz.arrays import Array
from bandviz.decks.model import Deck
from bandviz.errors import InputError
from bandviz.web.api import script_json
from bandviz.web.export.document import (
    PLAYER_SCRIPTS,
    data_of,
    libraries,
    player_config,
    player_styles,
    script_texts,
    template,
)
from bandviz.web.export.frames import SiteFrames
from bandviz.web.export.packing import coordinates_of, unpacked
from bandviz.web.static import ASSETS

PLAYER = "bandviz-player"
# The list of a site's files, by which a later build knows what it may replace.
MANIFEST = "bandviz-site.txt"
_THEME_SCRIPTS = (PLAYER_SCRIPTS[0], "js/core/theme")
_SITE_SCRIPTS = (
    *(f"js/core/{name}" for name in ("api", "scheduler")),
    *(f"js/decks/{name}" for name in ("store", "hand-in", "homework")),
    "export/site",
)
_POLICY_SOURCES = " 'self' file:"
_THUMBNAIL_WIDTH, _THUMBNAIL_HEIGHT, _THUMBNAIL_POINTS = 1000, 380, 250
_HEADINGS = {"page": "Try it yourself", "deck": "Decks", "lesson": "Lessons", "talk": "Talks"}


@dataclass(frozen=True)
class Part:
    """A deck at DIR/name/."""

    name: str
    deck: Deck
    kind: Literal["page", "deck", "lesson", "talk"]


class FrameId(NamedTuple):
    part: int
    scene: int
    number: int


class Site:
    """Writes `parts` into the empty `folder`: first their frames, and then their pages."""

    def __init__(
        self, parts: Sequence[Part], folder: Path, title: str, reps: int, notes: bool = False
    ) -> None:
        self.parts, self.folder, self.title = parts, folder, title
        self.reps, self.notes = reps, notes
        self._decks = [pickle.dumps(part.deck) for part in parts]
        # Those with a picture, each as its part's number and its own.
        self.scenes = [
            (at, scene)
            for at, part in enumerate(parts)
            for scene, step in enumerate(part.deck.scenes)
            if step.page != "text"
        ]
        self.frames = [
            FrameId(*scene, number)
            for scene in self.scenes
            for number in range(len(self._plan(*scene).changes))
        ]
        self._player = _player_files()
        self._thumbnails: dict[int, str] = {}
        # It goes in every address, so that no browser's cache mixes the files of two builds.
        self._stamp = sha256(b"".join(self._player.values()))

    def _plan(self, part: int, scene: int) -> SiteFrames:
        return _plan(self._decks[part], scene, self.reps)

    @property
    def player_bytes(self) -> int:
        return sum(map(len, self._player.values()))

    def estimated_bytes(self) -> Iterator[float]:
        """Of each scene in turn."""
        return (self._plan(*scene).estimated_bytes() for scene in self.scenes)

    def write_frames(self, executor: Executor | None = None) -> Iterator[FrameId]:
        """Write each frame in turn."""
        jobs = [
            (self._decks[part], scene, self.reps, number) for part, scene, number in self.frames
        ]
        results = executor.map(_frame, jobs) if executor else map(_frame, jobs)
        for frame, packed in zip(self.frames, results, strict=True):
            _write(self._path(frame), _as_script(packed))
            self._stamp.update(packed.encode())
            if frame.part not in self._thumbnails:
                self._thumbnails[frame.part] = _thumbnail(packed)
            yield frame

    def _path(self, frame: FrameId) -> Path:
        name = f"{frame.scene + 1}-{frame.number}.js"
        return self.folder / self.parts[frame.part].name / "frames" / name

    def write_pages(self) -> None:
        for name, content in self._player.items():
            _write(self.folder / PLAYER / name, content)
        stamp = self._stamp.hexdigest()[:10]
        for at, part in enumerate(self.parts):
            _write(self.folder / part.name / "index.html", self._deck_page(at, stamp).encode())
        _write(self.folder / "index.html", self._index(stamp).encode())

    def _common(self, root: str, stamp: str, script: str, name: str) -> dict[str, str]:
        """What the index and the decks' pages share. `root` leads from the page to the index."""
        links = (
            f'<a class="nav-link{" active" * (part.name == name)}" href="{root}{_address(part)}">'
            f"{escape(part.deck.title)}</a>"
            for part in self.parts
            if part.kind == "page"
        )
        return {
            "sources": _POLICY_SOURCES,
            "icon": f"{root}{PLAYER}/icon.svg",
            "styles": f'<link rel="stylesheet" href="{root}{PLAYER}/player.css?{stamp}">',
            "scripts": f'<script src="{root}{PLAYER}/{script}?{stamp}"></script>',
            "header": template("header").substitute(
                root=root, title=escape(self.title), links="".join(links)
            ),
        }

    def _deck_page(self, at: int, stamp: str) -> str:
        part, after = self.parts[at], self.parts[at + 1 : at + 2]
        onward = {"label": "Back to the course", "address": "../index.html"}
        if after and after[0].kind == part.kind == "lesson":
            onward = {"label": "Next lesson", "address": f"../{_address(after[0])}"}
        site = {"player": f"../{PLAYER}/", "stamp": stamp, "onward": onward}
        return template("talk").substitute(
            self._common("../", stamp, "player.js", part.name),
            title=escape(f"{part.deck.title} · {self.title}"),
            theme="light",
            mode="",
            config=player_config(part.deck, self.notes, site=site),
            frames="[]",
            libraries="{}",
        )

    def _index(self, stamp: str) -> str:
        sections = []
        for kind, heading in _HEADINGS.items():
            cards = [self._card(at) for at, part in enumerate(self.parts) if part.kind == kind]
            if cards:
                sections.append(
                    f'<h2>{heading}</h2>\n<ol class="cards {kind}s">{"".join(cards)}</ol>'
                )
        return template("index").substitute(
            self._common("", stamp, "index.js", ""),
            title=escape(self.title),
            sections="\n".join(sections),
            reps=f"{self.reps:,}",
        )

    def _card(self, at: int) -> str:
        part = self.parts[at]
        return (
            f'\n<li><a href="{_address(part)}">{self._thumbnails.get(at, "")}'
            f"<h3>{escape(part.deck.title)}</h3><p>{escape(part.deck.summary)}</p></a></li>"
        )


def check_names(parts: Sequence[Part]) -> None:
    """Each must be free as a folder, even on a file system that ignores case."""
    taken = {PLAYER, MANIFEST, "index.html"}
    for part in parts:
        if part.name.startswith(".") or part.name.casefold() in taken:
            raise InputError(f"The folder name {part.name!r} is taken; rename the deck's file.")
        taken.add(part.name.casefold())


def _address(part: Part) -> str:
    """It names the file, since a folder on disk or in Moodle opens no index by itself."""
    return f"{quote(part.name)}/index.html"


def _thumbnail(packed: str) -> str:
    """A frame's main plot as a small SVG, without axes or words. Its colours follow the theme."""
    frame = unpacked(packed)
    figure = frame["samples"][0]["shown"]["figures"][0]
    axes = [figure["layout"].get(name, {}) for name in ("xaxis", "yaxis")]
    if any("range" not in axis or axis.get("type") == "date" for axis in axes):
        return ""
    traces = (frame["traces"][index] for index in figure["data"])
    paths = (_svg_path(trace, *axes) for trace in traces)
    box = f"0 0 {_THUMBNAIL_WIDTH} {_THUMBNAIL_HEIGHT}"
    return f'<svg viewBox="{box}" aria-hidden="true">{"".join(paths)}</svg>'


def _svg_path(trace: dict[str, Any], across: dict[str, Any], up: dict[str, Any]) -> str:
    role, shape = (
        trace.get("meta", {}).get("role"),
        "area" if "fill" in trace else trace.get("mode"),
    )
    # A mark of a miss would give away the answer to a lesson's first question.
    if role in (None, "miss") or shape not in ("area", "lines", "markers") or "yaxis" in trace:
        return ""
    x = _THUMBNAIL_WIDTH * _along(across, trace["x"])
    y = _THUMBNAIL_HEIGHT * (1 - _along(up, trace["y"]))
    gaps = np.isnan(x + y)
    starts = np.roll(gaps, 1) | (np.arange(len(x)) == 0) | (shape == "markers")
    sparse = np.arange(len(x)) % (len(x) // _THUMBNAIL_POINTS + 1) == 0
    drawn = ~gaps & (sparse | (starts & (shape != "markers")))
    points = zip(x[drawn], y[drawn], starts[drawn], strict=True)
    moves = "".join(f"M{u:.0f},{v:.0f}h0" if new else f"L{u:.0f},{v:.0f}" for u, v, new in points)
    return f'<path class="role-{role} {shape}" d="{moves}"/>'


def _along(axis: dict[str, Any], packed_values: Any) -> Array:
    """From 0 to 1 over the axis. What lies far outside is brought nearer."""
    values, (low, high) = coordinates_of(packed_values), axis["range"]
    if axis.get("type") == "log":
        values = np.log10(np.where(values > 0, values, np.nan))
    return np.asarray(np.clip((values - low) / (high - low), -1, 2))


def _player_files() -> dict[str, bytes]:
    texts = {
        "player.css": player_styles("site"),
        "player.js": script_texts([*_THEME_SCRIPTS, *PLAYER_SCRIPTS[1:], *_SITE_SCRIPTS]),
        "index.js": script_texts(_THEME_SCRIPTS),
        "icon.svg": [(ASSETS / "icon.svg").read_text("utf-8")],
    }
    files = {name: "\n".join(pieces).encode() for name, pieces in texts.items()}
    return files | {f"{name}.js": _as_script(packed) for name, packed in libraries().items()}


def _as_script(packed: str) -> bytes:
    return f"document.currentScript.packed = {script_json(packed)};\n".encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


# Frames come scene by scene, so a process keeps the latest plan, and its data.
@lru_cache(maxsize=1)
def _plan(pickled_deck: bytes, scene: int, reps: int) -> SiteFrames:
    deck = pickle.loads(pickled_deck)
    return SiteFrames(deck.scenes[scene], data_of(deck, deck.scenes[scene]), reps)


def _frame(job: tuple[bytes, int, int, int]) -> str:
    # The number of BLAS threads can change the last digit of a result.
    with threadpool_limits(1):
        return _plan(*job[:3]).frame(job[3])
