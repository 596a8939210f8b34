bandviz.pages.register("probes", (signal) => {
  const { byId, scene, write, Tally } = bandviz;
  let tally = new Tally();

  // A file opens on a band, which cannot be probed. Baraud's ball is the safe one for real data.
  function insistOnBall() {
    const balls = byId("control-set").dataset.options.split(" ");
    if (balls.includes(scene.get("set"))) return;
    scene.update({ set: bandviz.source.payload() ? "baraud-ball" : "pivot-ball" });
  }

  function showTool() {
    byId("main-plot").dataset.tool = scene.get("tool");
    for (const tab of byId("probe-tools").children) {
      tab.setAttribute("aria-pressed", JSON.parse(tab.dataset.sets).tool === scene.get("tool"));
    }
  }

  function showTally() {
    const { hits, reps } = tally;
    Object.assign(byId("probe-coverage").dataset, { hits, reps });
    write(byId("probes-rate"), reps ? Tally.percent(hits / reps) : "–");
    write(byId("probes-count"), `${hits.toLocaleString("en")} of ${reps.toLocaleString("en")}`);
  }

  insistOnBall();
  showTool();
  showTally();
  bandviz.on("source", insistOnBall, signal);
  bandviz.on("scene", showTool, signal);
  bandviz.probeDrag(byId("main-plot"), signal);
  bandviz.view.follow("probes", signal, { ignore: ["pace"] });
  bandviz.counter.mount(signal, {
    endpoint: "probe-coverage",
    onBatch({ start, right }) {
      tally.add(start, right);
      showTally();
    },
    onReset() {
      tally = new Tally();
      showTally();
    },
  });
});
