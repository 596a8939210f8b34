// On a user's data the residual checks take the counter's place, and the counter folds away.
bandviz.checks = {
  mount(signal) {
    const ownData = () => Boolean(bandviz.source.current());
    const fold = () => {
      bandviz.byId("simulation").open = !ownData();
    };
    const matter = ["assume_correlation", "scatter", "seed", "log_x", "group_shown"];
    const ignore = Object.keys(bandviz.config.settings).filter((key) => !matter.includes(key));
    bandviz.view.follow("checks", signal, { when: ownData, ignore });
    bandviz.on("source", fold, signal);
    fold();
  },
};
