bandviz.pages.register("explore", (signal) => {
  const fields = () => ({ dragging: Boolean(bandviz.controls.dragging()) });
  bandviz.view.follow("explore", signal, { fields, ignore: ["pace"] });
  bandviz.checks.mount(signal);
  bandviz.counter.mount(signal);
});
