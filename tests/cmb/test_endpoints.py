import base64

import pytest

from bandviz.web.app import create_app
from tests.support.archive import spectrum_file

QUESTIONS = ["baryon", "peaks", "boxcar", "models"]


@pytest.fixture(scope="module")
def post():
    client = create_app().server.test_client()

    def send(name, scene=None, **fields):
        response = client.post(f"/api/{name}", json={"scene": scene or {}, **fields})
        assert response.status_code == 200
        return response.json

    return send


def is_labelled_simulated(reply):
    notes = reply["figures"]["main-plot"]["layout"]["annotations"]
    return any("simulated" in note["text"] for note in notes)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("last", [30, 300, 1700])
def test_every_question_is_answered_on_short_and_long_files(question, last, post):
    content = base64.b64encode(spectrum_file(last)).decode()
    file = post("cmb-file", content=content)["data"] | {"name": "mine.txt"}
    reply = post("cmb", {"spectrum": "file", "question": question}, file=file)
    assert reply["text"]["facts"].startswith(f"mine.txt · {last - 1:,} multipoles")
    assert reply["text"]["cmb-answer"]
    assert ("overlap" in reply["text"]["cmb-note"]) == (last > 1500)
    assert not is_labelled_simulated(reply)


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_ball_of_radius_zero_is_drawn(question, post):
    ell = list(range(2, 700))
    file = {"columns": [ell, [2000] * len(ell), [100] * len(ell)]}
    scene = {"spectrum": "file", "question": question, "radius": "published"}
    assert "radius 0.000" in post("cmb", scene, file=file)["text"]["facts"]


@pytest.mark.parametrize(
    ("spectrum", "note"), [("simulated", ""), ("wmap9", "not downloaded"), ("file", "No file")]
)
def test_a_link_never_downloads_and_a_stand_in_is_labelled(spectrum, note, post, archive):
    reply = post("cmb", {"spectrum": spectrum})
    assert is_labelled_simulated(reply)
    assert note in reply["text"]["cmb-note"]
    assert archive.requests == []


@pytest.mark.parametrize(
    "columns", [None, "text", [[1, 2], [3]], [[2], [None], [1]], {"a": 1}, [[10**400]] * 3]
)
def test_malformed_columns_are_refused(columns, post):
    assert "three columns" in post("cmb", {"spectrum": "file"}, file={"columns": columns})["error"]


def test_other_bad_requests_are_refused(post):
    assert "base64" in post("cmb-file", content="%%%")["error"]
    assert "one of wmap1, wmap9" in post("cmb-download", release="planck")["error"]
    assert "truth" in post("cmb-coverage", {"spectrum": "wmap1"}, progress={"total": 5})["error"]
