// The diagnostic panels under the Explore plot: one at a time, computed only while open.
bandviz.pages.register("explore", (signal) => {
  const { byId, scene } = bandviz;
  const open = () => scene.get("panel");

  bandviz.progress.mount("panel", byId("panels"), signal, {
    when: () => open() !== "none",
    // Only the error's simulated mean depends on which sample is shown.
    keeps: (key) => key === "replicate" && open() !== "error",
    ignore: ["pace", "draws", "prior_draws"],
    label: "The open panel",
  });

  // A link's panel keeps its tab, where it says why it has nothing to show.
  bandviz.on("view", ({ reply: { data } }) => {
    if (data.panels) for (const tab of byId("control-panel").children) tab.hidden = !data.panels.includes(tab.value) && tab.value !== open();
  }, signal);

  bandviz.on("plot", ({ id, graph }) => {
    if (id !== "panel-plot-0") return;
    graph.addEventListener("click", (event) => {
      if (open() !== "weights" || event.target.closest(".modebar") || bandviz.touch.mayScroll()) return;
      const xaxis = bandviz.plot.geometry(graph).axis("x");
      const x = xaxis.toValue(event.clientX - graph.getBoundingClientRect().left - xaxis.offset);
      scene.update({ at: Number(Math.min(1, Math.max(0, x)).toFixed(3)) });
    });
  }, signal);
});
