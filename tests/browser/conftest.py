from collections import defaultdict
from contextlib import ExitStack

import pytest

from bandviz.cli.main import main
from tests.support.live import chromium, serving
from tests.support.pages import settle

VIEWPORT = {"width": 1280, "height": 720}
# A counter at full speed takes a core from the test that it runs behind. So it waits longer before
# each batch of a scene, unless `count` is waiting for it.
EASE_COUNTERS = """{
    const send = window.fetch, sleep = (pause) => new Promise((wake) => setTimeout(wake, pause));
    let scene, batches;
    window.fetch = async (address, options) => {
        if (/coverage$/.test(address)) {
            const asked = JSON.stringify(JSON.parse(options.body).scene);
            [scene, batches] = [asked, asked === scene ? batches + 1 : 0];
            const naps = 4 * 2 ** Math.min(batches, 2);
            for (let nap = 0; nap < naps && !window.countAwaited; nap++) await sleep(50);
        }
        return send(address, options);
    };
}"""
SMALL_DECK = """
format: 1
title: Small
scenes:
- title: Three sliders
  settings: {set: bonferroni, truth: f1, n: 20}
  slider: n
  values: [40, 80]
  also: {sigma: [0.2], truth: [wave]}
- title: A claim
  page: catalog
  settings: {n: 200, entries: '4, 2, 1', claim: not-constant, loop: false}
  ask: Is it constant?
"""


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    """The first lesson and SMALL_DECK, with counts of 200."""
    folder = tmp_path_factory.mktemp("www")
    (folder / "small.yaml").write_text(SMALL_DECK)
    site = folder / "stats 101" / "site"
    decks = ["pointwise", str(folder / "small.yaml")]
    assert main(["site", *decks, "--reps", "200", "-o", str(site)]) == 0
    return site


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    with serving(env={"BANDVIZ_CACHE": cache}) as running:
        yield running


def wipe(page, origin):
    """Leave the tab as a new user would have it."""
    for other in page.context.pages:
        if other is not page:
            other.close()
    page.unroute_all(behavior="ignoreErrors")
    page.goto(f"{origin}/healthz")
    page.evaluate("sessionStorage.clear()")
    session = page.context.new_cdp_session(page)
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    session.send("Page.resetNavigationHistory")
    session.detach()
    page.context.clear_permissions()
    page.mouse.move(0, 0)


@pytest.fixture(scope="session")
def spare_tabs():
    """By kind of device. A used tab has Plotly compiled, and opens a page in a quarter the time."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, server, spare_tabs):
    """Open a path as a new user. The test fails on any console error or outside request.

    `at` is another server of the test's own, and `tolerate` the text of expected console errors.
    Counters wait between batches unless `full_speed`. A test that changes its tab's clock, network
    or dialogs asks for an `own_tab`.
    Other keywords describe the device to the browser, such as `has_touch`.
    """
    problems, after_test = [], ExitStack()

    def put_back(page, origin, spares):
        if spares is None or page.is_closed():
            page.context.close()
        else:
            wipe(page, origin)
            spares.append(page)

    def open_page(
        path="/",
        at=None,
        tolerate=None,
        own_tab=False,
        full_speed=False,
        viewport=VIEWPORT,
        reduced_motion="no-preference",
        permissions=(),
        **device,
    ):
        origin = (at or server).url
        spares = None if at or own_tab else spare_tabs[frozenset(device.items())]
        page = spares.pop() if spares else browser.new_context(**device).new_page()
        after_test.callback(put_back, page, origin, spares)
        page.set_viewport_size(viewport)
        page.emulate_media(reduced_motion=reduced_motion)
        if permissions:
            page.context.grant_permissions(permissions)
        if not full_speed:
            after_test.enter_context(page.context.add_init_script(EASE_COUNTERS))

        def on_console(message):
            if message.type in ("error", "warning") and not (tolerate and tolerate in message.text):
                problems.append(f"console: {message.text}")

        def on_request(request):
            if not request.url.startswith((origin, "data:", "blob:")):
                problems.append(f"outside request: {request.url}")

        listeners = {
            "console": on_console,
            "pageerror": lambda error: problems.append(f"script error: {error.stack}"),
            "request": on_request,
        }
        for event, listener in listeners.items():
            page.on(event, listener)
            after_test.callback(page.remove_listener, event, listener)
        page.goto(origin + path)
        settle(page)
        return page

    with after_test:
        yield open_page
    assert problems == []
