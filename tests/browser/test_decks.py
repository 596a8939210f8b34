import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bandviz.catalogs import plan_catalog
from bandviz.decks.files import lessons, read_deck
from bandviz.scene import Scene
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.live import serving
from tests.support.marks import sampled
from tests.support.pages import assert_fills_screen, count, settle, trace, type_value

FIXTURE = Path(__file__).parents[1] / "decks" / "format-1" / "deck.yaml"
HOSTILE = r"""format: 1
title: <img src=/x onerror=alert(1)>
scenes:
- title: </script><script>alert(1)</script>
  settings: {n: 20}
  slider: n
  values: [30]
  also: {alpha: [0.5]}
  text: |
    <img src="http://127.0.0.1:9/a.png"> ![a](http://127.0.0.1:9/b.png)
    $\mmlToken{mi}[href="javascript:alert(1)",style="background:url(http://127.0.0.1:9/c.png)"]{x}$
    \(\sqrt{\log n}\boldsymbol\beta\) $$\begin{aligned} a &= b \\ c &= d \end{aligned}$$
    $\require{html}$ $\href{javascript:alert(1)}{x}$ $\frac{$
- {title: Words, page: text, text: Alone $x$.}
"""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def load(page, content, name="deck.yaml"):
    page.set_input_files("#deck-file", {"name": name, "mimeType": "text/plain", "buffer": content})


def answer(page, act, agree):
    """Do what makes the page ask a question, answer it, and give its words."""
    page.once("dialog", lambda dialog: dialog.accept() if agree else dialog.dismiss())
    with page.expect_event("dialog") as asked:
        act()
    return asked.value.message


def titles(page):
    return page.locator(".deck-scene > label > input").evaluate_all(
        "boxes => boxes.map((box) => box.value)"
    )


def assert_formulas_are_set(page):
    assert page.locator(".formula:not(:has(svg))").count() == 0


@pytest.mark.parametrize("name", sampled(lessons(), "balls", "catalog", "universe"))
def test_a_lesson_can_be_walked(visit, name):
    page, words = visit(f"/lessons?deck={name}"), "#step-words"
    for number, step in enumerate(lessons()[name].scenes, 1):
        expect(page.locator(f"{words} h2")).to_have_text(step.title)
        settle(page)
        assert page.evaluate("bandviz.scene.given()").items() >= step.settings.items()
        expect(page.locator("#sentence")).to_be_hidden()
        assert_formulas_are_set(page)
        if step.choices:
            page.locator(".step-choices button").nth(step.answer - 1).click()
        elif step.ask:
            page.click("#step-next")
        shown = page.locator("#step-controls .control:visible")
        expect(shown).to_have_count(len(step.controls))
        expect(page.locator("#main-plot .main-svg").first).to_be_visible(
            visible=step.page != "text"
        )
        expect(page.locator("#notices")).to_be_empty()
        assert_formulas_are_set(page)
        if step.explain:
            page.click("#step-next")
            expect(page.locator(words)).to_contain_text("You were right")
            assert_formulas_are_set(page)
        if number < len(lessons()[name].scenes):
            page.click("#step-next")
    expect(page.locator("#step-onward")).to_be_visible()


def test_a_first_visit_is_offered_lesson_one_once(visit):
    page = visit("/")
    page.get_by_role("link", name="New here? Lesson 1").click()
    expect(page.locator("#step-place")).to_contain_text("Pointwise is not simultaneous · 1 of")
    page.get_by_role("link", name="Explore").click()
    expect(page.locator("#deck-panel")).to_be_hidden()
    expect(page.locator("#offer")).to_be_hidden()


def test_presenter_mode_by_keys_alone(visit):
    page = visit("/lessons", viewport={"width": 1024, "height": 768})
    load(page, FIXTURE.read_bytes())
    expect(page.locator(".deck-scene")).to_have_count(3)
    load(page, b"no deck")
    expect(page.locator("#notices")).to_contain_text("Line 1")
    page.press("#deck-present", "Enter")
    expect(page.locator("#step-words")).to_contain_text("Does it cover?")
    expect(page.locator("#notices")).to_be_empty()
    press(page, "PageDown")
    expect(page.locator("#facts")).to_contain_text("Replicate 3: missed")
    assert_fills_screen(page)
    miss = trace(page, "✕ miss")

    press(page, "n", "t")
    expect(page.locator("#facts")).to_contain_text("Replicate 4")
    assert trace(page, "truth") is None
    press(page, "r")
    assert trace(page, "✕ miss") == miss
    count(page, 1)
    state = page.get_attribute("#coverage", "data-state")
    press(page, "p")
    expect(page.locator("#coverage")).not_to_have_attribute("data-state", state)
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Hide or reveal the truth")
    press(page, "Escape", "s")
    expect(page.get_by_role("dialog")).to_contain_text("Pause here.")

    page.reload()
    settle(page)
    expect(page.locator("#step-words .formula svg")).to_be_visible()
    assert trace(page, "✕ miss") == miss
    # A focused slider must not swallow the clicker.
    page.focus("#control-alpha [role=slider]")
    press(page, "PageDown", "PageDown")
    expect(page.locator("#catalog-value")).to_be_visible()
    assert_fills_screen(page)
    press(page, "PageDown")
    assert trace(page, "data")["y"][:3] == pytest.approx([0.2, 0.9, 1.1])
    press(page, "PageUp", "Escape")
    expect(page.locator("header")).to_be_visible()
    expect(page.locator("#step-words h2")).to_have_text("The catalog")


def test_a_deck_is_built_edited_kept_and_downloaded(visit):
    page = visit("/?alpha=0.4")
    page.dblclick("#add-view")
    page.get_by_role("link", name="Probes").click()
    settle(page)
    type_value(page, "n", 256)
    page.click("#add-view")
    expect(page.locator("#notices")).to_contain_text("Added as scene 2")
    page.get_by_role("link", name="Lessons").click()
    page.get_by_label("Scene 1", exact=True).fill("Cusp: a miss")
    page.get_by_label("Speaker notes").first.fill("Slowly.")
    page.get_by_label("Slider in the exported talk").first.select_option("alpha")
    first = page.locator(".deck-scene").first
    first.get_by_text("Controls: the page's own").click()
    first.locator("[type=checkbox][value=beta]").check()
    first.get_by_text("Add a question").click()
    first.get_by_role("textbox", name="Question").fill("Does it cover?")
    first.get_by_label("Choices").fill("Yes\nNo")
    first.get_by_label("Right answer").select_option(label="No")
    first.get_by_label("Choices").fill("Perhaps\nYes\nNo")
    page.get_by_label("Move scene 2 up").click()
    page.reload()
    settle(page)
    assert titles(page) == ["Probes", "Cusp: a miss"]

    with page.expect_download() as download:
        page.click("#deck-download")
    probes, cusp = read_deck(download.value.path().read_bytes()).scenes
    assert (probes.page, probes.settings["n"]) == ("probes", 256)
    assert (cusp.settings, cusp.notes, cusp.slider) == ({"alpha": 0.4}, "Slowly.", "alpha")
    assert (cusp.controls, cusp.choices, cusp.answer) == (["beta"], ["Perhaps", "Yes", "No"], 3)

    load(page, b"format: 1\nscenes:\n- title: A\n  settings: {n: 2}")
    expect(page.locator("#notices")).to_contain_text("Line 4: scene 1: n must be")
    assert titles(page) == ["Probes", "Cusp: a miss"]
    load(page, FIXTURE.read_bytes())
    expect(page.locator(".deck-scene")).to_have_count(3)
    page.click("#deck-undo")
    expect(page.locator(".deck-scene")).to_have_count(2)

    page.get_by_label("Delete scene 1").dblclick()
    copy = page.get_by_role("button", name="Edit a copy").first
    for replace in (copy.click, lambda: load(page, FIXTURE.read_bytes())):
        assert "your deck “My deck” (1 scene)" in answer(page, replace, agree=False)
        assert titles(page) == ["Cusp: a miss"]
    answer(page, copy.click, agree=True)
    expect(page.locator(".deck-scene")).to_have_count(len(lessons()["pointwise"].scenes))


def test_a_deck_goes_out_as_a_link_and_comes_back_as_homework(visit):
    teacher = visit("/lessons", permissions=["clipboard-read", "clipboard-write"])
    scene = "{title: Cusp, settings: {n: 30}, ask: Covers?, choices: [Yes, No], notes: Private}"
    load(teacher, f"format: 1\ntitle: Week 1\nscenes: [{scene}]".encode())
    expect(teacher.locator(".deck-scene")).to_have_count(1)
    teacher.click("#deck-add-text")
    teacher.get_by_text("Add a question").click()
    teacher.locator(".deck-scene").last.get_by_role("textbox", name="Question").fill("Why $n$?")
    teacher.click("#deck-share")
    expect(teacher.locator("#notices")).to_contain_text("speaker notes are left out")
    link = "/lessons" + teacher.evaluate("navigator.clipboard.readText()").split("/lessons")[1]

    page, sent = visit(link), []
    page.on("request", lambda request: sent.append(request.url + (request.post_data or "")))
    page.get_by_role("button", name="No", exact=True).click()
    type_value(page, "n", 40)
    page.fill("#step-box", "It <b>wobbles</b>")
    page.wait_for_url("**n=40*")
    page.reload()
    settle(page)
    expect(page.locator("#step-words")).to_contain_text("You predicted: No")
    expect(page.locator("#step-box")).to_have_value("It <b>wobbles</b>")
    facts = page.text_content("#facts")
    page.click("#step-next")
    expect(page.locator("#page")).to_be_hidden()
    page.fill("#step-box", "Noise wobbles")
    with page.expect_download() as download:
        page.click("#hand-in")
    assert "Covers?" in str(sent)
    assert not any(word in str(sent) for word in ("wobbles", "Private"))

    page.set_content(download.value.path().read_text("utf-8"))
    answers = ["My prediction: No", "What I found: It <b>wobbles</b>", "My answer: Noise wobbles"]
    expect(page.locator("section .answer")).to_have_text(answers)
    expect(page.locator("section").first).to_contain_text(facts)
    assert page.get_attribute("a", "href").endswith("/?n=40")
    assert page.locator("img").evaluate("image => image.naturalWidth") > 1000
    teacher.goto(teacher.url.split("/lessons")[0] + link[:-20])
    expect(teacher.locator("#notices")).to_contain_text("cut short")


def stored_scenes(page):
    scenes = page.evaluate("JSON.parse(localStorage['bandviz.deck']).scenes")
    return [(scene["title"], scene["settings"]["n"]) for scene in scenes]


def test_two_tabs_share_a_deck_that_was_stored_without_ids_and_with_a_null_scene(visit):
    one, two, three = ({"title": f"T{n}", "settings": {"n": n}} for n in (10, 20, 30))
    stored = {"format": 1, "title": "Old", "scenes": [one, two, None, three], "data": {}}
    editor = visit("/lessons")
    editor.evaluate("text => localStorage['bandviz.deck'] = text", json.dumps(stored))
    editor.reload()
    settle(editor)
    assert titles(editor) == ["T10", "T20", "T30"]
    other = editor.context.new_page()
    other.goto(editor.url + "?deck=mine&step=1")
    expect(other.locator("#step-words h2")).to_have_text("T10")

    def save(n, news):
        settle(other)
        type_value(other, "n", n)
        other.click("#step-save")
        expect(other.locator("#notices")).to_contain_text(news)

    editor.get_by_label("Move scene 1 down").click()
    save(11, "Saved as scene 2")
    assert stored_scenes(other) == [("T20", 20), ("T10", 11), ("T30", 30)]
    other.get_by_role("button", name="Restore the scene").click()
    other.wait_for_url("**step=2*")
    expect(other.locator("#value-n")).to_have_value("11")

    editor.get_by_label("Move scene 2 down").click()
    other.reload()
    save(12, "Saved as scene 3")
    editor.get_by_label("Delete scene 3").click()
    editor.get_by_label("Delete scene 1").click()
    save(13, "has been deleted")
    assert stored_scenes(other) == [("T30", 30), ("Explore", 13)]


def test_a_decks_data_take_the_place_of_an_open_file_only_by_consent(visit):
    page = visit("/?n=10")
    page.click("#source-open")
    page.click("#read-example")
    page.click("#read-use")
    page.get_by_role("link", name="Lessons").click()
    load(page, FIXTURE.read_bytes())
    page.get_by_label("Open scene 3").click()
    leave = page.get_by_role("button", name="Open with all controls").click
    assert "will take the place of" in answer(page, leave, agree=False)
    page.get_by_role("link", name="Explore").click()
    expect(page.locator("#source-name")).to_contain_text("142 rows")
    page.go_back()
    answer(page, leave, agree=True)
    page.click("#source-open")
    expect(page.locator("#read-status")).to_contain_text("trial: 10 rows")


def open_from_disk(browser, path):
    context = browser.new_context(offline=True, viewport={"width": 1024, "height": 768})
    page, problems = context.new_page(), []
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or problems.append(r.url)
    )
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("dialog", lambda dialog: problems.append("a script ran"))
    page.goto(path.as_uri())
    page.wait_for_function("bandviz.plot.graph('main-plot')?._fullData?.length")
    return page, problems


def test_an_exported_talk_runs_from_disk_with_no_network(visit, browser, tmp_path, cli_json):
    editor, asked = visit("/lessons", own_tab=True), []
    load(editor, FIXTURE.read_bytes())
    expect(editor.locator(".deck-scene")).to_have_count(3)
    sliders = editor.get_by_label("Slider in the exported talk")
    assert [sliders.nth(at).locator("[value=alpha]").count() for at in (0, 2)] == [1, 0]
    editor.click("#deck-share")
    expect(editor.locator("#notices")).to_contain_text("A link never holds your data")
    editor.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    with editor.expect_download(timeout=120_000) as download:
        editor.click("#deck-export")
    assert "holds your data (trial)" in asked[0]
    download.value.save_as(tmp_path / "talk.html")

    page, problems = open_from_disk(browser, tmp_path / "talk.html")
    page.keyboard.press("PageDown")
    expect(page.locator("#facts")).to_contain_text("Replicate 3: missed")
    assert_fills_screen(page)
    page.press("#value-alpha", "ArrowRight")
    page.keyboard.press("n")
    expect(page.locator("#facts")).to_contain_text("Replicate 4")
    expect(page.locator("#claim")).to_contain_text("α = 0.6,")
    moved = Scene(**read_deck(FIXTURE.read_bytes()).scenes[0].settings)
    sample = moved.replace(alpha=0.6, replicate=4).setup().sample()
    page.wait_for_function(
        "y => bandviz.plot.graph('main-plot').data.some((t) => Math.abs(t.y[9] - y) < 0.002)",
        arg=sample.y[9],
    )
    reps, hits = count(page, 50)
    flags = ["--n", 300, "--alpha", 0.6, "--c", "risk", "--seed", 7, "--reps", reps]
    assert hits == cli_json("coverage", *flags)["hits"]
    page.keyboard.press("t")
    page.wait_for_function("!bandviz.plot.graph('main-plot').data.some((t) => t.name === 'truth')")

    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    catalog = plan_catalog(Scene(**read_deck(FIXTURE.read_bytes()).scenes[1].settings))
    shown = f"text => bandviz.byId('facts').textContent.includes(text) && ({OUTLINE})()"
    # Into the second loop.
    for entry in (catalog[1], catalog[2], catalog[0], catalog[1]):
        outline = page.wait_for_function(shown, arg=f"{entry.label} ").json_value()
        assert_band_is_drawn(outline, entry.result)
    page.keyboard.press("PageDown")
    page.reload()
    page.wait_for_selector("#main-plot .main-svg")
    expect(page.locator("#step-words h2")).to_have_text("Our measurements")
    expect(page.locator("#main-plot")).to_contain_text("response")
    expect(page.locator("#coverage")).to_be_hidden()
    assert page.locator("#count-verdict").text_content() == ""
    page.context.close()
    assert problems == []


def test_a_decks_text_stays_text_in_the_app_and_in_the_export(visit, browser, tmp_path, cli):
    page = visit("/lessons")
    load(page, HOSTILE.encode())
    page.get_by_label("Open scene 1").click()
    (tmp_path / "deck.yaml").write_text(HOSTILE)
    assert cli("export", tmp_path / "deck.yaml", "-o", tmp_path / "talk.html")[0] == 0
    exported, problems = open_from_disk(browser, tmp_path / "talk.html")
    exported.press("#value-n", "ArrowRight")
    exported.press("#value-alpha", "ArrowLeft")
    expect(exported.locator("#step-controls output")).to_have_text(["30", "0.5"])
    assert len(trace(exported, "data")["y"]) == 30
    for shown in (page, exported):
        expect(shown.locator("#step-words h2")).to_have_text("</script><script>alert(1)</script>")
        expect(shown.locator("#step-words")).to_contain_text('<img src="http://127.0.0.1:9/a.png">')
        expect(
            shown.locator("#step-words").locator("img, .formula a, .formula [href], [style*=url]")
        ).to_have_count(0)
        expect(shown.locator(".formula > mjx-container > svg")).to_have_count(3)
        expect(shown.locator(".formula math mtr")).to_have_count(2)
        expect(shown.locator(".formula code")).to_have_count(3)
        shown.get_by_role("button", name="Next").click()
        expect(shown.locator("#step-words")).to_contain_text("Alone")
        expect(shown.locator("#page")).to_be_hidden()
    exported.context.close()
    assert problems == []


def test_embedding_under_a_prefix(visit):
    with serving("--prefix", "/course/stats/", workers=1) as server:
        page = visit("/?n=50&mode=embed", at=server)
        expect(page.locator("header")).to_be_hidden()
        assert count(page, 10)[0] >= 10
        page.goto(f"{server.url}/lessons")
        page.locator("#lesson-balls").get_by_role("link", name="Start").click()
        page.wait_for_url(f"{server.url}/?*deck=balls*")
        settle(page)
        page.context.close()
