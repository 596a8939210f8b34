bandviz.pages.register("explore", (signal) => {
  const fields = () => ({ dragging: Boolean(bandviz.controls.dragging()) });
  const answers = bandviz.byId("answer-coverage");
  const onReply = ({ data }) => (answers.hidden = !data.countsAnswers);
  bandviz.view.follow("explore", signal, { fields, ignore: ["pace"], onReply });
  const isBand = () => bandviz.config.sets[bandviz.scene.get("set")].shape === "band";
  const answered = () => isBand() && Boolean(bandviz.source.current() || bandviz.scene.get("show_answers"));
  bandviz.saving.offer("set", { label: "The band or ball", main: true, items: ["scene"] }, signal);
  bandviz.saving.offer("answers", { label: "Its answers", main: true, when: answered }, signal);
  bandviz.checks.mount(signal);
  bandviz.counter.mount(signal, bandviz.rightTally(answers, "answers"));
});
