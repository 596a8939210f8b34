// Draws a run of figures that share their axes by moving only the traces that differ.
// A full draw lays out every data marker again, and costs three times as much.
bandviz.catalogStage = (id) => {
  const NOWHERE = { x: [null], y: [null] };
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
  const slotOf = (trace) => `${trace.name} ${trace.mode}`;
  const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
  // The traces that the plot holds, by slot, while it is set for a run.
  let staged = null;

  /** Give the plot a trace for every slot that any of `figures` uses. */
  function set(figure, figures) {
    const all = figures.flatMap(({ data }) => data);
    staged = new Map(all.map((trace) => [slotOf(trace), { ...trace, ...NOWHERE }]));
    for (const trace of figure.data) staged.set(slotOf(trace), { ...trace });
    return bandviz.plot.draw(id, { ...figure, data: [...staged.values()] });
  }

  async function move(figure) {
    const graph = bandviz.plot.graph(id);
    const own = new Map(figure.data.map((trace) => [slotOf(trace), trace]));
    const frame = { data: [], traces: [] };
    [...staged].forEach(([slot, drawn], index) => {
      const { x, y } = own.get(slot) ?? NOWHERE;
      if (!differ([x, y], [drawn.x, drawn.y])) return;
      frame.data.push({ x, y });
      frame.traces.push(index);
      staged.set(slot, { ...drawn, x, y });
    });
    const { annotations } = figure.layout;
    if (differ(annotations, graph.layout.annotations ?? [])) {
      await Plotly.relayout(graph, { annotations: structuredClone(annotations) });
    }
    if (frame.data.length) await Plotly.animate(graph, frame, AT_ONCE);
  }

  return {
    /** Draw `figure` as one of `figures`, which are being played. */
    step: (figure, figures) =>
      figure.data.every((trace) => staged?.has(slotOf(trace))) ? move(figure) : set(figure, figures),
    /** Draw `figure` as it is. */
    still(figure) {
      staged = null;
      return bandviz.plot.draw(id, figure);
    },
    forget: () => (staged = null),
    isSet: () => staged !== null,
  };
};
