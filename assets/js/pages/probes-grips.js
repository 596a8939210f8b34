// A grip over each probe's stretch of x, which moves at once while the plot follows.
// `xAt(clientX)` reads the axis; `write(probe)` puts a probe's new `span` into the scene.
bandviz.probeGrips = (signal, { xAt, write }) => {
  const { element } = bandviz;
  // As shares of the axis: one press of an arrow key, and the narrowest probe.
  const STEP = 0.01;
  const NARROWEST = 0.005;
  // A shorter movement is a click.
  const LEAST_PIXELS = 3;
  // How far each key moves the two ends.
  const KEYS = { ArrowLeft: [-1, -1], ArrowRight: [1, 1], ArrowUp: [-1, 1], ArrowDown: [1, -1] };
  const WITH_SHIFT = { ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const ENDS_MOVED = { start: [1, 0], end: [0, 1] };
  const HELP = "Left and right arrows move it. Up widens it, and down narrows it.";

  const layer = element("div", { id: "probe-grips", "data-drags": "" });
  let graph = null;
  let axis = null;
  let probes = [];
  let drag = null;

  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
  const indexOf = (node) => [...layer.children].indexOf(node.closest(".probe-grip"));

  function place() {
    if (!graph || !axis) return;
    const { left, top, width, height } = graph.querySelector(".nsewdrag").getBoundingClientRect();
    const corner = graph.getBoundingClientRect();
    for (const [side, pixels] of Object.entries({ left: left - corner.left, top: top - corner.top, width, height })) layer.style[side] = `${pixels}px`;
    while (layer.children.length > probes.length) layer.lastChild.remove();
    while (layer.children.length < probes.length) {
      const ends = Object.keys(ENDS_MOVED).map((end) => element("span", { "data-end": end }));
      layer.append(element("button", { type: "button", class: "probe-grip", "aria-description": HELP }, ...ends));
    }
    probes.forEach(({ name, span }, index) => {
      const [from, to] = span.map((x) => clamp((x - axis[0]) / (axis[1] - axis[0]), 0, 1));
      const grip = layer.children[index];
      // A probe within a wider one must stay in reach.
      Object.assign(grip.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%`, zIndex: Math.round(100 * (1 - to + from)) });
      grip.ariaLabel = name;
      grip.hidden = from === to;
    });
  }

  /** Move the ends of `span` by these distances. It stays on the axis, and never turns over. */
  function move(index, span, [first, second]) {
    const [from, to] = span.map((x) => clamp(x, ...axis));
    const least = NARROWEST * (axis[1] - axis[0]);
    if (first === second) {
      const shift = clamp(first, axis[0] - from, axis[1] - to);
      probes[index].span = [from + shift, to + shift];
    } else {
      const start = first ? clamp(from + first, axis[0], to - least) : from;
      probes[index].span = [start, second ? clamp(to + second, start + least, axis[1]) : to];
    }
    write(probes[index]);
    place();
  }

  const handlers = {
    pointerdown(event) {
      // With Shift, a drag lays a new probe over this one.
      if (event.button !== 0 || event.shiftKey) return;
      const index = indexOf(event.target);
      drag = { index, span: probes[index].span, from: event.clientX, ends: ENDS_MOVED[event.target.dataset.end] ?? [1, 1] };
      event.target.setPointerCapture(event.pointerId);
    },
    pointermove({ clientX }) {
      if (!drag || bandviz.touch.mayScroll() || (!drag.moved && Math.abs(clientX - drag.from) < LEAST_PIXELS)) return;
      drag.moved = true;
      move(drag.index, drag.span, drag.ends.map((moves) => moves * (xAt(clientX) - xAt(drag.from))));
    },
    lostpointercapture() {
      drag = null;
    },
    keydown(event) {
      const steps = (event.shiftKey ? WITH_SHIFT : KEYS)[event.key];
      if (!steps || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      const index = indexOf(event.target);
      move(index, probes[index].span, steps.map((step) => step * STEP * (axis[1] - axis[0])));
    },
  };
  for (const [name, handler] of Object.entries(handlers)) layer.addEventListener(name, handler);
  bandviz.on("plot", (plot) => {
    if (plot.id !== "main-plot") return;
    graph = plot.graph;
    graph.append(layer);
    graph.on("plotly_afterplot", place);
  }, signal);

  return {
    held: () => drag !== null,
    /** Each probe has a `name` and a `span` on an x axis with these ends. */
    show(shown, ends) {
      [probes, axis] = [shown, ends];
      place();
    },
  };
};
