"""The JSON endpoints that pages call. Any worker can answer any request.

Dash drops a callback's reply once a newer input exists, which freezes a plot during a drag and
loses a counter's batches. So pages post to these endpoints, one request at a time.
"""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import flask
import numpy as np
import orjson
from dash.development.base_component import Component
from pydantic import BaseModel, NonNegativeInt, ValidationError
from pydantic_core import from_json
from werkzeug.exceptions import HTTPException, UnsupportedMediaType

from bandviz.coverage.runner import Unfinished, steps_limited_to
from bandviz.errors import SETTING_NAME, InputError
from bandviz.model.observations import Observations
from bandviz.plotting.files import packed
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.units import of_observations
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData, Simulation
from bandviz.settings.kinds import Choice
from bandviz.web.timetable import COSTLY, DOWNLOADS, TIMETABLE
from bandviz.web.uploads import decode, take_back

_OF_SIMULATIONS = ("reveal", "pace", "show_answers")
_COSTLY_ROWS, _COSTLY_BYTES = 20_000, 500_000
# One request spends so long on work that the next can take up, such as the frames of a GIF.
_RESUMABLE_SECONDS = 1.0


class Progress(BaseModel, strict=True, frozen=True):
    """How far long work has come. The browser sends back the last one, so any worker can go on."""

    done: NonNegativeInt = 0
    total: int = 0
    # What the next step needs besides `done`, such as a study's tally.
    saved: str | None = None


@dataclass(frozen=True)
class Request:
    scene: Scene
    look: Look = field(default_factory=Look)
    # The whole body, for an endpoint's own fields. It is unchecked input.
    body: Mapping[str, Any] = field(default_factory=dict)
    # Set where the server calls an endpoint itself, with data that it has at hand.
    own_data: Observations | None = None

    @cached_property
    def data(self) -> Observations | None:
        """What the browser's `bandviz.source.payload()` describes; None for a simulation."""
        payload = self.body.get("source")
        return self.own_data or (None if payload is None else take_back(payload))

    @cached_property
    def setup(self) -> Setup:
        return self.scene.setup(self.data)

    @property
    def grouped(self) -> bool:
        return bool(self.data and self.data.groups)

    @property
    def counts_answers(self) -> bool:
        return self.scene.show_answers and not self.data and self.setup.method.shape == "band"

    @cached_property
    def progress(self) -> Progress:
        try:
            return Progress.model_validate(self.body.get("progress", {}))
        except ValidationError:
            raise InputError("progress must be what the last reply gave.") from None

    def idle(self, setup: Setup | None = None) -> dict[str, str]:
        """The controls that do nothing for its setup, or for this one, each with the reason."""
        setup = setup or self.setup
        reasons = dict.fromkeys(OwnData.possible_keys(), "It applies to your own data.")
        reasons |= dict.fromkeys(Simulation.possible_keys(), "This truth or noise does not use it.")
        acting = setup.keys()
        if self.data:
            reasons = dict.fromkeys(reasons, "It does not apply to these data.")
            reasons |= dict.fromkeys(_OF_SIMULATIONS, "It applies to a simulation.")
        elif not (self.scene.correlation or self.scene.assume_correlation):
            acting.remove("assume_correlation")
        reasons |= dict.fromkeys(Setup.possible_keys(), "This set does not use it.")
        if setup.method.shape == "ball":
            reasons["show_answers"] = "It applies to a band."
        return {key: reason for key, reason in reasons.items() if key not in acting}

    def in_own_units(self, figure: Figure) -> Figure:
        """A figure of the sample, with the axis titles and units of the user's data."""
        rows = self.data and self.setup.observations
        return of_observations(figure, rows) if rows else figure

    def text(self, name: str) -> str:
        value = self.body.get(name)
        if not isinstance(value, str):
            raise InputError(f"{name} must be text.")
        return value

    def file(self, name: str) -> bytes:
        return decode(self.text(name))


@dataclass
class Reply:
    """What to change in the page. The first three are keyed by element id."""

    figures: dict[str, Figure] = field(default_factory=dict)
    # Plain text for elements that Dash leaves empty: far cheaper than `props`.
    text: dict[str, str] = field(default_factory=dict)
    # Dash properties, which may hold components.
    props: dict[str, dict[str, Any]] = field(default_factory=dict)
    # The settings that do nothing in this scene, with the reason; None leaves the controls alone.
    inactive: dict[str, str] | None = None
    # For a menu's key, the options that cannot act here. The menu leaves them out.
    unavailable: dict[str, list[str]] | None = None
    # The settings that a refusal names. Their controls come into view.
    named: tuple[str, ...] = ()
    # The number that stands for a setting's word, such as ĉ for "likelihood".
    estimates: dict[str, float] | None = None
    progress: Progress | None = None
    # For the page's own script.
    data: dict[str, Any] = field(default_factory=dict)


class Refusal(InputError):
    """It also says which controls act, so that the one which would mend the scene is in view."""

    def __init__(self, cause: InputError, inactive: dict[str, str]) -> None:
        super().__init__(cause.message)
        self.inactive = inactive


Handler = Callable[[Request], Reply]


_HANDLERS: dict[str, Handler] = {}
_DOWNLOADS: set[str] = set()


def endpoint(name: str, waits: bool = False) -> Callable[[Handler], Handler]:
    """Serve the function at api/NAME. A download `waits`, in a lane of its own."""

    def register(handler: Handler) -> Handler:
        _HANDLERS[name] = handler
        if waits:
            _DOWNLOADS.add(name)
        return handler

    return register


def add_api(server: flask.Flask, prefix: str) -> None:
    server.add_url_rule(f"{prefix}api/<name>", "api", _answer, methods=["POST"])


def call(name: str, request: Request) -> Reply:
    reply = _HANDLERS[name](request)
    return replace(reply, text={id: on_screen(text) for id, text in reply.text.items()})


def script_json(value: object) -> str:
    """JSON that cannot end the script element around it."""
    return to_json(value).decode().replace("<", "\\u003c")


def to_json(value: object) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _answer(name: str) -> flask.Response:
    if name not in _HANDLERS:
        return _respond({"error": "There is no such endpoint."}, 404)
    try:
        content = _read_body()
    except HTTPException as error:
        return _respond({"error": error.description}, error.code or 400)
    try:
        request = _parse_request(content)
    except InputError as error:
        return _respond(_refusal(error), 400)
    if name in _DOWNLOADS or _is_costly(request, len(content)):
        lane = DOWNLOADS if name in _DOWNLOADS else COSTLY
        return lane.run(partial(_run, name, request)) or _respond({"busy": True})
    with TIMETABLE.working():
        return _run(name, request)


def _is_costly(request: Request, size: int) -> bool:
    """A request is costly if it is large, has many rows, or is near the limit of a slow set."""
    if size > _COSTLY_BYTES:
        return True
    with suppress(InputError):
        rows = request.data.rows_used if request.data else request.scene.n
        method = request.setup.method
        uneven_limit = None if request.setup.source.evenly_sampled else method.largest_uneven_n()
        limit = uneven_limit or method.largest_n() or _COSTLY_ROWS * 2
        return bool(rows >= min(_COSTLY_ROWS, limit * 2 // 3))
    return False


def _run(name: str, request: Request) -> flask.Response:
    began = time.thread_time()
    try:
        with steps_limited_to(_RESUMABLE_SECONDS):
            reply = call(name, request)
    except Unfinished:
        # The browser sends the same request again.
        TIMETABLE.book(time.thread_time() - began)
        return _respond({"busy": True})
    except Refusal as refusal:
        return _respond(_refusal(refusal) | {"inactive": refusal.inactive})
    except InputError as error:
        # A valid scene that cannot be computed: the reason is the answer.
        return _respond(_refusal(error))
    figures = packed(reply.figures)
    wait = TIMETABLE.book(time.thread_time() - began, long_work=reply.progress is not None)
    return _respond(vars(reply) | {"figures": figures, "wait": wait})


def on_screen(message: str) -> str:
    """With each setting that it names, and each option of a menu, as the page labels them."""

    def label(name: re.Match[str]) -> str:
        setting = SETTINGS.get(name[1])
        if name[2] and isinstance(setting, Choice):
            return f"“{setting.labels().get(name[2], name[2])}”"
        return f"“{setting.label}”" if setting else name[0]

    return SETTING_NAME.sub(label, message)


def settings_named(message: str) -> tuple[str, ...]:
    return tuple(key for key, option in SETTING_NAME.findall(message) if not option)


def _refusal(error: InputError) -> dict[str, object]:
    named = settings_named(error.message)
    return {"error": on_screen(error.message)} | ({"named": named} if named else {})


def _read_body() -> bytes:
    # Insisting on the JSON media type keeps other sites' forms from posting here.
    if not flask.request.is_json:
        raise UnsupportedMediaType("The request's Content-Type must be application/json.")
    return flask.request.get_data()


def _parse_request(content: bytes) -> Request:
    try:
        # Unlike the standard parser, this one refuses lone surrogates and nesting past 200 levels.
        body = from_json(content)
    except ValueError as error:
        raise InputError(f"The request is not valid JSON: {error}.") from None
    settings = body.get("scene", {}) if isinstance(body, dict) else None
    if not isinstance(settings, dict):
        raise InputError("The request must be a JSON object, and its scene an object of settings.")
    look = Look("dark" if body.get("theme") == "dark" else "light", body.get("large") is True)
    return Request(Scene(**settings), look, body)


def _respond(value: object, status: int = 200) -> flask.Response:
    return flask.Response(to_json(value), status, mimetype="application/json")


def _plain(value: object) -> object:
    if isinstance(value, Component):
        return value.to_plotly_json()  # type: ignore[no-untyped-call]
    if isinstance(value, Progress):
        return value.model_dump()
    if isinstance(value, np.ndarray):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} has no JSON form.")
