import threading
import time
import urllib.request

import pytest

from bandviz.cmb import download as downloads
from bandviz.cmb.download import RELEASES, cached, download
from bandviz.errors import InputError
from bandviz.web.app import create_app
from tests.support.archive import spectrum_file

WHOLE = spectrum_file()


@pytest.mark.parametrize(("name", "last"), [("wmap1", 900), ("wmap9", 1200)])
def test_the_flag_downloads_once_and_credits_the_team(name, last, archive, cli, cli_json):
    archive.body = spectrum_file(last)
    status, out, err = cli("cmb", "--download", name)
    assert (status, err) == (0, "")
    assert "WMAP Science Team" in out
    assert cli_json("cmb", "--download", name)["rows_used"] == last - 1
    assert cli_json("cmb", "--spectrum", name)["simulated"] is False
    assert archive.requests == [f"/{RELEASES[name].path}"]


def test_nothing_is_requested_unless_asked(archive, cli):
    assert cli("cmb")[0] == 0
    status, _, err = cli("cmb", "--spectrum", "wmap9")
    assert status == 2
    assert "--download wmap9" in err
    assert archive.requests == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"stall": "before"}, "did not answer in time"),
        ({"stall": "after", "body": WHOLE[:9000]}, "broke off"),
        ({"status": 503, "body": b"<html>Down</html>"}, "status 503"),
        ({"body": b"<html>\n<p>Sign in to the network</p>\n</html>"}, "other than a spectrum"),
        ({"body": b""}, "other than a spectrum"),
        ({"body": WHOLE[:9000], "length": len(WHOLE)}, "cut off"),
        ({"body": WHOLE[: WHOLE.index(b"\n", 9000) + 1]}, "cut off"),
        ({"body": WHOLE[:-38]}, "cut off"),
        ({"body": WHOLE * 40}, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause_and_saves_nothing(fault, cause, archive, cache, monkeypatch):
    if "stall" in fault:
        monkeypatch.setattr(downloads, "SILENCE_SECONDS", 0.5)
    vars(archive).update(fault)
    with pytest.raises(InputError, match=cause):
        download("wmap1")
    assert not cache.exists()


@pytest.mark.parametrize(
    "start", [b"HTTP/1.0 200 OK\r\nServer: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["headers", "body"]
)
def test_a_trickle_is_given_up(start, archive, monkeypatch):
    monkeypatch.setattr(downloads, "TOTAL_SECONDS", 1)
    archive.trickle = start
    with pytest.raises(InputError, match="did not answer in time"):
        download("wmap1")


def test_a_download_holds_up_no_counter_and_takes_one_thread(archive):
    server = create_app("/").server

    def post(name, **body):
        return server.test_client().post(f"/api/{name}", json=body).json

    archive.trickle = b"HTTP/1.0 200 OK\r\n\r\n"
    visitor = threading.Thread(target=post, args=["cmb-download"], kwargs={"release": "wmap1"})
    visitor.start()
    while visitor.is_alive() and not archive.requests:
        time.sleep(0.01)
    assert len(post("coverage", progress={"total": 1})["data"]["outcomes"]) == 1
    assert post("cmb-download", release="wmap9") == {"busy": True}
    archive.closing.set()
    visitor.join()


def test_the_caller_neither_looks_up_a_proxy_nor_a_name(archive, monkeypatch):
    # On macOS either can crash a forked worker.
    monkeypatch.delattr(urllib.request, "getproxies")
    monkeypatch.delattr("socket.getaddrinfo")
    assert len(download("wmap1").ell) == 899


def test_a_damaged_copy_is_ignored_and_replaced(archive):
    first = download("wmap1")
    RELEASES["wmap1"].file.write_bytes(WHOLE[:5000])
    assert cached("wmap1") is None
    assert download("wmap1") == first == cached("wmap1")


def test_a_cache_that_cannot_be_written_is_named(archive, cache):
    cache.write_text("a file where the folder should be")
    with pytest.raises(InputError, match="cannot be saved"):
        download("wmap1")


def test_downloads_can_be_switched_off():
    with pytest.raises(InputError, match="switched off"):
        download("wmap1")


def test_the_real_nine_year_file_passes_validation(archive, shared_data):
    archive.body = (shared_data / "cmb" / "wmap_tt_spectrum_9yr_v5.txt").read_bytes()
    assert len(download("wmap9").ell) == 1199
