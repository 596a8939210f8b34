"""What a deck holds, and the checks that it must pass."""

from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticOmit

from bandviz.errors import InputError
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.model import setting_of, with_implied
from bandviz.settings.kinds import Text

DECK_FORMAT = 1
MOST_SCENES = 100
MOST_CHOICES = MOST_CONTROLS = 6
MOST_SLIDER_VALUES = 50
# Of a scene's sliders. A site computes them all.
MOST_COMBINATIONS = 1000
# The most characters in a title and in a text.
LINE, PASSAGE = 200, 2000
MOST_BYTES = 16 * 2**20
# All its texts together have a limit too, since Markdown and TeX are slow to render.
MOST_CHARACTERS = 80_000

# The path from a deck's top to one of its parts, such as ("scenes", 2, "title").
Place = tuple[str | int, ...]


class DeckError(InputError):
    def __init__(self, place: Place, cause: str) -> None:
        inside = len(place) > 1 and place[0] == "scenes"
        super().__init__(f"scene {int(place[1]) + 1}: {cause}" if inside else cause)
        self.place = place


def _checked_settings(settings: dict[str, Any]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for key, value in settings.items():
        try:
            checked[key] = setting_of(key).checked(key, value)
        except InputError as error:
            raise DeckError((key,), str(error)) from None
    return with_implied(checked)


def _checked_key(key: str) -> str:
    setting_of(key)
    return key


def _is_gap(scene: object) -> bool:
    """Whether an entry of `scenes` is null, as JSON has it or as YAML spells it."""
    return scene in (None, "", "~", "null", "Null", "NULL")


def _without_gap(scene: object) -> object:
    """A null scene holds nothing, so the deck opens without it. Faults keep their places."""
    if _is_gap(scene):
        raise PydanticOmit
    return scene


Line = Annotated[str, StringConstraints(max_length=LINE)]
Passage = Annotated[str, StringConstraints(max_length=PASSAGE)]
SettingKey = Annotated[str, AfterValidator(_checked_key)]
Values = Annotated[list[Any], Field(max_length=MOST_SLIDER_VALUES)]


def _check_values(key: str, values: list[Any], place: Place) -> None:
    """Turn each of the values, as typed, into the setting's own."""
    for index, value in enumerate(values):
        try:
            values[index] = getattr(Scene(**{key: value}), key)
        except InputError as error:
            raise DeckError((*place, index), str(error)) from None


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Step(_Part):
    """One scene with its words. With `ask` it has three stages: predict, try, explain."""

    title: Line
    page: Literal["explore", "probes", "catalog", "compare", "cmb", "text"] = "explore"
    settings: Annotated[dict[str, Any], AfterValidator(_checked_settings)] = {}
    # The name of an entry in the deck's `data`; empty for a simulation.
    data: Line = ""
    ask: Passage = ""
    choices: Annotated[list[Line], Field(max_length=MOST_CHOICES)] = []
    # Which choice is right, counted from 1.
    answer: int | None = None
    text: Passage = ""
    controls: Annotated[list[SettingKey], Field(max_length=MOST_CONTROLS)] = []
    # What stands with the plot: the live count, and the sample's facts, such as its half-width.
    show: list[Literal["count", "facts"]] = ["count"]
    explain: Passage = ""
    notes: Passage = ""
    # The setting that a site or an export can move, and the values that it moves through.
    slider: SettingKey | None = None
    values: Values = []
    # Further settings that they can move, each with its values, in every combination.
    also: dict[SettingKey, Annotated[Values, Field(min_length=1)]] = {}

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.answer is not None and not 1 <= self.answer <= len(self.choices):
            cause = f"answer must be the number of one of the {len(self.choices)} choices."
            raise DeckError(("answer",), cause)
        if self.choices and not self.ask:
            raise DeckError(("choices",), "choices need a question, under ask.")
        if self.values and not self.slider:
            raise DeckError(("values",), "values need a slider.")
        if self.slider and not self.values and isinstance(SETTINGS[self.slider], Text):
            raise DeckError(("slider",), f"a slider over {self.slider} needs values.")
        _check_values(str(self.slider), self.values, ("values",))
        for key in ("settings", "data", "controls", "slider", "also"):
            if self.page == "text" and getattr(self, key):
                raise DeckError((key,), f"a scene of text alone has no {key}.")
        return self

    @model_validator(mode="after")
    def _check_also(self) -> Self:
        for key, values in self.also.items():
            _check_values(key, values, ("also", key))
        if self.slider in self.also:
            raise DeckError(("also",), f"{self.slider} is the slider already.")
        if self.also and not self.values:
            raise DeckError(("also",), "also needs a slider with values.")
        # The page may add a value of its own, so the frames are counted again when they are made.
        listed = {str(self.slider): self.values} | self.also
        count = prod(
            len({*values, self.settings.get(key, values[0])})
            for key, values in listed.items()
            if values
        )
        if count > MOST_COMBINATIONS:
            cause = (
                f"with the scene's own values, these make {count:,} combinations; the limit is "
                f"{MOST_COMBINATIONS:,}."
            )
            raise DeckError(("also",), cause)
        return self


class Deck(_Part):
    format: int
    title: Line = "Untitled deck"
    summary: Passage = ""
    scenes: Annotated[
        list[Annotated[Step, BeforeValidator(_without_gap)]],
        Field(min_length=1, max_length=MOST_SCENES),
    ]
    # A user's own data by name, as CSV text with columns x, y and perhaps error and group.
    data: Annotated[dict[Line, str], Field(max_length=MOST_SCENES)] = {}

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        texts = (
            text for s in self.scenes for text in (s.ask, s.text, s.explain, s.notes, *s.choices)
        )
        if sum(map(len, texts)) > MOST_CHARACTERS:
            cause = f"a deck's texts may have {MOST_CHARACTERS:,} characters in all."
            raise DeckError(("scenes",), cause)
        if sum(map(len, self.data.values())) > MOST_BYTES:
            raise DeckError(("data",), f"a deck may be at most {MOST_BYTES // 2**20} MB.")
        return self

    def plain(self) -> dict[str, Any]:
        """Only what differs from the defaults, as JSON values."""
        return self.model_dump(exclude_defaults=True)


def check_deck(content: object) -> Deck:
    """The deck that `content` describes; a DeckError gives the place of the first fault."""
    if not isinstance(content, dict) or "format" not in content:
        raise DeckError((), f"a deck starts with the line 'format: {DECK_FORMAT}'.")
    # The format is checked first, because a newer one may hold keys that are mistakes here.
    version = str(content["format"])[:10]
    if version != str(DECK_FORMAT):
        newer = version.isdecimal() and int(version) > DECK_FORMAT
        cause = (
            f"this deck has format {version}, from a newer bandviz; this one reads format "
            f"{DECK_FORMAT}. Upgrade bandviz to open it."
        )
        raise DeckError(("format",), cause if newer else f"format must be {DECK_FORMAT}.")
    try:
        deck = Deck.model_validate(content)
    except ValidationError as error:
        # A misspelt key also leaves one missing; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")
        raise _explained(fault["loc"], fault["type"], fault["msg"], fault.get("ctx", {})) from None
    indices = (index for index, scene in enumerate(content["scenes"]) if not _is_gap(scene))
    for index, step in zip(indices, deck.scenes, strict=True):
        if step.data and step.data not in deck.data:
            cause = f"the deck has no data named {step.data!r}."
            raise DeckError(("scenes", index, "data"), cause)
    return deck


def _explained(place: Place, kind: str, message: str, context: dict[str, Any]) -> DeckError:
    inner = context.get("error")
    if isinstance(inner, InputError):
        deeper = inner.place if isinstance(inner, DeckError) else ()
        return DeckError((*place, *deeper), str(inner)) if place else inner  # type: ignore[return-value]
    key = next((part for part in reversed(place) if isinstance(part, str)), "")[:40]
    if kind == "extra_forbidden":
        keys = ", ".join((Step if len(place) > 1 else Deck).model_fields)
        hint = f"Put {key} under settings." if key in SETTINGS else f"The keys are {keys}."
        return DeckError(place, f"unknown key {key!r}. {hint}")
    if kind == "missing":
        return DeckError(place, f"{key} is missing.")
    if kind == "model_type":
        return DeckError(place, "each scene must be a group of keys, such as 'title: …'.")
    return DeckError(place, f"{key}: {message[0].lower()}{message[1:]}.")
