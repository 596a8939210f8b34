"""The answers under the Explore plot: of one band, or of a band for each group."""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.groups import Comparison, Group
from bandviz.figures.groups import groups_figure
from bandviz.figures.sets import shows_answers
from bandviz.model.sample import Sample
from bandviz.probes.answers import Answers, span_words
from bandviz.sets.results import Ball, Band
from bandviz.web.api import Reply, Request
from bandviz.web.parts import line, section, table
from bandviz.wording import count


def answers_tally() -> Component:
    """For the counter's card."""
    parts = [
        html.H3("All answers right at once"),
        line("answers-tally", "answers-rate", "answers-count"),
    ]
    return html.Div(parts, id="answer-coverage", className="right-tally", hidden=True)


def groups_card() -> Component:
    return section("Answers for each group", None, "offstage", id="group-answers", tabIndex=0)


def band_answer(request: Request, sample: Sample, result: Band | Ball) -> str:
    if isinstance(result, Ball):
        return "A ball is of one curve, so this is the chosen group's." if request.grouped else ""
    answers = Answers.of(result) if shows_answers(request.scene, sample) else None
    return answers.sentence(sample) if answers else ""


def groups_reply(request: Request) -> Reply:
    comparison = Comparison.of(request.setup)
    first = comparison.groups[0]
    guarantee = request.setup.method.claim(first.sample).guarantee
    shown = count(len(comparison.groups), "group")
    header = [comparison.column, "Rows", "Rises within", "Falls within", "Peak", "Trough"]
    return Reply(
        figures={"main-plot": request.in_own_units(groups_figure(comparison, request.look))},
        text={
            "answer": comparison.sentence(),
            "claim": comparison.claim(),
            "assumptions": " ".join(comparison.remarks()),
            "facts": f"{shown} by {comparison.column!r} · guarantee: {guarantee}",
        },
        props={"group-answers": {"children": table(header, map(_row, comparison.groups))}},
        inactive=request.idle(),
        estimates={},
    )


def _row(group: Group) -> list[str]:
    rows, write = group.setup.observations, group.sample.x_text
    assert rows
    cells = [group.name, f"{rows.rows_used:,}"]
    if group.answers is None:
        return [*cells, f"Refuted: {group.band.refuted}"]
    if not (group.answers.rises or group.answers.falls):
        return [*cells, "none shown", "none shown", "anywhere", "anywhere"]
    found = group.answers.by_kind().values()
    return cells + [
        ", ".join(span_words(s, write) for s in spans) or "none shown" for spans in found
    ]
