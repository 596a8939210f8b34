// On the Catalog plot, a drag places the claim, and a click moves the cone or the tent.
bandviz.catalogGestures = (host, signal) => {
  const { scene } = bandviz;
  // A shorter movement is a click.
  const LEAST_PIXELS = 6;
  // A value is rounded as far as it can be without moving further than this.
  const NEAR_PIXELS = 3;
  const DATE_LENGTHS = [10, 16, 19];
  const guide = bandviz.element("div", { id: "catalog-guide", hidden: "" });
  // The latest reply's ends of the data, and the settings that do not act.
  let shown = null;
  let start = null;

  const graph = () => bandviz.plot.graph(host.id);
  const acts = (key) => !(key in shown.inactive);

  function pointOf({ clientX, clientY }) {
    const { left, top } = graph().getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** The shortest number or date that lies at this point of an axis, and between any `ends`. */
  function valueAt(name, point, ends) {
    const axis = bandviz.plot.geometry(graph()).axis(name);
    const [low, high] = ends?.map((end) => axis.toPixel(end)) ?? [-Infinity, Infinity];
    const pixel = Math.min(high, Math.max(low, point[name] - axis.offset));
    const exact = axis.toValue(pixel);
    const rounded = typeof exact === "string"
      ? DATE_LENGTHS.map((length) => exact.slice(0, length))
      : [0, ...Array.from({ length: 14 }, (_, digits) => Number(exact.toPrecision(digits + 1)))];
    const fits = (at) => Math.abs(at - pixel) <= NEAR_PIXELS && low <= at && at <= high;
    // Plotly rounds a pixel, so a value just beyond an end can seem to lie on it.
    const inside = (value) => !ends || typeof value === "string" || (ends[0] <= value && value <= ends[1]);
    return rounded.find((value) => fits(axis.toPixel(value)) && inside(value)) ?? exact;
  }

  const placeAt = (point) => String(valueAt("x", point, shown.extent));

  function placeClaim(from, to) {
    const kind = acts("claim") ? scene.get("claim").replace("none", "higher") : null;
    // A line that is drawn upwards says that f is higher at its end. A peak's window runs rightwards.
    const swap = kind === "higher" ? to.y < from.y - LEAST_PIXELS : to.x < from.x;
    const [here, there] = swap ? [to, from] : [from, to];
    const changes = { x_from: placeAt(here), x_to: placeAt(there) };
    if (kind) changes.claim = kind;
    if (kind?.endsWith("where")) changes.claim_value = valueAt("y", from);
    scene.update(changes);
  }

  function onMove(event) {
    if (!start || bandviz.touch.mayScroll()) return;
    const { x, y } = pointOf(event);
    const [across, down] = [x - start.x, scene.get("claim").endsWith("where") ? 0 : y - start.y];
    guide.hidden = Math.abs(across) < LEAST_PIXELS;
    guide.style.cssText = `left: ${start.x}px; top: ${start.y}px; width: ${Math.hypot(across, down)}px; rotate: ${Math.atan2(down, across)}rad`;
  }

  function onRelease(event) {
    const [from, to, dragged] = [start, start && pointOf(event), !guide.hidden];
    [start, guide.hidden] = [null, true];
    if (!from || event.type === "pointercancel") return;
    if (dragged) placeClaim(from, to);
    else if (acts("mark_at") && !scene.get("tent") && Math.abs(to.y - from.y) < LEAST_PIXELS) scene.update({ mark_at: placeAt(from) });
  }

  function onPress(event) {
    const zooming = graph()?.layout.dragmode;
    if (event.button || !shown || zooming || !event.target.closest(".nsewdrag")) return;
    graph().append(guide);
    start = pointOf(event);
  }

  host.addEventListener("pointerdown", onPress, { signal });
  document.addEventListener("pointermove", onMove, { signal });
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, onRelease, { signal });
  return ({ data, inactive }) => {
    shown = { extent: data.extent, inactive };
  };
};
