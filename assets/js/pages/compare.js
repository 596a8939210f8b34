// The Compare page: runs the chosen study, and opens its scenes in Explore.
bandviz.pages.register("compare", (signal) => {
  const { byId, scene } = bandviz;
  const { settings } = bandviz.config;
  const study = () => scene.get("study");

  /** Explore, on this page's experiment with `changes`. */
  function explore(changes) {
    const carried = Object.entries(scene.stated()).filter(([key]) => !settings[key].displayOnly);
    const simulated = bandviz.source.current() && !bandviz.source.shown();
    bandviz.pages.go("", { ...Object.fromEntries(carried), ...changes });
    if (!simulated) return;
    const text = "Explore shows your own data. Close them (✕) to see this simulation.";
    bandviz.notices.show("compare", text, { kind: "info", seconds: 8 });
  }

  const map = bandviz.compareMap(signal, explore);
  bandviz.progress.mount("compare", byId("page"), signal, {
    keeps: map.keeps,
    ignore: ["replicate", "reveal"],
    label: "The study",
    onReply(reply, outdated) {
      const { data } = reply;
      map.onReply(reply, outdated);
      for (const option of byId("value-sweep").options) option.hidden = !data.sweepable.includes(option.value);
    },
  });

  // One setting's values are not another's. Only the menu clears them: a lesson may set both.
  byId("control-sweep").addEventListener("input", ({ target }) => {
    scene.update({ sweep: target.value, sweep_values: null });
  });
  bandviz.on("action:play", () => bandviz.emit("action:compare-stop"), signal);
  bandviz.on("action:explore", ({ value }) => {
    explore(value ? { set: value, replicate: scene.get("replicate") } : map.truth());
  }, signal);
});
