// Downloads of what is on show: the set as CSV or as Python, and the figure.
bandviz.saving = (() => {
  const { element, download } = bandviz;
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

  const FIGURE = {
    svg: ["Figure as SVG", () => image("svg")],
    png: ["Figure as PNG", () => image("png")],
    html: ["Figure as HTML", async () => download("bandviz.html", (await post("figure", { figure: shownFigure(), html: true })).content, "text/html")],
  };
  const SET = {
    csv: ["Numbers as CSV", async () => download("bandviz.csv", (await post("table")).content, "text/csv")],
    python: ["Copy as Python", python],
  };

  function menu() {
    const offered = bandviz.byId("source-picker").classList.contains("with-set") ? { ...FIGURE, ...SET } : FIGURE;
    const items = Object.entries(offered).map(([kind, [label, save]]) => {
      const item = element("button", { type: "button", class: "dropdown-item", id: `save-${kind}` }, label);
      item.onclick = () => {
        details.open = false;
        save().catch((error) => bandviz.notices.show("save", error.message, { seconds: 8 }));
      };
      return item;
    });
    const summary = element("summary", { class: "btn btn-sm btn-quiet", id: "save" }, bandviz.icon("download"), "Save");
    const details = element("details", { id: "save-menu" }, summary, element("div", { class: "dropdown-menu show" }, ...items));
    details.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      details.open = false;
      summary.focus();
    });
    return details;
  }

  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest?.("#save-menu")) bandviz.byId("save-menu")?.removeAttribute("open");
  });

  return { menu };
})();
