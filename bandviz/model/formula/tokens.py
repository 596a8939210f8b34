"""A formula's text as numbers, names and signs, however a keyboard or a PDF spells them."""

import difflib
import re
from typing import NamedTuple

from bandviz.errors import InputError
from bandviz.model.formula.operations import COMPARISONS, CONSTANTS, FUNCTIONS, OPERATORS, VARIABLES

_SPELLINGS = {
    "-": "\N{MINUS SIGN} \N{EN DASH} \N{EM DASH} \N{HYPHEN} \N{NON-BREAKING HYPHEN}",
    "*": "\N{MULTIPLICATION SIGN} \N{MIDDLE DOT} \N{DOT OPERATOR} \N{ASTERISK OPERATOR}",
    "/": "÷",
    "^": "**",
    "%": "%%",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "and": "& &&",
    "pi": "π",
    "sqrt": "√",
    "log": "ln",
    "sign": "sgn",
    "ceil": "ceiling",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "min": "minimum pmin",
    "max": "maximum pmax",
    "if": "ifelse where",
}
_NAMES = (*VARIABLES, *CONSTANTS, *FUNCTIONS)
_MEANINGS = {word: word for word in (*_NAMES, *OPERATORS, *COMPARISONS, *"()[]{}|,²³")} | {
    spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
# The longest word wins, so that 2pix is 2·pi·x and exp is not e·x·p.
_WORDS = "|".join(map(re.escape, sorted(_MEANINGS, key=len, reverse=True)))
_MINUS = "[-\N{MINUS SIGN}\N{EN DASH}]"
_TOKEN = re.compile(
    rf"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e(?:\+|{_MINUS})?\d+)?)"
    rf"|(?:np\.|numpy\.|math\.)?(?P<word>{_WORDS})",
    re.IGNORECASE | re.ASCII,
)
_LEFT_SIDE = re.compile(r"\s*(?:y|f\s*\(\s*x\s*\)|f)?\s*=(?!=)", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d]+")


class Token(NamedTuple):
    # Its standard spelling; "number" for a number, and "end" after the last token.
    word: str
    typed: str
    start: int

    @property
    def stop(self) -> int:
        return self.start + len(self.typed)

    def __str__(self) -> str:
        return f"“{self.typed}” at character {self.start + 1}"


def tokenise(text: str) -> list[Token]:
    left_side = _LEFT_SIDE.match(text)
    tokens, place = [], left_side.end() if left_side else 0
    while place < len(text):
        if text[place].isspace():
            place += 1
            continue
        found = _TOKEN.match(text, place)
        if not found:
            raise _unknown(text, place)
        word = "number" if found["number"] else _MEANINGS[found["word"].lower()]
        tokens.append(Token(word, found[0], place))
        place = found.end()
    return [*tokens, Token("end", "", len(text))]


def number_in(token: Token) -> float:
    return float(re.sub(_MINUS, "-", token.typed))


def _unknown(text: str, place: int) -> InputError:
    name = next((run for run in _LETTERS.finditer(text) if run.start() <= place < run.end()), None)
    if not name:
        sign = text[place] if text[place].isprintable() else ascii(text[place])[1:-1]
        hint = " To compare, write ==." if sign == "=" else ""
        return InputError(f"{Token('', sign, place)} has no meaning in a formula.{hint}")
    close = difflib.get_close_matches(name[0].lower(), _NAMES, n=1)
    hint = f"Did you mean {close[0]}?" if close else "Use x, a, b, pi and functions such as sin."
    return InputError(f"{Token('', name[0][:20], name.start())} is not a known name. {hint}")
