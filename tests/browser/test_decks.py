from pathlib import Path

import pytest
from playwright.sync_api import expect

from bandviz.decks.files import lessons, read_deck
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
    page.click("#add-view")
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
    for entry in ("L = 2 ", "L = 1.5 "):
        page.wait_for_function(
            "text => bandviz.byId('facts').textContent.includes(text)", arg=entry
        )
    page.keyboard.press("PageDown")
    page.reload()
    expect(page.locator("#step-words h2")).to_have_text("Our measurements")
    expect(page.locator("#main-plot")).to_contain_text("response")
    count(page, 50)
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
