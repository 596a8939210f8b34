import numpy as np
import pytest

from bandviz.cmb.spectrum import simulated_experiment, simulated_spectrum
from bandviz.cmb.study import CaseStudy
from tests.support.archive import local_archive, spectrum_file
from tests.support.live import serving
from tests.support.pages import choose, count, settle, trace, type_value


def plot_words(page):
    return " ".join(page.locator("#main-plot .annotation").all_text_contents())


def wait_for_text(page, selector, text):
    page.locator(selector, has_text=text).wait_for(state="attached")
    settle(page)


def test_the_model_enters_and_leaves_the_ball_as_the_slider_moves(visit):
    study, page = CaseStudy(simulated_spectrum()), visit("/cmb")
    low, high = study.baryon_interval
    assert "simulated" in plot_words(page)
    assert f"{low:.4f} to {high:.4f}" in plot_words(page)

    type_value(page, "baryon", np.floor(high * 1e4) / 1e4)
    assert "inside" in plot_words(page)
    page.locator("#control-baryon [type=range]").press("ArrowRight")
    settle(page)
    assert "outside" in plot_words(page)
    assert "rejected" in page.text_content("#account")
    model, baryon = trace(page, "model"), float(page.input_value("#value-baryon"))
    assert model["y"] == pytest.approx(np.interp(model["x"], study.overlap, study.model(baryon)))

    reps, hits = count(page, 200)
    assert hits == study.method.judge(simulated_experiment(0).batch(range(reps))).hits.sum()


def test_each_question_shows_its_answer_and_its_controls(visit):
    study, page = CaseStudy(simulated_spectrum()), visit("/cmb?question=peaks&peak_terms=20")
    assert not page.is_visible("#control-baryon")
    for bound, value in (("terms", 20), ("curvature", 1.0)):
        choose(page, "peak_bound", bound)
        assert page.is_visible(f"#control-peak_{bound}")
        box, peak = trace(page, "first peak"), study.peaks(bound, value).peaks["first"]
        assert (min(box["x"]), max(box["x"])) == peak.location
        assert (min(box["y"]), max(box["y"])) == pytest.approx(peak.height)
    choose(page, "question", "boxcar")
    type_value(page, "box_width", 100)
    assert f"{study.boxcar(100).height.min():.0%}" in page.inner_text("#sentence")
    choose(page, "question", "models")
    assert "no peaks: rejected" in plot_words(page)


def test_a_spectrum_can_be_opened_or_dropped(visit):
    page = visit("/cmb")
    with page.expect_file_chooser() as chooser:
        page.click("#cmb-open")
    file = {"name": "<b>mine.txt", "mimeType": "text/plain", "buffer": spectrum_file(700)}
    chooser.value.set_files(file)
    wait_for_text(page, "#facts", "<b>mine.txt · 699 multipoles")
    assert "simulated" not in plot_words(page)
    assert not page.is_visible("#coverage")

    def drop(text):
        script = """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "dropped.txt"));
            return transfer;
        }"""
        page.dispatch_event(
            "#main-plot", "drop", {"dataTransfer": page.evaluate_handle(script, text)}
        )

    drop("1 2\n3 4\n5 6\n")
    wait_for_text(page, "#notices", "three columns")
    assert "mine.txt" in page.text_content("#facts")
    drop(spectrum_file(1600).decode())
    wait_for_text(page, "#sentence", "compared on the overlap")
    assert page.inner_text("#notices") == ""
    page.wait_for_url("**spectrum=file*")
    page.reload()
    wait_for_text(page, "#facts", "dropped.txt")

    choose(page, "spectrum", "simulated")
    assert count(page, 1)[0] > 0


@pytest.mark.thorough
def test_the_button_downloads_after_a_failure_and_only_when_pressed(visit, tmp_path):
    with local_archive() as archive:
        env = {"BANDVIZ_WMAP_URL": archive.url, "BANDVIZ_CACHE": str(tmp_path), "no_proxy": "*"}
        with serving(workers=1, env=env) as server:
            page = visit("/cmb?spectrum=wmap1", at=server)
            assert "simulated" in plot_words(page)
            assert archive.requests == []

            archive.status = 503
            page.click("#download-wmap1")
            wait_for_text(page, "#notices", "status 503")
            archive.status = 200
            page.click("#download-wmap1")
            wait_for_text(page, "#facts", "WMAP Science Team")
            assert "simulated" not in plot_words(page)
            assert not page.is_visible("#download-wmap1")
            assert len(archive.requests) == 2
