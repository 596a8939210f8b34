"""The residual checks of a user's own data. They come into view when one fails, or on request."""

from dash import html
from dash.development.base_component import Component

from bandviz.errors import InputError
from bandviz.fitting.residuals import residual_checks, residual_figures
from bandviz.plotting.units import in_user_units
from bandviz.scene.sources import OwnData
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.parts import attributes, line, plot, section

_CHECKS = {
    "check-along": "Residuals along x",
    "check-neighbours": "Their autocorrelation",
    "check-tails": "Their tails",
}


def with_residual_checks(counter: Component) -> list[Component]:
    """The checks, and the counter in a fold that the browser closes on a user's data."""
    parts: list[Component] = [html.H2(["Residual checks", html.Span(id="checks-group")])]
    for id, title in _CHECKS.items():
        check = [html.H3(title), plot(id, title), line(f"{id}-text")]
        parts.append(html.Div(check, className="check"))
    summary = html.Summary("Simulation around the fit (not coverage)")
    why = html.P(OwnData.caveat, className="quiet")
    fold = html.Details([summary, why, counter], id="simulation", open=True)
    deciding = attributes(data_keys=" ".join(OwnData.possible_keys()))
    return [section("Residual checks", parts, id="checks", **deciding), fold]


@endpoint("checks")
def view(request: Request) -> Reply:
    source = request.setup.source
    if not isinstance(source, OwnData):
        raise InputError("The residual checks are for your own data.")
    checks = residual_checks(source)
    along, *others = residual_figures(checks, request.look)
    figures = in_user_units(along, checks.sample.axes), *others
    texts = {f"{id}-text": text for id, text in zip(_CHECKS, checks.sentences(), strict=True)}
    name = source.group_name
    return Reply(
        figures=dict(zip(_CHECKS, figures, strict=True)),
        text=texts | {"checks-group": name and f" in {name!r}"},
        data={"failed": [verdict.failed for verdict in checks.verdicts()]},
    )
