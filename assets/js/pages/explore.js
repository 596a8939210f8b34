bandviz.pages.register("explore", (signal) => {
  const fields = () => ({ dragging: Boolean(bandviz.controls.dragging()) });
  const answers = bandviz.byId("answer-coverage");
  const onReply = ({ data }) => (answers.hidden = !data.countsAnswers);
  bandviz.view.follow("explore", signal, { fields, ignore: ["pace"], onReply });
  bandviz.checks.mount(signal);
  bandviz.counter.mount(signal, bandviz.rightTally(answers, "answers"));
});
