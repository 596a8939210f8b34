"""Which settings go along to another page, file, lesson or catalog, and which stay behind."""

from playwright.sync_api import expect

from bandviz.scene import SETTINGS
from bandviz.web.scopes import data_keys
from tests.support.pages import choose, settle, type_value


def given(page):
    settle(page)
    return page.evaluate("bandviz.scene.given()")


def tab(page, name):
    page.click(f"#nav-{name}")
    return given(page)


def load(page, name, slope=1):
    rows = "\n".join(f"{x},{slope * x + x * 7 % 5}" for x in range(30))
    page.click("#source-open")
    file = {"name": name, "mimeType": "text/csv", "buffer": f"x,y\n{rows}".encode()}
    page.set_input_files("#read-file", file)
    expect(page.locator("#read-status")).to_contain_text(name)
    page.click("#read-use")
    settle(page)


def test_the_datas_keys_are_all_settings():
    assert data_keys() <= SETTINGS.keys()


def test_the_experiment_goes_through_every_tab_and_comes_back_whole(visit):
    page = visit("/?set=bonferroni&noise_law=t3&design=clustered&n=64&level=0.9&pin=tube")
    opened = given(page)
    compared = tab(page, "compare")
    assert compared.pop("sets").endswith("bonferroni")
    assert compared | {"pin": "tube"} == opened
    page.go_back()
    expect(page.locator("#pinned")).to_be_visible()
    assert given(page) == opened

    assert "set" not in tab(page, "probes")
    choose(page, "set", "baraud-ball")
    assert tab(page, "lessons") == {}
    page.reload()
    settle(page)
    assert tab(page, "explore") == opened
    assert tab(page, "probes")["set"] == "baraud-ball"
    tab(page, "explore")
    choose(page, "set", "tube")
    assert tab(page, "compare")["sets"].endswith("bonferroni,tube")


def test_what_is_assumed_of_one_file_never_reaches_the_next(visit):
    page = visit("/?n=30&set=lipschitz&level=0.9")
    load(page, "first.csv")
    type_value(page, "assume_correlation", 0.5)
    type_value(page, "lipschitz", 3)
    assert tab(page, "catalog")["assume_correlation"] == 0.5
    load(page, "second.csv", slope=2)
    assert given(page) == {"n": 30, "level": 0.9}
    for go_to_explore in (page.go_back, page.go_forward, lambda: page.click("#nav-explore")):
        go_to_explore()
        assert not given(page).keys() & {"assume_correlation", "lipschitz"}
    assert given(page) == {"n": 30, "set": "lipschitz", "level": 0.9}


def test_a_lesson_or_an_example_opens_as_a_simulation_while_the_file_waits(visit):
    page = visit("/?n=30&set=bonferroni")
    load(page, "mine.csv")
    type_value(page, "assume_correlation", 0.2)
    mine = given(page)
    tab(page, "lessons")
    page.locator("#lesson-credible").get_by_role("link", name="Start").click()
    page.click("#step-next")
    lesson = given(page)
    page.click("#step-open")
    expect(page.locator("#deck-panel")).to_be_hidden()
    page.reload()
    assert given(page) == lesson
    expect(page.locator("#facts")).to_contain_text("Replicate")
    page.get_by_role("button", name="Back to mine.csv").click()
    expect(page.locator("#source-name")).to_contain_text("30 rows")
    assert given(page) == mine

    tab(page, "catalog")
    choose(page, "catalog", "lipschitz-correlation")
    mine = given(page)
    page.get_by_role("button", name="An example").click()
    expect(page.locator("#source-name")).to_be_hidden()
    assert given(page)["correlation"] == 0.5
    choose(page, "catalog", "convex")
    assert given(page).keys() == {"catalog", "truth", "n", "sigma"}
    page.get_by_role("button", name="Back to mine.csv").click()
    assert given(page) == mine
