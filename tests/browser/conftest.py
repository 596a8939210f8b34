import pytest

from tests.support.live import chromium, serving
from tests.support.pages import settle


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
    Other keywords go to the browser context, such as `color_scheme` or `viewport`.
    """
    contexts, problems = [], []

    def open_page(path="/", at=None, tolerate=None, **options):
        origin = (at or server).url
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        contexts.append(context)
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
