"""Probes: what can I conclude from a confidence ball?"""

from functools import partial

from dash import html
from dash.development.base_component import Component

from bandviz.coverage.runner import Task
from bandviz.model.sample import Sample
from bandviz.plotting.traces import x_range
from bandviz.probes.questions import MOST_PROBES, MOST_WINDOWS
from bandviz.probes.result import ProbeResult
from bandviz.probes.sentences import odds
from bandviz.probes.tools import (
    MODELS,
    TOOLS,
    Blocks,
    ListTool,
    Peaks,
    Troughs,
    as_ball,
    judge_probes,
)
from bandviz.scene import Scene
from bandviz.sets.assuming.cosine import term_count
from bandviz.sets.balls.base import FINE_DETAIL
from bandviz.sets.registry import SETS
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.checks import with_residual_checks
from bandviz.web.counter import NO_TARGET, count_reply, counter_card, counter_target
from bandviz.web.finding import badge, finding
from bandviz.web.page import Page, Save
from bandviz.web.pages.probes.words import in_words
from bandviz.web.parts import (
    NOISE_KEYS,
    button_row,
    control,
    line,
    method_keys,
    page_body,
    plot,
    section,
    showcase,
    sidebar,
    simulation_keys,
    source_picker,
    tabs,
)
from bandviz.web.saves import saves

_DECLARED = dict.fromkeys(key for tool in TOOLS.values() for key in tool.declared())
_TOOL_KEYS = [key for key in _DECLARED if key != "focus"]
_DRAWER = ("design", *NOISE_KEYS, "noise", "seed", "reveal")


def layout() -> Component:
    balls = [name for name, kind in SETS.items() if kind.shape == "ball"]
    method = [key for key in method_keys(balls) if key not in ("level", "surface", "prior_draws")]
    truth, own = ("truth", "n", "sigma", "level"), simulation_keys([*_DRAWER, *method])
    main: list[Component | str] = [source_picker(), control("set", options=balls), *_TOOL_KEYS]
    hint = html.Span(id="probe-hint", className="quiet offstage")
    tools = button_row(tabs("tool", TOOLS, "probe-tabs", ""), hint, id="probe-tools")
    figure = plot("main-plot", "The data, the ball's centre and the probes", "main")
    answers = section("Answers", None, "offstage", id="probe-answers", tabIndex=0)
    counted = ("probes-counted", "probes-caveat")
    together = html.Div(
        [
            html.H3("All my probes right at once"),
            line("probes-tally", "probes-rate", "probes-count"),
        ],
        id="probe-coverage",
        className="right-tally",
    )
    return page_body(
        sidebar([*main, *truth, *own], [*method, *_DRAWER], optional=_TOOL_KEYS + own + method),
        [showcase(tools, figure, finding(["answer"], ["claim", *counted])), answers],
        *with_residual_checks(counter_card(together)),
    )


@endpoint("probes")
def view(request: Request) -> Reply:
    scene, setup, result = request.scene, request.setup, shown_probes(request)
    tool, sample, claim, picture = (
        result.tool,
        result.sample,
        result.claim,
        result.picture(request.look),
    )
    figure, shown = result.draw(request.look), in_words(tool, result.answers, picture)
    found, layout = result.finding(), figure["layout"]
    # A drag lays a probe, so it must not zoom.
    layout["dragmode"] = False
    for axis in {"xaxis", "yaxis", "yaxis2"}.intersection(layout):
        layout[axis]["fixedrange"] = True
    geometry = {
        "axis": x_range(sample),
        "design": [sample.x[0], sample.x[-1]],
        "dates": sample.axes.dates,
        "daily": sample.daily,
        "log": sample.axes.log,
        "most": {"probes": MOST_PROBES, "windows": MOST_WINDOWS, "troughs": MOST_WINDOWS},
    }
    inactive = request.idle() | dict.fromkeys(_TOOL_KEYS, "Another question uses it.")
    inactive = {key: why for key, why in inactive.items() if key not in tool.declared()}
    detail = FINE_DETAIL if as_ball(setup.method).smooths and not sample.freedom.known else ""
    return Reply(
        figures={"main-plot": figure},
        text={
            **badge(claim, setup if scene.reveal and not request.data else None),
            "facts": result.facts(),
            "answer": found.answer or shown.prompt,
            "claim": " ".join(
                filter(None, [found.caveat, odds(claim), detail, *setup.source.remarks()])
            ),
            "probe-hint": shown.hint,
            "probes-counted": _counted(scene, sample),
            "probes-caveat": setup.source.caveat,
        },
        props={"probe-answers": {"children": shown.details}},
        inactive=inactive,
        estimates={
            "terms": term_count(scene.terms, sample.n),
            "assume_correlation": sample.correlation,
        },
        data={"target": NO_TARGET if request.data else counter_target(claim), "geometry": geometry},
    )


@saves("probes")
def shown_probes(request: Request) -> ProbeResult:
    return ProbeResult.of(request.scene, request.setup, TOOLS[request.scene.tool])


@endpoint("probe-coverage")
def next_batch(request: Request) -> Reply:
    """The counter's batch, with the probes' outcomes beside the ball's."""
    scene, setup = request.scene, request.setup
    experiment, names = setup.experiment(), {Blocks.name, Peaks.name, Troughs.name, scene.tool}
    tools = [scene.build(TOOLS[name], axes=experiment.axes) for name in names]
    measure = partial(judge_probes, as_ball(setup.method), tools)
    # A replicate whose peaks need a search costs as much as a thousand others.
    task = Task(experiment, measure, 4 if scene.windows or scene.troughs else 256)
    return count_reply(request, task, "outcomes", "right")


def _counted(scene: Scene, sample: Sample) -> str:
    lists: dict[str, type[ListTool]] = {"block probe": Blocks, "peak": Peaks, "trough": Troughs}
    counts = {
        name: len(scene.build(kind, axes=sample.axes).answerable(sample.x))
        for name, kind in lists.items()
    } | {"model check": len(MODELS) * (scene.tool == "models")}
    listed = [f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items() if count]
    if not listed:
        return "No probes yet, so none can be wrong."
    assuming = " and ".join(f"{name}s" for name in ("peak", "trough") if counts[name]).capitalize()
    rule = f"{assuming} also need J to be true." if assuming else "Right whenever the ball covers."
    return f"{', '.join(listed)}. {rule}"


_OPENING = {"set": "pivot-ball", "truth": "peaks", "probes": "20% to 40%"}
PAGE = Page(
    "probes",
    "Probes",
    1,
    layout,
    _OPENING,
    saves=[Save("probes", "The probes")],
    counter="probe-coverage",
    question="What can I conclude from a confidence ball?",
    setting="A ball is all curves near the fit on average. A probe asks what they agree on.",
)
