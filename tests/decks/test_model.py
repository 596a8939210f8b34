import pytest

from bandviz.decks.files import read_deck
from bandviz.decks.model import check_deck
from bandviz.errors import InputError


@pytest.mark.parametrize("null", ["null", "~", ""])
def test_a_file_with_a_null_scene_opens_and_keeps_its_line_numbers(null):
    text = f"format: 1\nscenes:\n- title: A\n- {null}\n- title: B\n"
    assert [step.title for step in read_deck(text.encode()).scenes] == ["A", "B"]
    for fault in ("page: none", "data: none"):
        with pytest.raises(InputError, match="Line 6: scene 3"):
            read_deck(f"{text}  {fault}\n".encode())


def test_null_scenes_alone_are_no_deck():
    assert len(check_deck({"format": 1, "scenes": [None, {"title": "A"}]}).scenes) == 1
    with pytest.raises(InputError, match="at least 1"):
        check_deck({"format": 1, "scenes": [None]})
