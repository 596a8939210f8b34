// The handles of a drawn truth: buttons over the plot, which move at once while the plot follows.
// x has `steps` positions, and there are at `most` so many handles.
bandviz.curveHandles = (signal, { steps, most, beforeChange, undo }) => {
  const { element, scene } = bandviz;
  const SVG = "http://www.w3.org/2000/svg";
  const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
  // A shorter movement is a tap, and two taps so close in time remove a handle.
  const LEAST_PIXELS = 3;
  const DOUBLE_TAP = 450;

  // An invisible, thick copy of the curve, which can be pulled anywhere.
  const outline = document.createElementNS(SVG, "svg");
  const line = outline.appendChild(document.createElementNS(SVG, "polyline"));
  outline.ariaHidden = "true";
  const layer = element("div", { id: "handles", "data-drags": "" }, outline);
  const buttons = [];
  let graph = null;
  let curve = null;
  let drag = null;
  let lastTap = {};
  let wantsFocus = false;

  const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
  const axes = () => ["x", "y"].map(bandviz.plot.geometry(graph).axis);
  const yRange = () => graph.layout.yaxis.range;

  function read() {
    const numbers = scene.get("handles").replaceAll("−", "-").match(NUMBER).map(Number);
    const pairs = Array.from({ length: numbers.length / 2 }, (_, index) => numbers.slice(2 * index, 2 * index + 2));
    return pairs.sort(([first], [second]) => first - second);
  }

  const write = (points) => scene.update({ handles: points.map((point) => point.join("_")).join(" ") });

  /** In view, and with no more digits than a hand can mean. */
  function tidyY(y) {
    const [low, high] = yRange();
    const step = 10 ** Math.floor(Math.log10((high - low) / 300));
    return Number((Math.round(clamp(y, low, high) / step) * step).toPrecision(12));
  }

  /** The step of x nearest to `x` that lies between two others; null if there is none. */
  function between(x, left = -1 / steps, right = 1 + 1 / steps) {
    const [first, last] = [Math.round(left * steps) + 1, Math.round(right * steps) - 1];
    return first <= last ? clamp(Math.round(x * steps), first, last) / steps : null;
  }

  /** A handle never passes its neighbours, and one at an end stays there. */
  function move(index, x, y) {
    const points = read();
    const [oldX, oldY] = points[index];
    const slides = x !== oldX && ((index > 0 && index < points.length - 1) || (oldX > 0 && oldX < 1));
    const newX = slides ? between(x, points[index - 1]?.[0], points[index + 1]?.[0]) : null;
    points[index] = [newX ?? oldX, y === oldY ? y : tidyY(y)];
    write(points);
  }

  /** The new handle's index, or null if there is no room for it. */
  function add(x, y) {
    const points = read();
    if (points.length >= most) {
      bandviz.notices.show("handles", `A drawing has at most ${most} handles: remove one first.`, { seconds: 4 });
      return null;
    }
    const index = points.filter(([other]) => other < x).length;
    const newX = between(x, points[index - 1]?.[0], points[index]?.[0]);
    if (newX === null) return null;
    beforeChange();
    points.splice(index, 0, [newX, tidyY(y)]);
    write(points);
    buttons[index].focus({ preventScroll: true });
    return index;
  }

  function remove(index) {
    const points = read();
    if (points.length <= 2) return;
    beforeChange();
    write(points.filter((_, other) => other !== index));
    buttons[Math.max(0, index - 1)].focus({ preventScroll: true });
  }

  function toPixels() {
    const [across, up] = axes();
    return (x, y) => [across.offset + across.toPixel(x), up.offset + up.toPixel(y)];
  }

  /** It has many points, so it waits until the hand lets go. */
  function placeOutline() {
    if (layer.hidden || !graph || !curve || drag) return;
    const pixels = toPixels();
    const [xs, ys] = [curve.x, curve.y].map(bandviz.plot.numbers);
    line.setAttribute("points", Array.from(xs, (x, index) => pixels(x, ys[index]).map(Math.round)).join(" "));
  }

  function place() {
    layer.hidden = scene.get("truth") !== "drawn" || !scene.get("reveal") || scene.get("less_truth") || Boolean(bandviz.source.current());
    if (layer.hidden || !graph) return;
    const points = read();
    const pixels = toPixels();
    const [left, right] = graph.layout.xaxis.range;
    const [low, high] = yRange();
    while (buttons.length < points.length) {
      const attributes = { type: "button", class: "handle", "aria-describedby": "handle-keys" };
      buttons.push(layer.appendChild(element("button", attributes)));
    }
    if (buttons.indexOf(document.activeElement) >= points.length) buttons[points.length - 1].focus();
    for (const spare of buttons.splice(points.length)) spare.remove();
    points.forEach(([x, y], index) => {
      const button = buttons[index];
      button.style.translate = pixels(x, y).map((length) => `${length}px`).join(" ");
      button.dataset.at = `${x}, ${y}`;
      button.ariaLabel = `Handle ${index + 1} of ${points.length}, at x = ${x}, y = ${y}`;
      // The one in hand keeps the focus, even at the edge of a zoom.
      button.hidden = (x < left || x > right || y < low || y > high) && button !== document.activeElement;
    });
    if (wantsFocus) buttons[buttons.length >> 1].focus({ preventScroll: true });
    wantsFocus = false;
  }

  function under({ clientX, clientY }) {
    const { left, top } = graph.getBoundingClientRect();
    const [across, up] = axes();
    return [across.toValue(clientX - left - across.offset), up.toValue(clientY - top - up.offset)];
  }

  /** Of handles that overlap, the nearest is meant. */
  function nearest({ clientX, clientY }) {
    const distances = buttons.map((button) => {
      const { left, top, width, height } = button.getBoundingClientRect();
      return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
    });
    return distances.indexOf(Math.min(...distances));
  }

  const pointer = {
    pointerdown(event) {
      if (event.button !== 0 || !event.isPrimary) return;
      const added = event.target === line;
      const index = added ? add(...under(event)) : nearest(event);
      if (index === null) return;
      // It is held where it was grabbed, so that it does not jump to the pointer.
      const grip = under(event).map((value, axis) => value - read()[index][axis]);
      drag = { index, grip, added, from: event, moved: false };
      layer.setPointerCapture(event.pointerId);
      layer.classList.add("dragging");
      // The words under the plot may gain a line, which must not move the plot under the hand.
      graph.parentElement.style.flex = `0 0 ${graph.parentElement.getBoundingClientRect().height}px`;
      buttons[index].focus({ preventScroll: true });
    },
    pointermove(event) {
      if (event.pointerId !== drag?.from.pointerId) return;
      if (!drag.moved) {
        if (Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) < LEAST_PIXELS) return;
        if (!drag.added) beforeChange();
        drag.moved = true;
      }
      move(drag.index, ...under(event).map((value, axis) => value - drag.grip[axis]));
    },
    lostpointercapture({ target, timeStamp }) {
      if (!drag || target !== layer) return;
      const { index, moved, added } = drag;
      const twice = lastTap.index === index && timeStamp - lastTap.timeStamp < DOUBLE_TAP;
      lastTap = moved || added || twice ? {} : { index, timeStamp };
      drag = null;
      layer.classList.remove("dragging");
      graph.parentElement.style.flex = "";
      if (twice && !moved && !added) remove(index);
      placeOutline();
    },
    // The browser would move the focus to what was pressed.
    mousedown: (event) => event.preventDefault(),
  };

  function onKey(event) {
    const index = buttons.indexOf(event.target);
    const points = read();
    const [x, y] = points[index];
    if (event.ctrlKey || event.metaKey || event.altKey) {
      if (event.key !== "z") return;
      undo();
    } else if (event.key in ARROWS) {
      const [right, up] = ARROWS[event.key];
      const [low, high] = yRange();
      if (!event.repeat) beforeChange();
      move(index, x + right * (event.shiftKey ? 1 / steps : 0.01), y + (up * (high - low)) / (event.shiftKey ? 250 : 40));
    } else if (event.key === "Enter") {
      const [otherX, otherY] = points[index + 1] ?? points[index - 1];
      add((x + otherX) / 2, (y + otherY) / 2);
    } else if (event.key === "Delete" || event.key === "Backspace") remove(index);
    else return;
    event.preventDefault();
  }

  for (const [name, handler] of Object.entries({ ...pointer, keydown: onKey })) layer.addEventListener(name, handler);
  bandviz.on("plot", (drawn) => {
    if (drawn.id !== "main-plot") return;
    graph = drawn.graph;
    graph.append(layer);
    graph.on("plotly_afterplot", place);
    graph.on("plotly_afterplot", placeOutline);
    place();
  }, signal);
  bandviz.on("view", ({ reply }) => {
    if (!reply.figures["main-plot"]) return;
    curve = reply.figures["main-plot"].data.find((trace) => trace.name === "truth");
    placeOutline();
  }, signal);
  bandviz.on("scene", place, signal);
  bandviz.on("source", place, signal);

  return {
    focusWhenShown() {
      wantsFocus = true;
    },
  };
};
