// The bar above Explore's plot: it starts a formula or a drawing, and keeps the drawing's history.
bandviz.pages.register("explore", (signal) => {
  const { byId, scene } = bandviz;
  const bar = byId("curve-bar");
  // The settings before each change to the drawing, the latest last.
  const earlier = [];

  function remember() {
    const { truth = null, handles = null } = scene.given();
    earlier.push({ truth, handles });
    show();
  }

  function undo() {
    if (earlier.length) scene.update(earlier.pop());
    show();
  }

  function show() {
    const visit = bar.closest(".visit");
    visit.dataset.truth = scene.get("truth");
    visit.classList.toggle("secret", !scene.get("reveal"));
    byId("undo-drawing").disabled = !earlier.length;
  }

  const handles = bandviz.curveHandles(signal, {
    steps: Number(bar.dataset.steps),
    most: Number(bar.dataset.most),
    beforeChange: remember,
    undo,
  });

  async function drawIt() {
    const reply = await bandviz.api.post("trace-truth", {}, () => !signal.aborted);
    if (!reply || signal.aborted) return;
    remember();
    handles.focusWhenShown();
    scene.update({ truth: "drawn", handles: reply.data.handles, reveal: null });
  }

  const actions = {
    "draw-it": () => drawIt().catch(bandviz.api.onRefusal(() => scene.update({ truth: "drawn" }))),
    "type-formula"() {
      scene.update({ truth: "formula" });
      byId("value-formula").select();
    },
    "undo-drawing": undo,
    flatten() {
      remember();
      scene.update({ handles: "0_0 0.2_0 0.4_0 0.6_0 0.8_0 1_0" });
    },
  };
  for (const [name, act] of Object.entries(actions)) bandviz.on(`action:${name}`, act, signal);
  bandviz.on("scene", show, signal);
  show();
});
