"""Compare: which set is best here, and where does each break?"""

from dash import html
from dash.development.base_component import Component

from bandviz.figures.studies import STUDY_FIGURES
from bandviz.scene import Scene
from bandviz.scene.studies import STUDY_LABELS, parse_sets
from bandviz.analysis.studies.registry import STUDIES
from bandviz.analysis.studies.study import Study
from bandviz.analysis.studies.sweep import sweep_keys
from bandviz.web.api import Reply, Request
from bandviz.web.compare.cards import card_texts, cards
from bandviz.web.compare.tables import study_table
from bandviz.web.page import Page
from bandviz.web.parts import button, control, page_body, plot, set_keys, sidebar
from bandviz.web.progress import progress_bar, serve_in_steps
from bandviz.web.source import Source

_PLOTS = ("main-plot", "second-plot")
_OWN = {
    "set": ("map", "sweep"),
    "sweep": ("sweep",),
    "sweep_values": ("sweep",),
    "map_size": ("map",),
}
_MAIN = ("truth", "n", "alpha", "beta")
_DRAWER = ("sigma", "level", "noise", "seed", "replicate", "reveal")


def layout() -> Component:
    tabs = [
        button(label, sets={"study": name}, value=name, id=f"study-{name}")
        for name, label in STUDY_LABELS.items()
    ]
    picker = html.Details(
        [html.Summary("Sets to compare"), html.Div(id="set-list")], id="control-sets"
    )
    main = [control(key, optional=True) for key in (*_OWN, *_MAIN)]
    drawer = [control(key, optional=key != "seed") for key in (*_DRAWER, *_set_controls())]
    explore = button("Open this α and β in Explore", "explore", id="open-in-explore")
    plots = [
        plot(_PLOTS[0], "The study's chart"),
        plot(_PLOTS[1], "Its second chart"),
    ]
    showcase = [
        html.Div(tabs, id="control-study", className="study-tabs offstage"),
        html.Div(plots, className="study-plots"),
        html.P(id="sentence"),
        progress_bar("compare"),
    ]
    return page_body(
        sidebar([picker, *main, explore, control("reps")], drawer),
        [html.Div(showcase, className="pane showcase"), cards(), html.Div(id="study-table")],
    )


def _set_controls() -> list[str]:
    return [key for key in set_keys() if key not in (*_MAIN, *_DRAWER, "draws")]


def _inactive(scene: Scene) -> dict[str, str]:
    """Every control here is optional, so the reasons are never on show."""
    active = {key for key, studies in _OWN.items() if scene.study in studies} | {"seed"}
    if scene.study != "tables":
        names = parse_sets(scene.sets) if scene.study == "sets" else [scene.set]
        active |= {"n", "sigma", "noise", "alpha", "beta", *set_keys(names)}
    if scene.study in ("sets", "sweep"):
        active = (active - Source().inactive(scene).keys()) | {"truth"}
    if scene.study == "sets":
        active |= {"level", "replicate", "reveal"}
    if scene.study == "sweep":
        active.discard(scene.sweep)
    every = (*_OWN, *_MAIN, *_DRAWER, *_set_controls())
    return {key: "This study does not use it." for key in every if key not in active}


def _frame(sentence: str, request: Request) -> Reply:
    """What the page needs whether or not the study can run."""
    return Reply(
        text={"sentence": sentence},
        props={"study-table": {"children": None}},
        inactive=_inactive(request.scene),
        data={"sweepable": sweep_keys(request.scene)},
    )


def draw_study(study: Study, request: Request) -> Reply:
    name = request.scene.study
    lead = "Partial count. " if study.done < study.total else ""
    reply = _frame(lead + study.summary(), request)
    reply.figures = dict(zip(_PLOTS, STUDY_FIGURES[name](study, request.look), strict=False))
    reply.props["study-table"]["children"] = study_table(study)
    if name == "sets":
        reply.text |= card_texts(study)
    return reply


serve_in_steps(
    "compare", lambda request: STUDIES[request.scene.study](request.scene), draw_study, _frame
)

# At a power of two every set can run; a stated set is not changed by an upload.
PAGE = Page("compare", "Compare", 3, layout, {"n": 512, "set": "sniekers"})
