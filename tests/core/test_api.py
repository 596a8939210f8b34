import gzip
import io
import re

import pytest

from bandviz.coverage import causes
from bandviz.scene import Scene
from bandviz.web import api
from bandviz.web.app import MAX_REQUEST_BYTES, create_app
from bandviz.web.counter import first_outcomes
from tests.support.scenes import outcomes_of


@pytest.fixture(scope="module")
def client():
    return create_app("/").server.test_client()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"scene": {"n": 1e9}}, "“Sample size n” must be a whole number from 10 to 100,000"),
        ({"scene": {"c": [1]}}, "“Prior scale c” must be"),
        ({"scene": {"self": 1}}, "Unknown setting 'self'"),
        ({"scene": "n=5"}, "object of settings"),
        ([], "JSON object"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(client, body, cause):
    reply = client.post("/api/explore", json=body)
    assert reply.status_code == 400
    assert cause in reply.json["error"]


def test_bodies_that_are_not_json_or_too_large_are_refused(client):
    assert client.post("/api/explore", data="{}").status_code == 415
    assert client.post("/api/explore", data="{", content_type="application/json").status_code == 400
    large = b" " * (MAX_REQUEST_BYTES + 1)
    assert (
        client.post("/api/explore", data=large, content_type="application/json").status_code == 413
    )


@pytest.mark.parametrize(
    "body",
    [r'{"scene": {"\ud800": 1}}', r'{"lesson": "\udfff"}', "[" * 100_000, "[" * 900 + "]" * 900],
    ids=["surrogate key", "surrogate value", "unclosed", "deep"],
)
def test_json_that_is_not_text_or_too_deep_is_refused(client, body):
    reply = client.post("/api/deck", data=body, content_type="application/json")
    assert reply.status_code == 400
    assert "not valid JSON" in reply.json["error"]


def test_a_slow_upload_holds_up_no_counter(client):
    meanwhile = []

    class Upload(io.BytesIO):
        def readinto(self, buffer):
            meanwhile.append(client.post("/api/coverage", json={"progress": {"total": 1}}).json)
            return super().readinto(buffer)

    client.post("/api/explore", input_stream=Upload(b"{}"), content_type="application/json")
    assert "data" in meanwhile[0]


def test_a_batch_is_the_first_of_the_replicates_asked_for(client):
    body = {"scene": {"alpha": 0.5}, "progress": {"done": 40, "total": 10**9}}
    outcomes = client.post("/api/coverage", json=body).json["data"]["outcomes"]
    expected = outcomes_of(Scene(alpha=0.5), range(40, 40 + len(outcomes))).hits
    assert [digit == "1" for digit in outcomes] == expected.tolist()
    assert (
        "progress must be"
        in client.post("/api/coverage", json={"progress": {"done": -1}}).json["error"]
    )


def test_a_picture_in_a_drag_comes_with_the_first_outcomes_unless_they_would_delay_it():
    dragged, scene = {"dragging": True}, Scene(alpha=0.5)
    outcomes = first_outcomes(api.Request(scene, body=dragged), build_seconds=0)
    assert [d == "1" for d in outcomes] == outcomes_of(scene, range(len(outcomes))).hits.tolist()
    assert first_outcomes(api.Request(scene, body=dragged), build_seconds=1) == ""
    assert first_outcomes(api.Request(scene), build_seconds=0) == ""


@pytest.mark.parametrize(
    ("scene", "target", "inactive"),
    [
        ({}, 1, {"level"}),
        ({"set": "posterior", "level": 0.9, "truth": "cusp"}, 0.9, {"ell", "beta"}),
        ({"set": "pointwise", "truth": "f1"}, None, {"ell", "alpha", "beta"}),
    ],
)
def test_the_view_gives_each_sets_own_target_and_idle_controls(client, scene, target, inactive):
    reply = client.post("/api/explore", json={"scene": scene}).json
    assert reply["data"]["target"]["value"] == target
    assert reply["inactive"].keys() & {"n", "c", "alpha", "beta", "ell", "level"} == inactive


def test_static_files_are_local_compressed_and_cached(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/").text)
    assert len(addresses) > 5
    for address in addresses:
        assert address.startswith("/")
        with client.get(address, headers={"Accept-Encoding": "gzip"}) as reply:
            assert reply.status_code == 200
            assert reply.cache_control.max_age >= 86400, address
            if len(reply.data) > 2000:
                assert len(gzip.decompress(reply.data)) > len(reply.data), address


def test_a_cause_that_is_sought_over_many_requests_is_the_librarys(client, monkeypatch):
    scene, replies = {"set": "bonferroni", "noise_law": "t3", "n": 100}, []
    whole = causes.cause_of_shortfall(Scene(**scene).setup())
    causes.cause_of_shortfall.cache_clear()
    causes._kept.cache_clear()
    # Each request then counts one replicate.
    monkeypatch.setattr(api, "_RESUMABLE_SECONDS", 1e-9)
    monkeypatch.setattr(causes, "_SLICE_SECONDS", 0)
    while not replies or replies[-1] == {"busy": True}:
        replies.append(client.post("/api/cause", json={"scene": scene}).json)
    assert len(replies) > 100
    assert "not normal" in whole
    assert replies[-1]["data"]["cause"] == whole
