// The coverage map's two settings: their menus, their ranges, and the scene behind each cell.
bandviz.compareMap = (signal, explore) => {
  const { byId, scene } = bandviz;
  const SIDES = ["across", "up"];
  const onShow = () => scene.get("study") === "map";
  // True from a change in the sidebar, which may leave an axis with nothing to vary, to its reply.
  let edited = false;

  /** A map over α and β is of the series, whatever truth its link names. */
  const truth = () => (SIDES.every((side) => ["alpha", "beta"].includes(scene.get(side))) ? { truth: "series" } : {});

  for (const [side, other] of [SIDES, SIDES.toReversed()]) {
    // One setting's range is not another's. Choosing the other side's setting swaps the two.
    byId(`control-${side}`).addEventListener("input", ({ target: { value } }) => {
      const range = (key) => scene.given()[`${key}_range`] ?? null;
      const swap = { [`${side}_range`]: range(other), [other]: scene.get(side), [`${other}_range`]: range(side) };
      scene.update({ [side]: value, [`${side}_range`]: null, ...(value === scene.get(other) ? swap : {}) });
    });
  }
  byId("page").addEventListener("change", () => (edited = true), { signal });

  bandviz.on("plot", ({ id, graph }) => {
    if (id !== "main-plot") return;
    bandviz.touch.onPoint(graph, ({ data, pointNumber }) => {
      if (!onShow()) return;
      const [row, column] = pointNumber;
      explore({ ...truth(), [scene.get("across")]: data.x[column], [scene.get("up")]: data.y[row] });
    });
  }, signal);

  return {
    truth,
    /** The map's own settings only say which scene the ring marks. */
    keeps: (key) => onShow() && SIDES.some((side) => scene.get(side) === key),

    /** Offer the settings that act here, and move an axis off one that does not. */
    onReply({ data: { sweepable, shaping }, figures }, outdated) {
      if (outdated) return;
      const movable = (side) => edited || !("main-plot" in figures || side in scene.given());
      const spare = [...new Set([...shaping, "n", "sigma"])].filter((key) => SIDES.every((side) => scene.get(side) !== key));
      const changes = {};
      for (const side of SIDES) {
        const values = onShow() && figures["main-plot"]?.data[0][side === "up" ? "y" : "x"];
        byId(`value-${side}_range`).placeholder = values ? `${values[0]}, ${values.at(-1)}` : "";
        if (onShow() && movable(side) && !sweepable.includes(scene.get(side))) {
          Object.assign(changes, { [side]: spare.shift(), [`${side}_range`]: null });
        }
      }
      edited = false;
      scene.update(changes);
    },
  };
};
