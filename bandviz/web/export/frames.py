"""The frames of one scene of an export: what its page shows, for each value of each slider."""

import time
from functools import cached_property
from typing import Any

from bandviz.decks.model import Step
from bandviz.errors import InputError
from bandviz.figures.look import Look
from bandviz.model.observations import Observations
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.scene import SETTINGS, Scene
from bandviz.web.api import Reply, Request, call
from bandviz.web.export.packing import pack_frame
from bandviz.web.export.tracks import slider_values, value_label
from bandviz.web.page import all_pages

_SAMPLES = 5
_REPLAY_REPS = 1000
_REPLAY_SECONDS = 0.3
# Ten scenes of this size and the player's 5 MB stay under 15 MB.
_SCENE_BYTES = 950_000


class SceneFrames:
    """Frame 0 is the scene as its author set it; each other frame changes one setting."""

    def __init__(self, step: Step, data: Observations | None, theme: str) -> None:
        self.step, self.data = step, data
        self.page, self.look = all_pages()[step.page], Look(theme, large=True)
        self.base = Scene(**dict(self.page.defaults) | step.settings).on(data)

    @cached_property
    def tracks(self) -> dict[str, list[Any]]:
        """The settings that can move, with their values."""
        base, slider, tracks = self.base, self.step.slider, {}
        real_spectrum = self.page.name == "cmb" and base.spectrum != "simulated"
        if not (self.step.data or real_spectrum) and self.page.name != "compare":
            tracks["replicate"] = list(range(base.replicate, MAX_REPLICATE + 1)[:_SAMPLES])
        if slider:
            tracks[slider] = slider_values(slider, base, self.step.values)
        if self.page.name == "catalog":
            entries = len(self._ask("catalog", base).data["values"])
            tracks["frame"] = slider_values("frame", base, list(range(entries)))
        return tracks

    @cached_property
    def scenes(self) -> list[Scene]:
        changes = [(key, value) for key, values in self.tracks.items() for value in values]
        others = [(key, value) for key, value in changes if value != getattr(self.base, key)]
        return [self.base, *(self.base.replace(**{key: value}) for key, value in others)]

    def frame(self, index: int, carried: dict[str, Any]) -> str | None:
        """Frame `index`, packed; None if a study needs more calls, with its tally in `carried`."""
        scene = self.scenes[index]
        try:
            content = self._content(scene, carried)
        except InputError as error:
            if index == 0:
                raise InputError(
                    f"The scene {self.step.title!r} cannot be shown: {error}"
                ) from None
            content = {"refusal": str(error)}
        if content is None:
            return None
        if index == 0:
            content |= {"tracks": self._track_list(), "reveal": scene.reveal}
        return pack_frame(content, _SCENE_BYTES // len(self.scenes))

    def _ask(self, name: str, scene: Scene, **fields: Any) -> Reply:
        if self.page.name == "cmb" and (rows := self.data):
            fields["file"] = {"name": self.step.data, "columns": [rows.x, rows.y, rows.error]}
        return call(name, Request(scene, self.look, fields, self.data))

    def _content(self, scene: Scene, carried: dict[str, Any]) -> dict[str, Any] | None:
        views = [self.page.name]
        if self.page.name == "explore" and scene.panel != "none":
            views.append("panel")
        revealed = scene.replace(reveal=True)
        for name in views:
            if name in carried:
                progress = self._ask(f"{name}-step", revealed, tally=carried[name]).data
                carried[name] = progress["tally"]
                if progress["done"] < progress["total"]:
                    return None
        replies = [self._ask(name, revealed, tally=carried.get(name)) for name in views]
        for name, reply in zip(views, replies, strict=True):
            if reply.data.get("done", 0) < reply.data.get("total", 0):
                carried[name] = reply.data["tally"]
                return None
        concealed = scene.replace(reveal=False)
        hidden = [self._ask(name, concealed, tally=carried.get(name)) for name in views]
        return {
            "shown": self._picture(replies),
            "hidden": self._picture(hidden),
            "answer": self._answer(scene),
            "target": replies[0].data.get("target"),
            "outcomes": self._replay(scene),
        }

    def _answer(self, scene: Scene) -> str | None:
        """What the catalog says of the scene's claim; None where frame 0 has said it."""
        if self.page.name != "catalog" or scene.frame != self.base.frame:
            return None
        return self._ask("catalog-answer", scene).text["catalog-answer"]

    def _picture(self, replies: list[Reply]) -> dict[str, Any]:
        text = {key: value for reply in replies for key, value in reply.text.items()}
        words = {place: [text.get(id, "") for id in ids] for place, ids in self._text_ids.items()}
        return {
            "figures": [figure for reply in replies for figure in reply.figures.values()],
            "facts": " · ".join(filter(None, words["facts"])),
            "sentence": " ".join(filter(None, words["sentence"])),
        }

    @cached_property
    def _text_ids(self) -> dict[str, list[str]]:
        """The elements of the page that make up its line of facts and its sentence."""
        layout = self.page.layout()

        def within(*ids: str) -> list[str]:
            present = [id for id in ids if id in layout]
            return [inner for id in present for inner in (id, *layout[id])]

        return {"facts": within("catalog-heading", "facts"), "sentence": within("sentence")}

    def _replay(self, scene: Scene) -> str:
        """The first outcomes that the page's counter would count."""
        began, outcomes = time.perf_counter(), ""
        while self.page.counter and len(outcomes) < _REPLAY_REPS:
            fields = {"start": len(outcomes), "reps": _REPLAY_REPS - len(outcomes)}
            try:
                outcomes += self._ask(self.page.counter, scene, **fields).data["outcomes"]
            except InputError:
                # As on the page, a scene with no truth to count against has no count.
                break
            if time.perf_counter() - began > _REPLAY_SECONDS:
                break
        return outcomes

    def _track_list(self) -> list[dict[str, Any]]:
        def frame_of(key: str, value: Any) -> int:
            return next(i for i, scene in enumerate(self.scenes) if getattr(scene, key) == value)

        return [
            {
                "key": key,
                "label": SETTINGS[key].label,
                "slider": key in (self.step.slider, "frame"),
                "labels": [value_label(key, value) for value in values],
                "frames": [frame_of(key, value) for value in values],
            }
            for key, values in self.tracks.items()
        ]
