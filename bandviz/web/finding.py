"""What stands under a plot: one line of finding, and a badge that opens the full account."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from bandviz.model.parameters import Condition
from bandviz.scene.setup import Setup
from bandviz.sets.base import Assumptions, Claim, Guarantee
from bandviz.sets.credible.posterior import CredibleSet
from bandviz.sets.requirements import assess
from bandviz.web.parts import button, line

# A reply fills one of these and empties the others, so the badge's colour needs no script.
BADGES = ("badge-holds", "badge-broken", "badge-open")
_BROKEN_BY = {
    Condition.EQUAL_SPACING: "uneven x",
    Condition.CONSTANT_NOISE: "varying noise",
    Condition.INDEPENDENT_NOISE: "correlated noise",
    Condition.NORMAL_NOISE: "non-normal noise",
    Condition.KNOWN_SIGMA: "an unknown σ",
    Condition.ZERO_START: "an unknown f(0)",
}
_LIMITS = {
    Guarantee.APPROXIMATE: ", roughly",
    Guarantee.ASYMPTOTIC: ", as n grows",
    Guarantee.POSTERIOR_MASS: ", on average",
}


def finding(spans: Sequence[str], account: Sequence[Component | str]) -> Component:
    """The line is made of `spans`. In the `account`, a string is the id of a paragraph."""
    parts = [html.P(id=part) if isinstance(part, str) else part for part in account]
    checks = button("Residual checks", "all-checks", symbol="clipboard-check", id="all-checks")
    badge = html.Summary([html.Span(id=id) for id in BADGES], id="badge")
    opened = html.Div([*parts, html.P(id="facts"), checks], id="account", tabIndex=0)
    guarantee = html.Details([badge, opened], id="guarantee", className="popup")
    return html.Div([line("sentence", *spans), guarantee], id="finding-row")


def badge(
    claim: Claim, setup: Setup | None = None, assumptions: Assumptions | None = None
) -> dict[str, str]:
    """The badge's text for a reply. Give the `setup` only where its truth is known and on show."""
    if setup and not assumptions:
        assumptions = assess(setup.method, setup.experiment())
    return badge_saying(*verdict(claim, setup, assumptions))


def badge_saying(tone: str, words: str) -> dict[str, str]:
    return dict.fromkeys(BADGES, "") | {f"badge-{tone}": words}


def verdict(claim: Claim, setup: Setup | None, found: Assumptions | None) -> tuple[str, str]:
    """The badge's tone and words."""
    if claim.target is None or claim.guarantee is Guarantee.NONE:
        return "open", "No guarantee"
    if setup and found and found.hold:
        return "holds", f"Guarantee holds here{_LIMITS.get(claim.guarantee, '')}"
    breaches = setup.experiment().breaches() if setup else {}
    if broken := [need for need in breaches if setup and need in setup.method.requires()]:
        return "broken", f"Guarantee broken by {_BROKEN_BY[broken[0]]}"
    if claim.guarantee is Guarantee.POSTERIOR_MASS:
        return "open", _smoothing(setup) or "No guarantee: posterior mass"
    if claim.guarantee is Guarantee.SIMULATED:
        return "open", "No theorem: checked by simulation"
    if found and found.hold is False:
        return "broken", f"Guarantee broken by {found.culprit}"
    return "open", f"{claim.guarantee.capitalize()}, if assumptions hold"


def _smoothing(setup: Setup | None) -> str:
    if not (setup and isinstance(setup.method, CredibleSet)):
        return ""
    verb = setup.method.smoothing(setup.experiment(), setup.sample())
    return verb and f"Prior {verb} · no guarantee"
