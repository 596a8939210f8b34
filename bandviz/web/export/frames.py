"""The frames of a scene, for a site or an export.

A frame is what the scene's page shows at one combination of its sliders: a count, and a few
samples. assets/export/frames.js reads them.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import inf, prod
from statistics import mean
from typing import Any

import numpy as np

from bandviz.catalogs import plan_catalog
from bandviz.catalogs.count import CatalogCount
from bandviz.catalogs.result import CatalogResult
from bandviz.coverage.rate import wilson_interval
from bandviz.decks.model import MOST_COMBINATIONS, Step
from bandviz.errors import InputError
from bandviz.model.observations import Observations
from bandviz.model.parameters import MAX_REPLICATE
from bandviz.plotting.look import Look
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.setup import simulation_only_keys
from bandviz.settings.kinds import Choice, Number, Switch
from bandviz.studies.animation import FALLING
from bandviz.web.api import Progress, Reply, Request, call, on_screen
from bandviz.web.counter import as_digits, counter_target
from bandviz.web.export.packing import FRAME_THEME, pack_frame
from bandviz.web.finding import BADGES
from bandviz.web.page import all_pages

# As many as the command bandviz coverage counts by default.
REPS = 1000
_COUNTS = ("outcomes", "pinned", "right")
_ESTIMATES = {"c": "ĉ", "terms": "J", "assume_correlation": "estimated ρ"}
_SPREAD, _MOST_OPTIONS = 9, 15
_MOST_LISTED = 4


class SceneFrames:
    """Every combination of a scene's sliders. Frame 0 is the scene as its author set it."""

    look = Look(FRAME_THEME)
    # The time that one frame's count may take.
    seconds = inf

    def __init__(self, step: Step, data: Observations | None, reps: int = REPS) -> None:
        if step.page == "text":
            raise InputError("A scene of text alone has no frames.")
        self.step, self.data, self.reps, self.page = step, data, reps, all_pages()[step.page]
        self.stated = Scene(**dict(self.page.defaults) | step.settings)
        self.base = self.scene_of({})

    def scene_of(self, change: dict[str, Any]) -> Scene:
        """With the defaults of its truth, or of the data where the page shows them."""
        scene = self.stated.replace(**change)
        return scene.on(self.data if self.page.shows_data(scene) else None)

    @cached_property
    def sliders(self) -> dict[str, list[Any]]:
        """The author's sliders with their values, but for those that cannot act here."""
        chosen = {self.step.slider: self.step.values} if self.step.slider else {}
        return {
            key: slider_values(key, self.base, values)
            for key, values in (chosen | self.step.also).items()
            if self._acts(key)
        }

    def _acts(self, key: str) -> bool:
        """The truth has a button, and a catalog's entries have a strip."""
        return key not in ("reveal", "frame") and not (self.data and key in simulation_only_keys())

    @cached_property
    def tracks(self) -> dict[str, list[Any]]:
        """The sliders and a catalog's entries, with their values."""
        tracks = dict(self.sliders)
        if self.page.animated:
            entries = self._opening.data["frames"]
            tracks["frame"] = slider_values("frame", self.base, list(range(entries)))
        return tracks

    @cached_property
    def _opening(self) -> Reply:
        try:
            return self._ask(self.page.name, self.base)
        except InputError as error:
            raise self._unshown(error) from None

    def _unshown(self, error: InputError) -> InputError:
        lead = f"The scene {self.step.title!r} cannot be shown: "
        # An error from the opening reply names the scene already.
        return InputError(lead + error.message.removeprefix(lead))

    @cached_property
    def changes(self) -> list[dict[str, Any]]:
        """What each frame changes of the scene."""
        moves = (
            tuple((key, value) for key, value in wish.items() if value != getattr(self.base, key))
            for wish in self._wishes()
        )
        return [dict(move) for move in dict.fromkeys([(), *moves])]

    def _wishes(self) -> Iterator[dict[str, Any]]:
        if (count := size_of(self.tracks)) > MOST_COMBINATIONS:
            raise InputError(
                f"The scene {self.step.title!r} has {count:,} combinations, with its own values "
                f"and any catalog's entries; the limit is {MOST_COMBINATIONS:,}."
            )
        return combinations(self.tracks)

    def _sample_count(self, index: int) -> int:
        """How many samples in a row a frame holds. A miss may come on top of two or more."""
        return 3

    def _most_bytes(self) -> int:
        """A larger frame is rounded more coarsely."""
        return 40_000

    def frame(self, index: int) -> str:
        frame, progress = None, Progress(done=index)
        while not frame:
            frame, progress = self.advance(progress)
        return frame

    def advance(self, progress: Progress) -> tuple[str | None, Progress]:
        """Work on the next frame. It comes packed, or as None while its study needs more steps."""
        index, count = progress.done, len(self.changes)
        if index >= count:
            raise InputError(f"The scene has only {count} frames.")
        scene = self.scene_of(self.changes[index])
        study = self._study_step(scene, Progress(saved=progress.saved))
        if study.done < study.total:
            return None, Progress(done=index, total=count, saved=study.saved)
        try:
            content = self._content(scene, study, self._sample_count(index))
        except InputError as error:
            if index == 0:
                raise self._unshown(error) from None
            content = {"samples": [{"refusal": on_screen(error.message)}]}
        if index == 0:
            content |= {
                "page": self.page.name,
                "simulated": not self.data,
                "reveal": scene.reveal,
                "speed": scene.speed,
                "loop": scene.loop,
                "tracks": [self._track(key) for key in self.tracks],
            }
        return pack_frame(content, self._most_bytes()), Progress(done=index + 1, total=count)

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

    def _content(self, scene: Scene, study: Progress, samples: int) -> dict[str, Any]:
        first, target = self._sample(scene, study)
        counts = self._counts(scene)
        outcomes, replicates = counts["outcomes"], self._replicates(scene, samples)
        misses = [k for k in replicates if outcomes[k : k + 1] == "0"]
        sought = outcomes.find("0") if len(replicates) > 1 and not misses else -1
        others = [self._other_sample(scene, k, study, False) for k in replicates[1:]]
        if sought >= 0:
            others.append(self._other_sample(scene, sought, study, True))
        return counts | {
            "samples": [first, *others],
            "miss": misses[0] if misses else sought if sought >= 0 else None,
            "target": self._target(scene, target, outcomes) if outcomes else None,
        }

    def _replicates(self, scene: Scene, most: int) -> range:
        has_others = self.page.samples(scene) and not self.data and "replicate" not in self.tracks
        return range(scene.replicate, MAX_REPLICATE + 1)[: most if has_others else 1]

    def _other_sample(
        self, scene: Scene, replicate: int, study: Progress, alone: bool
    ) -> dict[str, Any]:
        try:
            return self._sample(scene.replace(replicate=replicate), study, alone)[0]
        except InputError as error:
            return {"replicate": replicate, "refusal": on_screen(error.message)}

    def _sample(
        self, scene: Scene, study: Progress, alone: bool = False
    ) -> tuple[dict[str, Any], Any]:
        """One sample with and without its truth, and the target that its page gives the count.

        What holds for a whole catalog goes with the scene's own entry, and with a sample that is
        in this frame `alone`.
        """
        views = dict.fromkeys([self.page.name, self.page.work(scene) or self.page.name])
        shown, hidden = (
            [self._ask(name, scene.replace(reveal=reveal), study) for name in views]
            for reveal in (True, False)
        )
        sample: dict[str, Any] = {
            "replicate": scene.replicate,
            "shown": self._picture(scene, shown),
            "hidden": self._picture(scene, hidden),
        }
        if (answer := self.page.answer) and (alone or scene.frame == self.base.frame):
            strip = shown[0].data["strip"]
            # A catalog that is too large to build at once keeps its strip, without the verdicts.
            with suppress(InputError):
                strip = self._ask(f"{self.page.name}-strip", scene).data
            sample["catalog"] = {"answer": self._ask(answer, scene).text[answer], "strip": strip}
        return sample, shown[0].data.get("target")

    def _picture(self, scene: Scene, replies: list[Reply]) -> dict[str, Any]:
        text = {key: value for reply in replies for key, value in reply.text.items()}
        # It stands apart, or the other set's count would seem to be about it.
        pinned = text.pop("pinned-claim", "")
        words = {place: [text.get(id, "") for id in ids] for place, ids in self._text_ids.items()}
        # The page shows these in their controls, which the player lacks.
        estimates = [
            f"{_ESTIMATES.get(key, SETTINGS[key].label)}\xa0=\xa0{value:.3g}"
            for key, value in (replies[0].estimates or {}).items()
            if isinstance(getattr(scene, key), str) and key not in (replies[0].inactive or {})
        ]
        return {
            "figures": [figure for reply in replies for figure in reply.figures.values()],
            "facts": " · ".join(filter(None, words["facts"] + estimates)),
            "sentence": " ".join(filter(None, words["sentence"])),
            "account": " ".join(filter(None, [text.get("panel-summary"), *words["account"]])),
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

    def _counts(self, scene: Scene) -> dict[str, str]:
        """The outcomes of replicates 0, 1, 2, …, for each count that the page keeps."""
        began, counts = time.perf_counter(), dict.fromkeys(_COUNTS, "")
        # A count around a user's fitted curve would be taken for coverage.
        if self.data:
            return counts
        # As on the page, a scene with no truth to count against has no count.
        with suppress(InputError):
            if self.page.animated and not self.page.work(scene):
                count, entry = _catalog_count(scene)
                rows = count.task(entry).rows(range(self.reps), min(self.seconds, 1e6))
                return counts | {"outcomes": as_digits(rows[:, 0])}
            while self.page.counter and len(counts["outcomes"]) < self.reps:
                progress = Progress(done=len(counts["outcomes"]), total=self.reps)
                batch = self._ask(self.page.counter, scene, progress).data
                counts = {name: so_far + batch.get(name, "") for name, so_far in counts.items()}
                if time.perf_counter() - began > self.seconds:
                    break
        return counts

    def _target(self, scene: Scene, target: Any, outcomes: str) -> Any:
        """What the count is compared with and, if it falls short, the cause."""
        if self.page.animated:
            count, entry = _catalog_count(scene)
            return counter_target(count.catalog.claim(count.catalog.values[entry]))
        verdict = (target or {}).get("verdict")
        if verdict and wilson_interval(outcomes.count("1"), len(outcomes))[1] < verdict["expected"]:
            verdict |= self._ask("cause", scene).data
        return target

    def _track(self, key: str) -> dict[str, Any]:
        setting, values = SETTINGS[key], self.tracks[key]
        played = [
            at for at, value in enumerate(values) if value not in getattr(setting, "words", ())
        ]
        return {
            "key": key,
            "label": setting.label,
            "menu": isinstance(setting, Choice | Switch),
            # As a link states them.
            "values": [
                str(value).lower() if isinstance(value, bool) else value for value in values
            ],
            "labels": [value_label(key, value) for value in values],
            "played": played[::-1] if key in FALLING else played,
            # Where this track stands in each frame.
            "places": [values.index(c.get(key, getattr(self.base, key))) for c in self.changes],
        }


class SiteFrames(SceneFrames):
    """A site has room to move a scene's `controls` too, up to three sliders in all."""

    _MOST_SLIDERS, _CONTROL_VALUES = 3, 5

    @cached_property
    def tracks(self) -> dict[str, list[Any]]:
        tracks = dict(super().tracks)
        for key in self.step.controls:
            movable = isinstance(SETTINGS[key], Number | Choice | Switch) and self._acts(key)
            # The sample has a button.
            if movable and key not in (*tracks, "replicate"):
                values = slider_values(
                    key, self.base, _spread(key, self.base, self._CONTROL_VALUES)
                )
                room = size_of(tracks) * len(values) <= MOST_COMBINATIONS
                if room and len(tracks) < self._MOST_SLIDERS:
                    tracks[key] = values
        return tracks

    def estimated_bytes(self) -> float:
        """From the main plots of the first, middle and last frames, which need no count."""
        trials = {0, len(self.changes) // 2, len(self.changes) - 1}
        return len(self.changes) * mean(map(self._uncounted_bytes, sorted(trials)))

    def _uncounted_bytes(self, index: int) -> int:
        scene, samples = self.scene_of(self.changes[index]), []
        try:
            for replicate in self._replicates(scene, self._sample_count(index)):
                reply = self._ask(self.page.name, scene.replace(replicate=replicate))
                picture = self._picture(scene, [reply])
                samples.append({"shown": picture, "hidden": picture})
        except InputError as error:
            if index == 0 and not samples:
                raise self._unshown(error) from None
        return len(pack_frame({"samples": samples}, self._most_bytes()))


class ExportFrames(SceneFrames):
    """As much of a scene as fits in its share of one file, drawn for the stage."""

    look, seconds = Look(FRAME_THEME, large=True), 0.3
    MOST_COMBINATIONS = 20
    _MOST_PICTURES, _MOST_SAMPLES, _LARGE_N = 60, 4, 10_000
    # Ten scenes of this size and the player's 3 MB stay under 15 MB.
    _SCENE_BYTES = 1_100_000

    def _wishes(self) -> Iterator[dict[str, Any]]:
        """Without room for all, a catalog's other entries are of the scene's own settings only."""
        if (count := size_of(self.sliders)) > self.MOST_COMBINATIONS:
            raise InputError(
                f"The scene {self.step.title!r} has {count:,} combinations, and one file holds "
                f"{self.MOST_COMBINATIONS} for each scene. The command bandviz site takes them all."
            )
        if "frame" not in self.tracks or size_of(self.tracks) <= self._room:
            yield from combinations(self.tracks)
            return
        yield from combinations({key: v for key, v in self.tracks.items() if key != "frame"})
        yield from combinations({"frame": self.tracks["frame"]})

    def _sample_count(self, index: int) -> int:
        """Without room for two samples and a miss in each frame, only frame 0 has them."""
        in_a_row = min(self._room // len(self.changes) - 1, self._MOST_SAMPLES)
        # The page asks for a frame in one request, which must not hold a worker for long.
        if self.base.n > self._LARGE_N:
            in_a_row = 1
        return max(in_a_row, 2 if index == 0 or self._room >= 2 * len(self.changes) else 1)

    def _most_bytes(self) -> int:
        return self._SCENE_BYTES // len(self.changes)

    @cached_property
    def _room(self) -> int:
        """How many samples like the scene's own fit in its bytes, at their coarsest."""
        picture = self._picture(self.base, [self._opening])
        size = len(pack_frame({"samples": [{"shown": picture, "hidden": picture}]}, 0))
        # A study's charts are too slow to measure here; they take about as much again.
        size *= 2 if self.page.work(self.base) else 1
        return min(self._SCENE_BYTES // size, self._MOST_PICTURES)


def size_of(tracks: dict[str, list[Any]]) -> int:
    return prod(map(len, tracks.values()))


def combinations(tracks: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(tracks, values, strict=True)) for values in product(*tracks.values()))


def _catalog_count(scene: Scene) -> tuple[CatalogCount, int]:
    """The count behind the Catalog page's chart of coverage, and the entry on show."""
    catalog = plan_catalog(scene)
    whole = CatalogResult(scene, catalog.setup, catalog)
    return CatalogCount(whole, 0), min(scene.frame, len(catalog) - 1)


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


def _spread(key: str, scene: Scene, count: int = _SPREAD) -> list[Any]:
    setting = SETTINGS[key]
    if isinstance(setting, Choice):
        return list(setting.labels())[:_MOST_OPTIONS]
    if not isinstance(setting, Number):
        return [False, True]
    if not setting.slider and setting.whole:
        return [int(min(getattr(scene, key) + step, setting.high)) for step in range(count)]
    low, high = setting.span
    if key == "n":
        kind = scene.setup().method
        high = min(high, kind.largest_n() or high)
        if kind.needs_power_of_two:
            return [n for n in (2**power for power in range(4, 17)) if n <= high]
    spread = (np.geomspace if setting.log else np.linspace)(low, high, count)
    rounded = [float(np.clip(float(f"{value:.2g}"), low, high)) for value in spread]
    return [round(value) for value in rounded] if setting.whole else rounded
