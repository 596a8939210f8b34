import pytest

from bandviz.web.app import create_app

SUMMARY = {"value": 2, "size": 0.1, "status": "stands"}


@pytest.fixture(scope="module")
def post():
    client = create_app("/").server.test_client()
    return lambda name, **body: client.post(f"/api/{name}", json=body).json


def test_a_frame_is_the_same_from_either_endpoint_and_a_late_one_is_the_last(post):
    view = post("catalog", scene={"frame": 29, "claim": "not-constant"})
    rest = post("catalog-frames", scene={"claim": "not-constant"}, start=13)
    assert view["data"]["frame"] == 13
    assert view["figures"]["main-plot"] == rest["figures"]["13"]
    assert view["text"] == rest["data"]["frames"][0]["text"]


def test_a_hidden_truth_leaves_no_trace(post):
    scene = {"truth": "wave", "entries": "2", "reveal": False}
    replies = [
        post("catalog", scene=scene),
        post("catalog-coverage", scene=scene, progress=[[SUMMARY], [[0, 0]]]),
    ]
    assert all(reply["figures"] for reply in replies)
    assert replies[1]["data"]["tally"][0][0] > 0
    assert not any(word in str(replies) for word in ("truth has", "the truth", "true L"))


@pytest.mark.parametrize("start", [None, -1, 14, 1.5, True, "0"])
def test_a_bad_start_is_refused(post, start):
    assert "start must be" in post("catalog-frames", start=start)["error"]


@pytest.mark.parametrize(
    "progress",
    [
        None,
        [[], []],
        [[SUMMARY | {"value": 3}], [[0, 0]]],
        [[SUMMARY | {"size": -1}], [[0, 0]]],
        [[SUMMARY], [[1, 2]]],
        [[SUMMARY], [[10**6, 0]]],
        [[SUMMARY], []],
    ],
)
def test_progress_that_is_not_this_catalogs_is_refused(post, progress):
    assert (
        "progress" in post("catalog-coverage", scene={"entries": "2"}, progress=progress)["error"]
    )
