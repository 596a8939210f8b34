// Runs what a page declares in Python: its view, Save menu, residual checks and counter.
// The page's script may add `fields()` to the requests of the first two, and act `onReply(reply)`.
bandviz.pageParts = (page, signal, script) => {
  const { byId, view } = bandviz;
  const rightTally = document.querySelector(".right-tally");
  // The `data` of the view's latest reply.
  let latest = {};

  /** On a user's data the residual checks that fail take the counter's place, and the counter folds away. */
  function mountChecks() {
    const ownData = () => Boolean(bandviz.source.current());
    const fold = () => {
      byId("simulation").open = !ownData();
    };
    const matter = byId("checks").dataset.keys.split(" ");
    const ignore = Object.keys(bandviz.config.settings).filter((key) => !matter.includes(key));
    const checks = [...document.querySelectorAll(".check")];
    function markFailed({ data }) {
      for (const [index, check] of checks.entries()) check.classList.toggle("failed", data.failed[index]);
    }
    view.follow("checks", signal, { when: ownData, ignore, onReply: markFailed });
    bandviz.on("action:all-checks", (button) => {
      button.ariaPressed = byId("checks").closest(".beside").classList.toggle("all-checks");
      byId("guarantee").open = false;
    }, signal);
    bandviz.on("source", fold, signal);
    fold();
  }

  function onReply(reply) {
    latest = reply.data;
    if ("countsAnswers" in latest) rightTally.hidden = !latest.countsAnswers;
    script.onReply?.(reply);
  }

  const fields = () => ({ dragging: Boolean(bandviz.controls.dragging()), ...script.fields?.() });
  if (page.followed) view.follow(page.name, signal, { fields, ignore: ["pace"], onReply });
  for (const save of page.saves) {
    bandviz.saving.offer(save.name, { ...save, main: true, fields, when: () => !save.when || Boolean(latest[save.when]) }, signal);
  }
  if (byId("checks")) mountChecks();
  if (page.counter) bandviz.counter.mount(signal, { endpoint: page.counter, ...(rightTally && bandviz.rightTally(rightTally)) });
};
