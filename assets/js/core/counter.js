// Runs the live counter. The total lives here; the server only judges the replicates it is asked for.
bandviz.counter = (() => {
  // At this count the interval is within half a point of any rate: more would add nothing.
  const ENOUGH = 40000;
  const SLOW_PAUSE = 800;
  let otherWork = 0;

  /** The count takes no new step during `work()`, so a slider never queues behind both for long. */
  async function inTurn(work) {
    otherWork++;
    try {
      return await work();
    } finally {
      otherWork--;
    }
  }

  /**
   * Drive `counter_card()`. Options: `endpoint`, `onBatch(data)` for each batch that is counted, and `onReset()`.
   */
  function mount(signal, { endpoint, onBatch, onReset }) {
    const { byId, scene } = bandviz;
    const card = byId("coverage");
    const drawReadout = bandviz.readout(byId("coverage-readout"));
    const scheduler = new bandviz.Scheduler(signal);
    let tally = new bandviz.Tally();
    // During a drag the count keeps starting again; this is the start of the one for the picture shown.
    let glimpse = null;
    let target = null;
    let playing = true;
    // The slow pace would replace a chosen sample at once, so it waits on one, such as a link's.
    let chosen = "replicate" in scene.given();
    let judging = false;
    let refused = false;
    let steps = 0;
    let crowded = false;
    // While a slider plays, the last frame's count stays until the next has begun.
    let lastFrame = null;
    let progress = { done: 0, total: ENOUGH };

    const resting = () => tally.reps >= progress.total;
    // A user's data have no other sample to show, and no control for the pace.
    const slow = () => scene.get("pace") === "slow" && document.body.dataset.source !== "upload";
    const running = () => playing && !resting() && !refused && !(slow() && chosen);

    function hindrance() {
      // The view's own refusal is on show already.
      if (refused) return byId("page").matches(".stale") ? "" : `Stopped. ${refused}`;
      return running() || tally.reps ? "" : `Paused on replicate ${scene.get("replicate")}. Press Play to count.`;
    }

    function draw() {
      card.dataset.reps = tally.reps;
      card.dataset.hits = tally.hits;
      card.dataset.state = running() ? "running" : resting() ? "resting" : "paused";
      const standIn = !tally.reps && running() && (bandviz.play.running() ? lastFrame : bandviz.controls.dragging() && glimpse);
      card.classList.toggle("between-frames", Boolean(standIn) && standIn === lastFrame);
      drawReadout(standIn || tally, target, hindrance());
      bandviz.emit("count", { reps: tally.reps, running: running(), crowded });
      bandviz.write(byId("count-verdict"), tally.verdict(target));
      askForCause();
      const label = running() ? "Pause" : resting() ? "Count more" : "Play";
      bandviz.relabel(byId("counter-play"), label, running() ? "pause-fill" : "play-fill");
      byId("last-miss").disabled = tally.lastMiss === null;
    }

    /** The server tries each suspected cause, which is worth it only once the count falls short. */
    function askForCause() {
      if (!tally.fallsShort(target) || "cause" in target.verdict || bandviz.controls.dragging() || bandviz.play.running() || bandviz.view.busy()) return;
      const { verdict } = target;
      verdict.cause = "";
      bandviz.api.post("cause", {}, () => !signal.aborted && target?.verdict === verdict).then((reply) => {
        verdict.cause = reply?.data.cause ?? "";
        if (!signal.aborted) draw();
      }, () => {});
    }

    function reset() {
      lastFrame = tally;
      tally = new bandviz.Tally();
      [progress, steps, refused] = [{ done: 0, total: ENOUGH }, 0, false];
      scheduler.hold(bandviz.play.running() ? 0 : bandviz.Scheduler.QUIET);
      onReset?.();
    }

    function onStep({ data }) {
      crowded = Boolean(data.crowded);
      const [first, single] = [tally.reps, steps || slow()];
      tally.add(data.outcomes, data.pinned);
      onBatch?.(data);
      if (steps) steps--;
      else if (single) scheduler.hold(SLOW_PAUSE);
      judging = true;
      if (single) scene.update({ replicate: first });
      judging = false;
      draw();
    }

    /** Count on under the present settings. A reply on its way belongs to the old ones, and is dropped. */
    function count() {
      draw();
      bandviz.progress.run(endpoint, progress, {
        scheduler,
        wanted: () => steps > 0 || running(),
        ready: () => !document.hidden && !bandviz.view.busy() && !otherWork,
        fields: () => ({ single: steps > 0 || slow() }),
        onStep,
      }).catch(bandviz.api.onRefusal((reason) => (([refused, steps] = [reason, 0]), draw())));
    }

    /** End every wait but the user's own Pause. */
    function carryOn() {
      if (resting()) progress.total = tally.reps + ENOUGH;
      [chosen, refused] = [false, false];
      scheduler.hold(0);
    }

    const actions = {
      play() {
        playing = !running();
        carryOn();
      },
      step() {
        playing = false;
        steps++;
        scheduler.hold(0);
      },
      reset,
      "last-miss"() {
        if (tally.lastMiss !== null) showSample(tally.lastMiss);
      },
    };

    function showSample(replicate) {
      chosen = true;
      scene.update({ replicate });
    }

    for (const [name, act] of Object.entries(actions)) {
      bandviz.on(`action:${name}`, () => (act(), count()), signal);
    }
    card.addEventListener("click", ({ target: cell }) => {
      if (cell.dataset.replicate) (showSample(Number(cell.dataset.replicate)), draw());
    });
    bandviz.on("scene", ({ keys }) => {
      const matters = (key) => !bandviz.config.settings[key].displayOnly;
      if (keys.includes("pace")) carryOn();
      if (keys.includes("replicate")) chosen = !judging && "replicate" in scene.given();
      if (keys.some(matters)) reset();
      if (!judging) count();
    }, signal);
    bandviz.on("source", () => (reset(), count()), signal);
    for (const ending of ["drag-end", "play-end"]) bandviz.on(ending, draw, signal);
    bandviz.on("view", ({ reply }) => {
      if (!reply.data.target) return;
      target = reply.data.target;
      glimpse = new bandviz.Tally();
      glimpse.add(reply.data.firstOutcomes ?? "");
      draw();
    }, signal);
    count();
  }

  return { mount, inTurn };
})();
