"""Catalog: how does the inference change with the assumption?"""

import time
from dataclasses import asdict
from typing import Annotated, Any

from dash import html
from dash.development.base_component import Component
from pydantic import Field, TypeAdapter, ValidationError

from bandviz.catalogs.ask import ask
from bandviz.catalogs.base import Catalog, Entry
from bandviz.catalogs.lipschitz import LipschitzCatalog
from bandviz.catalogs.registry import CATALOGS, build_catalog, with_catalog_set
from bandviz.catalogs.tally import Summary, count_coverage
from bandviz.errors import InputError
from bandviz.figures.catalog import Frames
from bandviz.figures.catalog_charts import coverage_figure, size_figure
from bandviz.scene.catalogs import MAX_ENTRIES
from bandviz.web.api import SLICE_SECONDS, Reply, Request, endpoint
from bandviz.web.page import Page
from bandviz.web.parts import attributes, button, control, page_body, plot, sidebar, table
from bandviz.web.source import source_picker

_COVERAGE_REPS = 1000
_FRAME_SECONDS = 0.2
_BESOV = ("besov_order", "besov_basis", "besov_rule")
_QUESTION = ("claim", "claim_value", "x_from", "x_to")
_DRAWER = ("entries", "alpha", "beta", "level", "noise", "seed", "replicate", "reveal")
_SUMMARIES = TypeAdapter(Annotated[list[Summary], Field(min_length=1, max_length=MAX_ENTRIES)])


def layout() -> Component:
    actions = [button("An example", "example"), button("New sample", "new-sample")]
    main = [
        source_picker(downloads=False),
        control("catalog"),
        *(control(key, optional=True) for key in (*_BESOV, *_QUESTION)),
        *map(control, ("truth", "n", "sigma")),
        html.Div(actions, className="button-row", id="catalog-actions"),
    ]
    heading = html.P(
        [html.Span(id=f"catalog-{part}") for part in ("value", "size", "remarks")],
        id="catalog-heading",
    )
    sentence = html.P(
        [html.Span(id=part) for part in ("claim", "assumptions")], id="sentence"
    )
    answer = html.P(id="catalog-answer", role="status")
    figure = plot("main-plot", "The data and one entry of the catalog", "main")
    charts = [
        html.H2("What the assumption buys"),
        plot("catalog-sizes", "Size against the assumption"),
        html.H2("How often each entry covers"),
        plot("catalog-coverage", "Simulated coverage against the assumption"),
        html.P(id="catalog-count", className="quiet"),
        html.Details(
            [html.Summary("As a table"), html.Div(id="catalog-table")], className="offstage"
        ),
    ]
    return page_body(
        sidebar(main, [control(key) for key in _DRAWER]),
        [html.Div([heading, figure, _transport(), sentence, answer], className="pane showcase")],
        html.Section(
            charts, id="catalog-charts", className="pane", **attributes(aria_label="All entries")
        ),
    )


def _transport() -> Component:
    return html.Div(
        [
            button("Play", "play", symbol="play-fill", primary=True, id="catalog-play"),
            button("Previous entry", "previous-entry", symbol="skip-start-fill", icon_only=True),
            button("Next entry", "next-entry", symbol="skip-end-fill", icon_only=True),
            html.Div(id="catalog-track"),
            html.Div([control("speed"), control("loop")], id="catalog-pace", className="offstage"),
        ],
        id="catalog-transport",
    )


def _catalog(request: Request) -> Catalog:
    scene = with_catalog_set(request.scene)
    return build_catalog(scene, request.source.sample(scene))


def _words(request: Request, frames: Frames, entry: Entry) -> dict[str, str]:
    catalog, caption, assumptions = frames.catalog, frames.caption(entry), ""
    if catalog.sample.truth is not None and request.scene.reveal:
        experiment = request.source.experiment(catalog.scene)
        assumptions = catalog.assumptions(entry.value, experiment).text
    return {
        "catalog-value": caption.value,
        "catalog-size": caption.size,
        "catalog-remarks": caption.remarks,
        "claim": catalog.claim(entry.value).text,
        "assumptions": assumptions,
    }


def _inactive(catalog: Catalog) -> dict[str, str]:
    used, claim = set(catalog.settings), catalog.scene.claim
    if "claim" in used and claim != "none":
        used |= {"x_from", "x_to"} | ({"claim_value"} if "where" in claim else set())
    unused = {"entries", *_BESOV, *_QUESTION} - used
    return dict.fromkeys(unused, "This catalog does not use it.")


@endpoint("catalog")
def view(request: Request) -> Reply:
    """The current entry alone, so that the first picture does not wait for the rest."""
    catalog = _catalog(request)
    frames, index = Frames(catalog, request.look), min(request.scene.frame, len(catalog) - 1)
    entry = catalog[index]
    return Reply(
        figures={"main-plot": request.source.dress(frames.figure(entry))},
        text=_words(request, frames, entry),
        inactive=_inactive(catalog) | request.source.inactive(catalog.scene),
        data={"values": catalog.values, "frame": index, "example": asdict(catalog.example)},
    )


@endpoint("catalog-frames")
def next_frames(request: Request) -> Reply:
    """Frames from number `start` on, for a short while; `figures` is keyed by their numbers."""
    began, catalog, start = time.perf_counter(), _catalog(request), request.body.get("start")
    if type(start) is not int or not 0 <= start < len(catalog):
        raise InputError(f"start must be a whole number from 0 to {len(catalog) - 1}.")
    frames, reply = Frames(catalog, request.look), Reply(data={"frames": []})
    for index in range(start, len(catalog)):
        entry = catalog[index]
        reply.figures[str(index)] = request.source.dress(frames.figure(entry))
        words = _words(request, frames, entry)
        reply.data["frames"].append({"text": words, "summary": Summary.of(entry)})
        if time.perf_counter() - began > _FRAME_SECONDS:
            break
    return reply


@endpoint("catalog-answer")
def answer_claim(request: Request) -> Reply:
    catalog = _catalog(request)
    if isinstance(catalog, LipschitzCatalog) and request.scene.claim != "none":
        return Reply(text={"catalog-answer": ask(catalog).text})
    return Reply(text={"catalog-answer": ""})


@endpoint("catalog-coverage", background=True)
def next_counts(request: Request) -> Reply:
    """The browser's `summaries`, counted on for one slice of time, and their charts."""
    try:
        rows = _SUMMARIES.validate_python(request.body.get("summaries"))
    except ValidationError:
        raise InputError("summaries must be the list that catalog-frames gave.") from None
    catalog, look = _catalog(request), request.look
    if tuple(row.value for row in rows) != catalog.values:
        raise InputError("summaries must hold this catalog's entries, in order.")
    experiment = request.source.experiment(catalog.scene)
    rows = count_coverage(catalog, experiment, rows, _COVERAGE_REPS, 2 * SLICE_SECONDS)
    simulated, fewest = catalog.sample.truth is not None, min(row.reps for row in rows)
    own = catalog.own_value(experiment) if simulated and request.scene.reveal else None
    count = f"{fewest:,} samples for each entry." if fewest else "Counting…"
    caveat = "" if simulated else f" {request.source.assumptions(catalog.scene)}"
    return Reply(
        figures={
            "catalog-sizes": size_figure(catalog, rows, look, own),
            "catalog-coverage": coverage_figure(catalog, rows, look, own),
        },
        text={"catalog-count": count + caveat},
        props={"catalog-table": {"children": _table(catalog, rows)}},
        data={"summaries": rows, "done": fewest >= _COVERAGE_REPS},
    )


def _table(catalog: Catalog, rows: list[Summary]) -> Component:
    def cells(row: Summary) -> dict[str, Any]:
        return {
            "Entry": catalog.label_of(row.value),
            catalog.size_symbol: "" if row.size is None else f"{row.size:.3g}",
            "Talk": "" if row.published is None else f"{row.published:g}",
            "Covers": f"{row.hits / row.reps:.1%}" if row.reps else "",
            "Data": "" if row.status == "stands" else row.status,
        }

    lines = [cells(row) for row in rows]
    header = [name for name in lines[0] if any(line[name] for line in lines)]
    return table(header, ([line[name] for name in header] for line in lines))


PAGE = Page("catalog", "Catalog", 2, layout, asdict(CATALOGS["lipschitz"].example))
