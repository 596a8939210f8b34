// The map of two assumptions beside the player: it fills in, rings the pair on show, and takes clicks.
bandviz.catalogPairs = (signal, onPick) => {
  const { scene, api } = bandviz;
  const PLOT = "catalog-pairs";
  // These choose a pair, or how it is shown, and so leave every verdict as it is.
  const CHOOSING = ["frame", "speed", "loop", "assume_correlation", "reveal", "reps"];
  const card = bandviz.byId("catalog-pairs-card");
  const onShow = () => scene.get("catalog") === "lipschitz-correlation";
  let progress = {};
  let figure = null;

  function clear() {
    progress = {};
    figure = null;
    card.hidden = !onShow();
    card.dataset.state = "waiting";
  }

  /** Entries run from the largest L, and the map's columns from the smallest. */
  const flipped = (index, cells) => Math.max(cells.x.length - 1 - index, 0);

  function mark() {
    if (!figure) return;
    const [cells] = figure.data;
    figure.data.at(-1).x = [cells.x[flipped(scene.get("frame"), cells)]];
    return bandviz.plot.draw(PLOT, figure);
  }

  bandviz.on("scene", ({ keys }) => {
    if (!keys.every((key) => CHOOSING.includes(key))) clear();
    else if (keys.includes("frame")) mark();
  }, signal);
  bandviz.on("source", clear, signal);
  bandviz.on("plot", ({ id, graph }) => {
    if (id !== PLOT) return;
    bandviz.touch.onPoint(graph, ({ data, pointNumber: [row, column] }) => {
      scene.update({ assume_correlation: data.y[row] });
      onPick(flipped(column, data));
    });
  }, signal);
  bandviz.saving.offer(PLOT, { label: "Every pair", when: () => card.dataset.state === "done" }, signal);
  clear();

  /** Work on from the verdicts at hand, for as long as `wanted()`. */
  return async function fill(wanted) {
    if (!onShow()) return;
    async function draw(finished) {
      const reply = await api.post(PLOT, { progress }, wanted);
      if (!reply || !wanted()) return;
      figure = reply.figures[PLOT];
      await Promise.all([api.apply({ ...reply, figures: {} }), mark()]);
      if (wanted()) card.dataset.state = finished ? "done" : "filling";
    }
    await bandviz.progress.run(`${PLOT}-step`, progress, { wanted, draw });
  };
};
