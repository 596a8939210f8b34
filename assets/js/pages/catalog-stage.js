// Draws a run of figures that share their axes by moving only the traces that differ.
// A full draw lays out every data marker again, and costs three times as much.
bandviz.catalogStage = (id) => {
  const NOWHERE = { x: [null], y: [null] };
  const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
  const slotOf = (trace) => `${trace.name} ${trace.mode}`;
  const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
  // The traces that the plot holds, by slot, while it is set for a run.
  let staged = null;
  // Its annotations. Fading one in or out is the only change to them that redraws nothing else.
  let notes = [];

  const opacity = (note, figure) => Number(figure.layout.annotations.some(({ text }) => text === note.text));
  const fits = (figure) =>
    figure.data.every((trace) => staged?.has(slotOf(trace))) &&
    figure.layout.annotations.every(({ text }) => notes.some((note) => note.text === text));

  /** Give the plot every trace and annotation that any of `figures` uses. */
  function set(figure, figures) {
    const all = figures.flatMap(({ data }) => data);
    staged = new Map(all.map((trace) => [slotOf(trace), { ...trace, ...NOWHERE }]));
    for (const trace of figure.data) staged.set(slotOf(trace), { ...trace });
    const byText = new Map(figures.flatMap(({ layout }) => layout.annotations).map((note) => [note.text, note]));
    notes = [...byText.values()].map((note) => ({ ...note, opacity: opacity(note, figure) }));
    return bandviz.plot.draw(id, { data: [...staged.values()], layout: { ...figure.layout, annotations: notes } });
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
    for (const [index, note] of notes.entries()) {
      if (note.opacity === opacity(note, figure)) continue;
      note.opacity = opacity(note, figure);
      Plotly.relayout(graph, `annotations[${index}].opacity`, note.opacity);
    }
    // Plotly has drawn by the next screen refresh, but reports it later still. If the next move
    // comes first, it rejects this one without a reason.
    if (frame.data.length) Plotly.animate(graph, frame, AT_ONCE).catch((error) => error && reportError(error));
    await bandviz.nextFrame();
  }

  return {
    /** Draw `figure` as one of `figures`, which are being played. */
    step: (figure, figures) => (fits(figure) ? move(figure) : set(figure, figures)),
    /** Draw `figure` as it is. */
    still(figure) {
      staged = null;
      return bandviz.plot.draw(id, figure);
    },
    forget: () => (staged = null),
    isSet: () => staged !== null,
  };
};
