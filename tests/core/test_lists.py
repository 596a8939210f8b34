import numpy as np
import pytest

from bandviz import InputError, Scene, Sweep
from bandviz.catalogs import plan_catalog
from bandviz.catalogs.base import parse_entries
from bandviz.studies.sweep import parse_values


@pytest.mark.parametrize(
    ("key", "items", "text"),
    [
        ("entries", [1, 2.5, 300], "1, 2.5, 300"),
        ("entries", np.array([1.0, 2.0]), "1.0, 2.0"),
        ("sweep_values", range(100, 400, 100), "100, 200, 300"),
        ("sets", ("sniekers", "posterior"), "sniekers, posterior"),
        ("windows", ["0.1 to 0.5", "0.5 to 0.9"], "0.1 to 0.5, 0.5 to 0.9"),
        ("probes", ["0.1 to 0.3"], "0.1 to 0.3"),
    ],
)
def test_a_list_is_the_same_as_its_text(key, items, text):
    assert Scene(**{key: items}) == Scene(**{key: text})


@pytest.mark.parametrize("key", ["entries", "sweep_values"])
@pytest.mark.parametrize("text", ["100, 1,000", "500, 1,500", "10,000", "1,250,000", "100, 1 000"])
def test_thousands_set_apart_are_refused_with_the_cause(key, text):
    # The scene itself opens, since a stored link may hold such a list.
    scene = Scene(**{key: text})
    with pytest.raises(InputError, match=f"{key}: .* separate values. Write 1000, not 1,000"):
        len(plan_catalog(scene) if key == "entries" else Sweep(scene).cells)


@pytest.mark.parametrize("parse", [parse_entries, parse_values])
@pytest.mark.parametrize("text", ["100,200,300", "50,200,1000", "1, 100", "0.5,100, 200", "0,1,2"])
def test_plain_lists_keep_their_meaning(parse, text):
    assert list(parse(text)) == [float(item) for item in text.split(",")]


@pytest.mark.parametrize("key", ["alpha", "beta"])
def test_a_built_in_truths_setting_cannot_be_swept_over_your_own_function(key):
    assert len(Sweep(Scene(sweep=key)).cells) > 1
    with pytest.raises(InputError, match=f"{key} changes nothing for .* your own function"):
        Sweep(Scene(sweep=key), np.sin)
