"""Catalog: how does the inference change with the assumption?"""

import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from dash import html
from dash.development.base_component import Component
from pydantic import TypeAdapter, ValidationError

from bandviz.catalogs import CATALOGS, catalogs_for, plan_catalog
from bandviz.catalogs.base import Catalog, Entry
from bandviz.catalogs.count import CatalogCount, Summary
from bandviz.catalogs.frames import Stop, strip_of
from bandviz.catalogs.pairs import PairCatalog
from bandviz.catalogs.result import CatalogFrame, CatalogResult
from bandviz.errors import InputError
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure
from bandviz.results.result import Result
from bandviz.web.api import Progress, Reply, Request, endpoint
from bandviz.web.finding import badge, finding
from bandviz.web.page import Page, Save
from bandviz.web.pairs import pairs_work
from bandviz.web.parts import (
    NOISE_KEYS,
    button,
    button_row,
    line,
    link,
    page_body,
    plot,
    section,
    showcase,
    sidebar,
    simulation_keys,
    source_picker,
    table,
)
from bandviz.web.progress import progress_of, resumed
from bandviz.web.saves import saves
from bandviz.web.timetable import TIMETABLE
from bandviz.wording import count

_FRAME_SECONDS = 0.2
_BESOV = ("besov_order", "besov_basis", "besov_rule")
_QUESTION = ("claim", "claim_value", "x_from", "x_to")
_OWN_KEYS = ("trend", "mark", "mark_at", "tent", *_BESOV, *_QUESTION)
_TALK = "lessons?deck=money-and-life&mode=present"
_DRAWER = ("entries", "design", *NOISE_KEYS, "level", "noise", "seed")
_SUMMARIES = TypeAdapter(tuple[Summary, ...])


def layout() -> Component:
    actions = button_row(
        button("An example", "example"), button("New sample", "new-sample"), id="catalog-actions"
    )
    tent = button_row(
        button("Add it to the truth", "toggle-tent", id="catalog-tent"),
        button("Hide the truth", "truth", id="catalog-hide"),
        id="catalog-tent-actions",
        hidden=True,
    )
    own = simulation_keys(_DRAWER)
    main: list[Component | str] = [
        "catalog",
        *_BESOV,
        "mark",
        tent,
        *_QUESTION,
        "truth",
        "n",
        "sigma",
        *own,
    ]
    drawer = ["trend", "mark_at", "tent", *_DRAWER, "replicate", "reps", "reveal"]
    heading = line("catalog-heading", "catalog-value", "catalog-size", "catalog-remarks")
    talk = link("Five-minute talk", _TALK, "btn btn-sm btn-quiet offstage", id="catalog-talk")
    play = button("Play", "play", symbol="play-fill", primary=True, id="catalog-play")
    account = ["catalog-standing", "claim", "assumptions", "catalog-reading"]
    charts = [
        html.H2("Size of each entry"),
        plot("catalog-sizes", "Size against the assumption"),
        html.H2(id="catalog-coverage-title"),
        plot("catalog-coverage", "Simulated coverage against the assumption"),
        html.Details(
            [html.Summary("Numbers"), html.P(id="catalog-count"), html.Div(id="catalog-table")],
            className="offstage",
        ),
    ]
    pairs = [
        html.H2("Click a pair"),
        plot("catalog-pairs", "The verdict under each slope and each correlation"),
    ]
    return page_body(
        sidebar(
            [source_picker(), *main, "published", actions],
            [*drawer, "speed", "loop"],
            optional=[*_OWN_KEYS, *own, "published"],
        ),
        [
            showcase(
                html.Div([heading, talk], id="catalog-top"),
                plot("main-plot", "The data and one entry of the catalog", "main"),
                html.Div([play, html.Div(id="catalog-strip")], id="catalog-transport"),
                finding(["finding", "catalog-answer"], account),
            )
        ],
        section("Two assumptions", pairs, id="catalog-pairs-card"),
        section("All entries", charts, id="catalog-charts"),
    )


def _figure(frame: CatalogFrame, request: Request) -> Figure:
    figure = frame.draw(request.look)
    # A drag places a claim. The toolbar's Zoom takes the drag back.
    return figure | {"layout": figure["layout"] | {"dragmode": False}}


def _strip(catalog: Catalog, stops: list[Stop]) -> dict[str, Any]:
    return {"label": catalog.axis, "stops": list(map(asdict, stops))}


def _strip_at(frame: CatalogFrame) -> dict[str, Any]:
    """With the verdict of this entry alone."""
    catalog = frame.whole.catalog
    return _strip(catalog, strip_of(catalog, {frame.index: frame.entry.verdict}))


def _extent(sample: Sample) -> list[float | str]:
    """The ends of the data, as the plot's x axis takes them."""
    axes, ends = sample.axes, sample.grid[[0, -1]].tolist()
    return [axes.x_text(x) if axes.dates else 10**x if axes.log else x for x in ends]


def _words(frame: CatalogFrame) -> dict[str, str]:
    caption, setup = frame.caption, frame.setup
    judged = None
    if frame.sample.truth is not None and frame.scene.reveal:
        judged = frame.whole.catalog.assumptions(frame.entry.value, setup.experiment())
    return {
        **badge(frame.claim, setup if judged else None, judged),
        "finding": frame.finding(),
        "catalog-value": caption.value,
        "catalog-size": caption.size,
        "catalog-remarks": caption.remarks,
        "catalog-standing": frame.standing,
        "claim": frame.claim.text,
        "assumptions": frame.assumptions(),
    }


def _shown(request: Request) -> CatalogResult:
    """Entry by entry, even where the catalog has two assumptions."""
    catalog = plan_catalog(request.scene, request.data)
    return CatalogResult(request.scene, catalog.setup, catalog)


def _inactive(catalog: Catalog, entry: Entry, request: Request) -> dict[str, str]:
    unused = {"entries", *_OWN_KEYS} - catalog.keys()
    reasons = request.idle(catalog.setup) | dict.fromkeys(unused, "This catalog does not use it.")
    if not entry.published:
        reasons["published"] = "Nothing is published for this catalog."
    if isinstance(catalog, PairCatalog):
        reasons.pop("assume_correlation", None)
    return reasons


@endpoint("catalog")
def view(request: Request) -> Reply:
    """The current entry alone, so that the first picture does not wait for the rest."""
    whole = _shown(request)
    catalog, frame = whole.catalog, whole.shown
    return Reply(
        figures={"main-plot": _figure(frame, request)},
        text=_words(frame),
        estimates={"assume_correlation": catalog.sample.correlation},
        inactive=_inactive(catalog, frame.entry, request),
        data={
            "frames": len(catalog),
            "frame": frame.index,
            "strip": _strip_at(frame),
            "extent": _extent(catalog.sample),
            "offered": catalogs_for(catalog.setup),
        },
    )


@endpoint("catalog-frames")
def next_frames(request: Request) -> Reply:
    """The next frames, for a short while; `figures` is keyed by their numbers."""
    began, catalog = time.perf_counter(), _shown(request)
    if request.progress.done >= len(catalog):
        raise InputError("progress must be that of this catalog.")
    reply = Reply(data={"frames": []})
    for index in range(request.progress.done, len(catalog)):
        frame = catalog.frame(index)
        reply.figures[str(index)] = _figure(frame, request)
        (stop,) = (stop for stop in _strip_at(frame)["stops"] if stop["frame"] == index)
        found = {"text": _words(frame), "summary": Summary.of(frame.entry), "stop": stop}
        reply.data["frames"].append(found)
        reply.progress = Progress(done=index + 1, total=len(catalog))
        if time.perf_counter() - began > _FRAME_SECONDS:
            break
    return reply


@endpoint("catalog-strip")
def whole_strip(request: Request) -> Reply:
    """For an export, which fetches a frame only when it is shown."""
    whole = _shown(request)
    _check_size(whole.catalog)
    return Reply(data=_strip(whole.catalog, whole.strip))


def _check_size(catalog: Catalog) -> None:
    """Refuse to build every entry in one request where that would hold a worker for seconds."""
    if len(catalog) * catalog.sample.n > catalog.most_at_once:
        raise InputError(
            f"The dashboard builds at most {catalog.most_at_once:,} entries × rows of this catalog "
            f"at once; these are {len(catalog)} × {catalog.sample.n:,}. Give fewer ⟨entries⟩, or "
            "use the command bandviz catalog."
        )


@endpoint("catalog-answer")
def answer_statement(request: Request) -> Reply:
    return Reply(text={"catalog-answer": _shown(request).answer})


def _study(request: Request) -> CatalogCount:
    """The browser sends back the entries' `summaries`, since some take long to work out."""
    whole = _shown(request)
    with suppress(ValidationError):
        summaries = _SUMMARIES.validate_python(request.body.get("summaries"))
        if tuple(row.value for row in summaries) == whole.catalog.values:
            return CatalogCount(whole, request.scene.reps, summaries)
    raise InputError("summaries must be those of this catalog's entries.")


@endpoint("catalog-coverage")
def next_counts(request: Request) -> Reply:
    """One more slice of counting, and the charts so far."""
    study = resumed(_study(request), request)
    reps, hits, _ = study.tally.T
    if ((hits < 0) | (hits > reps)).any():
        raise InputError("The saved progress does not belong to this catalog; start again.")
    study.advance(2 * TIMETABLE.slice_seconds())
    fewest = int(reps.min())
    note = f"At least {count(fewest, 'sample')} each." if fewest else "Counting…"
    if request.data:
        note += f" {study.setup.source.caveat}"
    return Reply(
        figures=dict(
            zip(("catalog-sizes", "catalog-coverage"), study.charts(request.look), strict=True)
        ),
        text={
            "catalog-count": note,
            "catalog-coverage-title": "How often it holds the fitted curve"
            if request.data
            else "How often it covers",
        },
        props={"catalog-table": {"children": _table(study, request.scene.published)}},
        progress=progress_of(study),
    )


@saves("catalog")
def shown_entry(request: Request) -> Result:
    """The entry on show; for an animation or a slider, all of them."""
    whole = _shown(request)
    if request.text("kind") not in ("gif", "html"):
        return whole.shown
    _check_size(whole.catalog)
    return whole


@saves("catalog-counts")
def shown_counts(request: Request) -> Result:
    return resumed(_study(request), request)


def _table(study: CatalogCount, published: bool) -> Component:
    rows, size = study.rows(), study.catalog.size_symbol
    columns = [("Entry", "entry", ""), (size, "size", ".3g")] + [("Talk", "talk", "g")] * published
    columns += [("Covers", "coverage", ".1%"), ("Status", "status", "")]
    shown = [column for column in columns if any(row[column[1]] is not None for row in rows)]
    cells = (
        ["" if row[key] is None else format(row[key], form) for _, key, form in shown]
        for row in rows
    )
    return table([heading for heading, _, _ in shown], cells)


_OPENING = asdict(CATALOGS["lipschitz"].example)
PAGE = Page(
    "catalog",
    "Catalog",
    2,
    layout,
    _OPENING,
    followed=False,
    saves=[Save("catalog", "This entry", items=["gif"])],
    facts="catalog-heading",
    animated=True,
    answer="catalog-answer",
    work=pairs_work,
    question="How much does the band owe to its assumption?",
    setting="Press Play, or drag on the plot to make a claim.",
)
