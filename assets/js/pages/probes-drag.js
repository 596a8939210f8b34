// Turns a drag across the Probes plot into settings, while the pointer is still moving.
bandviz.probeDrag = (host, signal) => {
  const { scene } = bandviz;
  // A shorter movement is a click.
  const LEAST_PIXELS = 5;
  const DAY = 86400000;
  let geometry = null;
  let drag = null;
  // The list as it stood after the first block of a difference.
  let halfDifference = null;

  const items = (key) => scene.get(key).split(",").map((item) => item.trim()).filter(Boolean);

  /** The x under a pointer, in the data's own numbers, or in decades on a logarithmic axis. */
  function xAt(clientX) {
    const { left, width } = host.querySelector(".nsewdrag").getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (clientX - left) / width));
    return geometry.axis[0] + share * (geometry.axis[1] - geometry.axis[0]);
  }

  /** `x` with no more digits than a hand can mean. */
  function written(x) {
    const span = geometry.axis[1] - geometry.axis[0];
    if (geometry.log) return String(Number((10 ** x).toPrecision(Math.max(2, Math.ceil(2 - Math.log10(span))))));
    if (geometry.daily) return new Date(Math.round(x) * DAY).toISOString().slice(0, 10);
    if (geometry.dates) return new Date(x * DAY).toISOString().slice(0, span > 200 ? 10 : span > 0.01 ? 19 : 23);
    const step = 10 ** Math.floor(Math.log10(span / 200));
    return String(Number((Math.round(x / step) * step).toPrecision(15)));
  }

  function placeBox(low, high) {
    const [first, last] = geometry.design;
    const share = (length, least) => Math.min(1, Math.max(least, Number((length / (last - first)).toFixed(3))));
    scene.update({ boxcar: share(high - low, 0.001), boxcar_at: share((low + high) / 2 - first, 0) });
  }

  const listKey = (tool) => ({ peaks: "windows", troughs: "troughs" })[tool] ?? "probes";

  /** Rewrite one block of one item of the list, and leave the others as they were typed. */
  function rewrite({ number, part, span }) {
    if (scene.get("tool") === "boxcar") return placeBox(...span);
    const key = listKey(scene.get("tool"));
    const list = items(key).map((item) => item.split(/\s+minus\s+/i));
    list[number - 1][part] = span.map(written).join(" to ");
    return scene.update({ [key]: list.map((blocks) => blocks.join(" minus ")).join(", "), focus: number });
  }

  const grips = bandviz.probeGrips(signal, { xAt, write: rewrite });

  function showGrips({ meta }) {
    const [tool, [first, last]] = [scene.get("tool"), geometry.design];
    if (tool === "boxcar") {
      const span = [-0.5, 0.5].map((side) => first + (last - first) * (scene.get("boxcar_at") + side * scene.get("boxcar")));
      grips.show([{ name: "The box", span }], geometry.axis);
    } else if (!meta?.probes) grips.show([], geometry.axis);
    // A reply to an earlier list would pull a grip back.
    else if (meta.asked === scene.get(listKey(tool))) grips.show(meta.probes, geometry.axis);
  }

  /** What a drag from `low` to `high` does, given the lists as they stand when it starts. */
  function begin(tool) {
    if (tool === "boxcar") return placeBox;
    const key = listKey(tool);
    const earlier = items(key);
    const subtracting = tool === "difference" && halfDifference === scene.get(key);
    const lead = subtracting ? `${earlier.pop()} minus ` : "";
    if (earlier.length >= geometry.most[key]) {
      const text = `The list holds at most ${geometry.most[key]} ${key}: remove one first.`;
      return () => bandviz.notices.show("probe-list", text, { seconds: 4 });
    }
    return (low, high) => {
      const list = [...earlier, `${lead}${written(low)} to ${written(high)}`].join(", ");
      halfDifference = tool === "difference" && !subtracting ? list : null;
      scene.update({ [key]: list, focus: null });
    };
  }

  const listen = (target, name, handler) => target.addEventListener(name, handler, { signal });
  listen(host, "pointerdown", ({ button, target, clientX }) => {
    const onPlot = target.closest(".plot-graph") && !target.closest(".modebar") && !grips.held();
    if (button === 0 && onPlot && geometry && scene.get("tool") !== "models") drag = { from: clientX };
  });
  listen(document, "pointermove", ({ clientX }) => {
    if (!drag || bandviz.touch.mayScroll() || (!drag.act && Math.abs(clientX - drag.from) < LEAST_PIXELS)) return;
    drag.act ??= begin(scene.get("tool"));
    drag.act(xAt(Math.min(drag.from, clientX)), xAt(Math.max(drag.from, clientX)));
  });
  for (const name of ["pointerup", "pointercancel"]) listen(document, name, () => (drag = null));
  bandviz.on("view", ({ reply }) => {
    if (!reply.data.geometry) return;
    geometry = reply.data.geometry;
    showGrips(reply.figures["main-plot"].layout);
  }, signal);
};
