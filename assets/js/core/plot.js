// Draws figures: coloured words in place of a legend, still axes, and the user's zoom kept.
bandviz.plot = (() => {
  const { element } = bandviz;
  const REST = 700;
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
  const states = new WeakMap();
  // The ends of the main plot's x and y axes, while the user or the link has zoomed it.
  let zoom = null;
  // Whether a slider's play holds the main plot's y axis.
  let held = false;
  const isMain = (host) => host.classList.contains("main");
  const resizer = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const { width, height } = geometry(target) ?? contentRect;
      const moved = Math.abs(width - contentRect.width) + Math.abs(height - contentRect.height) > 1;
      if (moved && contentRect.width && contentRect.height) Plotly.Plots.resize(target);
    }
  });

  /**
   * Where Plotly has put things, in pixels; null before the first draw. It has no public way to
   * say, so this function alone reads its private layout. An axis counts from its own `offset`.
   */
  function geometry(graph) {
    const layout = graph._fullLayout;
    if (!layout) return null;
    function axis(id) {
      const { _offset, d2p, p2d, c2p } = layout[id.replace(/^./, "$&axis")];
      return { offset: _offset, toPixel: d2p, toValue: p2d, calculatedToPixel: c2p };
    }
    return { width: layout.width, height: layout.height, top: layout._size.t, innerHeight: layout._size.h, axis };
  }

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
      const name = trace.meta.label ?? trace.name;
      return element("span", { class: classes }, bandviz.terms?.label(name) ?? name);
    });
    for (const old of state.key.querySelectorAll(":scope > span")) old.remove();
    state.key.prepend(...words);
  }

  /** The y range to use: the last one, unless the picture has outgrown it or shrunk well inside. */
  function heldRange(state, [low, high]) {
    if (!state.range) return [low, high];
    if (zoom || held || bandviz.controls?.dragging()) return state.range;
    return fitsIn(state.range, low, high) && high - low > 0.6 * (state.range[1] - state.range[0]) ? state.range : [low, high];
  }

  function fitsIn([heldLow, heldHigh], low, high) {
    const slack = 0.08 * (heldHigh - heldLow);
    return low > heldLow - slack && high < heldHigh + slack;
  }

  /** All of a figure but its traces' x and y; null if those decide the axes, or cannot just move. */
  function frameOf(traces, layout) {
    if (!layout.xaxis?.range || !layout.yaxis?.range || traces.some(({ type }) => type !== "scatter")) return null;
    return JSON.stringify([layout, traces.map((trace) => ({ ...trace, x: 0, y: 0 }))]);
  }

  /** Change these traces and lay nothing else out again, which saves two thirds of the time. */
  async function move(state, data, traces) {
    // Plotly has drawn by the next screen refresh, but reports it later still. If the next move
    // comes first, it rejects this one without a reason.
    if (data.length) Plotly.animate(state.graph, { data, traces }, AT_ONCE).catch((error) => error && reportError(error));
    await (state.shifting = bandviz.nextFrame());
    state.shifting = null;
  }

  const yTitle = ({ layout }) => layout.yaxis?.title?.text;

  /** Hold the main plot's y axis until `release()`: as it is, unless one of `ranges` needs more room. */
  function hold(ranges) {
    held = true;
    const state = states.get(bandviz.byId("main-plot"));
    if (!state?.range || !ranges.length) return;
    const [low, high] = [Math.min(...ranges.flat()), Math.max(...ranges.flat())];
    if (!fitsIn(state.range, low, high)) state.range = [low, high];
  }

  /** The numbers of one of a figure's arrays, which may be in Plotly's binary form. */
  function numbers(array) {
    if (!array.bdata) return array;
    const { buffer } = Uint8Array.from(atob(array.bdata), (character) => character.charCodeAt(0));
    return array.dtype === "f4" ? new Float32Array(buffer) : new Float64Array(buffer);
  }

  /** Draw into the place made by `parts.plot`. Plots of class "main" hold their y axis still. */
  async function draw(id, figure, settled = false) {
    const host = bandviz.byId(id);
    if (!host) return;
    const state = states.get(host) ?? prepare(host);
    const first = !state.figure;
    // A range or a zoom of one quantity means nothing for another.
    if (!first && isMain(host) && yTitle(figure) !== yTitle(state.figure)) forget(host);
    state.figure = figure;
    drawKey(state, figure.data);
    // Plotly writes into the traces, arrays and layout that it is given, so it only ever gets copies.
    const { data: traces, layout } = structuredClone(figure);
    layout.uirevision ??= `view ${state.revision}`;
    // A swipe scrolls the page. The toolbar's Zoom still works for a finger.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    if (isMain(host) && layout.yaxis?.range) {
      state.range = heldRange(state, layout.yaxis.range);
      layout.yaxis.range = [...state.range];
      // The first draw is of the whole, which Plotly's own reset returns to.
      if (zoom && !first) [layout.xaxis.range, layout.yaxis.range] = [zoom.slice(0, 2), zoom.slice(2)];
    }
    host.style.setProperty("--answer-height", layout.meta?.answerHeight ?? "0px");
    state.dragged = Boolean(bandviz.controls?.dragging());
    const data = first || settled ? traces : traces.map(bandviz.dots.withoutMarkers);
    clearTimeout(state.settling);
    const settles = data.some((trace) => trace.meta?.dots);
    if (settles) settleLater(host, state);
    // A shift that is still queued would land on top of this figure.
    if (state.shifting) await state.shifting;
    if (states.get(host) !== state) return;
    const [frameBefore, frame] = [state.frame, frameOf(traces, layout)];
    state.frame = frame;
    // The full draw that follows at rest makes this shortcut safe.
    if (settles && frame && frame === frameBefore && !document.hidden) {
      // Plotly draws straight after this event, but does not announce it as it does other draws.
      state.graph.once("plotly_transitioning", () => queueMicrotask(() => state.graph.emit("plotly_afterplot")));
      return move(state, data, [...data.keys()]);
    }
    await Plotly.react(state.graph, data, layout, bandviz.config.plot);
    if (!first) return;
    state.graph.on("plotly_afterplot", () => bandviz.dots.draw(state.graph));
    if (isMain(host)) followZoom(host, state.graph);
    state.graph.on("plotly_doubleclick", () => setTimeout(() => refit(host)));
    bandviz.emit("plot", { id, graph: state.graph });
    if (zoom && isMain(host)) await draw(id, state.figure);
  }

  /**
   * Draw a figure that differs from the one on show only in its traces' x and y and its
   * annotations' opacity.
   */
  async function shift(id, figure) {
    const state = states.get(bandviz.byId(id));
    const before = state.figure;
    // A redraw, after a rest or a double click, must be of this figure.
    [state.figure, state.frame] = [figure, null];
    figure.layout.annotations.forEach(({ opacity }, index) => {
      if (opacity === before.layout.annotations[index].opacity) return;
      Plotly.relayout(state.graph, `annotations[${index}].opacity`, opacity);
    });
    const points = ({ x, y }) => JSON.stringify({ x, y });
    const traces = [...figure.data.keys()].filter((index) => points(figure.data[index]) !== points(before.data[index]));
    const data = traces.map((index) => JSON.parse(points(figure.data[index])));
    await move(state, data, traces);
  }

  /** Bring back Plotly's own markers, which its camera needs, once the picture and the hand rest. */
  function settleLater(host, state) {
    state.settling = setTimeout(() => {
      if (states.get(host) !== state) return;
      if (document.querySelector("body:active")) settleLater(host, state);
      else draw(host.id, state.figure, true);
    }, REST);
  }

  function setZoom(ends) {
    if (!zoom && !ends) return;
    zoom = ends;
    const short = (end) => (typeof end === "number" ? Number(end.toPrecision(7)) : end);
    bandviz.emit("zoom", ends?.map(short).join() ?? "");
  }

  function followZoom(host, graph) {
    let dragged = false;
    graph.on("plotly_relayouting", () => (dragged = true));
    graph.on("plotly_relayout", (change) => {
      if (!Object.keys(change).some((key) => /^[xy]axis\.(auto)?range/.test(key))) return;
      // Without a drag, it is the toolbar's reset.
      if (dragged) setZoom([...graph.layout.xaxis.range, ...graph.layout.yaxis.range]);
      else setTimeout(() => refit(host));
      dragged = false;
    });
  }

  /** A link's "x0,x1,y0,y1", where x may be a date; null for anything else. */
  function readZoom(text = "") {
    const ends = text.split(",").map((end) => (/^\d{4}-\d\d/.test(end) ? end : parseFloat(end)));
    return ends.length === 4 && ends.every((end) => typeof end === "string" || isFinite(end)) ? ends : null;
  }

  function forget(host) {
    const state = states.get(host);
    if (state && isMain(host)) setZoom(null);
    if (state) Object.assign(state, { range: null, revision: state.revision + 1 });
    return state;
  }

  function refit(host) {
    const state = forget(host);
    if (state?.figure) draw(host.id, state.figure);
  }

  const hosts = () => [...document.querySelectorAll(".plot")].filter((host) => states.has(host));

  bandviz.on("drag-end", () => {
    // The axes may now refit.
    for (const host of hosts()) if (states.get(host).dragged) draw(host.id, states.get(host).figure);
  });
  bandviz.on("open", (page) => (zoom = readZoom(page.zoom)));
  bandviz.on("source", () => hosts().forEach(forget));
  bandviz.on("scene", ({ keys }) => ["truth", "log_x"].some((key) => keys.includes(key)) && hosts().forEach(forget));
  bandviz.on("scene", ({ keys }) => {
    // Another set may be far narrower than the axis that was held for the last one.
    if (keys.includes("set") && !zoom) for (const host of hosts()) states.get(host).range = null;
  });
  bandviz.on("leave", () => {
    for (const host of hosts()) {
      resizer.unobserve(states.get(host).graph);
      Plotly.purge(states.get(host).graph);
      states.delete(host);
    }
  });

  return { draw, shift, geometry, numbers, hold, release: () => (held = false), figure: (id) => states.get(bandviz.byId(id))?.figure, graph: (id) => states.get(bandviz.byId(id))?.graph, forget: (id) => forget(bandviz.byId(id)) };
})();
