"""A short walk through every page in Firefox, which Playwright cannot drive as Debian builds it."""

import shutil
import socket
import subprocess

import numpy as np
import pytest
from marionette_driver import Wait, marionette

import bandviz
from bandviz.decks.files import lessons
from bandviz.web.page import all_pages

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed.")

SETTLED = "window.bandviz?.pages.ready() && !bandviz.view.busy()"
CATCH_ERRORS = """(window.errors = []) && ["error", "unhandledrejection"].map((name) =>
    addEventListener(name, (event) => errors.push(String(event.message ?? event.reason))))"""
DRAWN = "document.querySelector('#main-plot .cartesianlayer path')"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("profile")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    process = subprocess.Popen([FIREFOX, "--headless", "--marionette", "--profile", tmp_path])
    try:
        client = marionette.Marionette(port=port)
        client.start_session(timeout=120)
        client.set_window_rect(width=1366, height=900)
        yield client
        client.delete_session()
    finally:
        process.terminate()
        process.wait(60)


def asking(firefox):
    def value(expression):
        return firefox.execute_script(f"return {expression}", sandbox=None)

    def until(expression):
        return Wait(firefox, timeout=60).until(lambda _: value(expression), message=expression)

    return value, until


def test_every_page_draws_and_explore_counts_as_the_library_does(firefox, server):
    value, until = asking(firefox)
    firefox.navigate(f"{server.url}/?n=64&alpha=0.3&set=posterior")
    until(SETTLED)
    value(CATCH_ERRORS)
    firefox.find_element("css selector", "#control-n [role=slider]").send_keys("\ue012")
    until(f"bandviz.scene.get('n') < 64 && {SETTLED}")
    settings = {"n": value("bandviz.scene.get('n')"), "alpha": 0.3, "set": "posterior"}
    data = value("[...bandviz.plot.graph('main-plot')._fullData.find(t => t.name == 'data').y]")
    np.testing.assert_allclose(data, bandviz.simulate(**settings).sample.y, atol=1e-5)
    reps, hits = until("(({reps, hits}) => reps > 50 && [+reps, +hits])(coverage.dataset)")
    assert hits == bandviz.count_coverage(reps=reps, **settings).hits

    for page in all_pages().values():
        value(f"void bandviz.pages.go('{page.path}', {{n: 64, reps: 20}})")
        until(f"document.querySelector('.page-{page.name}') && {SETTLED}")
        assert page.name == "lessons" or until(DRAWN)
    assert value("errors") == []

    firefox.navigate(f"{server.url}/lessons?deck={next(iter(lessons()))}")
    until(f"{SETTLED} && {DRAWN}")
    assert "95%" in firefox.find_element("id", "deck-panel").text


def test_a_site_runs_from_disk(firefox, small_site):
    value, until = asking(firefox)
    firefox.navigate((small_site / "index.html").as_uri())
    firefox.find_element("partial link text", "Pointwise").click()
    until(f"{DRAWN} && document.querySelector('#step-words mjx-container')")
    value(CATCH_ERRORS)
    value("location.hash = '#3'")
    until("bandviz.byId('value-n')")
    firefox.find_element("css selector", ".step-choices button").click()
    until("location.hash === '#3-try'")
    firefox.find_element("id", "value-n").send_keys("\ue014")
    firefox.find_element("id", "new-sample").click()
    until("location.hash === '#3-try&n=30&replicate=1'")
    settings = {"set": "pointwise", "truth": "prior", "c": 1, "n": 30}
    expected = bandviz.simulate(replicate=1, **settings).sample.y
    drawn = "bandviz.plot.graph('main-plot')._fullData.find(t => t.name == 'data').y"
    until(f"Math.abs({drawn}[29] - {expected[29]}) < 1e-4")
    assert int(value("coverage.dataset.hits")) == bandviz.count_coverage(reps=200, **settings).hits
    assert value("errors") == []
    firefox.refresh()
    until(DRAWN)
    assert "You predicted" in firefox.find_element("id", "step-words").text
