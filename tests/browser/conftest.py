import pytest

from tests.support.live import chromium, serving
from tests.support.pages import settle

# A counter at full speed takes a core from the test that it runs behind.
EASE_COUNTERS = """{
    const send = window.fetch;
    window.fetch = async (address, options) => {
        if (/coverage$/.test(address)) await new Promise((resolve) => setTimeout(resolve, 200));
        return send(address, options);
    };
}"""


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    with serving(env={"BANDVIZ_CACHE": cache}) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Open a path as a new user. The test fails on any console error or outside request.

    `at` is another server of the test's own, and `tolerate` the text of expected console errors.
    Counters wait between batches unless `full_speed`.
    Other keywords go to the browser context, such as `color_scheme` or `viewport`.
    """
    contexts, problems = [], []

    def open_page(path="/", at=None, tolerate=None, full_speed=False, **options):
        origin = (at or server).url
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        contexts.append(context)
        if not full_speed:
            context.add_init_script(EASE_COUNTERS)
        page = context.new_page()

        def on_console(message):
            if message.type in ("error", "warning") and not (tolerate and tolerate in message.text):
                problems.append(f"console: {message.text}")

        def on_request(request):
            if not request.url.startswith((origin, "data:", "blob:")):
                problems.append(f"outside request: {request.url}")

        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(f"script error: {error.stack}"))
        page.on("request", on_request)
        page.goto(origin + path)
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
