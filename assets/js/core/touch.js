// Tells a finger that scrolls the page from one that taps or drags, so that a swipe changes nothing.
bandviz.touch = (() => {
  // A browser takes over a swipe within about this distance.
  const DECIDING_PIXELS = 16;
  // The latest touch: its start, its `kind` ("undecided", "tap", "drag" or "swipe") and its slider.
  let touch = null;

  const listen = (name, handler) => addEventListener(name, handler, true);
  const mayScroll = () => touch?.kind === "undecided" || touch?.kind === "swipe";

  function decide(kind) {
    if (touch?.kind !== "undecided") return;
    touch.kind = kind;
    if (kind === "swipe" || touch.heldBack === undefined) return;
    touch.slider.value = touch.heldBack;
    touch.slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  listen("pointerdown", ({ pointerType, target, clientX, clientY }) => {
    const slider = target.closest?.("input[type=range]");
    touch = pointerType === "mouse" ? null : { kind: "undecided", clientX, clientY, slider, value: slider?.value };
  });
  listen("pointermove", ({ clientX, clientY }) => {
    if (!touch) return;
    const [across, down] = [clientX - touch.clientX, clientY - touch.clientY].map(Math.abs);
    if (Math.hypot(across, down) >= DECIDING_PIXELS) decide(across > down ? "drag" : "swipe");
  });
  listen("pointerup", () => decide("tap"));
  listen("pointercancel", () => decide("swipe"));
  // A slider jumps to a finger as it lands, before the browser knows what the finger means.
  listen("input", (event) => {
    if (!mayScroll() || event.target !== touch.slider) return;
    event.stopPropagation();
    touch.heldBack = touch.slider.value;
    touch.slider.value = touch.value;
  });
  listen("touchend", () => {
    if (touch) touch.slider = null;
  });

  return {
    /** Whether the latest pointer is a finger that scrolls, or may yet do so. */
    mayScroll,
    /** Listen for a click on a plot's point. Plotly also reports one at the end of a swipe. */
    onPoint: (graph, handler) => graph.on("plotly_click", ({ points }) => (!touch || touch.kind === "tap") && handler(points[0])),
  };
})();
