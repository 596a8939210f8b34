// Shows a frame's count: whole, or played back from its first replicate, slowly and then faster.
bandviz.replay = (() => {
  "use strict";
  const { byId, write, Tally } = bandviz;
  const TICK = 50;
  const drawReadout = bandviz.readout(byId("coverage-readout"));
  // `right` tells, for each replicate, whether all the probes or answers were right.
  const NO_COUNT = { outcomes: "", pinned: "", right: "", target: null };
  let [count, tally, timer] = [NO_COUNT, new Tally(), null];

  function pause() {
    clearInterval(timer);
    timer = null;
  }

  function countUpTo(reps) {
    const { outcomes, pinned, right, target } = count;
    tally.add(outcomes.slice(tally.reps, reps), pinned.slice(tally.reps, reps));
    if (tally.reps === outcomes.length) pause();
    Object.assign(byId("coverage").dataset, { reps: tally.reps, hits: tally.hits });
    byId("coverage").parentElement.hidden = !outcomes;
    drawReadout(tally, target);
    const allRight = right.slice(0, tally.reps).replaceAll("0", "").length;
    byId("probe-coverage").hidden = !right;
    write(byId("probes-rate"), tally.reps ? Tally.percent(allRight / tally.reps) : "–");
    write(byId("count-verdict"), tally.verdict(target));
  }

  function resume() {
    timer = setInterval(() => countUpTo(tally.reps + 1 + Math.floor(tally.reps / 10)), TICK);
  }

  function show(frame, played) {
    pause();
    [count, tally] = [{ ...NO_COUNT, ...frame }, new Tally()];
    if (played) resume();
    countUpTo(played ? 0 : Infinity);
  }

  function toggle() {
    if (timer) pause();
    else if (tally.reps < count.outcomes.length) resume();
    else show(count, true);
  }

  /** The whole count in words, however far it has been played. */
  function whole() {
    const { outcomes } = count;
    const [hits, reps] = [outcomes.replaceAll("0", ""), outcomes].map(({ length }) => length.toLocaleString("en"));
    return outcomes && `${hits} of ${reps} covered`;
  }

  return { show, toggle, whole };
})();
