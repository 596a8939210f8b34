"""A user's own data in the browser."""

import datetime as dt
import json
import urllib.request

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import bandviz
from bandviz.scene.sources import Simulation
from tests.support.pages import count, save, settle, trace

HOSTILE = "<img src=x onerror=alert(1)> $y$ %{y}"
DAYS = [dt.date(2001, 1, 1) + dt.timedelta(7 * i) for i in range(60)]
NOISE = np.random.default_rng(0).standard_normal(60)


@pytest.fixture
def file(tmp_path):
    values = [f"{np.sin(i / 9) + 0.2 * e:.4f}".replace(".", ",") for i, e in enumerate(NOISE)]
    rows = [f"{day:%d.%m.%Y};{i};{values[i]}" for i, day in enumerate(DAYS)]
    path = tmp_path / "secret trial.csv"
    path.write_text(
        "\n".join(["Trial 7", f"Tag;Größe;{HOSTILE}", *rows, "01.01.2003;1;n/a"]), "cp1252"
    )
    return path


def read(page, act):
    with page.expect_response("**/api/read"):
        act()
    page.wait_for_selector("#reader[aria-busy=false]")


def upload(page, file):
    page.click("#source-open")
    read(page, lambda: page.set_input_files("#read-file", file))
    read(page, lambda: page.select_option("#read-y", label=HOSTILE))
    status = page.inner_text("#read-status")
    page.click("#read-use")
    settle(page)
    return status


def copied_result(page):
    page.click("#save")
    page.click("#save-python")
    page.wait_for_selector("[data-topic=save]:has-text('copied')")
    names = {}
    exec(page.evaluate("navigator.clipboard.readText()"), names)
    return names["result"]


def test_upload_pick_columns_and_download_the_commands_numbers(
    visit, file, cli, tmp_path, monkeypatch
):
    page = visit(
        "/?level=0.9", permissions=["clipboard-read", "clipboard-write"], timezone_id="Asia/Tokyo"
    )
    status = upload(page, file)
    assert "60 rows, 1 dropped" in status
    assert "line 63" in status
    assert page.text_content("#main-plot .ytitle") == HOSTILE
    assert trace(page, "data")["x"] == list(map(str, DAYS))
    assert count(page, 1)[0] >= 1
    expect(page.locator("#coverage")).to_be_hidden()
    expect(page.locator("#check-tails-text")).to_contain_text("normal noise")
    fit = bandviz.fit(bandviz.read(file, y=2))
    residuals = (fit.sample.y - fit.centre) / fit.sample.sigma
    np.testing.assert_allclose(trace(page, "residuals", "check-along")["y"], residuals, atol=1e-5)
    page.click("#badge")
    page.click("#all-checks")
    page.click("#simulation > summary")
    assert page.is_disabled("#value-set option[value=sniekers]")
    assert page.input_value("#value-start") == "free"
    page.click("#drawer summary")
    shown = page.locator(".control:visible").evaluate_all("all => all.map((c) => c.dataset.key)")
    assert not set(shown) & {*Simulation.possible_keys(), "pace", "reveal"} - {
        "seed",
        "assume_correlation",
        "prior",
    }
    page.click("#counter-play")

    assert cli("fit", file, "--y", HOSTILE, "--level", 0.9, "-o", tmp_path / "band.csv")[0] == 0
    expected = (tmp_path / "band.csv").read_bytes()
    assert save(page, "csv") == expected
    assert save(page, "png").startswith(b"\x89PNG")
    assert b">posterior mean<" in save(page, "svg")
    (tmp_path / "figure.html").write_bytes(save(page, "html"))

    monkeypatch.chdir(tmp_path)
    assert copied_result(page).csv().encode() == expected

    offline = page.context.new_page()
    offline.goto((tmp_path / "figure.html").as_uri())
    assert offline.text_content(".ytitle") == HOSTILE


def test_the_data_follow_one_tab_to_every_page_and_no_further(visit, file):
    page = visit("/")
    page.click("#counter-play")
    upload(page, file)
    assert page.evaluate("location.search") == ""
    stranger = visit("/")
    assert len(trace(stranger, "data")["x"]) == 500
    stranger.close()
    # As after a restart, or on another worker: no server has seen this key.
    page.evaluate("bandviz.source.current().key = 'f'.repeat(32)")
    for name in ("probes", "catalog"):
        page.click(f"#nav-{name}")
        page.wait_for_selector(f".page-{name} .ytitle")
        settle(page)
        assert trace(page, "data")["x"] == list(map(str, DAYS))
    page.reload()
    settle(page)
    assert "secret trial.csv" in page.inner_text("#source-name")
    read(page, lambda: page.click("#source-open"))
    assert "60 rows, 1 dropped" in page.inner_text("#read-status")
    assert page.inner_text("#read-y option:checked") == HOSTILE
    page.click("#read-cancel")
    page.click("#source-forget")
    settle(page)
    assert len(trace(page, "data")["x"]) == 500
    assert page.evaluate("sessionStorage.length") == 0


def test_a_file_too_large_for_session_storage_outlives_a_reload_but_not_its_tab(visit):
    rows = "".join(f"{i},{i % 7},{i % 11},1\n" for i in range(300))
    page = visit("/")
    page.click("#counter-play")
    # With only 2,000 characters of room left, 300 rows go the way of 190,000.
    page.evaluate("""() => {
        let filler = "";
        for (let size = 2 ** 23; size > 100; size /= 2) {
            try { sessionStorage.filler = filler + "x".repeat(size); } catch { continue; }
            filler = sessionStorage.filler;
        }
        sessionStorage.filler = filler.slice(2000);
    }""")
    page.click("#source-open")
    big = {"name": "big.csv", "mimeType": "text/csv", "buffer": f"t,a,b,w\n{rows}".encode()}
    read(page, lambda: page.set_input_files("#read-file", big))
    read(page, lambda: page.select_option("#read-error", label="w"))
    page.click("#read-use")
    # A read waits for the writes before it.
    page.evaluate("bandviz.kept.get('nothing')")
    page.reload()
    expect(page.locator("#source-name")).to_contain_text("big.csv300 rows")
    read(page, lambda: page.click("#source-open"))
    assert page.locator("#read-y option").all_inner_texts() == ["t", "a", "b", "w"]
    assert page.input_value("#read-error") == "3"

    # What outlasts the tab is not readable, and its loss is not silent.
    lasting = """async () => Promise.all((await bandviz.store.keys()).map(async (key) => {
        const text = new TextDecoder().decode(await bandviz.store.get(key));
        await bandviz.store.set(key, null);
        return text.includes("big.csv") || text.includes('"content"');
    }))"""
    assert set(page.evaluate(lasting)) == {False}
    page.reload()
    expect(page.locator("#notices")).to_contain_text("could not keep “big.csv”")


def test_pasted_cells_with_unclear_dates_wait_for_an_answer(visit):
    page = visit("/")
    page.click("#counter-play")
    page.click("#source-open")
    page.fill(
        "#read-paste", "".join(f"01/{month:02}/2020\t{NOISE[month]}\n" for month in range(1, 13))
    )
    read(page, lambda: page.press("#read-paste", "Tab"))
    assert "“Date order”" in page.inner_text("#read-status")
    assert page.is_disabled("#read-use")
    assert Axe().run(page, "#reader").violations_count == 0
    read(page, lambda: page.select_option("#read-date_order", "dmy"))
    page.click("#read-use")
    settle(page)
    assert trace(page, "data")["x"][-1] == "2020-12-01"
    kept = page.evaluate("bandviz.source.snapshot()")

    page.click("#source-open")
    read(page, lambda: page.click("#read-example"))
    page.click("#read-use")
    for script, points in (("borrow(kept)", 12), ("borrow(null)", 500), ("giveBack()", 142)):
        page.evaluate(f"kept => bandviz.source.{script}", kept)
        settle(page)
        assert len(trace(page, "data")["x"]) == points


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("explore", {"source": 3}),
        ("explore", {"source": {"key": "0" * 32, "copy": {"columns": ["!"]}}}),
        ("read", {"file": "!", "reading": {}}),
        ("read", {"file": "", "reading": {"x": [1]}}),
        ("snapshot", {}),
    ],
)
def test_a_malformed_request_gets_a_message(server, name, body):
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{server.url}/api/{name}", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request) as response:
        reply = json.load(response)
    assert reply.get("error") or reply["data"]["problem"]


def test_a_file_dropped_on_the_page_opens_the_dialog(visit):
    page = visit("/")
    drop = """() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["a,b\\n1,2\\n2,2\\n3,2\\n4,2\\n5,2"], "flat.csv"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    read(page, lambda: page.evaluate(drop))
    assert "'b' is constant" in page.inner_text("#read-status")


def test_the_page_offers_the_smooth_band_or_the_rough_one(visit, file):
    page = visit("/")
    upload(page, file)
    rows, control = bandviz.read(file, y=2), page.locator("#control-prior")
    expect(control).to_be_visible()
    for settings, words in [
        ({}, "smooth, except where the data show otherwise"),
        ({"prior": "brownian"}, "rough everywhere"),
    ]:
        if settings:
            page.select_option("#value-prior", "brownian")
            settle(page)
        expect(control.locator(".gloss")).to_have_text(words)
        band = bandviz.fit(rows, **settings).band
        assert max(trace(page, "band")["y"]) == pytest.approx(band.upper.max(), abs=0.01)
