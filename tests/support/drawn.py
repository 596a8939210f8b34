"""Reading a band off the screen: from the picture's own paths, whatever Plotly was told."""

import numpy as np

# The corners of the main plot's filled shape of this name, by default the band,
# in the data's units, and the size of a pixel.
OUTLINE = """(name) => {
    const {xaxis, yaxis} = bandviz.plot.graph("main-plot")._fullLayout;
    const paths = [...document.querySelectorAll("#main-plot .scatterlayer .js-fill")]
        .filter((path) => path.closest(".trace").__data__[0].trace.name === (name ?? "band"));
    const moves = paths.map((path) => path.getAttribute("d")).join(" ");
    const pairs = moves.match(/[-.\\d]+,[-.\\d]+/g) ?? [];
    const pixels = pairs.map((pair) => pair.split(",").map(Number));
    return {
        x: pixels.map(([x]) => xaxis.p2d(x)),
        y: pixels.map(([, y]) => yaxis.p2d(y)),
        pixel: yaxis.p2d(0) - yaxis.p2d(1),
    };
}"""


def assert_band_is_drawn(outline, band):
    """Each corner lies on an edge of `band`, and both edges are reached. None is no band."""
    x, y = np.array(outline["x"]), np.array(outline["y"])
    if band is None:
        # Plotly leaves a single point where a shape is empty.
        assert len(x) <= 1
        return
    nearest = np.abs(x[:, None] - band.x).argmin(axis=1)
    on_lower, on_upper = (
        np.abs(y - edge[nearest]) < outline["pixel"] for edge in (band.lower, band.upper)
    )
    assert (on_lower | on_upper).all()
    assert on_lower.any()
    assert on_upper.any()
