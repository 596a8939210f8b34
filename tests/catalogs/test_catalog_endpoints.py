import base64

import numpy as np
import pytest

from bandviz.web.app import create_app

SUMMARY = {"value": 2, "size": 0.1, "status": "stands"}


@pytest.fixture(scope="module")
def post():
    client = create_app("/").server.test_client()
    return lambda name, **body: client.post(f"/api/{name}", json=body).json


def test_a_frame_is_the_same_from_either_endpoint_and_a_late_one_is_the_last(post):
    view = post("catalog", scene={"frame": 29, "claim": "not-constant"})
    rest = post("catalog-frames", scene={"claim": "not-constant"}, progress={"done": 13})
    assert view["data"]["frame"] == 13
    assert view["figures"]["main-plot"] == rest["figures"]["13"]
    assert view["text"] == rest["data"]["frames"][0]["text"]


def test_a_hidden_truth_leaves_no_trace(post):
    scene = {"truth": "wave", "entries": "2", "reveal": False}
    replies = [
        post("catalog", scene=scene),
        post("catalog-coverage", scene=scene, summaries=[SUMMARY]),
    ]
    assert all(reply["figures"] for reply in replies)
    assert replies[1]["progress"]["done"] > 0
    assert not any(word in str(replies) for word in ("truth has", "the truth", "true L"))


@pytest.mark.parametrize("done", [None, -1, 14, 1.5, True, "0"])
def test_a_frame_that_is_none_of_the_catalogs_is_refused(post, done):
    assert "progress must be" in post("catalog-frames", progress={"done": done})["error"]


@pytest.mark.parametrize(
    "summaries", [None, [], [SUMMARY | {"value": 3}], [SUMMARY | {"size": -1}]]
)
def test_summaries_that_are_not_this_catalogs_are_refused(post, summaries):
    reply = post("catalog-coverage", scene={"entries": "2"}, summaries=summaries)
    assert "summaries must be" in reply["error"]


@pytest.mark.parametrize("tally", [[1, 2, 0], [1, -1, 0], [10**6, 0, 0], []])
def test_progress_that_is_not_this_catalogs_is_refused(post, tally):
    progress = {"saved": base64.b64encode(np.array(tally, "<f8").tobytes()).decode()}
    reply = post("catalog-coverage", scene={"entries": "2"}, summaries=[SUMMARY], progress=progress)
    assert "does not belong" in reply["error"]
