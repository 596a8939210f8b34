// A second count in the counter's card: how often every answer was right.
// It returns options for `bandviz.counter.mount`.
bandviz.rightTally = (host) => {
  const { write, Tally } = bandviz;
  const [rate, count] = ["rate", "count"].map((part) => host.querySelector(`[id$="-${part}"]`));
  let tally = new Tally();

  function show() {
    const { hits, reps } = tally;
    Object.assign(host.dataset, { hits, reps });
    write(rate, reps ? Tally.percent(hits / reps) : "–");
    write(count, `${hits.toLocaleString("en")} of ${reps.toLocaleString("en")}`);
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
