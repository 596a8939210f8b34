import pytest
from axe_playwright_python.sync_playwright import Axe

from bandviz.web.page import all_pages
from tests.support.marks import sampled
from tests.support.pages import settle

VIEWS = [f"/{page.path}" for page in all_pages().values()]
VIEWS += ["/?set=baraud-ball&panel=misses", "/lessons?deck=pointwise&stage=explain&mode=present"]


@pytest.mark.parametrize("path", sampled(VIEWS, "/", "/catalog", VIEWS[-1]))
def test_axe_finds_nothing_serious_in_either_theme(visit, path):
    page = visit(path)
    page.evaluate("document.querySelectorAll('#drawer').forEach((drawer) => (drawer.open = true))")
    assert_accessible(page, settle)


@pytest.mark.parametrize("path", ["index.html", "small/index.html"])
def test_axe_finds_nothing_serious_on_a_site(browser, small_site, path):
    # The check adds a style to the page.
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto((small_site / path).as_uri())
        page.wait_for_selector(".cards, #main-plot .main-svg")
        assert_accessible(
            page, lambda _: page.wait_for_function("bandviz.shownScene?.isDrawn() ?? true")
        )


def assert_accessible(page, wait):
    # A colour caught in mid-transition would be judged as neither theme's.
    page.add_style_tag(content="* { transition: none !important; }")
    for theme in ("light", "dark"):
        assert page.get_attribute("html", "data-bs-theme") == theme
        violations = Axe().run(page).response["violations"]
        serious = [
            (theme, violation["id"], [node["target"] for node in violation["nodes"]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []
        page.evaluate("bandviz.emit('action:theme')")
        wait(page)
