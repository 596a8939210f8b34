import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bandviz.decks.files import lessons, read_deck
from bandviz.scene import Scene
from tests.support.drawn import OUTLINE, assert_band_is_drawn
from tests.support.live import serving
from tests.support.pages import assert_fills_screen, count, settle, trace, type_value

FIXTURE = Path(__file__).parents[1] / "decks" / "format-1" / "deck.yaml"
HOSTILE = """format: 1
title: <img src=/x onerror=alert(1)>
scenes:
- title: </script><script>alert(1)</script>
  text: |
    <img src="http://127.0.0.1:9/a.png"> ![a](http://127.0.0.1:9/b.png)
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
    return page.locator(".deck-scene input").evaluate_all("boxes => boxes.map((box) => box.value)")


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_can_be_walked(visit, name):
    page, words = visit(f"/lessons?deck={name}"), "#step-words"
    for number, step in enumerate(lessons()[name].scenes, 1):
        expect(page.locator(f"{words} h2")).to_have_text(step.title)
        settle(page)
        assert page.evaluate("bandviz.scene.given()").items() >= step.settings.items()
        expect(page.locator("#sentence")).to_be_hidden()
        page.locator(".step-choices button").nth(step.answer - 1).click()
        shown = page.locator("#step-controls .control:visible")
        expect(shown).to_have_count(len(step.controls))
        expect(page.locator("#main-plot .main-svg").first).to_be_visible()
        expect(page.locator("#notices")).to_be_empty()
        page.click("#step-next")
        expect(page.locator(words)).to_contain_text("You were right")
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
    page.press("#deck-present", "Enter")
    expect(page.locator("#step-words")).to_contain_text("Does it cover?")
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
    expect(page.locator("#step-words math")).to_be_visible()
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


@pytest.mark.parametrize("path", ["/?", "/probes?", "/compare?reps=50&", "/cmb?"])
def test_any_view_fills_each_screen_on_stage(visit, path):
    page = visit(f"{path}mode=present")
    for width, height in ((1024, 768), (1280, 720), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        assert_fills_screen(page)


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
    page.get_by_label("Move scene 2 up").click()
    page.reload()
    settle(page)
    assert titles(page) == ["Probes 2", "Cusp: a miss"]

    with page.expect_download() as download:
        page.click("#deck-download")
    probes, cusp = read_deck(download.value.path().read_bytes()).scenes
    assert (probes.page, probes.settings["n"]) == ("probes", 256)
    assert (cusp.settings, cusp.notes, cusp.slider) == ({"alpha": 0.4}, "Slowly.", "alpha")

    load(page, b"format: 1\nscenes:\n- title: A\n  settings: {n: 2}")
    expect(page.locator("#notices")).to_contain_text("Line 4: scene 1: n must be")
    assert titles(page) == ["Probes 2", "Cusp: a miss"]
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
    assert stored_scenes(other) == [("T30", 30), ("Explore 2", 13)]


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
    expect(page.locator("#source-name")).to_contain_text("264 rows")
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
    editor, asked = visit("/lessons"), []
    load(editor, FIXTURE.read_bytes())
    expect(editor.locator(".deck-scene")).to_have_count(3)
    editor.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    with editor.expect_download(timeout=120_000) as download:
        editor.click("#deck-export")
    assert "holds your data (trial)" in asked[0]
    download.value.save_as(tmp_path / "talk.html")

    page, problems = open_from_disk(browser, tmp_path / "talk.html")
    page.keyboard.press("PageDown")
    expect(page.locator("#facts")).to_contain_text("Replicate 3: missed")
    assert_fills_screen(page)
    page.keyboard.press("n")
    expect(page.locator("#facts")).to_contain_text("Replicate 4")
    page.press("#value-alpha", "ArrowRight")
    expect(page.locator("#claim")).to_contain_text("α = 0.6,")
    reps, hits = count(page, 50)
    flags = ["--n", 300, "--alpha", 0.6, "--c", "risk", "--seed", 7, "--reps", reps]
    assert hits == cli_json("coverage", *flags)["hits"]
    page.keyboard.press("t")
    page.wait_for_function("!bandviz.plot.graph('main-plot').data.some((t) => t.name === 'truth')")

    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    catalog = Scene(**read_deck(FIXTURE.read_bytes()).scenes[1].settings).plan_catalog()
    shown = f"text => bandviz.byId('facts').textContent.includes(text) && ({OUTLINE})()"
    # Into the second loop.
    for entry in (catalog[1], catalog[2], catalog[0], catalog[1]):
        outline = page.wait_for_function(shown, arg=f"{entry.label} ").json_value()
        assert_band_is_drawn(outline, entry.result)
    page.keyboard.press("PageDown")
    page.reload()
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
    for shown in (page, exported):
        expect(shown.locator("#step-words h2")).to_have_text("</script><script>alert(1)</script>")
        expect(shown.locator("#step-words")).to_contain_text('<img src="http://127.0.0.1:9/a.png">')
        expect(shown.locator("#deck-panel img")).to_have_count(0)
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
