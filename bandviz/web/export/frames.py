"""The frames of one scene of an export: what its page shows, for each value of each slider."""

import time
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np

from bandviz.coverage.rate import wilson_interval
from bandviz.decks.model import MOST_SLIDER_VALUES, Step
from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.plotting.look import Look
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.setup import simulation_only_keys
from bandviz.settings.kinds import Choice, Number, Switch
from bandviz.web.api import Progress, Reply, Request, call, on_screen
from bandviz.web.export.packing import pack_frame
from bandviz.web.finding import BADGES
from bandviz.web.page import all_pages

_MOST_FRAMES = 60
_FEWEST_SAMPLES, _MOST_SAMPLES = 2, 5
_REPLAY_REPS = 1000
_REPLAY_SECONDS = 0.3
# Ten scenes of this size and the player's 3 MB stay under 15 MB.
_SCENE_BYTES = 1_100_000
_ESTIMATES = {"c": "ĉ", "terms": "J", "assume_correlation": "estimated ρ"}

_SPREAD = 9
_MOST_LISTED = 4


class SceneFrames:
    """Frame 0 is the scene as its author set it; the others change its sliders and its sample."""

    def __init__(self, step: Step, data: Observations | None, theme: str) -> None:
        if step.page == "text":
            raise InputError("A scene of text alone has no frames.")
        self.step, self.data = step, data
        self.page, self.look = all_pages()[step.page], Look(theme, large=True)
        self.stated = Scene(**dict(self.page.defaults) | step.settings)
        self.base = self._with_defaults(self.stated)

    def _with_defaults(self, scene: Scene) -> Scene:
        """Those of its truth, or of the data where the page shows them."""
        return scene.on(self.data if self.page.shows_data(scene) else None)

    @cached_property
    def sliders(self) -> dict[str, list[Any]]:
        """The author's sliders with their values, but for those that cannot act on the data."""
        chosen = {self.step.slider: self.step.values} if self.step.slider else {}
        idle = simulation_only_keys() if self.data else []
        return {
            key: slider_values(key, self.base, values)
            for key, values in (chosen | self.step.also).items()
            if key not in idle
        }

    @cached_property
    def tracks(self) -> dict[str, list[Any]]:
        """The settings that can move, with their values."""
        base, tracks = self.base, dict(self.sliders)
        if self.page.animated:
            entries = self._ask(self.page.name, base).data["frames"]
            tracks["frame"] = slider_values("frame", base, list(range(entries)))
        if self.page.samples(base) and not self.step.data and "replicate" not in tracks:
            room = self._room // prod(map(len, tracks.values()))
            samples = min(max(room, _FEWEST_SAMPLES), _MOST_SAMPLES)
            tracks["replicate"] = list(range(base.replicate, MAX_REPLICATE + 1)[:samples])
        return tracks

    @cached_property
    def changes(self) -> list[dict[str, Any]]:
        """What each frame changes of the scene: every combination, so that controls move alone.

        Where there is no room for that, a catalog's other entries, and then the other samples, are
        of the scene's own settings only.
        """
        choices = {key: [(key, value) for value in values] for key, values in self.tracks.items()}
        alone: list[tuple[str, Any]] = []
        for key in ("frame", "replicate"):
            if key in choices and prod(map(len, choices.values())) > self._room - len(alone):
                alone += choices.pop(key)
        wishes = [*product(*choices.values()), *((choice,) for choice in alone)]
        moves = (tuple((k, v) for k, v in wish if v != getattr(self.base, k)) for wish in wishes)
        return [dict(move) for move in dict.fromkeys([(), *moves])]

    @cached_property
    def _room(self) -> int:
        """How many frames like the scene's own fit in its bytes, at their coarsest."""
        try:
            picture = self._picture(self.base, [self._ask(self.page.name, self.base)])
        except InputError:
            # Frame 0 gives the reason.
            return _MOST_FRAMES
        size = len(pack_frame({"shown": picture, "hidden": picture}, 0))
        # A study's charts are too slow to measure here; they take about as much again.
        return min(_SCENE_BYTES // (size * (2 if self.page.work(self.base) else 1)), _MOST_FRAMES)

    @cached_property
    def scenes(self) -> list[Scene]:
        return [self._with_defaults(self.stated.replace(**change)) for change in self.changes]

    def advance(self, progress: Progress) -> tuple[str | None, Progress]:
        """Work on the next frame. It comes packed, or as None while its study needs more steps."""
        index, count = progress.done, len(self.scenes)
        if index >= count:
            raise InputError(f"The scene has only {count} frames.")
        scene = self.scenes[index]
        study = self._study_step(scene, Progress(saved=progress.saved))
        if study.done < study.total:
            return None, Progress(done=index, total=count, saved=study.saved)
        try:
            content = self._content(scene, study)
        except InputError as error:
            if index == 0:
                raise InputError(
                    f"The scene {self.step.title!r} cannot be shown: {error.message}"
                ) from None
            content = {"refusal": on_screen(error.message)}
        if index == 0:
            content |= {"tracks": self._track_list(), "reveal": scene.reveal}
        return pack_frame(content, _SCENE_BYTES // count), Progress(done=index + 1, total=count)

    def _ask(self, name: str, scene: Scene, progress: Progress | None = None) -> Reply:
        fields = {"name": self.step.data, "progress": progress or Progress()}
        return call(name, Request(scene, self.look, fields, self.data))

    def _study_step(self, scene: Scene, progress: Progress) -> Progress:
        # If the study cannot run, its view gives the reason.
        with suppress(InputError):
            if work := self.page.work(scene):
                reply = self._ask(f"{work}-step", scene.replace(reveal=True), progress)
                return reply.progress or progress
        return progress

    def _content(self, scene: Scene, study: Progress) -> dict[str, Any]:
        views = dict.fromkeys([self.page.name, self.page.work(scene) or self.page.name])
        shown, hidden = (
            [self._ask(name, scene.replace(reveal=reveal), study) for name in views]
            for reveal in (True, False)
        )
        # An animation's entries share one answer, and all samples share one count.
        answer = self.page.answer if scene.frame == self.base.frame else None
        replay = self._replay(scene) if scene.replicate == self.base.replicate else {}
        target, outcomes = shown[0].data.get("target"), replay.get("outcomes", "")
        if outcomes and (verdict := (target or {}).get("verdict")):
            short = wilson_interval(outcomes.count("1"), len(outcomes))[1] < verdict["expected"]
            verdict |= self._ask("cause", scene).data if short else {}
        return {
            "shown": self._picture(scene, shown),
            "hidden": self._picture(scene, hidden),
            "answer": answer and self._ask(answer, scene).text[answer],
            "target": target,
            **replay,
        }

    def _picture(self, scene: Scene, replies: list[Reply]) -> dict[str, Any]:
        text = {key: value for reply in replies for key, value in reply.text.items()}
        # It stands apart, or the other set's count would seem to be about it.
        pinned = text.pop("pinned-claim", "")
        words = {place: [text.get(id, "") for id in ids] for place, ids in self._text_ids.items()}
        # The page shows these in their controls, which an export lacks.
        estimates = [
            f"{_ESTIMATES.get(key, SETTINGS[key].label)}\xa0=\xa0{value:.3g}"
            for key, value in (replies[0].estimates or {}).items()
            if isinstance(getattr(scene, key), str) and key not in (replies[0].inactive or {})
        ]
        return {
            "figures": [figure for reply in replies for figure in reply.figures.values()],
            "facts": " · ".join(filter(None, words["facts"] + estimates)),
            "sentence": " ".join(filter(None, words["sentence"])),
            "account": " ".join(filter(None, words["account"])),
            "badge": {id: text.get(id, "") for id in BADGES},
            "pinned": pinned,
        }

    @cached_property
    def _text_ids(self) -> dict[str, list[str]]:
        """The elements of the page that make up its line of facts, its sentence and its account."""
        layout = self.page.layout()
        ids = {"facts": self.page.facts, "sentence": "sentence", "account": "account"}
        found = {place: [id, *layout[id]] if id in layout else [] for place, id in ids.items()}
        return found | {"account": [id for id in found["account"] if id != "facts"]}

    def _replay(self, scene: Scene) -> dict[str, str]:
        """The first outcomes that the page's counter would count, for each of its counts."""
        began, counts = time.perf_counter(), dict.fromkeys(("outcomes", "pinned", "right"), "")
        # A count around a user's fitted curve would be taken for coverage.
        while self.page.counter and not self.data and len(counts["outcomes"]) < _REPLAY_REPS:
            progress = Progress(done=len(counts["outcomes"]), total=_REPLAY_REPS)
            try:
                batch = self._ask(self.page.counter, scene, progress).data
            except InputError:
                # As on the page, a scene with no truth to count against has no count.
                break
            counts = {name: so_far + batch.get(name, "") for name, so_far in counts.items()}
            if time.perf_counter() - began > _REPLAY_SECONDS:
                break
        return counts

    def _track_list(self) -> list[dict[str, Any]]:
        return [
            {
                "key": key,
                "label": SETTINGS[key].label,
                "slider": key in (*self.sliders, "frame"),
                "labels": [value_label(key, value) for value in values],
                # Where this track stands in each frame.
                "places": [values.index(c.get(key, getattr(self.base, key))) for c in self.changes],
            }
            for key, values in self.tracks.items()
        ]


def slider_values(key: str, scene: Scene, chosen: list[Any]) -> list[Any]:
    """The author's `chosen` values, or some across the slider, with the scene's own."""
    own = getattr(scene, key)
    offered = chosen or _spread(key, scene)
    values = list(dict.fromkeys(offered if own in offered else [own, *offered]))
    if isinstance(SETTINGS[key], Number):
        values.sort(key=lambda value: (not isinstance(value, str), value))
    return values


def value_label(key: str, value: Any) -> str:
    setting = SETTINGS[key]
    if isinstance(setting, Choice):
        return setting.labels()[value]
    if isinstance(setting, Switch):
        return "on" if value else "off"
    if isinstance(setting, Number):
        return setting.words[value] if isinstance(value, str) else f"{value:,.6g}"
    # A long list would crowd out the scene's words.
    items = str(value).count(",") + 1
    return f"{items} items" if items > _MOST_LISTED else str(value)


def _spread(key: str, scene: Scene) -> list[Any]:
    setting = SETTINGS[key]
    if isinstance(setting, Choice):
        return list(setting.labels())[:MOST_SLIDER_VALUES]
    if not isinstance(setting, Number):
        return [False, True]
    if not setting.slider and setting.whole:
        return [int(min(getattr(scene, key) + step, setting.high)) for step in range(_SPREAD)]
    low, high = setting.span
    if key == "n":
        kind = scene.setup().method
        high = min(high, kind.largest_n() or high)
        if kind.needs_power_of_two:
            return [n for n in (2**power for power in range(4, 17)) if n <= high]
    spread = (np.geomspace if setting.log else np.linspace)(low, high, _SPREAD)
    rounded = [float(np.clip(float(f"{value:.2g}"), low, high)) for value in spread]
    return [round(value) for value in rounded] if setting.whole else rounded
