"""Figures for the browser and as files. The user's browser draws an image, or a headless one."""

import asyncio
import base64
import io
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from xml.etree import ElementTree

import numpy as np

from bandviz.errors import InputError
from bandviz.plotting.look import PLOT_CONFIG, Figure
from bandviz.plotting.sheet import Size, sized

# Single precision is used only where its rounding stays below this share of the values' span.
_TOLERANCE = 1e-6

# What a browser draws for each kind of file.
DRAWN_AS = {"pdf": "svg", "svg": "svg", "png": "png", "gif": "png"}
_GIF_COLOURS = 160
# A GIF rests this much longer on its last frame, in milliseconds.
_GIF_REST = 1000
_PDF_PAGE = """
#set page(width: auto, height: auto, margin: 0pt)
#set text(font: ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"))
#image(bytes(sys.inputs.svg), format: "svg", width: float(sys.inputs.inches) * 1in)
"""
# All that Plotly draws with. Nothing else is converted, so an SVG can name no file and no filter.
_SVG_PARTS = re.compile("svg|g|defs|clipPath|rect|path|line|text|tspan|image|linearGradient|stop")
_SVG_DEPTH = 24


def packed(part: Any) -> Any:
    """A copy of a figure with each numeric array in Plotly's compact binary form."""
    if isinstance(part, dict):
        return {key: packed(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [packed(value) for value in part]
    if isinstance(part, np.generic):
        return part.item()
    if not isinstance(part, np.ndarray):
        return part
    if part.dtype.kind != "f" or part.size < 16:
        return part.tolist()
    finite = part[np.isfinite(part)]
    size = np.abs(finite).max(initial=0)
    single = 1e-30 < size < 1e30 and size * 2.0**-24 <= _TOLERANCE * np.ptp(finite)
    dtype = "f4" if single else "f8"
    spec = {"dtype": dtype, "bdata": base64.b64encode(part.astype("<" + dtype).tobytes()).decode()}
    return spec | {"shape": ",".join(map(str, part.shape))} if part.ndim > 1 else spec


def figure_html(figure: Figure) -> str:
    """A page that holds Plotly itself, and so works offline."""
    import plotly.io

    return str(plotly.io.to_html(packed(figure), PLOT_CONFIG, validate=False, div_id="bandviz"))


def image_options(kind: str, size: Size) -> dict[str, object]:
    """As Plotly's `toImage` takes them."""
    scale = size.scale if kind == "png" else 1
    return {"format": DRAWN_AS[kind], "width": size.width, "height": size.height, "scale": scale}


def figure_images(figures: Sequence[Figure], kind: str, size: Size) -> list[bytes]:
    """What a headless Chrome or Chromium draws for a file of this `kind`."""
    import kaleido
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    async def draw() -> list[bytes]:
        # Left on, MathJax would be fetched from the network.
        async with kaleido.Kaleido(mathjax=False) as browser:
            options = image_options(kind, size)
            return [await browser.calc_fig(packed(sized(f, size)), opts=options) for f in figures]

    try:
        # A notebook's own event loop leaves no room for another in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, draw()).result()
    except ChromeNotFoundError:
        raise InputError(
            f"Writing .{kind} needs Chrome or Chromium: install one, or write .html."
        ) from None
    except (BrowserClosedError, BrowserFailedError):
        raise InputError(
            f"Chrome, which draws the .{kind}, stopped: check that it starts, or write .html."
        ) from None


def image_file(images: Sequence[bytes], kind: str, size: Size, per_second: float) -> bytes:
    """The file of this `kind`, from what a browser has drawn for it."""
    if kind == "gif":
        return _gif(images, size, per_second)
    return _pdf(images[0], size) if kind == "pdf" else images[0]


def _pdf(svg: bytes, size: Size) -> bytes:
    import typst

    try:
        text = svg.decode()
        if "<!" in text or not _is_plain(ElementTree.fromstring(text), _SVG_DEPTH):
            raise ValueError
        # A key is clipped to its width in the browser's font, which may be narrower than ours.
        text = re.sub(r' clip-path="url\(#legend\w*\)"', "", text)
        inputs = {"svg": text, "inches": str(size.inches)}
        return bytes(typst.compile(_PDF_PAGE.encode(), sys_inputs=inputs))
    except (ValueError, ElementTree.ParseError, typst.TypstError):
        raise InputError("Only a figure that Plotly has drawn can become a PDF.") from None


def _is_plain(element: ElementTree.Element, depth: int) -> bool:
    links = (value for name, value in element.items() if name.endswith("href"))
    return (
        depth > 0
        and bool(_SVG_PARTS.fullmatch(element.tag.rpartition("}")[2]))
        and all(link.startswith("data:image/png;base64,iVBOR") for link in links)
        and all(_is_plain(child, depth - 1) for child in element)
    )


def _gif(images: Sequence[bytes], size: Size, per_second: float) -> bytes:
    from PIL import Image

    try:
        opened = [Image.open(io.BytesIO(image), formats=["PNG"]) for image in images]
        if any(frame.size != (size.width, size.height) for frame in opened):
            raise ValueError
        frames = [frame.convert("RGB") for frame in opened]
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError("Each frame must be a PNG image of the chosen size.") from None
    # With one palette for all, what stands still keeps its colours and is stored only once.
    # Choosing it is the slow part, and a quarter of the pixels is enough for that.
    width, height = size.width // 2, size.height // 2
    strip = Image.new("RGB", (width, height * len(frames)))
    for index, frame in enumerate(frames):
        strip.paste(frame.resize((width, height), Image.Resampling.NEAREST), (0, index * height))
    palette = strip.quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    times, file = [1000 / per_second] * len(frames), io.BytesIO()
    times[-1] += _GIF_REST
    first.save(file, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return file.getvalue()
