"""A formula's text as tokens, however a keyboard or a PDF spells them, and then as a tree."""

import difflib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.formula.operations import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    NEGATE,
    OPERATORS,
    VARIABLES,
    Operation,
    chain,
)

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

Variables = Mapping[str, Array | float]

# Together these bound the work for each x, and the depth of every recursion.
MAX_LENGTH = 300
MAX_NESTING = 20

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SUPERSCRIPTS = {"²": "2", "³": "3"}
_LEAVES = {"number", *VARIABLES, *CONSTANTS}
_COMMA_HINT = "Write decimals with a point, as in 0.5."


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


@dataclass(frozen=True, eq=False)
class Node:
    """An operation on other nodes; without one, a number, a constant or a variable."""

    token: Token
    operation: Operation | None = None
    arguments: tuple["Node", ...] = ()

    def values(self, variables: Variables, branches: list[Array] | None = None) -> Array:
        """One value for each x. `branches` collects the operations' labels that depend on x."""
        with np.errstate(all="ignore"):
            return np.full(np.shape(variables["x"]), self._evaluate(variables, branches))

    def culprit(self, variables: Variables) -> Token:
        """The step that first fails to give a finite number, at a single x where this node does."""
        suspects = self.arguments
        if self.operation is FUNCTIONS["if"]:
            test, if_true, if_false = suspects
            suspects = test, if_true if test.values(variables) else if_false
        failing = (node for node in suspects if not np.isfinite(node.values(variables)))
        return inner.culprit(variables) if (inner := next(failing, None)) else self.token

    def _evaluate(self, variables: Variables, branches: list[Array] | None) -> Array:
        if not self.operation:
            word = self.token.word
            known = {**CONSTANTS, **variables}
            return np.asarray(number_in(self.token) if word == "number" else known[word], float)
        arguments = [node._evaluate(variables, branches) for node in self.arguments]
        if branches is not None and self.operation.branch:
            label = self.operation.branch(*arguments)
            if np.ndim(label):
                # An undefined stretch is one branch, though nan differs from itself.
                branches.append(np.where(np.isnan(label), 0.5, label))
        return np.asarray(self.operation.apply(*arguments), float)


@lru_cache(maxsize=32)
def parse(text: str) -> Node:
    """Raise InputError, with the place, unless `text` is a formula."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula has at most {MAX_LENGTH} characters; got {len(text):,}.")
    return _Parser(tokenise(text)).whole()


def _binary(token: Token, left: Node, right: Node) -> Node:
    return Node(token, OPERATORS[token.word], (left, right))


class _Parser:
    """Its methods run from the loosest binding to the tightest."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.place, self.depth = tokens, 0, 0
        self.brackets: list[str] = []

    @property
    def ahead(self) -> Token:
        return self.tokens[self.place]

    def take(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def whole(self) -> Node:
        if self.ahead.word == "end":
            raise InputError("Type a formula in x, such as sin(2*pi*x).")
        tree = self.either()
        if self.ahead.word != "end":
            raise self.out_of_place()
        return tree

    def from_the_left(self, words: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        node = operand()
        while self.ahead.word in words:
            node = _binary(self.take(), node, operand())
        return node

    def either(self) -> Node:
        return self.from_the_left(("or",), lambda: self.from_the_left(("and",), self.comparison))

    def comparison(self) -> Node:
        terms, signs = [self.sum()], []
        while self.ahead.word in COMPARISONS:
            signs.append(self.take())
            terms.append(self.sum())
        if not signs:
            return terms[0]
        return Node(signs[0], chain([sign.word for sign in signs]), tuple(terms))

    def sum(self) -> Node:
        return self.from_the_left(("+", "-"), self.product)

    def product(self) -> Node:
        node = factor = self.signed()
        sign = None
        while True:
            if self.ahead.word in ("*", "/", "%"):
                sign = self.take()
            elif self.at_a_factor():
                self.check_unwritten_product(sign, factor)
                sign = self.ahead._replace(word="*")
            else:
                return node
            factor = self.signed()
            node = _binary(sign, node, factor)

    def at_a_factor(self) -> bool:
        word = self.ahead.word
        closes = word == "|" and self.brackets[-1:] == ["|"]
        return not closes and (word in _LEAVES or word in FUNCTIONS or word in _CLOSERS)

    def check_unwritten_product(self, sign: Token | None, factor: Node) -> None:
        """2x and x(1-x) are products. Whatever people read in two ways is refused."""
        ahead, behind = self.ahead, self.tokens[self.place - 1]
        # A space may be what a link has made of a plus.
        if ahead.start > behind.stop or ahead.word == "number":
            raise InputError(f"An operator such as * or + is missing before {ahead}.")
        if sign and sign.word != "*":
            raise InputError(
                f"It is unclear whether {ahead} belongs to the divisor. "
                "Use brackets, as in 1/(2x) or (1/2)x."
            )
        while factor.operation is NEGATE:
            factor = factor.arguments[0]
        bare_exponent = behind.word in _LEAVES and factor.token.word == "^"
        if bare_exponent and (ahead.word in _LEAVES or factor.arguments[0].token.word == "e"):
            raise InputError(
                f"It is unclear whether {ahead} belongs to the exponent. Write e^(2x) or e^2*x."
            )

    def signed(self) -> Node:
        """Every recursion passes through here. As in mathematics, -x^2 is -(x^2)."""
        if self.depth > MAX_NESTING:
            place = self.tokens[self.place - 1]
            raise InputError(f"{place} is nested more than {MAX_NESTING} deep.")
        self.depth += 1
        if self.ahead.word in ("+", "-"):
            sign, operand = self.take(), self.signed()
            node = Node(sign, NEGATE, (operand,)) if sign.word == "-" else operand
        else:
            node = self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        base = self.atom()
        if self.ahead.word in _SUPERSCRIPTS:
            mark = self.take()
            exponent = Node(Token("number", _SUPERSCRIPTS[mark.word], mark.start))
            return _binary(mark._replace(word="^"), base, exponent)
        return _binary(self.take(), base, self.signed()) if self.ahead.word == "^" else base

    def atom(self) -> Node:
        token = self.ahead
        if token.word in _LEAVES:
            return Node(self.take())
        if token.word in FUNCTIONS:
            return self.call()
        if token.word in _CLOSERS:
            [inside] = self.bracketed(commas=False)
            return Node(token, FUNCTIONS["abs"], (inside,)) if token.word == "|" else inside
        if token.word == "end":
            raise InputError(f"Something is missing after {self.tokens[self.place - 1]}.")
        raise InputError(f"A number, a name or a bracket is missing before {token}.")

    def call(self) -> Node:
        name = self.take()
        operation = FUNCTIONS[name.word]
        example = f"{name.word}({('x', 'x, 0.5', 'x < 0.5, 1, 0')[operation.arity - 1]})"
        if self.ahead.word not in ("(", "[", "{"):
            raise InputError(f"{name} needs brackets right after it, as in {example}.")
        arguments = self.bracketed(commas=True)
        if len(arguments) != operation.arity:
            hint = f" {_COMMA_HINT}" if len(arguments) > operation.arity else ""
            wanted = ("one value", "two values", "three values")[operation.arity - 1]
            raise InputError(f"{name} takes {wanted}, as in {example}.{hint}")
        return Node(name, operation, tuple(arguments))

    def bracketed(self, commas: bool) -> list[Node]:
        opener = self.take()
        self.brackets.append(opener.word)
        inside = [self.either()]
        while commas and self.ahead.word == ",":
            self.take()
            inside.append(self.either())
        if self.ahead.word == "end":
            raise InputError(f"{opener} is never closed.")
        if self.ahead.word != _CLOSERS[self.brackets.pop()]:
            raise self.out_of_place()
        self.take()
        return inside

    def out_of_place(self) -> InputError:
        token = self.ahead
        if token.word in _CLOSERS.values():
            return InputError(f"{token} has no bracket to match it.")
        return InputError(f"{token} is out of place. {_COMMA_HINT * (token.word == ',')}".strip())
