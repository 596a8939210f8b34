"""Compare: which set is best here, and where does each break?"""

import re

from dash import html
from dash.development.base_component import Component

from bandviz.coverage.study import Study
from bandviz.scene import SETTINGS, Scene
from bandviz.sets.registry import SETS
from bandviz.studies import STUDIES
from bandviz.studies.cells import CellStudy
from bandviz.studies.on_data import ComparisonResult
from bandviz.studies.sets import SetComparison
from bandviz.studies.sweep import shaping_keys, sweep_keys
from bandviz.web.api import Reply, Request
from bandviz.web.finding import badge_saying, finding
from bandviz.web.page import Page
from bandviz.web.parts import (
    NOISE_KEYS,
    button,
    button_row,
    line,
    method_keys,
    page_body,
    plot,
    showcase,
    sidebar,
    simulation_keys,
    source_picker,
    tabs,
)
from bandviz.web.progress import progress_bar, serve_in_steps
from bandviz.web.study_tables import card_texts, cards, own_card_texts, sets_table, study_table

_PLOTS = ("main-plot", "second-plot")
_MAP = ("across", "across_range", "up", "up_range", "map_size")
_MAIN = ("set", "sweep", "sweep_values", *_MAP, "truth", "n", "alpha", "beta")
_SIMULATED = "This is a simulation from a known curve. Your data play no part in it."
_DRAWER = (
    "design",
    "sigma",
    *NOISE_KEYS,
    "assume_correlation",
    "level",
    "noise",
    "seed",
    "replicate",
    "reveal",
)


def layout() -> Component:
    shortcuts = button_row(
        button("All", "pick-sets", value="all"),
        button("Only the first", "pick-sets", value=next(iter(SETS))),
    )
    picker = html.Details(
        [html.Summary("Sets to compare"), shortcuts, html.Div(id="set-list")], id="control-sets"
    )
    main = [*_MAIN, *simulation_keys((*_MAIN, *_DRAWER, *method_keys()))]
    drawer = [
        *_DRAWER,
        *(key for key in method_keys() if key not in (*_MAIN, *_DRAWER, "draws", "prior_draws")),
    ]
    explore = button("Open these values in Explore", "explore", id="open-in-explore")
    plots = [plot(_PLOTS[0], "The study's chart"), plot(_PLOTS[1], "Its second chart")]
    study = showcase(
        tabs("study", STUDIES, "control-study"),
        line("compare-note"),
        html.Div(plots, className="study-plots"),
        finding(["finding"], ["summary"]),
        progress_bar("compare"),
    )
    return page_body(
        sidebar(
            [source_picker(placed=drawer), picker, *main, explore, "reps"],
            drawer,
            optional=main + drawer,
        ),
        [study, sets_table(), cards(), html.Div(id="study-table")],
    )


def _shows_data(request: Request) -> bool:
    return bool(request.data) and PAGE.shows_data(request.scene)


def _plan(request: Request) -> Study:
    if _shows_data(request):
        return ComparisonResult(request.scene, setup=request.setup)
    settings = request.scene.given()
    for key in _left_to_data(request):
        settings.pop(key, None)
    return STUDIES[request.scene.study].of(Scene(**settings))


def _left_to_data(request: Request) -> set[str]:
    """While a study simulates beside the user's data, the ρ assumed of those is not the study's."""
    return {"assume_correlation"} if request.data and not _shows_data(request) else set()


def _inactive(scene: Scene, study: Study | None) -> dict[str, str]:
    """Every control here is optional, so the reasons are never on show."""
    active = study.keys() if study else scene.setup().keys() | set(STUDIES[scene.study].declared())
    shown = {"replicate", "reveal"}
    active = active | shown if isinstance(study, SetComparison) else active - shown
    return dict.fromkeys(SETTINGS.keys() - active - {"study"}, "This study does not use it.")


def _plain_reply(sentence: str, request: Request, study: Study | None = None) -> Reply:
    """What the page needs whether or not the study can run."""
    setup = request.scene.setup()
    sweepable = sweep_keys(setup)
    idle = [key for key in SETTINGS if key not in sweepable]
    beside_data = request.data and not _shows_data(request)
    return Reply(
        text={
            **badge_saying("open", ""),
            "finding": sentence,
            "summary": "",
            "compare-note": _SIMULATED if beside_data else "",
        },
        unavailable={"sweep": idle, "across": idle, "up": idle},
        props={"study-table": {"children": None}},
        inactive=_inactive(request.scene, study)
        | dict.fromkeys(_left_to_data(request), "It applies to your own data."),
        data={"sweepable": sweepable, "shaping": shaping_keys(setup)},
    )


def _finding(study: Study) -> str:
    if isinstance(study, SetComparison):
        return study.finding()
    # The sentences that follow the first are in the account.
    return re.split(r"(?<=\.) (?=[A-Z])", study.sentence())[0]


def _badge(study: Study) -> dict[str, str]:
    """A study spans many scenes, so its badge gives no verdict; its table or map does."""
    return badge_saying("open", "Guarantees vary" if study.name == "sets" else "The full account")


def draw_study(study: Study, request: Request) -> Reply:
    lead = "Partial count. " if study.done < study.total and isinstance(study, CellStudy) else ""
    reply = _plain_reply(lead + _finding(study), request, study)
    reply.text |= {"summary": study.sentence()} | _badge(study)
    reply.figures = dict(zip(_PLOTS, study.charts(request.look), strict=False))
    reply.props["study-table"]["children"] = study_table(study)
    if isinstance(study, SetComparison):
        reply.text |= card_texts(study)
    elif isinstance(study, ComparisonResult):
        reply.text |= own_card_texts(study)
        reply.estimates = {"assume_correlation": study.source.correlation}
    return reply


serve_in_steps("compare", _plan, draw_study, _plain_reply)

# At a power of two every set can run. The set is stated, so that Explore opens on the same one.
PAGE = Page(
    "compare",
    "Compare",
    3,
    layout,
    {"n": 512, "set": "sniekers"},
    followed=False,
    facts="compare-note",
    data_when={"study": "sets"},
    work=lambda _: "compare",
    samples=lambda _: False,
    question="Which set can be trusted, and how wide is it?",
    setting="All sets get the same samples. A good one has high coverage and is narrow.",
    from_menu={"sets": "loess,posterior,local,bonferroni"},
)
