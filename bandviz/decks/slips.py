"""Slips in a typed deck: valid YAML that means something other than what was meant."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from json import detect_encoding
from typing import Any

import yaml

from bandviz.settings.kinds import NO_GROUPING, grouped_number

QUOTING_TEX = "Put text that holds a backslash in single quotes, or in none."

_KEYS_OF_PROSE = {"title", "summary", "ask", "choices", "text", "explain", "notes"}
# As in "figure #3", "figure # 3", "#tag" or "the # of samples", unlike "# a comment".
_HASH_IN_PROSE = re.compile(r" (#(\S| \d| of ).*)")
_FORMULA = re.compile(r"\$[^$]+\$")
# The letter after the backslash, for each character that YAML makes of an escape.
_ESCAPES = dict(zip("\a\b\x1b\f\v\x85\u2028\u2029\n\r\t", "abefvNLPnrt", strict=True))
# A line break or a tab may be meant, so those count only where they begin a known command.
_SPOILT_COMMAND = re.compile(
    "[\a\b\x1b\f\v\x85\u2028\u2029][A-Za-z]+"
    "|(?:\n(?:u|e|eq|eg|abla|ot|otin|mid|leq|geq)"
    "|\r(?:ho|m|ight[a-z]*|angle|floor|ceil|[vV]ert)"
    "|\t(?:au|heta|imes|ilde|ext[a-z]*|o|op|frac|anh?|riangle[a-z]*))(?![A-Za-z])"
)


def find_slips(content: bytes, loader: Any) -> Iterator[str]:
    """A message for each slip in a valid YAML file."""
    tokens = list(yaml.scan(content, loader))
    yield from _cuts_at_a_hash(tokens, content.decode(detect_encoding(content)).splitlines())
    brackets: list[int] = []
    for index, token in enumerate(tokens):
        if isinstance(token, yaml.FlowMappingStartToken | yaml.FlowSequenceStartToken):
            brackets.append(index)
        elif isinstance(token, yaml.FlowMappingEndToken):
            brackets.pop()
        elif isinstance(token, yaml.FlowSequenceEndToken):
            if number := grouped_number(_as_typed(tokens[brackets.pop() : index]), False):
                yield _at(token, f"in brackets, the comma splits {number} in two. {NO_GROUPING}")
        elif isinstance(token, yaml.ScalarToken):
            in_braces = brackets and isinstance(tokens[brackets[-1]], yaml.FlowMappingStartToken)
            # A key would have a KeyToken before it, and a value a ValueToken.
            if in_braces and isinstance(tokens[index - 1], yaml.FlowEntryToken):
                yield _at(token, _cut_off(token.value))
            if token.style == '"' and (command := _spoilt_command(token.value)):
                cause = f"in double quotes, {command[:2]} of {command} is a control character."
                yield _at(token, f"{cause} {QUOTING_TEX}")


def _cuts_at_a_hash(tokens: Sequence[yaml.Token], lines: list[str]) -> Iterator[str]:
    key = ""
    for before, token in pairwise(tokens):
        is_unquoted = isinstance(token, yaml.ScalarToken) and token.plain
        if isinstance(before, yaml.KeyToken):
            key = getattr(token, "value", "")
        elif is_unquoted or isinstance(token, yaml.ValueToken | yaml.BlockEntryToken):
            end = token.end_mark
            assert end
            if key in _KEYS_OF_PROSE and (cut := _HASH_IN_PROSE.match(lines[end.line], end.column)):
                yield (
                    f"Line {end.line + 1}: # starts a comment, which cuts off {cut[1][:40]!r}. "
                    "Put the text in quotes, or the comment on a line of its own."
                )


def _at(token: yaml.Token, cause: str) -> str:
    assert token.start_mark
    return f"Line {token.start_mark.line + 1}: {cause}"


def _cut_off(rest: str) -> str:
    cure = "Put a list in [brackets], and text that holds a comma in quotes."
    if rest.isdecimal():
        cure = "Write a number without commas, and a list in [brackets]."
    return f"in braces, a comma ends the value, which cuts off {rest[:40]!r}. {cure}"


def _as_typed(tokens: Sequence[yaml.Token]) -> str:
    """A list's unquoted items, with a space after each comma that had one."""
    items = [token for token in tokens if isinstance(token, yaml.ScalarToken) and token.plain]
    marks = ["," if _gap(before, item) == 1 else ", " for before, item in pairwise(items)]
    # A space within an item separates nothing.
    texts = (item.value.replace(" ", "_") for item in items)
    return "".join(text + mark for text, mark in zip(texts, [*marks, ""], strict=False))


def _gap(before: yaml.Token, after: yaml.Token) -> int:
    """The number of characters between two tokens."""
    assert before.end_mark
    assert after.start_mark
    return after.start_mark.index - before.end_mark.index


def _spoilt_command(text: str) -> str | None:
    for formula in _FORMULA.findall(text):
        # A formula that ends with a line break is set on lines of its own, by someone who knows \n.
        if not formula.endswith("\n$") and (found := _SPOILT_COMMAND.search(formula)):
            return f"\\{_ESCAPES[found[0][0]]}{found[0][1:40]}"
    return None
