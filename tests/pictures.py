"""Redraw every picture of the manual from the product: make pictures

A picture whose Markdown title is a link is a screenshot of that link. One that follows a block of
Python is that block's `result`.
"""

import io
import os
import re

from PIL import Image
from playwright.sync_api import Page

import bandviz
from bandviz.plotting.files import image_file
from bandviz.plotting.sheet import Size
from tests.support.live import ROOT, chromium, chromium_path, serving
from tests.support.pages import count, settle, wait_for_rest

DOCS = ROOT / "docs"
SCREENSHOT = re.compile(r'\]\((pictures/\S+) "(/\S*)"\)')
DRAWN = re.compile(r"```python\n([^`]*)```\n\n!\[.*?\]\((pictures/\S+)\)")
ALL_COUNTED = """[...document.querySelectorAll("progress")]
    .every((bar) => !bar.checkVisibility() || bar.position >= 1)"""
SCREEN = Size("", 1366, 768, 1, 0)


def save_small(png: bytes, name: str) -> None:
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.thumbnail((SCREEN.width, SCREEN.height), Image.Resampling.LANCZOS)
    image.save(DOCS / name, optimize=True)


def screenshot(page: Page) -> bytes:
    settle(page)
    if page.locator("#coverage").is_visible():
        count(page, at_least=1000)
    page.wait_for_function(ALL_COUNTED)
    if page.locator("#catalog-count").count():
        page.locator("#catalog-count", has_text="At least 500").wait_for(state="attached")
    wait_for_rest(page)
    page.mouse.move(0, 0)
    return page.screenshot()


def open_example(page: Page) -> None:
    page.click("#source-open")
    page.click("#read-example")
    page.click("#read-use")
    page.evaluate("bandviz.scene.update({log_x: true})")


def film(page: Page) -> bytes:
    """α falls, and the coverage with it."""
    frames = []
    for alpha in (1, 0.8, 0.7, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35, 0.3):
        page.evaluate("alpha => bandviz.scene.update({alpha})", alpha)
        frames.append(screenshot(page))
    return image_file(frames, "gif", SCREEN, per_second=1.5)


def main() -> None:
    (DOCS / "pictures").mkdir(exist_ok=True)
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md")))
    for code, name in DRAWN.findall(text):
        exec(code, names := {"bandviz": bandviz})
        names["result"].save(DOCS / name)
        if name.endswith(".png"):
            save_small((DOCS / name).read_bytes(), name)
    with serving() as server, chromium() as browser:

        def visit(link: str) -> Page:
            # With less motion, the traces of earlier samples are all drawn at once.
            size = {"width": SCREEN.width, "height": SCREEN.height}
            page = browser.new_page(viewport=size, reduced_motion="reduce")
            page.goto(server.url + link)
            settle(page)
            return page

        for name, link in SCREENSHOT.findall(text):
            page = visit(link)
            if "own-data" in name:
                open_example(page)
            save_small(screenshot(page), name)
            page.close()
        (DOCS / "pictures/explore.gif").write_bytes(film(visit("/?n=1000")))


if __name__ == "__main__":
    os.environ["BANDVIZ_WMAP_URL"] = "off"
    os.environ.setdefault("BROWSER_PATH", chromium_path() or "")
    main()
