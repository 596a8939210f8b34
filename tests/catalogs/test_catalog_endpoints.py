import base64

import numpy as np
import pytest

from bandviz.catalogs import CATALOGS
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


def test_the_whole_strip_is_that_of_the_frames(post):
    scene = {"truth": "wave", "sigma": 0.1, "entries": "0.4,4,40", "claim": "higher"}
    scene |= {"x_from": "0.25", "x_to": "0.75"}
    stops = post("catalog-strip", scene=scene)["data"]["stops"]
    assert [(stop["frame"], stop["label"], stop["words"]) for stop in stops] == [
        (2, "L = 0.4", "refuted"),
        (1, "L = 4", "supports the claim"),
        (0, "L = 40", "cannot tell"),
    ]
    last = post("catalog-frames", scene=scene, progress={"done": 2})["data"]["frames"][0]
    assert last["stop"] == stops[0]


def test_only_catalogs_that_can_act_are_offered(post):
    assert post("catalog", scene={"n": 50})["data"]["offered"] == list(CATALOGS)
    scene = {"n": 64, "design": "random"}
    works = [n for n in CATALOGS if "error" not in post("catalog", scene=scene | {"catalog": n})]
    assert post("catalog", scene=scene)["data"]["offered"] == works != list(CATALOGS)


def test_an_animation_that_would_hold_a_worker_is_refused_with_the_limit(post):
    scene = {"catalog": "peak-terms", "n": 50_000}
    reply = post("save", scene=scene, subject="catalog", kind="gif", size="slide")
    assert "at most 400,000 entries × rows" in reply["error"]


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
