"""A deck's Markdown as HTML that runs nothing and loads nothing. The browser sets its TeX."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bandviz.decks.model import Step

_TAGS = {"p", "br", "em", "strong", "code", "pre", "ul", "ol", "li", "blockquote", "a", "span"}
# LaTeX's own ways to mark a formula. Only the first is set within the line.
_LATEX = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]|(\\begin(\{\w+\*?\}).+?\\end\4)", re.DOTALL)


def to_html(text: str, inline: bool = False) -> str:
    rendered = (_markdown().renderInline if inline else _markdown().render)(text)
    return nh3.clean(
        rendered,
        tags=_TAGS,
        attributes={"a": {"href"}, "span": {"class"}},
        url_schemes={"http", "https"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def step_words(step: Step) -> dict[str, Any]:
    """A step's words for the browser. The title is plain text; the rest is HTML."""
    passages = {name: to_html(getattr(step, name)) for name in ("ask", "text", "explain", "notes")}
    choices = [to_html(choice, inline=True) for choice in step.choices]
    plain = {"title": step.title, "answer": step.answer, "textOnly": step.page == "text"}
    return plain | passages | {"choices": choices, "show": step.show}


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).disable(["image", "heading", "lheading"])
    # Without the first two options, "$5 and $10" would be a formula.
    options = {"allow_space": False, "allow_digits": False, "double_inline": True}
    parser.use(dollarmath_plugin, allow_labels=False, **options)
    parser.inline.ruler.before("escape", "latex", _read_latex)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _formula)
    return parser


def _read_latex(state: StateInline, silent: bool) -> bool:
    if not (found := _LATEX.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline" if found[1] else "math_inline_double", "math", 0)
        token.content = found[1] or found[2] or found[3]
    state.pos = found.end()
    return True


def _formula(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    kind = "formula" if tokens[index].type == "math_inline" else "formula display"
    return f'<span class="{kind}">{escape(tokens[index].content)}</span>'
