"""From tokens to a tree, by recursive descent. Each token gives at most two nodes."""

from collections.abc import Callable
from functools import lru_cache

from bandviz.errors import InputError
from bandviz.model.formula.operations import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    NEGATE,
    OPERATORS,
    VARIABLES,
    chain,
)
from bandviz.model.formula.tokens import Token, tokenise
from bandviz.model.formula.tree import Node

# Together these bound the work for each x, and the depth of every recursion.
MAX_LENGTH = 300
MAX_NESTING = 20

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SUPERSCRIPTS = {"²": "2", "³": "3"}
_LEAVES = {"number", *VARIABLES, *CONSTANTS}
_COMMA_HINT = "Write decimals with a point, as in 0.5."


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
