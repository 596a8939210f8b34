"""Driving the dashboard as a user does."""


def settle(page):
    """Wait until the page is open and shows the current scene."""
    page.wait_for_function(
        "window.bandviz?.pages.ready() && !bandviz.view.busy()", polling=30, timeout=60_000
    )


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
        return +reps >= least && [+reps, +hits];
    }"""
    return tuple(page.wait_for_function(script, arg=at_least, polling=30).json_value())


def trace(page, name, plot="main-plot"):
    """The x and y of the drawn trace with this name, or None."""
    script = """([plot, name]) => {
        const found = bandviz.plot.graph(plot)._fullData.find((trace) => trace.name === name);
        return found ? {x: [...found.x], y: [...found.y]} : null;
    }"""
    return page.evaluate(script, [plot, name])
