"""Probes: what can I conclude from a confidence ball?"""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.sources import CAVEAT
from bandviz.figures.ball import Scenery
from bandviz.probes.judging import judge_probes, scene_ball
from bandviz.probes.questions import answerable, block_questions, peak_terms, window_questions
from bandviz.model.sample import Sample
from bandviz.scene import SETTINGS, Scene
from bandviz.probes.stretches import MODELS, MOST_PROBES, MOST_WINDOWS
from bandviz.settings.kinds import Choice
from bandviz.sets.balls import BALLS
from bandviz.sets.balls.base import FINE_DETAIL
from bandviz.sets.base import Claim, Guarantee
from bandviz.web.api import SLICE_SECONDS, Reply, Request, endpoint
from bandviz.web.counter import as_digits, counter_card, counter_target, requested_replicates
from bandviz.web.page import Page
from bandviz.web.pages.probes.tools import TOOLS
from bandviz.web.parts import attributes, button, control, page_body, plot, sidebar, unused_by_set
from bandviz.web.source import source_picker
from bandviz.wording import percent

_TOOL_KEYS = tuple(dict.fromkeys(key for tool in TOOLS.values() for key in tool.settings))
_BALL_KEYS = ("radius", "modulator", "thresholds")
_DRAWER = ("alpha", "beta", "noise", "seed", "reveal")


def layout() -> Component:
    main = [
        source_picker(),
        control("set", options=[ball.name for ball in BALLS]),
        *(control(key, optional=True) for key in _TOOL_KEYS),
        *map(control, ("truth", "n", "sigma", "level")),
    ]
    drawer = [*(control(key, optional=True) for key in _BALL_KEYS), *map(control, _DRAWER)]
    tools = SETTINGS["tool"]
    assert isinstance(tools, Choice)
    buttons = [button(label, sets={"tool": name}) for name, label in tools.labels().items()]
    tabs = html.Div(
        [*buttons, html.Span(id="probe-hint", className="quiet offstage")],
        id="probe-tools",
        className="button-row",
        role="group",
        **attributes(aria_label=tools.label),
    )
    figure = plot("main-plot", "The data, the ball's centre and the probes", "main")
    sentence = html.P([html.Span(id="answer"), html.Span(id="claim")], id="sentence")
    answers = html.Section(
        id="probe-answers",
        className="pane offstage",
        tabIndex=0,
        **attributes(aria_label="Answers"),
    )
    together = html.Div(
        [
            html.H3("All my probes right at once"),
            html.P([html.Span(id="probes-rate"), html.Span(id="probes-count")]),
            html.P(id="probes-counted", className="quiet"),
            html.P(id="probes-caveat", className="quiet"),
        ],
        id="probe-coverage",
    )
    showcase = html.Div([tabs, figure, html.P(id="facts"), sentence], className="pane showcase")
    return page_body(sidebar(main, drawer), [showcase, answers], counter_card(together))


@endpoint("probes")
def view(request: Request) -> Reply:
    scene, source = request.scene, request.source
    set_type, tool = scene_ball(scene), TOOLS[scene.tool]
    sample = source.sample(scene)
    ball, claim = set_type.build(scene, sample), set_type.claim(scene, sample)
    scenery = Scenery(sample, ball, request.look, scene.reveal)
    shown = tool.show(scenery, scene)
    layout = shown.figure["layout"]
    # A drag lays a probe, so it must not zoom.
    layout["dragmode"] = False
    for axis in {"xaxis", "yaxis", "yaxis2"}.intersection(layout):
        layout[axis]["fixedrange"] = True
    geometry = {
        "axis": list(layout["xaxis"]["range"]),
        "design": [sample.x[0], sample.x[-1]],
        "dates": sample.axes.dates,
        "most": {"probes": MOST_PROBES, "windows": MOST_WINDOWS},
    }
    inactive = unused_by_set(scene) | dict.fromkeys(_TOOL_KEYS, "Another question uses it.")
    inactive = {key: why for key, why in inactive.items() if key not in tool.settings}
    detail = FINE_DETAIL if set_type.smooths and not sample.sigma_known else ""
    return Reply(
        figures={"main-plot": source.dress(shown.figure)},
        text={
            "facts": _facts(scenery),
            "answer": shown.answer,
            "claim": f"{shown.caveat} {_odds(claim)} {detail}".strip(),
            "probe-hint": tool.hint,
            "probes-counted": _counted(scene, sample),
            "probes-caveat": CAVEAT if sample.truth is None else "",
        },
        props={"probe-answers": {"children": shown.details}},
        inactive=inactive | source.inactive(scene),
        estimates={"terms": peak_terms(scene, sample.n)},
        data={"target": counter_target(claim, sample), "geometry": geometry},
    )


@endpoint("probe-coverage", background=True)
def next_batch(request: Request) -> Reply:
    """The counter's batch, with the probes' outcomes beside the ball's."""
    replicates, scene = requested_replicates(request), request.scene
    judged = judge_probes(scene, request.source.experiment(scene), replicates, SLICE_SECONDS)
    covered, right = as_digits(judged.covered), as_digits(judged.right)
    return Reply(data={"start": replicates.start, "outcomes": covered, "right": right})


def _facts(scenery: Scenery) -> str:
    ball, truth = scenery.ball, scenery.truth
    radius = f"Radius {ball.radius:.3g}" + ("" if ball.metric.plain else ", in units of the noise")
    if truth is None:
        return radius
    verdict = "covers" if ball.covers(scenery.sample) else "misses"
    return f"{radius} · truth at distance {ball.distance(truth):.3g}: this ball {verdict}"


def _odds(claim: Claim) -> str:
    assert claim.target is not None
    odds = {
        Guarantee.FINITE_SAMPLE: "at least {}",
        Guarantee.ASYMPTOTIC: "tending to {} as n grows",
        Guarantee.APPROXIMATE: "about {} or more, allowing for the estimated noise",
    }[claim.guarantee].format(percent(claim.target))
    return f"The ball covers with probability {odds}."


def _counted(scene: Scene, sample: Sample) -> str:
    counts = {
        "block probe": len(answerable(block_questions(scene, sample.x))),
        "peak": len(answerable(window_questions(scene, sample.x))),
        "model check": len(MODELS) * (scene.tool == "models"),
    }
    listed = [f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    if not listed:
        return "No probes yet, so none can be wrong."
    rule = "Peaks also need J to be true." if counts["peak"] else "Right whenever the ball covers."
    return f"{', '.join(listed)}. {rule}"


PAGE = Page(
    "probes",
    "Probes",
    1,
    layout,
    {"set": "pivot-ball", "truth": "peaks", "probes": "20% to 40%"},
    counter="probe-coverage",
)
