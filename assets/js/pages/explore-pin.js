// Keeps the band on show, with its settings, while the controls go on to another.
bandviz.pages.register("explore", (signal) => {
  const { api, byId, scene } = bandviz;

  function show() {
    const pinned = Boolean(scene.get("pin"));
    byId("pinned").hidden = !pinned;
    bandviz.relabel(byId("pin"), pinned ? "Pin this one instead" : "Pin this band");
    byId("pin").disabled = bandviz.config.sets[scene.get("set")].shape !== "band";
  }

  bandviz.on("action:pin", async () => {
    const reply = await api.post("pin", {}, () => !signal.aborted).catch(api.report("pin"));
    if (reply && !signal.aborted) scene.update({ pin: reply.data.pin });
  }, signal);
  bandviz.on("action:unpin", () => {
    scene.update({ pin: null });
    byId("pin").focus();
  }, signal);
  bandviz.on("scene", show, signal);
  bandviz.on("source", show, signal);
  show();
});
