import pytest

from bandviz.cli.main import main
from tests.support.live import chromium, serving
from tests.support.pages import settle

VIEWPORT = {"width": 1280, "height": 720}
# A counter at full speed takes a core from the test that it runs behind.
EASE_COUNTERS = """{
    const send = window.fetch;
    window.fetch = async (address, options) => {
        if (/coverage$/.test(address)) await new Promise((resolve) => setTimeout(resolve, 200));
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


def new_tab(browser, full_speed=False, **options):
    context = browser.new_context(**{"viewport": VIEWPORT} | options)
    if not full_speed:
        context.add_init_script(EASE_COUNTERS)
    return context.new_page()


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
    page.set_viewport_size(VIEWPORT)
    page.mouse.move(0, 0)


@pytest.fixture(scope="session")
def spare_tabs():
    """A used tab still has Plotly compiled, and opens a page in a third of the time."""
    return []


@pytest.fixture
def visit(browser, server, spare_tabs):
    """Open a path as a new user. The test fails on any console error or outside request.

    `at` is another server of the test's own, and `tolerate` the text of expected console errors.
    Counters wait between batches unless `full_speed`. A test that changes its tab's clock, network
    or dialogs asks for an `own_tab`.
    Other keywords go to the browser context, such as `color_scheme` or `viewport`.
    """
    opened, problems = [], []

    def open_page(path="/", at=None, tolerate=None, own_tab=False, **options):
        origin, shared = (at or server).url, not (at or own_tab or options)
        page = spare_tabs.pop() if shared and spare_tabs else new_tab(browser, **options)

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
        opened.append((page, shared, listeners))
        page.goto(origin + path)
        settle(page)
        return page

    yield open_page
    for page, shared, listeners in opened:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if shared and not page.is_closed():
            wipe(page, server.url)
            spare_tabs.append(page)
        else:
            page.context.close()
    assert problems == []
