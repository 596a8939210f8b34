"""The Save menu's endpoints. A page names what it shows, as library results; these write them."""

import base64
from collections.abc import Callable
from typing import TypeVar

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from bandviz.catalogs.base import MAX_ENTRIES
from bandviz.errors import InputError
from bandviz.plotting.files import DRAWN_AS, figure_html, image_file, image_options, packed
from bandviz.plotting.look import Figure, Look
from bandviz.plotting.sheet import Captions, size_of, sized
from bandviz.results.result import Result
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.own_data import reading_of
from bandviz.web.uploads import decode

Subject = TypeVar("Subject", bound=Callable[[Request], Result])

_SUBJECTS: dict[str, Callable[[Request], Result]] = {}
# An end of a dated axis is text.
_End = FiniteFloat | str
_ZOOM = TypeAdapter[tuple[_End, ...] | None](tuple[_End, _End, _End, _End] | None)
# Several times the largest figure, or animation, that a page draws.
_MEGABYTES = {"pdf": 8, "gif": 24}


def saves(name: str) -> Callable[[Subject], Subject]:
    """The function gives the result that `bandviz.saving.offer(name, …)` lists in the menu."""

    def register(subject: Subject) -> Subject:
        _SUBJECTS[name] = subject
        return subject

    return register


@endpoint("save")
def save(request: Request) -> Reply:
    """A file's `name`, with its `text` or else the `figures` that the browser is to draw."""
    subject, kind = request.text("subject"), request.text("kind")
    if subject not in _SUBJECTS or kind not in ("csv", "py", "html", *DRAWN_AS):
        raise InputError("There is no such thing to save.")
    result = _SUBJECTS[subject](request)
    origin = result.origin()
    name = f"{origin.file_name()}.{kind}"
    if kind == "csv":
        text = result.csv(scene=request.body.get("bare") is not True)
        return Reply(data={"name": name, "text": text})
    if kind == "py":
        reading = _reading(request) if result.observations else {}
        code = origin.python(_file_of(request) if origin.reads_file else None, reading)
        return Reply(data={"name": name, "text": code})
    purpose = request.text("size")
    size, look = size_of(purpose), Look("light" if purpose == "paper" else request.look.theme)
    figures = [_zoomed(figure, request) for figure in result.sheets(kind, look, size, Captions())]
    if kind == "html":
        return Reply(data={"name": name, "text": figure_html(figures[0])})
    drawing = {"figures": packed([sized(figure, size) for figure in figures])}
    name = f"{origin.file_name()}-{purpose}.{kind}"
    return Reply(data=drawing | {"name": name, "options": image_options(kind, size)})


@endpoint("convert")
def convert(request: Request) -> Reply:
    """The browser's `images` as a PDF or a GIF, which it cannot write itself."""
    kind, images = request.text("kind"), request.body.get("images", [])
    listed = isinstance(images, list) and all(isinstance(image, str) for image in images)
    if kind not in _MEGABYTES or not listed or not 0 < len(images) <= MAX_ENTRIES:
        raise InputError(f"Give up to {MAX_ENTRIES} images, to become a pdf or a gif.")
    if sum(map(len, images)) * 3 / 4 > _MEGABYTES[kind] * 10**6:
        raise InputError(f"A {kind.upper()} can be made of at most {_MEGABYTES[kind]} MB.")
    size, speed = size_of(request.text("size")), float(request.scene.speed)
    file = image_file(list(map(decode, images)), kind, size, speed)
    return Reply(data={"content": base64.b64encode(file).decode()})


def _file_of(request: Request) -> str | bytes:
    """The user's file, as pasted `text` or by its `name`."""
    pasted = "text" in request.body
    return request.text("text").encode(errors="replace") if pasted else request.text("name")


def _reading(request: Request) -> dict[str, str | int]:
    """The reading options, checked first because their keys are written into Python code."""
    reading_of(request)
    return dict(request.body["reading"])


def _zoomed(figure: Figure, request: Request) -> Figure:
    try:
        ends = _ZOOM.validate_python(request.body.get("zoom"))
    except ValidationError:
        raise InputError("zoom must hold the ends of x and then those of y.") from None
    layout = dict(figure["layout"])
    if ends:
        layout["xaxis"] = layout["xaxis"] | {"range": ends[:2]}
        layout["yaxis"] = layout["yaxis"] | {"range": ends[2:]}
    return figure | {"layout": layout}
