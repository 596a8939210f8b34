from urllib.parse import parse_qs, urlsplit

import pytest

import bandviz
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from tests.support.live import serving
from tests.support.pages import choose, plot_box, settle, trace, type_value
from tests.support.scenes import coverage_of
from tests.support.studies import download_rows, finish, progress


def test_the_map_downloads_and_a_click_opens_its_cell_in_explore(visit):
    page = visit("/compare?study=map&map_size=4&reps=50&seed=2&ell=0.8")
    finish(page, "compare")
    rows = download_rows(page, "compare")
    (cell,) = [row for row in rows if (row["alpha"], row["beta"]) == ("0.5", "1.5")]
    scene = Scene(n=512, seed=2, ell=0.8, alpha=0.5, beta=1.5)
    assert int(cell["hits"]) == coverage_of(scene, 50).hits

    box = plot_box(page)
    page.mouse.click(box["x"] + box["width"] / 8, box["y"] + 3 * box["height"] / 8, delay=60)
    page.wait_for_selector("#coverage")
    query = {key: value for key, (value,) in parse_qs(urlsplit(page.url).query).items()}
    assert Scene(**query) == scene

    page.route("**/compare-step", lambda route: route.abort())
    page.go_back()
    page.wait_for_selector("#compare-progress[data-state]")
    finish(page, "compare")
    assert download_rows(page, "compare") == rows


def test_sets_are_picked_drawn_and_explained(visit):
    page = visit("/compare?n=100&reps=20&sets=sniekers,wavelet-ball")
    page.click("#control-sets summary")
    assert page.locator("#set-list input").count() == len(SETS)
    page.check("#set-list input[value=chi2-ball]")
    finish(page, "compare")
    page.click("#set-pictures summary")
    page.locator("[data-set=chi2-ball]").scroll_into_view_if_needed()
    page.wait_for_selector("[data-set=chi2-ball][data-state=drawn] .plot-graph svg")
    assert page.locator("#set-cards > section:visible").count() == 3
    assert "power of two" in page.inner_text("[data-set=wavelet-ball]")
    rate = coverage_of(Scene(set="chi2-ball", n=100), 20).rate
    assert page.text_content("#count-chi2-ball").startswith(f"covered {rate:.1%}")
    assert "If assumptions hold: ≥ 95%" in page.text_content("#terms-chi2-ball")

    assert page.inner_text("#rate-chi2-ball").startswith(f"{rate:.1%}")
    rows = page.locator("#set-table tbody tr:visible")
    for order in (["sniekers", "chi2-ball"], ["chi2-ball", "sniekers"]):
        page.get_by_role("button", name="Size", exact=True).click()
        names = rows.evaluate_all("rows => rows.map((row) => row.dataset.row)")
        assert names == [*order, "wavelet-ball"]
    page.wait_for_url("**sets=sniekers%2Cwavelet-ball%2Cchi2-ball*")


def test_a_sweep_follows_its_controls_and_the_tables_run(visit):
    page = visit("/compare?study=sweep&sweep=level&reps=20&sweep_values=0.5,0.9")
    assert "“Level” changes nothing for “Sniekers' band" in page.inner_text("#sentence")
    choose(page, "sweep", "n")
    type_value(page, "sweep_values", "100, 400")
    finish(page, "compare")
    assert trace(page, "mean half-width", "second-plot")["x"] == [100, 400]
    assert "Theory gives −0.333" in page.text_content("#account")
    page.click("#study-tables")
    finish(page, "compare")
    page.wait_for_function("document.querySelectorAll('#study-table tbody tr').length === 12")
    assert page.locator("#second-plot").is_hidden()


@pytest.mark.thorough
def test_a_long_study_stops_continues_and_leaves_sliders_free(visit):
    page = visit("/compare?study=map&n=20000&reps=100000")
    first, total = progress(page, "compare", "done > 0")

    other = visit("/")
    before = other.text_content("#facts")
    type_value(other, "n", 80)
    assert other.text_content("#facts") != before
    other.close()

    progress(page, "compare", f"done > {first}")
    page.click("#compare-stop")
    settle(page)
    stopped, _ = progress(page, "compare", "state === 'stopped'")
    page.wait_for_timeout(400)
    assert progress(page, "compare", "true") == (stopped, total)
    assert sum(int(row["reps"]) for row in download_rows(page, "compare")) == stopped
    page.click("#compare-stop")
    progress(page, "compare", f"done > {stopped}")
    type_value(page, "reps", 1)
    assert progress(page, "compare", "state === 'finished'") == (100, 100)


@pytest.mark.thorough
def test_a_study_carries_on_after_the_server_restarts(visit):
    with serving(workers=1) as first:
        page = visit("/compare?sets=sniekers&alpha=0.5&reps=10", at=first, tolerate="ERR_")
        # Steps are lost until the new server is up, so the restart falls inside the study.
        page.route("**/compare-step", lambda route: route.abort())
        page.fill("#value-reps", "6000")
        page.press("#value-reps", "Enter")
        done, total = progress(page, "compare", "total == 6000")
        assert 0 < done < total
    with serving(port=urlsplit(first.url).port, workers=1):
        page.unroute("**/compare-step")
        finish(page, "compare")
        (row,) = download_rows(page, "compare")
    assert int(row["hits"]) == coverage_of(Scene(n=512, alpha=0.5), 6000).hits


def test_own_data_replace_the_simulation_of_the_sets_and_of_no_other_study(visit):
    page = visit("/compare?sets=posterior,sniekers&reps=20&sweep_values=20,40")
    page.click("#source-open")
    page.click("#read-example")
    page.click("#reader .btn-primary")
    page.wait_for_selector("#sentence:has-text('On your data: 1 set built, 1 withheld')")
    page.wait_for_selector("[data-set=posterior][data-state=drawn] .plot-graph svg")
    fit = bandviz.fit(bandviz.example("gapminder"), set="posterior")
    assert page.text_content("#count-posterior") == f"mean half-width {fit.region.size:.3g}"
    assert max(trace(page, "band", "plot-posterior")["y"]) == pytest.approx(fit.band.upper.max())
    assert "equally spaced" in page.text_content("#terms-sniekers")

    page.click("#study-sweep")
    choose(page, "set", "posterior")
    finish(page, "compare")
    assert "is a simulation" in page.inner_text("#compare-note")
    # The defaults for own data, such as a free start, must not reach the simulation.
    alone = coverage_of(Scene(set="posterior", n=20), 20)
    assert float(download_rows(page, "compare")[0]["mean_size"]) == pytest.approx(alone.mean_size)
