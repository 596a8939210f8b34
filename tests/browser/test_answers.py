"""From a dropped file to the saved answers."""

import numpy as np
import pytest

import bandviz
from bandviz.decks.files import read_deck, write_deck
from bandviz.decks.model import check_deck
from bandviz.web.export.document import export_document
from tests.browser.test_own_data import copied_result, read
from tests.support.pages import count, plot_box, save, settle, trace

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "trial.csv"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def test_groups_on_log_x_go_from_a_dropped_file_to_answers_code_and_a_talk(
    visit, tmp_path, monkeypatch
):
    rng, treated = np.random.default_rng(0), np.arange(120) % 2
    dose = 10 ** rng.uniform(-2, 2, 120)
    effect = (1 + treated) * dose / (1 + dose) + 0.05 * rng.standard_normal(120)
    rows = zip(dose, effect, np.where(treated, "new", "<i>control"), strict=True)
    text = "dose,effect,arm\n" + "".join("{},{},{}\n".format(*row) for row in rows)
    (tmp_path / "trial.csv").write_text(text)
    expected = bandviz.fit(bandviz.read(tmp_path / "trial.csv", group="arm"), log_x=True)

    def assert_shown(page):
        page.wait_for_selector("#main-plot .y2title")
        assert "<i>control" in page.inner_text("#main-plot .plot-key")
        assert page.evaluate("bandviz.plot.graph('main-plot').layout.xaxis.type") == "log"
        drawn = trace(page, "zero excluded")["x"][:2]
        assert drawn == pytest.approx(expected.difference.above[0], rel=1e-6)
        assert expected.comparison.sentence() in page.inner_text("#sentence")

    page = visit("/", permissions=["clipboard-read", "clipboard-write"])
    read(page, lambda: page.evaluate(DROP, text))
    assert "pooled over the 2 values of 'arm'" in page.inner_text("#read-status")
    read(page, lambda: page.select_option("#read-group", label="arm"))
    page.click("#read-use")
    assert "spans 4 decades" in page.inner_text("#log-advice")
    page.check("#value-log_x")
    page.wait_for_url("**/?log_x=true")
    page.reload()
    settle(page)
    assert_shown(page)
    assert save(page, "csv", "answers").decode() == expected.answers.csv(scene=True)

    monkeypatch.chdir(tmp_path)
    assert copied_result(page).csv() == expected.answers.csv()

    step = {"title": "Arms", "data": "trial", "settings": page.evaluate("bandviz.scene.stated()")}
    data = {"trial": page.evaluate("bandviz.source.snapshot()")["csv"]}
    deck = read_deck(write_deck(check_deck({"format": 1, "scenes": [step], "data": data})).encode())
    (tmp_path / "talk.html").write_text(export_document(deck, "light", lambda _: None))

    page.click("#nav-probes")
    page.wait_for_selector(".page-probes .ytitle")
    page.select_option("#value-group_shown", label="new")
    page.click("#tool-troughs")
    settle(page)
    assert trace(page, "data")["x"] == pytest.approx(np.sort(dose[1::2]), rel=1e-6)
    assert page.inner_text("#checks h2").endswith("in 'new'")
    box = plot_box(page)
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 50)
    page.mouse.up()
    ends = page.evaluate("bandviz.scene.get('troughs')").split(" to ")
    assert list(map(float, ends)) == pytest.approx([0.1, 10], rel=0.3)

    talk = page.context.new_page()
    talk.goto((tmp_path / "talk.html").as_uri())
    assert_shown(talk)


def test_the_marked_answers_and_their_count_are_the_librarys(visit):
    asked = {"truth": "peaks", "set": "pointwise", "n": 100, "sigma": 0.3, "c": 10000}
    page = visit("/?show_answers=true&" + "&".join(f"{k}={v}" for k, v in asked.items()))
    fit = bandviz.simulate(**asked)
    assert trace(page, "peak")["x"][:2] == pytest.approx(fit.peak)
    rises = np.array(trace(page, "rises")["x"], dtype=float)
    assert rises[np.roll(np.isnan(rises), 1)] == pytest.approx([start for start, _ in fit.rises])
    assert trace(page, "lead")["x"] == pytest.approx([fit.lead.x_from, fit.lead.x_to])
    count(page, 30)
    page.click("#counter-play")
    tally = page.locator("#answer-coverage:visible").evaluate("card => ({...card.dataset})")
    counted = bandviz.count_coverage(reps=int(tally["reps"]), **asked)
    assert int(tally["hits"]) == counted.answers_right
