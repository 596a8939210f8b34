import re

from playwright.sync_api import expect

from bandviz.coverage.causes import cause_of_shortfall
from bandviz.scene import SETTINGS, Scene
from bandviz.web.glossary import TERMS
from bandviz.web.page import EXAMPLES
from tests.support.pages import choose, count, settle, trace
from tests.support.scenes import coverage_of


def test_terms_explain_themselves_and_an_example_is_one_click_away(visit):
    page = visit("/", has_touch=True)
    tip = page.locator("#tip")
    page.locator("#sentence .term", has_text="grey region").hover()
    expect(tip).to_have_text(TERMS["grey region"])
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    # A pointer that only passes over a term leaves no tip behind.
    page.evaluate("""() => [".term", "header"].forEach((passed) => document.querySelector(passed)
        .dispatchEvent(new PointerEvent("pointerover", {bubbles: true})))""")
    page.wait_for_timeout(400)
    expect(tip).to_be_hidden()
    page.locator("#main-plot .annotation rect").hover(force=True)
    expect(tip).to_have_text(TERMS["grey region"])
    page.tap("#control-ell .term")
    expect(tip).to_have_text(TERMS["ℓₙ"])
    expect(page.locator("#value-ell")).not_to_be_focused()
    page.locator("#control-ell [role=slider]").press("Tab")
    expect(tip).to_have_text(SETTINGS["n"].help)
    # A term keeps the focus while the count beside it runs.
    term = page.locator("#coverage-readout .term").first
    term.focus()
    count(page, count(page)[0] + 1)
    expect(term).to_be_focused()

    page.click("#examples .dropdown-toggle")
    for name in EXAMPLES:
        expect(page.locator(f"#example-{name}")).to_be_in_viewport(ratio=1)
    page.click("#example-fails")
    expect(page.locator("#example-fails")).to_have_attribute("aria-current", "true")
    expect(page.locator("#sentence")).to_contain_text(re.compile("^Here the truth escapes"))
    expect(page.locator("#control-ell")).to_be_hidden()
    reps, hits = count(page, 20)
    assert hits == coverage_of(Scene(**EXAMPLES["fails"].settings), reps).hits

    page.click("#examples .dropdown-toggle")
    page.click("#example-lipschitz")
    expect(page.locator("#catalog-play")).to_have_attribute("data-state", "playing")
    page.click("#catalog-play")
    page.check("#value-published")
    page.wait_for_selector("#catalog-sizes .plot-key :text('talk')")
    assert trace(page, "talk", "catalog-sizes")["y"][0] == 0.14
    page.click("#nav-compare")
    expect(page.locator("#set-table tbody tr:visible")).to_have_count(4)


def test_a_link_opens_on_a_size_that_its_set_takes_and_a_refusal_shows_its_field(visit):
    page = visit("/?set=wavelet-ball")
    expect(page.locator("#value-n")).to_have_value("512")
    expect(page.locator("#finding")).to_contain_text("the ball")
    choose(page, "set", "posterior")
    expect(page.locator("#value-n")).to_have_value("500")

    page.evaluate("bandviz.pages.go('catalog', {claim: 'higher', x_to: '7'})")
    settle(page)
    expect(page.locator("#notices")).to_contain_text("“To x (there)” must lie within the data")
    expect(page.locator("#value-x_to")).to_be_visible()


def test_a_count_that_falls_short_names_its_cause_and_no_other(visit):
    page = visit("/?ell=0.1")
    verdict = page.locator("#count-verdict")
    expect(verdict).to_contain_text(cause_of_shortfall(Scene(ell=0.1).setup()))
    expect(verdict).to_contain_text("ℓₙ = 0.1 makes the band too narrow: with ℓₙ = 1 it covers")
    page.evaluate("bandviz.scene.update({ell: 4})")
    expect(verdict).to_have_text("Coverage so far is 100.0% at this n.")
