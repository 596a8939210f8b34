// The sets that the counter has judged, as faint traces behind Explore's plot, and the plot's two switches.
bandviz.pages.register("explore", (signal) => {
  const { byId, element, scene } = bandviz;
  const KEPT = 36;
  // As many as the server puts in one reply.
  const AT_ONCE = 4;
  const PAUSE = 120;
  // Traces rest this many times as long as they took, so that a slow set's count keeps its pace.
  const REST = 4;
  // After a sign of a crowd, no traces are asked for in this many milliseconds.
  const AFTER_CROWD = 5000;
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  // A layer of its own is painted without the plot, and costs Plotly nothing.
  const layer = Object.assign(svg("svg"), { id: "traces", ariaHidden: "true" });
  const switches = element("div", { class: "plot-switches" });
  const scheduler = new bandviz.Scheduler(signal);
  // By replicate: the server's trace, and once it is drawn its `group`.
  const traces = new Map();
  let graph = null;
  let placedOn = "";
  let count = { reps: 0, running: false };
  let crowdedUntil = 0;
  let refused = false;

  const simulated = () => !bandviz.source.current() && scene.get("reveal");
  const wanted = () => simulated() && scene.get("watch") && !refused;

  /** The last replicates that were counted and have no trace, the newest first. */
  function missing() {
    // With reduced motion the first traces stay until the count stops.
    const last = reducedMotion.matches && count.running ? Math.min(count.reps, KEPT) : count.reps;
    if (last < count.reps && traces.size === KEPT) return [];
    const recent = Array.from({ length: Math.min(last, KEPT) }, (_, index) => last - 1 - index);
    return recent.filter((replicate) => !traces.has(replicate));
  }

  function drawn({ replicate, covered, x, lines, misses }, [across, up]) {
    const at = (left, height) => `${across.toPixel(left).toFixed(2)},${up.toPixel(height).toFixed(2)}`;
    const xs = bandviz.plot.numbers(x);
    const paths = lines.map((line) => `M${Array.from(bandviz.plot.numbers(line), (y, index) => at(xs[index], y)).join(" ")}`);
    const [group, edges, crosses] = ["g", "path", "path"].map(svg);
    group.dataset.replicate = replicate;
    group.setAttribute("class", `${covered ? "covered" : "missed"} ${lines.length === 1 ? "of-ball" : ""}`);
    edges.setAttribute("d", paths.join(""));
    const arm = bandviz.theme.look().large ? 6 : 4;
    crosses.setAttribute("d", misses.map((miss) => `M${at(...miss)}m${-arm},${-arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`).join(""));
    crosses.setAttribute("class", "crosses");
    group.append(edges, crosses);
    return group;
  }

  function place() {
    if (!graph || !traces.size) return;
    const { axis, innerHeight } = bandviz.plot.geometry(graph);
    const axes = ["x", "y"].map(axis);
    const { xaxis, yaxis } = graph.layout;
    const box = { left: axes[0].offset, top: axes[1].offset, width: axes[0].toPixel(xaxis.range[1]), height: innerHeight };
    const frame = JSON.stringify([box, xaxis.range, yaxis.range]);
    for (const [side, pixels] of Object.entries(box)) layer.style[side] = `${pixels}px`;
    for (const trace of traces.values()) {
      if (frame !== placedOn || !trace.group) trace.group = drawn(trace, axes);
    }
    placedOn = frame;
    layer.replaceChildren(...[...traces.values()].sort((a, b) => a.replicate - b.replicate).map(({ group }) => group));
  }

  async function gather(alive) {
    const [replicates, began] = [missing().slice(0, AT_ONCE), performance.now()];
    if (!replicates.length) return;
    const reply = await bandviz.counter.inTurn(() => bandviz.api.post("traces", { replicates }, alive));
    if (!alive()) return;
    if (!reply.data.traces.length) {
      crowdedUntil = performance.now() + AFTER_CROWD;
      return 0;
    }
    for (const trace of reply.data.traces) traces.set(trace.replicate, trace);
    for (const old of [...traces.keys()].sort((a, b) => b - a).slice(KEPT)) traces.delete(old);
    if (!reducedMotion.matches || !(missing().length || (count.running && traces.size < KEPT))) place();
    scheduler.hold(Math.max(PAUSE, count.running ? REST * (performance.now() - began) : 0, 1000 * reply.wait));
    return 0;
  }

  function carryOn() {
    if (scheduler.running()) return;
    const sliding = () => bandviz.view.busy() || bandviz.controls.dragging() || bandviz.play.running();
    const ready = () => !document.hidden && !sliding() && performance.now() > crowdedUntil;
    scheduler.run(gather, { wanted, ready }).catch(bandviz.api.onRefusal(() => (refused = true)));
  }

  function clear() {
    // A new hold outlasts the gap between two presses of an arrow key.
    scheduler.hold(2 * PAUSE).stop();
    traces.clear();
    layer.replaceChildren();
    refused = false;
  }

  function showSwitches() {
    switches.hidden = !simulated();
    switches.dataset.shape = bandviz.config.sets[scene.get("set")].shape;
  }

  bandviz.on("count", (latest) => {
    count = latest;
    if (count.crowded) crowdedUntil = performance.now() + AFTER_CROWD;
    if (count.reps) carryOn();
    else clear();
  }, signal);
  bandviz.on("scene", ({ keys }) => {
    showSwitches();
    if (!["less_truth", "watch", "reveal"].some((key) => keys.includes(key))) return;
    clear();
    carryOn();
  }, signal);
  bandviz.on("source", showSwitches, signal);
  bandviz.on("plot", (plot) => {
    if (plot.id !== "main-plot") return;
    graph = plot.graph;
    graph.prepend(layer);
    graph.on("plotly_afterplot", () => layer.firstChild && place());
    // A deck's step may have taken a switch for its own controls.
    const keys = ["watch", "less_truth"].filter((key) => !byId(`control-${key}`));
    switches.append(...keys.map((key) => element("div", { id: `control-${key}`, class: "control form-switch", "data-key": key })));
    byId("main-plot").querySelector(".plot-key").append(switches);
    bandviz.controls.mount();
    showSwitches();
    place();
  }, signal);
});
