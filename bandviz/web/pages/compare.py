"""Compare: which set is best here, and where does each break?"""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.studies.registry import STUDIES
from bandviz.analysis.studies.study import Study
from bandviz.analysis.studies.sweep import sweep_keys
from bandviz.figures.work import work_figures
from bandviz.scene import SETTINGS, Scene
from bandviz.web.api import Reply, Request
from bandviz.web.compare.cards import card_texts, cards
from bandviz.web.compare.tables import study_table
from bandviz.web.page import Page
from bandviz.web.parts import (
    button,
    control,
    method_keys,
    other_controls,
    page_body,
    plot,
    sidebar,
    simulation_controls,
)
from bandviz.web.progress import progress_bar, serve_in_steps

_PLOTS = ("main-plot", "second-plot")
_MAIN = ("set", "sweep", "sweep_values", "map_size", "truth", "n", "alpha", "beta")
_DRAWER = ("design", "sigma", "noise_law", "level", "noise", "seed", "replicate", "reveal")


def layout() -> Component:
    tabs = [
        button(kind.label, sets={"study": name}, value=name, id=f"study-{name}")
        for name, kind in STUDIES.items()
    ]
    picker = html.Details(
        [html.Summary("Sets to compare"), html.Div(id="set-list")], id="control-sets"
    )
    main = [*other_controls(_MAIN, ()), *simulation_controls((*_MAIN, *_DRAWER, *method_keys()))]
    drawer = other_controls((*_DRAWER, *method_keys()), (*_MAIN, "draws"))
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


def _inactive(scene: Scene, study: Study | None) -> dict[str, str]:
    """Every control here is optional, so the reasons are never on show."""
    active = study.keys() if study else scene.setup().keys() | set(STUDIES[scene.study].declared())
    shown = {"replicate", "reveal"}
    active = active | shown if scene.study == "sets" else active - shown
    return dict.fromkeys(SETTINGS.keys() - active - {"study"}, "This study does not use it.")


def _frame(sentence: str, request: Request, study: Study | None = None) -> Reply:
    """What the page needs whether or not the study can run."""
    return Reply(
        text={"sentence": sentence},
        props={"study-table": {"children": None}},
        inactive=_inactive(request.scene, study),
        data={"sweepable": sweep_keys(request.scene.setup())},
    )


def draw_study(study: Study, request: Request) -> Reply:
    name = request.scene.study
    lead = "Partial count. " if study.done < study.total else ""
    reply = _frame(lead + study.summary(), request, study)
    reply.figures = dict(zip(_PLOTS, work_figures(study, request.look), strict=False))
    reply.props["study-table"]["children"] = study_table(study)
    if name == "sets":
        reply.text |= card_texts(study)
    return reply


serve_in_steps(
    "compare", lambda request: request.scene.plan(STUDIES[request.scene.study]), draw_study, _frame
)

# At a power of two every set can run; a stated set is not changed by an upload.
PAGE = Page("compare", "Compare", 3, layout, {"n": 512, "set": "sniekers"})
