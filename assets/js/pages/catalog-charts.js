// The two charts beside the player: they count coverage, mark the current entry, and take clicks.
bandviz.catalogCharts = (signal, onPick) => {
  const CHARTS = ["catalog-sizes", "catalog-coverage"];
  // Entries that are slow to build would otherwise keep a worker busy for minutes.
  const MOST_REQUESTS = 400;
  const pane = bandviz.byId("catalog-charts");
  let values = [];
  let current = 0;

  /** Pixels from the graph's left edge to each entry. */
  function offsets(graph) {
    const axis = bandviz.plot.geometry(graph).axis("x");
    return values.map((value) => axis.offset + axis.toPixel(value));
  }

  // The cursor is no part of the figure, so a frame costs the charts no redraw.
  function placeCursor(id) {
    const graph = bandviz.plot.graph(id);
    const cursor = graph?.querySelector(".catalog-cursor");
    if (!cursor || current >= values.length) return;
    const { top, innerHeight } = bandviz.plot.geometry(graph);
    cursor.style.cssText = `height: ${innerHeight}px; translate: ${offsets(graph)[current]}px ${top}px`;
  }

  bandviz.on("plot", ({ id, graph }) => {
    if (!CHARTS.includes(id)) return;
    graph.append(bandviz.element("div", { class: "catalog-cursor" }));
    graph.on("plotly_afterplot", () => placeCursor(id));
    graph.addEventListener("click", ({ clientX }) => {
      if (bandviz.touch.mayScroll()) return;
      const x = clientX - graph.getBoundingClientRect().left;
      const distances = offsets(graph).map((offset) => Math.abs(offset - x));
      onPick(distances.indexOf(Math.min(...distances)));
    });
  }, signal);

  return {
    mark(index) {
      current = index;
      CHARTS.forEach(placeCursor);
    },
    clear: () => (pane.dataset.state = "waiting"),

    /** Count on from `progress` for as long as `wanted()`. */
    count(summaries, progress, wanted) {
      async function draw(finished, reply) {
        values = summaries.map((summary) => summary.value);
        await bandviz.api.apply(reply);
        if (!wanted()) return;
        CHARTS.forEach(placeCursor);
        pane.dataset.state = finished ? "done" : "counting";
      }
      return bandviz.progress.run("catalog-coverage", progress, { wanted, most: MOST_REQUESTS, fields: () => ({ summaries }), draw });
    },
  };
};
