// Draws a run of figures that share their axes by moving only the traces that differ.
// A full draw lays out every data marker again, and costs three times as much.
bandviz.catalogStage = (id) => {
  const NOWHERE = { x: [null], y: [null] };
  // While the plot is set for a run: every trace that the run uses, by slot, and every annotation.
  let staged = null;
  let notes = [];

  /** A figure's traces by slot. Only those that differ in nothing but x and y may share one. */
  function slots({ data }) {
    const bySlot = new Map();
    for (const trace of data) {
      let slot = JSON.stringify({ ...trace, ...NOWHERE });
      while (bySlot.has(slot)) slot += "+";
      bySlot.set(slot, trace);
    }
    return bySlot;
  }

  const fits = (figure) =>
    [...slots(figure).keys()].every((slot) => staged?.has(slot)) &&
    figure.layout.annotations.every(({ text }) => notes.some((note) => note.text === text));

  /** `figure` with all that is staged: what it does not use is nowhere, or faded out. */
  function onStage(figure) {
    const own = slots(figure);
    const data = [...staged].map(([slot, trace]) => own.get(slot) ?? { ...trace, ...NOWHERE });
    const used = (note) => figure.layout.annotations.some(({ text }) => text === note.text);
    const annotations = notes.map((note) => ({ ...note, opacity: Number(used(note)) }));
    return { data, layout: { ...figure.layout, annotations } };
  }

  /** Give the plot every trace and annotation that any of `figures` uses. */
  function set(figure, figures) {
    staged = new Map(figures.flatMap((each) => [...slots(each)]));
    const byText = new Map(figures.flatMap(({ layout }) => layout.annotations).map((note) => [note.text, note]));
    notes = [...byText.values()];
    return bandviz.plot.draw(id, onStage(figure));
  }

  return {
    /** Draw `figure` as one of `figures`, which are being played. */
    step: (figure, figures) => (fits(figure) ? bandviz.plot.shift(id, onStage(figure)) : set(figure, figures)),
    /** Draw `figure` as it is. */
    still(figure) {
      staged = null;
      return bandviz.plot.draw(id, figure);
    },
    forget: () => (staged = null),
    isSet: () => staged !== null,
  };
};
