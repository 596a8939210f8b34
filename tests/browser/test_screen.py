"""The picture has the screen: its share of the height, the words around it, and short menus."""

import numpy as np
from playwright.sync_api import expect

from bandviz.decks.files import lessons
from bandviz.sets.registry import SETS
from tests.support.pages import choose, count, settle

SIZES = [(1366, 768), (1024, 768), (1920, 1080)]
PINNED = {"set": "local", "pin": "posterior", "n": 100}
# Each view's path and settings, and the least share of the height that its axes must have.
VIEWS = {
    "Explore": ("", {}, 0.58),
    "a pin": ("", PINNED, 0.58),
    "a drawing": ("", {"truth": "drawn"}, 0.5),
    "a panel": ("", {"panel": "misses", "reps": 20}, 0.35),
    "Probes": ("probes", {}, 0.5),
    "Catalog": ("catalog", {"reps": 10}, 0.58),
    "Compare": ("compare", {"sets": "loess,posterior,bonferroni", "n": 64, "reps": 5}, 0.5),
    "CMB": ("cmb", {}, 0.58),
    "the stage": ("", PINNED | {"mode": "present"}, 0.6),
}
# The limits are "about" 130 words, and 80 on stage beside the speaker's own.
MOST_WORDS, MOST_ON_STAGE = 140, 80

# Plotly's margins do not change with its size, so there is no need to wait for it to redraw.
MEASURE = """() => {
    const graph = bandviz.plot.graph("main-plot"), drawn = bandviz.plot.geometry(graph);
    const {top, bottom} = graph.getBoundingClientRect();
    const axes = Math.min(bottom, innerHeight) - top - (drawn.height - drawn.innerHeight);
    const unseen = "option, .visually-hidden, #js-plotly-tester, #step-words";
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    let words = 0;
    for (let text; (text = texts.nextNode()); ) {
        const host = text.parentElement;
        const shown = !host.closest(unseen) && host.checkVisibility({visibilityProperty: true});
        if (!shown || host.getBoundingClientRect().top > innerHeight) continue;
        words += text.data.split(/\\s+/).filter((word) => /\\p{L}{2}/u.test(word)).length;
    }
    return [axes / innerHeight, words];
}"""
CUT_OFF = """() => {
    const pen = document.createElement("canvas").getContext("2d"), cut = [];
    for (const menu of document.querySelectorAll(".sidebar select")) {
        const style = getComputedStyle(menu), {text} = menu.selectedOptions[0];
        const padding = parseFloat(style.paddingLeft) + parseFloat(style.paddingRight);
        const room = menu.clientWidth - padding;
        pen.font = `${style.fontSize} ${style.fontFamily}`;
        if (menu.checkVisibility() && pen.measureText(text).width > room) cut.push(text);
    }
    return cut;
}"""


def ruler(visit, path):
    """A tab that lays pages out, and spends nothing on counting, painting or redrawing."""
    page = visit(path)
    page.add_style_tag(content="html { opacity: 0 }")
    page.evaluate("""() => {
        const send = window.fetch, never = new Promise(() => {});
        window.fetch = (to, how) => (/(coverage|-step)$/.test(to) ? never : send(to, how));
        Plotly.Plots.resize = () => {};
    }""")
    return page


def go(page, path, settings):
    page.evaluate(
        "([path, given]) => bandviz.pages.go(path, {mode: '', ...given})", [path, settings]
    )
    settle(page)


def crowding(page, name, least_share, most_words):
    """What falls short at each size of screen."""
    page.wait_for_selector("#main-plot .main-svg")
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        share, words = page.evaluate(MEASURE)
        if share < least_share or (width == 1366 and words > most_words):
            yield f"{name} at {width} px: {share:.0%} of the height, {words} words"


def test_every_page_gives_its_plot_the_screen(visit):
    page, faults = ruler(visit, "/lessons"), []
    for name, (path, settings, share) in VIEWS.items():
        go(page, path, settings)
        faults += crowding(page, name, share, MOST_ON_STAGE if "mode" in settings else MOST_WORDS)
    assert not faults, "\n".join(faults)


def test_every_lesson_step_gives_its_plot_the_screen(visit):
    page, faults, staged = ruler(visit, "/lessons"), [], set()
    steps = [
        (name, number, step)
        for name, lesson in lessons().items()
        for number, step in enumerate(lesson.scenes, 1)
        if step.page != "text"
    ]
    for name, number, step in steps:
        path = "" if step.page == "explore" else step.page
        place = step.settings | {"deck": name, "step": number, "stage": "try"}
        modes = [("", 0.5 if step.page == "probes" else 0.58, MOST_WORDS)]
        # On stage a step's words have a column of their own, so steps of one kind share a layout.
        kind = step.page, *step.show, *map(step.settings.get, ("panel", "tool", "question"))
        modes += [("present", 0.6, MOST_ON_STAGE)] * (kind not in staged)
        staged.add(kind)
        for mode, least, words in modes:
            go(page, path, place | {"mode": mode})
            share = 0.35 if "panel" in step.settings else least
            faults += crowding(page, f"{name} {number} {mode}", share, words)
            if step.page != "catalog":
                assert page.is_visible("#coverage") == ("count" in step.show)
                assert page.is_visible("#facts") == ("facts" in step.show)
    assert not faults, "\n".join(faults)


def use_data(page, y, group=None):
    rows = [f"{x},{value}" + (f",{group[x]}" if group else "") for x, value in enumerate(y)]
    text = "\n".join(["x,y,group" if group else "x,y", *rows])
    page.click("#source-open")
    page.set_input_files(
        "#read-file", {"name": "own.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    expect(page.locator("#read-status")).to_contain_text(str(len(y)))
    if group:
        with page.expect_response("**/api/read*"):
            page.select_option("#read-group", label="group")
    page.click("#read-use")
    expect(page.locator("#source-name")).to_contain_text(str(len(y)))
    settle(page)


def test_own_data_keep_the_screen_and_show_a_check_only_when_it_fails(visit):
    page = ruler(visit, "/")
    y = np.sin(np.arange(120) / 20) + 0.2 * np.random.default_rng(0).normal(size=120)
    use_data(page, y)
    expect(page.locator("#check-tails-text")).to_contain_text("like those of normal noise")
    expect(page.locator("#checks")).to_be_hidden()
    faults = list(crowding(page, "own data", 0.58, MOST_WORDS))
    page.click("#badge")
    page.click("#all-checks")
    expect(page.locator(".check:visible")).to_have_count(3)
    page.click("#badge")
    page.click("#all-checks")

    use_data(page, np.append(y, y[-1]) + 1.2 * (np.arange(121) == 60))
    expect(page.locator("#check-along-text")).to_contain_text("an outlier")
    expect(page.locator("#check-along-text")).to_be_visible()
    expect(page.locator("#check-neighbours-text")).to_be_hidden()

    use_data(page, y[:100] + np.arange(100) % 2, group="ab" * 50)
    expect(page.locator("#group-answers table")).to_be_visible()
    faults += crowding(page, "groups", 0.5, MOST_WORDS)
    go(page, "", {"mode": "present"})
    faults += crowding(page, "groups on stage", 0.6, MOST_ON_STAGE)
    assert not faults, "\n".join(faults)


def test_the_badge_opens_the_account_and_only_useful_panels_are_offered(visit):
    page = visit("/?set=bonferroni&noise_law=t3&n=100")
    expect(page.locator("#badge")).to_have_text("Guarantee broken by non-normal noise")
    expect(page.locator("#assumptions")).to_be_hidden()
    count(page, 20)
    page.click("#badge")
    expect(page.locator("#count-verdict:visible")).to_contain_text("The noise is not normal")
    page.keyboard.press("Escape")
    expect(page.locator("#account")).to_be_hidden()

    expect(page.locator("#panel-misses")).to_be_visible()
    expect(page.locator("#panel-pivot")).to_be_hidden()
    choose(page, "set", "pivot-ball")
    expect(page.locator("#panel-misses")).to_be_hidden()
    expect(page.locator("#panel-pivot")).to_be_visible()


def test_menus_are_short_until_more_is_picked_and_cut_off_no_name(visit):
    page = visit("/?n=32")
    page.set_viewport_size({"width": 1024, "height": 768})
    for key in ("truth", "set"):
        offered = page.locator(f"#value-{key} option:not([hidden])")
        assert offered.all_text_contents()[6:] == ["More…"]
        page.select_option(f"#value-{key}", label="More…")
        page.keyboard.press("Escape")
    expect(offered).to_have_count(len(SETS))
    assert page.input_value("#value-set") == "sniekers"

    # The controls follow the scene at once, so no reply is waited for.
    cut = page.evaluate(f"""() => ["truth", "set"].flatMap((key) =>
        bandviz.config.settings[key].options.flatMap(([value]) => {{
            bandviz.scene.update({{[key]: value}});
            return ({CUT_OFF})();
        }}))""")
    assert cut == []
