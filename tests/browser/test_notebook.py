"""A notebook in a real kernel: its results show, and its dashboard works in the browser."""

import re
from urllib.parse import urlsplit

import nbformat
import pytest
from nbclient import NotebookClient

import bandviz

CELLS = [
    """
import bandviz, numpy as np, pandas as pd
from threadpoolctl import threadpool_info
frame = pd.DataFrame({"year": np.arange(60.0), "flow": np.sin(np.arange(60) ** 1.5)})

@bandviz.register
def strip(x, y, margin=4.0):
    return y - margin, y + margin

threads = threadpool_info()
bandviz.fit(data=frame, x="year", y="flow")
""",
    """
bandviz.explore(data=frame, x="year", y="flow", set="strip", margin=2)
assert threadpool_info() == threads
""",
]


@pytest.fixture
def outputs():
    """Each cell's output, while the kernel still runs."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    client = NotebookClient(notebook, timeout=120)
    with client.setup_kernel():
        yield [client.execute_cell(cell, k).outputs[-1] for k, cell in enumerate(notebook.cells)]


def test_a_result_shows_itself_and_the_dashboard_opens_on_the_callers_data(outputs, browser):
    figure, frame = (output.data for output in outputs)
    assert figure["application/vnd.plotly.v1+json"]["layout"]["xaxis"]["title"]["text"] == "year"
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(urlsplit(request.url).hostname))
    page.set_content(frame["text/html"])
    address = re.search(r'src="(.*?)"', frame["text/html"])[1]
    dashboard = page.frames[1]
    dashboard.wait_for_function("window.bandviz?.plot?.graph('main-plot')?._fullData?.length")
    drawn = dashboard.evaluate("""() => {
        const { _fullData, layout } = bandviz.plot.graph("main-plot");
        const [data, band] = ["data", "band"].map((name) => _fullData.find((t) => t.name === name));
        return [layout.yaxis.title.text, data.y.length, Math.max(...band.y) - Math.max(...data.y)];
    }""")
    assert drawn == ["flow", 60, pytest.approx(2, abs=1e-5)]
    assert set(asked) == {"127.0.0.1"}
    assert page.request.get(f"http://{urlsplit(address).netloc}/").status == 404
    page.close()


def test_a_wrong_page_is_refused_before_anything_is_served():
    with pytest.raises(bandviz.InputError, match="page must be one of explore"):
        bandviz.explore(page="nowhere")
