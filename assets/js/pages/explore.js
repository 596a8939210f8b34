bandviz.pages.register("explore", (signal) => {
  bandviz.view.follow("explore", signal, { ignore: ["pace"] });
  bandviz.counter.mount(signal);
});
