// Plays back the outcomes of a real coverage run: slowly at first, then faster.
bandviz.replay = (() => {
  const card = bandviz.byId("coverage");
  const drawReadout = bandviz.readout(bandviz.byId("coverage-readout"));
  let [tally, outcomes, pinned, target, playing] = [new bandviz.Tally(), "", "", null, true];

  // On the Probes page, whether all the probes were right in each replicate.
  let right = "";

  const finished = () => tally.reps >= outcomes.length;

  function draw() {
    Object.assign(card.dataset, { reps: tally.reps, hits: tally.hits });
    drawReadout(tally, target);
    const allRight = right.slice(0, tally.reps).replaceAll("0", "").length;
    bandviz.byId("probe-coverage").hidden = !right;
    bandviz.write(bandviz.byId("probes-rate"), tally.reps ? bandviz.Tally.percent(allRight / tally.reps) : "–");
    bandviz.write(bandviz.byId("count-verdict"), tally.verdict(target));
    bandviz.emit("replay");
  }

  function start(frame) {
    [tally, outcomes, pinned, target] = [new bandviz.Tally(), frame.outcomes ?? "", frame.pinned ?? "", frame.target];
    right = frame.right ?? "";
    card.parentElement.hidden = !outcomes;
    playing = true;
    draw();
  }

  setInterval(() => {
    if (!playing || finished()) return;
    const next = [tally.reps, tally.reps + 1 + Math.floor(tally.reps / 10)];
    tally.add(outcomes.slice(...next), pinned.slice(...next));
    draw();
  }, 50);

  return {
    start,
    running: () => playing && !finished(),
    toggle() {
      if (finished()) return start({ outcomes, pinned, right, target });
      playing = !playing;
      return draw();
    },
  };
})();
