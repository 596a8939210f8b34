// A second count in the counter's card: how often every answer was right.
// `name` starts the ids of its rate and its count. It returns options for `bandviz.counter.mount`.
bandviz.rightTally = (host, name) => {
  const { byId, write, Tally } = bandviz;
  let tally = new Tally();

  function show() {
    const { hits, reps } = tally;
    Object.assign(host.dataset, { hits, reps });
    write(byId(`${name}-rate`), reps ? Tally.percent(hits / reps) : "–");
    write(byId(`${name}-count`), `${hits.toLocaleString("en")} of ${reps.toLocaleString("en")}`);
  }

  show();
  return {
    onBatch({ right = "" }) {
      tally.add(right);
      show();
    },
    onReset() {
      tally = new Tally();
      show();
    },
  };
};
