"""Pinning a band in Explore: the buttons, and the words about the pinned band."""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.pinned import pin_label
from bandviz.errors import InputError
from bandviz.figures.look import Figure
from bandviz.figures.pinned import with_pinned
from bandviz.scene import Scene
from bandviz.sets.requirements import assess
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.counter import target_label
from bandviz.web.parts import button


def pin_controls() -> Component:
    unpin = html.Button(name="unpin", id="unpin", className="btn-close", title="Unpin this band")
    kept = html.Div([html.Span(id="pinned-name"), unpin], id="pinned", hidden=True)
    pin = button("Pin this band", "pin", symbol="pin-angle", id="pin")
    return html.Div([pin, kept], id="pinning")


@endpoint("pin")
def pin_this_band(request: Request) -> Reply:
    return Reply(data={"pin": request.scene.as_pin(request.data)})


def add_pinned(
    request: Request, figure: Figure
) -> tuple[Figure, dict[str, str], dict[str, object]]:
    """The figure with any pinned band, the words on it, and its part of the counter's target.

    A band that cannot be built here says why, and leaves the other set on show.
    """
    scene = request.scene
    if not (pinned := scene.pinned(request.data)):
        return figure, _words(scene, ""), {}
    try:
        sample, band = pinned.as_shown()
    except InputError as error:
        return figure, not_drawn(scene, str(error)), {}
    claim = pinned.method.claim(pinned.sample())
    facts = [f"mean half-width {band.size:.3g}"]
    if band.refuted:
        facts = [f"refuted ({band.refuted.rstrip('.')})"]
    elif sample.truth is not None and scene.reveal:
        facts.insert(0, "covered" if band.covers(sample) else "missed")
    sentence = f"Pinned: {pin_label(scene.pin)}; {', '.join(facts)}. {claim.text}"
    if scene.reveal and not request.data:
        sentence += f" {assess(pinned.method, pinned.experiment()).text}"
    label = "" if request.data else target_label(claim)
    figure = with_pinned(figure, sample, band, request.look, scene.reveal)
    return figure, _words(scene, sentence), {"pinned": {"label": label}}


def not_drawn(scene: Scene, reason: str) -> dict[str, str]:
    return _words(scene, "The pinned band is not drawn. " + reason)


def _words(scene: Scene, sentence: str) -> dict[str, str]:
    if not scene.pin:
        return {"pinned-name": "", "pinned-claim": ""}
    return {"pinned-name": f"Pinned: {pin_label(scene.pin)}", "pinned-claim": sentence}
