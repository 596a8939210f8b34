"""The Save menu in the browser, which draws the images."""

import io

import pandas as pd
import pypdfium2
import pytest
from PIL import Image

import bandviz
from tests.support.pages import save

# As in a frame of another site.
NO_CLIPBOARD = "navigator.clipboard.writeText = () => Promise.reject(new DOMException('No'))"


def test_a_catalog_is_saved_in_every_form(visit):
    page = visit("/catalog?truth=wave&n=64&sigma=0.3&entries=2,8,30&frame=1&reps=20&speed=5")
    expected = bandviz.catalog(truth="wave", n=64, sigma=0.3, entries="2,8,30")
    page.wait_for_selector("#catalog-charts[data-state=done]")

    animation = Image.open(io.BytesIO(save(page, "gif")))
    assert (animation.n_frames, animation.size, animation.info["duration"]) == (3, (960, 540), 200)
    assert Image.open(io.BytesIO(save(page, "png"))).size == (1920, 1080)

    page.click("#save")
    page.click("#save-size-paper")
    page.keyboard.press("Escape")
    (sheet,) = pypdfium2.PdfDocument(save(page, "pdf"))
    assert sheet.get_size() == pytest.approx((6.5 * 72, 6.5 * 48))
    text = sheet.get_textpage().get_text_range()
    assert all(words in text for words in ("L = 8", "centre", "truth"))

    saved = save(page, "csv", "catalog-counts").decode()
    coverage = pd.read_csv(io.StringIO(saved))["coverage"]
    assert coverage.tolist() == expected.count(20).table()["coverage"].tolist()

    page.evaluate(f"() => {{ {NO_CLIPBOARD} }}")
    page.click("#save")
    page.click("#save-python")
    assert "clipboard" in page.inner_text("#save-code-reason")
    names = {}
    exec(page.input_value("#save-code textarea"), names)
    assert names["result"].csv(scene=True) == saved
