"""How a crowd shares the server: in turns, and without counting the same replicates twice."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from unittest.mock import Mock

import numpy as np
import pytest

import bandviz
from bandviz.coverage.runner import Task
from bandviz.model.observations import Observations
from bandviz.scene import Scene
from bandviz.web import gunicorn_config, timetable
from bandviz.web.api import Reply, Request, _is_costly, call, endpoint
from bandviz.web.app import create_app
from bandviz.web.counter import counted_for


@pytest.fixture(autouse=True, scope="module")
def _endpoints():
    create_app()


def outcomes(reps, data=None, endpoint="coverage", **settings):
    digits = ""
    while len(digits) < reps:
        body = {"progress": {"done": len(digits), "total": reps}}
        request = Request(bandviz.Scene(**settings), body=body, own_data=data)
        digits += call(endpoint, request).data["outcomes"]
    return digits


def test_each_booking_waits_for_those_before_it_and_a_crowd_gets_short_slices(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(timetable.time, "monotonic", lambda: now[0])
    table = timetable.Timetable()
    alone = table.slice_seconds()
    waits = [table.book(0.014) for _ in range(100)]
    # The first has had its 14 ms already, and owes only the rest.
    np.testing.assert_allclose(waits, [0, *(0.006 + 0.02 * np.arange(99))])
    assert table.slice_seconds(first=True) < table.slice_seconds() < alone
    now[0] += 2
    assert table.book(0.014) == pytest.approx(0)


def test_a_crowded_worker_lets_a_connection_go_without_waiting_for_the_client(monkeypatch):
    request, (ours, theirs) = Mock(), socket.socketpair()
    for seconds_booked, closed in [(0, False), (5, True)]:
        monkeypatch.setattr(timetable.TIMETABLE, "_booked_until", time.monotonic() + seconds_booked)
        gunicorn_config.pre_request(None, request)
        assert request.force_close.called is closed
    with ours, theirs:
        gunicorn_config.post_request(
            None, request, {"gunicorn.socket": ours}, Mock(status_code=200)
        )
        ours.setblocking(False)
        assert ours.recv(1) == b""


def test_a_second_visitor_gets_the_first_ones_count_without_any_work(monkeypatch):
    scene = {"alpha": 0.5, "n": 100, "seed": 41}
    counted = bandviz.count_coverage(reps=1500, **scene)
    assert outcomes(1500, **scene) == "".join(map(str, counted.table().covered))
    monkeypatch.setattr(Task, "rows", None)
    assert outcomes(1500, replicate=3, **scene).count("1") == counted.hits


def test_a_count_that_a_class_starts_gets_one_long_slice_and_stays_right(monkeypatch):
    scene, slices, rows = {"alpha": 0.5, "n": 100, "seed": 43}, [], Task.rows

    def on_a_slow_clock(task, replicates, seconds):
        slices.append(seconds)
        return rows(task, replicates[: 1000 if seconds >= 0.25 else 3], 60)

    counted = "".join(map(str, bandviz.count_coverage(reps=1000, **scene).table().covered))
    monkeypatch.setattr(Task, "rows", on_a_slow_clock)
    request = Request(bandviz.Scene(**scene), body={"progress": {"done": 0, "total": 5000}})
    replies = [call("coverage", request).data["outcomes"] for _ in range(8)]
    assert replies == [counted[:length] for length in (3, 6, 9, 12, 1000, 1000, 1000, 1000)]
    assert len(slices) == 5


def test_kept_counts_serve_no_other_scene_page_or_data():
    assert outcomes(60, alpha=0.2) != outcomes(60)
    assert outcomes(60, endpoint="cmb-coverage", level=0.5) != outcomes(60, level=0.5)
    x, (one, other) = np.arange(40), np.random.default_rng(0).normal(size=(2, 40))
    counted_for.cache_clear()
    settings = {"set": "pointwise", "level": 0.8}
    first = outcomes(200, Observations.of(x, one), **settings)
    assert outcomes(200, Observations.of(x, other + x), **settings) != first
    assert counted_for.cache_info().currsize == 0


def test_costly_requests_take_one_thread_and_leave_the_rest_to_sliders():
    started, release, app = threading.Semaphore(0), threading.Event(), create_app("/").server

    @endpoint("held")
    def held(request):
        if request.scene.n > 1000:
            started.release()
            release.wait(60)
        return Reply(data={"thread": threading.get_ident()})

    def post(n):
        return app.test_client().post("/api/held", json={"scene": {"n": n}}).json

    with ThreadPoolExecutor(5) as visitors:
        costly = [visitors.submit(post, 100_000) for _ in range(5)]
        replies = as_completed(costly, timeout=60)
        refused = [next(replies).result(), next(replies).result()]
        assert started.acquire(timeout=60)
        cheap, second_started = post(500), started.acquire(blocking=False)
        release.set()
        threads = [reply.result()["data"]["thread"] for reply in replies]
    assert (refused, second_started) == ([{"busy": True}] * 2, False)
    assert threads == [threads[0]] * 3
    assert cheap["data"]["thread"] != threads[0]


@pytest.mark.parametrize(
    ("settings", "costly"),
    [({}, False), ({"design": "random"}, True), ({"spread": "rising"}, True)],
)
def test_the_series_prior_is_costly_only_where_it_has_no_fast_solver(settings, costly):
    scene = Scene(set="posterior", prior="series", n=1000, **settings)
    assert _is_costly(Request(scene), 0) == costly
