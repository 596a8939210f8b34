"""A deck's Markdown and TeX as HTML that runs nothing and loads nothing."""

from functools import cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bandviz.decks.model import Step

_TAGS = set(
    "p br em strong code pre ul ol li blockquote a div span "  # noqa: SIM905
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom".split()
)
_MATH_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "fence", "form"}
_ATTRIBUTES = {tag: _MATH_ATTRIBUTES for tag in _TAGS if tag.startswith("m")} | {
    "a": {"href"},
    "mspace": {"width"},
    "mfrac": {"linethickness"},
}


def to_html(text: str, inline: bool = False) -> str:
    rendered = (_markdown().renderInline if inline else _markdown().render)(text)
    return nh3.clean(
        rendered,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        url_schemes={"http", "https"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def step_words(step: Step) -> dict[str, Any]:
    """A step's words for the browser. The title is plain text; the rest is HTML."""
    passages = {name: to_html(getattr(step, name)) for name in ("ask", "text", "explain", "notes")}
    choices = [to_html(choice, inline=True) for choice in step.choices]
    return {"title": step.title, "choices": choices, "answer": step.answer} | passages


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])
    # Without these two options, "$5 and $10" would be a formula.
    return parser.use(dollarmath_plugin, renderer=_formula, allow_space=False, allow_digits=False)


def _formula(tex: str, options: dict[str, Any]) -> str:
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    # The converter's errors share no base class.
    except Exception:
        return f"<code>{escape(tex)}</code>"
