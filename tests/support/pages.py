"""Driving the dashboard as a user does."""

import time


def settle(page):
    """Wait until the page is open and shows the current scene."""
    page.wait_for_function(
        "window.bandviz?.pages.ready() && !bandviz.view.busy()", polling=30, timeout=60_000
    )


def wait_for_fit(page, plot="main-plot"):
    """Until the plot has caught up with its room, which words beside it change."""
    script = """plot => {
        const graph = bandviz.plot.graph(plot), drawn = graph && bandviz.plot.geometry(graph);
        return drawn && Math.abs(drawn.width - graph.clientWidth) < 2
            && Math.abs(drawn.height - graph.clientHeight) < 2;
    }"""
    page.wait_for_function(script, arg=plot)


def wait_for_rest(page, plot="main-plot"):
    """Until the plot is redrawn in full, and fits."""
    page.wait_for_function("id => !document.querySelector(`#${id} path.dots`)", arg=plot)
    wait_for_fit(page, plot)


def plot_box(page, plot="main-plot"):
    """Where the axes are on the screen."""
    wait_for_fit(page, plot)
    return page.locator(f"#{plot} .nsewdrag").first.bounding_box()


def pixel(page, x, y, plot="main-plot"):
    """Where a point of the data is on the screen, by Plotly's own conversion."""
    script = """([plot, x, y]) => {
        const graph = bandviz.plot.graph(plot), {left, top} = graph.getBoundingClientRect();
        const [across, up] = ["x", "y"].map(bandviz.plot.geometry(graph).axis);
        return [left + across.offset + across.toPixel(x), top + up.offset + up.toPixel(y)];
    }"""
    wait_for_fit(page, plot)
    return page.evaluate(script, [plot, x, y])


def type_value(page, key, value):
    box = page.locator(f"#value-{key}")
    box.fill(str(value))
    box.press("Enter")
    settle(page)


def choose(page, key, value):
    page.select_option(f"#value-{key}", value)
    settle(page)


def count(page, at_least=0):
    """The counter's (reps, hits), read together once it has reached `at_least`."""
    script = """least => {
        const {reps, hits} = document.getElementById("coverage").dataset;
        window.countAwaited = +reps < least;
        return !countAwaited && [+reps, +hits];
    }"""
    return tuple(page.wait_for_function(script, arg=at_least, polling=30).json_value())


def trace(page, name, plot="main-plot"):
    """The x and y of the drawn trace with this name, or None."""
    script = """([plot, name]) => {
        const found = bandviz.plot.graph(plot)._fullData.find((trace) => trace.name === name);
        return found ? {x: [...found.x], y: [...found.y]} : null;
    }"""
    return page.evaluate(script, [plot, name])


def drag(page, key, start, end, seconds):
    """Drag a slider steadily between two shares of its track."""
    box = page.locator(f"#control-{key} [role=slider]").bounding_box()
    height = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + start * box["width"], height)
    page.mouse.down()
    began, done = time.monotonic(), 0
    while done < 1:
        time.sleep(1 / 120)
        done = min((time.monotonic() - began) / seconds, 1)
        page.mouse.move(box["x"] + (start + (end - start) * done) * box["width"], height)
    page.mouse.up()


def add_latency(page, seconds):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions | {"latency": 1000 * seconds})


def assert_fills_screen(page):
    """Nothing scrolls or is cut off, and the plot has a good part of the screen."""
    page.wait_for_function(
        """() => {
            const fits = (node) => node.scrollHeight <= node.clientHeight + 1
                && node.scrollWidth <= node.clientWidth + 1;
            const parts = document.querySelectorAll("html, #step-words, .centre, .beside");
            const {width, height} = document.getElementById("main-plot").getBoundingClientRect();
            const large = height > 0.35 * innerHeight && width > 0.4 * innerWidth;
            return large && [...parts].every(fits);
        }""",
        timeout=5000,
    )


def save(page, item, subject=None):
    """The file that an item of the Save menu gives."""
    page.click("#save")
    if subject:
        page.click(f"#save-subject-{subject}")
    with page.expect_download() as download:
        page.click(f"#save-{item}")
    return download.value.path().read_bytes()
