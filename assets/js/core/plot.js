// Draws figures: coloured words in place of a legend, still axes, and the user's zoom kept.
bandviz.plot = (() => {
  const { element } = bandviz;
  const states = new WeakMap();
  const resizer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const { width, height } = target._fullLayout ?? contentRect;
      const moved = Math.abs(width - contentRect.width) + Math.abs(height - contentRect.height) > 1;
      if (moved && contentRect.width && contentRect.height) Plotly.Plots.resize(target);
    }
  });

  function prepare(host) {
    const key = element("div", { class: "plot-key" });
    const graph = element("div", { class: "plot-graph", role: "group" });
    graph.setAttribute("aria-label", host.dataset.label);
    host.replaceChildren(key, graph);
    resizer.observe(graph);
    states.set(host, { key, graph, revision: 0 });
    return states.get(host);
  }

  function drawKey(state, traces) {
    const entries = traces.filter((trace) => trace.name && trace.meta?.role);
    const signature = entries.map((trace) => trace.name + trace.meta.role).join();
    if (signature === state.signature) return;
    state.signature = signature;
    const words = entries.map((trace) => {
      const shape = trace.fill || trace.type === "heatmap" ? "area" : trace.mode;
      const classes = `role-${trace.meta.role} key-${shape} key-${trace.line?.dash ?? "solid"}`;
      return element("span", { class: classes }, trace.name);
    });
    state.key.replaceChildren(...words);
  }

  /** The y range to use: the last one, unless the picture has outgrown it or shrunk well inside. */
  function heldRange(state, [low, high]) {
    if (!state.range) return [low, high];
    if (state.zoomed || bandviz.controls?.dragging()) return state.range;
    const [heldLow, heldHigh] = state.range;
    const span = heldHigh - heldLow;
    const fits = low > heldLow - 0.08 * span && high < heldHigh + 0.08 * span;
    return fits && high - low > 0.6 * span ? state.range : [low, high];
  }

  /** Draw into the place made by `parts.plot`. Plots of class "main" hold their y axis still. */
  async function draw(id, figure) {
    const host = bandviz.byId(id);
    if (!host) return;
    const state = states.get(host) ?? prepare(host);
    const first = !state.figure;
    state.figure = figure;
    drawKey(state, figure.data);
    // Plotly writes into the layout that it is given.
    const layout = structuredClone(figure.layout);
    layout.uirevision ??= `view ${state.revision}`;
    if (host.classList.contains("main") && layout.yaxis?.range) {
      state.range = heldRange(state, layout.yaxis.range);
      layout.yaxis.range = [...state.range];
    }
    state.hurried = Boolean(bandviz.controls?.dragging());
    const data = state.hurried ? figure.data.map(bandviz.dots.withoutMarkers) : figure.data;
    await Plotly.react(state.graph, data, layout, bandviz.config.plot);
    bandviz.dots.draw(state.graph);
    if (!first) return;
    state.graph.on("plotly_relayouting", () => (state.zoomed = true));
    state.graph.on("plotly_doubleclick", () => setTimeout(() => refit(host)));
    bandviz.emit("plot", { id, graph: state.graph });
  }

  function forget(host) {
    const state = states.get(host);
    if (state) Object.assign(state, { range: null, zoomed: false, revision: state.revision + 1 });
    return state;
  }

  function refit(host) {
    const state = forget(host);
    if (state?.figure) draw(host.id, state.figure);
  }

  const hosts = () => [...document.querySelectorAll(".plot")].filter((host) => states.has(host));

  bandviz.on("drag-end", () => {
    // The axes may now refit, and the markers return.
    for (const host of hosts()) if (states.get(host).hurried) draw(host.id, states.get(host).figure);
  });
  bandviz.on("source", () => hosts().forEach(forget));
  bandviz.on("scene", ({ keys }) => keys.includes("truth") && hosts().forEach(forget));
  bandviz.on("leave", () => {
    for (const host of hosts()) {
      resizer.unobserve(states.get(host).graph);
      Plotly.purge(states.get(host).graph);
      states.delete(host);
    }
  });

  return { draw, graph: (id) => states.get(bandviz.byId(id))?.graph, forget: (id) => forget(bandviz.byId(id)) };
})();
