// Downloads of what is on show: the set as CSV or as Python, and the figure.
(() => {
  const { download } = bandviz;
  const post = async (name, fields) => (await bandviz.api.post(name, fields)).data;

  /** The main plot as it is now, zoom and all, without Plotly's private fields. */
  function shownFigure() {
    const graph = bandviz.plot.graph("main-plot");
    if (!graph || bandviz.byId("page").classList.contains("stale")) {
      throw new bandviz.api.Refusal("These settings give no figure to save.");
    }
    const plain = (key, value) => (key.startsWith("_") ? undefined : ArrayBuffer.isView(value) ? [...value] : value);
    return JSON.parse(JSON.stringify({ data: graph.data.map(bandviz.dots.withMarkers), layout: graph.layout }, plain));
  }

  async function image(format) {
    const { figure, size, scale } = await post("figure", { figure: shownFigure() });
    const address = await Plotly.toImage(figure, { format, ...size, scale: format === "png" ? scale : 1 });
    download(`bandviz.${format}`, await (await fetch(address)).blob());
  }

  async function python() {
    const upload = bandviz.source.current();
    const { content } = await post("python", upload ? { reading: upload.reading, ...upload.origin } : {});
    try {
      await navigator.clipboard.writeText(content);
      bandviz.notices.show("save", "The Python code is copied.", { kind: "info", seconds: 3 });
    } catch {
      // A page served over plain HTTP has no clipboard.
      download("bandviz_fit.py", content, "text/x-python");
    }
  }

  const SAVES = {
    "save-svg": () => image("svg"),
    "save-png": () => image("png"),
    "save-html": async () => download("bandviz.html", (await post("figure", { figure: shownFigure(), html: true })).content, "text/html"),
    "save-csv": async () => download("bandviz.csv", (await post("table")).content, "text/csv"),
    "save-answers": async () => download("bandviz-answers.csv", (await post("answers")).content, "text/csv"),
    "save-python": python,
  };

  document.addEventListener("click", ({ target }) => {
    SAVES[target.id]?.().catch((error) => bandviz.notices.show("save", error.message, { seconds: 8 }));
  });
})();
