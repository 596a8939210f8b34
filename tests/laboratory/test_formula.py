"""A typed formula: what it means, what is said of a mistake, and that no text does harm."""

import random
import re
import sys
from urllib.parse import urlencode

import numpy as np
import pytest

from bandviz import Scene
from bandviz.errors import InputError
from bandviz.model.formula.operations import FUNCTIONS
from bandviz.model.formula.parser import MAX_LENGTH, Node, parse
from bandviz.scene.link import read_query

X = np.linspace(0.01, 0.99, 40)
MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"


def values(text):
    return parse(text).values({"x": X, "a": 2.0, "b": 0.25})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a*exp(-((x-0.5)/b)^2)", 2 * np.exp(-16 * (X - 0.5) ** 2)),
        ("-x**2 + 2^-x - 2^3^2", -(X**2) + 2**-X - 512),
        ("1 - x - x/2/4", 1 - X - X / 8),
        ("y = 2x(1-x)", 2 * X * (1 - X)),
        ("f(x) = 2Cos(2πx)", 2 * np.cos(2 * np.pi * X)),
        ("ax^2+bx+1e-1", 2 * X**2 + X / 4 + 0.1),
        ("x^2(1-x)sin(2pix)", X**2 * (1 - X) * np.sin(2 * np.pi * X)),
        (f"3 {TIMES} (x {MINUS} .5)²\N{NO-BREAK SPACE}÷ 1e{MINUS}1", 30 * (X - 0.5) ** 2),
        ("2|x-|x-1||", 2 * np.abs(2 * X - 1)),
        ("2e^{-x}", 2 * np.exp(-X)),
        ("np.sin(np.pi*x) + ln(x) + log10(x)", np.sin(np.pi * X) + np.log(X) + np.log10(X)),
        ("(x>0.3) + (x>0.6) - (x ≥ 0.8)", 1.0 * (X > 0.3) + (X > 0.6) - (X >= 0.8)),
        ("0.2 < x <= 0.5", (X > 0.2) & (X <= 0.5)),
        ("x<0.1 or x>0.5 and x<0.7", (X < 0.1) | ((X > 0.5) & (X < 0.7))),
        ("if(x>0.5, sqrt(x-0.5), max(x, b))", np.where(X > 0.5, abs(X - 0.5) ** 0.5, X.clip(0.25))),
        ("4x % 1 + floor(3x)", 4 * X % 1 + np.floor(3 * X)),
        ("3", np.full(40, 3)),
    ],
)
def test_it_means_what_people_mean(text, expected):
    np.testing.assert_allclose(values(text), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a formula"),
        ("2*sinn(x)", "“sinn” at character 3 is not a known name. Did you mean sin?"),
        ("sin(2*t)", "“t” at character 7 is not a known name"),
        ("1+sin(x", "“(” at character 6 is never closed"),
        ("(x]", "“]” at character 3 has no bracket"),
        ("x*", "missing after “*” at character 2"),
        ("x*/2", "missing before “/” at character 3"),
        ("x 2", "missing before “2” at character 3"),
        ("1.2.3", "missing before “.3” at character 4"),
        ("0,5*x", "“,” at character 2 is out of place. Write decimals with a point"),
        ("max(x,0,5)", "“max” at character 1 takes two values"),
        ("sin x", "“sin” at character 1 needs brackets"),
        ("1/2x", "“x” at character 4 belongs to the divisor"),
        ("e^-2x", "“x” at character 5 belongs to the exponent"),
        ("x=1", "“=” at character 2 has no meaning"),
        ("__import__('os')", "“__import__” at character 1 is not a known name"),
        ("(" * 100 + "x" + ")" * 100, "at character 21 is nested more than 20 deep"),
        ("x" * 301, "at most 300 characters"),
        ("1+log(x)", "no finite value at x = 0, because of “log” at character 3"),
        ("sqrt(0.5-x)>0", "because of “sqrt” at character 1"),
        ("if(x<0.5, log(x-2)^0, 1/(x-1))", "at x = 1, because of “/” at character 24"),
        ("9^9^9^9", "because of “^” at character 4"),
        ("1/(x-1/pi)", "at x = 0.31831, because of “/” at character 2"),
        ("tan(2x)", "grows without bound near x = 0.785398"),
        ("log(abs(x*x-0.5))", "grows without bound near x = 0.707107"),
        ("exp(50x)", "reaches 5.18e+21 at x = 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Scene(formula=text).setup().sample()


@pytest.mark.parametrize("text", ["x+1", "sin(x)+x", "a+(x)", "2+x", "1e+1*x", "x + 1", "|x|+|b|"])
def test_a_plus_survives_a_link_whether_typed_or_encoded(text):
    for query in (f"formula={text.replace(' ', '%20')}", urlencode({"formula": text})):
        assert read_query(query) == ({"truth": "formula", "formula": text}, [])


def random_formula(rng, depth):
    """A formula, and the same in Python."""
    if depth == 0:
        leaf = rng.choice(["x", "x", "a", "b", "pi", "0.5", "3"])
        return leaf, leaf if leaf.isalpha() else f"np.float64({leaf})"
    (left, python_left), (right, python_right) = (
        random_formula(rng, rng.randrange(depth)) for _ in range(2)
    )
    if rng.random() < 0.4:
        name = rng.choice(["sin(", "abs(", "exp(", "sqrt(", "floor(", "(", "-("])
        return f"{name}{left})", f"{name}{python_left})"
    sign = rng.choice("+-*/^%")
    return left + sign + right, python_left + sign.replace("^", "**") + python_right


def test_precedence_is_that_of_python():
    rng = random.Random(1)
    names = vars(np) | {"np": np, "x": X, "a": np.float64(2), "b": np.float64(0.25)}
    names["pi"] = np.float64(np.pi)
    for _ in range(1000):
        text, python = random_formula(rng, 6)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(values(text), eval(python, names), rtol=1e-6, err_msg=text)


def test_no_text_crashes_runs_code_or_costs_more_than_its_length(monkeypatch):
    rng = random.Random(2)
    pieces = [
        *"xabe0123456789.,+-*/^%()[]{}|<>=!&_'\"\\ \n\0π²√İıſ٣\ud800",
        *(f"{name}(" for name in FUNCTIONS),
        *["**", "1e999", "9^9^9", " or ", "<x<", "__class__", "lambda:", "open(", "np.", "(" * 30],
    ]
    steps, events, watching = [], [], [True]
    evaluate = Node._evaluate
    monkeypatch.setattr(Node, "_evaluate", lambda *given: steps.append(1) or evaluate(*given))
    sys.addaudithook(lambda event, _: watching and events.append(event))
    accepted, messages = 0, []
    try:
        for _ in range(4000):
            parts = list(random_formula(rng, rng.randrange(8))[0])
            for _ in range(rng.choice([1, 1, 2, 20])):
                place = rng.randrange(len(parts) + 1)
                parts[place : place + rng.randrange(2)] = [rng.choice(pieces)]
            text = "".join(parts) * rng.choice([1, 1, 1, 30])
            try:
                scene = Scene(formula=text, n=10)
                steps.clear()
                values(text)
                assert len(steps) <= 2 * len(text) <= 2 * MAX_LENGTH, text
                assert np.isfinite(scene.setup().sample().truth).all(), text
                accepted += 1
            except InputError as error:
                messages.append(str(error))
    finally:
        watching.clear()
    assert accepted > 100
    assert all(message.isprintable() for message in messages)
    assert not {"exec", "compile", "open", "import", "os.system"} & set(events)


@pytest.mark.parametrize("piece", ["x+", "xx", "x<", "x^", "--", "x*(", "0<(", "sin(1/"])
def test_the_longest_formulas_are_computed_or_refused(piece):
    count = (MAX_LENGTH - 1) // (len(piece) + piece.count("("))
    text = piece * count + "x" + ")" * count * piece.count("(")
    if piece in ("x+", "xx", "x<"):
        assert np.isfinite(Scene(formula=text).setup().sample().y).all()
    else:
        with pytest.raises(InputError, match="nested"):
            parse(text)
