// The Compare page: runs the chosen study, and opens its scenes in Explore.
bandviz.pages.register("compare", (signal) => {
  const { byId, scene } = bandviz;
  const { settings } = bandviz.config;
  const study = () => scene.get("study");

  /** Explore, on this page's experiment with `changes`. */
  function explore(changes) {
    const experiment = Object.fromEntries(Object.entries(scene.stated()).filter(([key]) => !settings[key].ofPage));
    const onData = bandviz.source.shown();
    // A study that simulates beside the user's data does not take the ρ assumed of those.
    if (!onData && bandviz.source.payload()) delete experiment.assume_correlation;
    bandviz.pages[onData ? "go" : "simulate"]("", { ...experiment, ...changes });
  }

  const map = bandviz.compareMap(signal, explore);
  bandviz.progress.mount("compare", byId("page"), signal, {
    keeps: map.keeps,
    ignore: ["replicate", "reveal"],
    label: "The study",
    onReply: map.onReply,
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
