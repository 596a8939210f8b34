from pathlib import Path
from typing import get_args

import pytest

from bandviz.decks.files import MOST_BYTES, lessons, read_deck, write_deck
from bandviz.decks.model import Step, check_deck
from bandviz.decks.prose import to_html
from bandviz.errors import InputError
from bandviz.scene import Scene
from bandviz.scene.link import read_query
from bandviz.web.page import all_pages
from tests.support.scenes import experiment_of, method_of

FORMAT_1 = Path(__file__).parent / "format-1"
START = "format: 1\nscenes:\n- title: First\n"
SLIDER = "  slider: n\n  values: [10, 20, 30]\n"


def test_a_deck_of_format_1_opens_whole():
    deck = read_deck((FORMAT_1 / "deck.yaml").read_bytes())
    first, catalog, own = deck.scenes
    assert Scene(**first.settings).given() == {
        "set": "sniekers",
        "truth": "series",
        "n": 300,
        "seed": 7,
        "c": "risk",
        "alpha": 0.3,
        "replicate": 3,
    }
    assert (first.choices, first.answer, first.values) == (["Yes", "No"], 2, [0.6, 1])
    assert (first.notes, first.controls) == ("Pause here.", ["alpha", "n"])
    assert (catalog.page, catalog.settings["entries"]) == ("catalog", "4, 2, 1.5")
    assert deck.data[own.data].startswith("dose,response\n1,0.2\n")


def test_a_link_of_format_1_shows_the_sample_that_it_showed():
    settings, complaints = read_query((FORMAT_1 / "link.txt").read_text().strip().lstrip("/"))
    assert (len(settings), complaints) == (12, [])
    scene = Scene(**settings)
    sample = experiment_of(scene).sample(scene.replicate)
    # Recorded when the format was made: a change here changes what shared links show.
    assert sample.y[[0, 150, 299]] == pytest.approx(
        [-0.014054268, 0.077513507, -0.014891232], abs=1e-8
    )
    assert method_of(scene).build(sample).c == pytest.approx(5.9019039, rel=1e-6)


@pytest.mark.parametrize("name", lessons())
def test_a_written_deck_reads_back_the_same(name):
    assert read_deck(write_deck(lessons()[name]).encode()) == lessons()[name]


@pytest.mark.parametrize("text", ["No", "1.10", "", " a: b # c", "*x\n\n  y \n", "null", "α\t→"])
def test_any_text_survives_a_file(text):
    deck = check_deck({"format": 1, "scenes": [{"title": text, "notes": text}]})
    assert read_deck(write_deck(deck).encode()) == deck


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_deck_saved_on_windows_is_the_same(encoding):
    text = (FORMAT_1 / "deck.yaml").read_text(encoding="utf-8")
    assert read_deck(text.replace("\n", "\r\n").encode(encoding)) == read_deck(text.encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1: a deck starts with the line 'format: 1'"),
        ("format: 2\nslides: []", "Line 1: this deck has format 2, from a newer bandviz"),
        ("format: 1\nscenes: []", "Line 2: scenes: list should have at least 1 item"),
        (START + "- text: Hello", "Line 4: scene 2: title is missing"),
        (START + "- Hello", "Line 4: scene 2: each scene must be a group of keys"),
        (START + "- titel: Two", "Line 4: scene 2: unknown key 'titel'"),
        (START + "  n: 50", "Line 4: scene 1: unknown key 'n'. Put n under settings"),
        (START + "  settings:\n    n: 50\n    alpha: 9", "Line 6: scene 1: alpha must be a number"),
        (START + "  page: home", "Line 4: scene 1: page: input should be 'explore'"),
        (START + "  controls: [alpah]", "Line 4: scene 1: Unknown setting 'alpah'. Did you mean"),
        (START + "  slider: n\n  values:\n  - 50\n  - 5", "Line 7: scene 1: n must be a whole"),
        (START + "  ask: Why?\n  answer: 1", "Line 5: scene 1: answer must be the number of"),
        (
            START + "  page: text\n  slider: n",
            "Line 5: scene 1: a scene of text alone has no slider",
        ),
        (START + "  also: {n: [50]}", "Line 4: scene 1: also needs a slider with values"),
        (START + SLIDER + "  also: {n: [50]}", "Line 6: scene 1: n is the slider already"),
        (START + SLIDER + "  also: {alpha: [9]}", "Line 6: scene 1: alpha must be a number"),
        (
            START + SLIDER + f"  also: {{seed: {[*range(20)]}, draws: {[*range(20)]}}}",
            "Line 6: .* 1,200 combinations",
        ),
        (START + "  data: trial", "Line 4: scene 1: the deck has no data named 'trial'"),
        (START + "  title: Again", "Line 4: 'title' is given twice"),
        (START + "  text: Note: this", "Line 4, column 13: mapping values are not allowed"),
        (START + "\ttext: Tabbed", "Line 4, column 1"),
        (START + "  text: *stress", r"Line 4: put text that starts with \* in quotes"),
        (START + "  settings: {n: 10,000}", "Line 4: in braces, .* cuts off '000'. Write a number"),
        (START + "  settings: {sets: sniekers,posterior }", "Line 4: .* cuts off 'posterior'"),
        (START + "- {title: Hello, world}", "Line 4: .* cuts off 'world'"),
        (START + "- title: Scène #2", "Line 4: # starts a comment, which cuts off '#2'"),
        (START + "  text: See\n    figure # 3, too", "Line 5: .* cuts off '# 3, too'"),
        (START + "  ask: Why?\n  choices:\n  - #1 does\n  - No", "Line 6: .* cuts off '#1 does'"),
        (START + "  values: [500, 1,000]", "Line 4: in brackets, the comma splits 1,000"),
        (START + "  choices: [Some 1,000, All]", "Line 4: in brackets, the comma splits 1,000"),
        (START + r'  text: "$\alpha$"', r"Line 4: in double quotes, \\a of \\alpha .* single"),
        (START + r'  text: "One\n$2\theta$"', r"Line 4: in double quotes, \\t of \\theta"),
        (START + r'  text: "$$\nu_1$$"', r"Line 4: in double quotes, \\n of \\nu"),
        (START + r'  text: "$\sigma$"', "Line 4, .* backslash in single quotes"),
        (START + r'  text: "$\xi$"', "Line 4, .* backslash in single quotes"),
        (START + "  text: " + "[" * 20 + "]" * 20, "Line 4: this is larger or more deeply nested"),
        (START + "  text: " + "[" * 100_000, "Line 4.* nest"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_broken_deck_gets_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_deck(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_comment_after_a_value_is_still_a_comment(encoding):
    text = START + "  text: C# or not # reword\n  notes: '#1'\n  settings:\n    n: 50 #small\n"
    (step,) = read_deck(text.encode(encoding)).scenes
    assert (step.text, step.notes) == ("C# or not", "#1")


def test_several_slips_are_reported_together():
    with pytest.raises(InputError, match=r"Line 4: .*'000'.* Line 5: .*beta"):
        read_deck((START + "  settings: {n: 10,000}\n" + r'  text: "$\beta$"').encode())


def test_lists_and_tex_as_people_type_them():
    lines = [
        "settings: {entries: [1, 2, 3], sets: [sniekers,posterior], n: , sweep_values: '50,100'}",
        "slider: n",
        "values: [100,200,300]",
        "ask: How many?",
        "choices: [Some 1 000, '2,000']",
        r"text: '$\alpha$'",
        r'notes: "$\\beta$\n$x$"',
    ]
    (step,) = read_deck((START + "".join(f"  {line}\n" for line in lines)).encode()).scenes
    lists = {"entries": "1, 2, 3", "sets": "sniekers, posterior", "sweep_values": "50,100"}
    assert (step.settings, step.values) == (lists, [100, 200, 300])
    assert (step.text, step.notes) == (r"$\alpha$", "$\\beta$\n$x$")


@pytest.mark.parametrize("text", ["$$ \nu = \\alpha\n$$", "$5 \nor\tup to $6", "$a$ \nu $b$"])
def test_line_breaks_near_formulas_survive_a_file(text):
    deck = check_deck({"format": 1, "scenes": [{"title": "", "text": text}]})
    assert read_deck(write_deck(deck).encode()) == deck


def test_a_deck_in_a_legacy_encoding_or_past_the_limit_is_refused():
    with pytest.raises(InputError, match="Line 4: this is not UTF-8"):
        read_deck((START + "  text: Hölder").encode("cp1252"))
    with pytest.raises(InputError, match="at most 16 MB"):
        read_deck(b" " * (MOST_BYTES + 1))


def test_a_step_can_be_on_any_page_that_shows_a_scene():
    pages = set(get_args(Step.model_fields["page"].annotation))
    assert pages == all_pages().keys() - {"lessons"} | {"text"}


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![picture](http://127.0.0.1/a.png)",
        "[link](javascript:alert(1))",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"\(</span><img src=x onerror=alert(1)>\)",
    ],
)
def test_text_never_becomes_script_or_a_request(text):
    html = to_html(text)
    assert not any(part in html for part in ("<script", "<img", 'href="javascript', "style="))


@pytest.mark.parametrize(
    ("text", "kind", "tex"),
    [
        (r"So $a_1 * b_2 * c$ is", "formula", "a_1 * b_2 * c"),
        (r"So \(\{a < b\}\) is", "formula", r"\{a &lt; b\}"),
        (r"So $$\log n$$ is", "formula display", r"\log n"),
        (r"So \[a \\ b\] is", "formula display", r"a \\ b"),
        (r"So \begin{gather}a\end{gather} is", "formula display", r"\begin{gather}a\end{gather}"),
    ],
)
def test_each_way_to_mark_a_formula_hands_on_its_tex(text, kind, tex):
    assert to_html(text, inline=True) == f'So <span class="{kind}">{tex}</span> is'


def test_prices_stay_text_and_words_after_a_formula_stay():
    assert to_html("$5 or $10, n < 3") == "<p>$5 or $10, n &lt; 3</p>\n"
    assert "(1)" in to_html("$$x$$ (1)")
