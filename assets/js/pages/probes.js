bandviz.pages.register("probes", (signal) => {
  const { byId, scene } = bandviz;

  // A band cannot be probed. Real data open on Baraud's ball, which keeps its level at small n.
  function insistOnBall() {
    const balls = byId("control-set").dataset.options.split(" ");
    if (balls.includes(scene.given().set)) return;
    scene.update({ set: bandviz.source.current() ? "baraud-ball" : null });
  }

  // The list is short, so it follows the probe that is drawn.
  const list = byId("probe-answers");
  const follower = new MutationObserver(() => {
    const row = list.querySelector('[aria-pressed="true"]')?.closest("tr");
    const below = row ? row.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom : 0;
    if (below > 0) list.scrollTop += below + 4;
  });
  follower.observe(list, { childList: true, subtree: true });
  signal.addEventListener("abort", () => follower.disconnect());

  insistOnBall();
  bandviz.on("source", insistOnBall, signal);
  bandviz.on("action:remove-probe", (button) => {
    const [name, value] = JSON.parse(button.value);
    const items = scene.get(name).split(",").map((item) => item.trim().replace(/\s+/g, " ")).filter(Boolean);
    const at = items.indexOf(value);
    if (at >= 0) scene.update({ [name]: items.filter((_, index) => index !== at).join(", "), focus: null });
    // The button is about to go, and the focus would go with it.
    list.focus({ preventScroll: true });
  }, signal);
  bandviz.probeDrag(byId("main-plot"), signal);
});
