// While a picture changes, the data are drawn as a few paths: Plotly's element for each marker is half its time.
bandviz.dots = (() => {
  // Neighbours go in different paths, so that overlaps darken as markers do.
  const PATHS = 4;

  function withoutMarkers(trace) {
    const plain = trace.meta?.role === "data" && trace.mode === "markers" && !trace.error_y;
    return plain ? { ...trace, mode: "none", meta: { ...trace.meta, dots: trace.marker } } : trace;
  }

  function draw(graph) {
    for (const old of graph.querySelectorAll("path.dots")) old.remove();
    for (const group of graph.querySelectorAll(".scatterlayer > .trace")) {
      const points = group.__data__;
      const { meta, xaxis, yaxis } = points[0].trace;
      if (!meta?.dots) continue;
      const [across, up] = [xaxis, yaxis].map(bandviz.plot.geometry(graph).axis);
      const moves = points.map(({ x, y }) => `M${across.calculatedToPixel(x)},${up.calculatedToPixel(y)}h0`);
      for (let share = 0; share < PATHS; share++) {
        const path = document.createElementNS(group.namespaceURI, "path");
        path.setAttribute("class", "dots");
        path.setAttribute("d", moves.filter((_, index) => index % PATHS === share).join(""));
        Object.assign(path.style, { stroke: meta.dots.color, strokeWidth: meta.dots.size, strokeLinecap: "round" });
        group.append(path);
      }
    }
  }

  return { withoutMarkers, draw };
})();
