// Runs the live counter. The total lives here; the server only judges the replicates it is asked for.
bandviz.counter = (() => {
  // At this count the interval is within half a point of any rate: more would add nothing.
  const ENOUGH = 40000;
  const SLOW_PAUSE = 800;
  const QUIET_AFTER_CHANGE = 120;

  /**
   * Drive `counter_card()`. Options: `endpoint`; `ignore`, scene keys that do not reset it;
   * `onBatch(data)` for each batch that is counted, and `onReset()`.
   */
  function mount(signal, { endpoint = "coverage", ignore = [], onBatch, onReset } = {}) {
    const { byId, scene } = bandviz;
    const card = byId("coverage");
    const drawReadout = bandviz.readout(byId("coverage-readout"));
    let tally = new bandviz.Tally();
    // During a drag the count keeps starting again; this is the start of the one for the picture shown.
    let glimpse = null;
    let target = null;
    let playing = true;
    // The slow pace would replace a chosen sample at once, so it waits on one, such as a link's.
    let chosen = "replicate" in scene.given();
    let judged = null;
    let refused = false;
    let steps = 0;
    let restAt = ENOUGH;
    let notBefore = 0;
    let wake = () => {};

    const resting = () => tally.reps >= restAt;
    // A user's data have no other sample to show, and no control for the pace.
    const slow = () => scene.get("pace") === "slow" && document.body.dataset.source !== "upload";
    const running = () => playing && !resting() && !refused && !(slow() && chosen);

    function draw() {
      card.dataset.reps = tally.reps;
      card.dataset.hits = tally.hits;
      card.dataset.state = running() ? "running" : resting() ? "resting" : "paused";
      drawReadout(glimpse && !tally.reps && running() && bandviz.controls.dragging() ? glimpse : tally, target);
      bandviz.write(byId("count-verdict"), tally.verdict(target));
      const label = running() ? "Pause" : resting() ? "Count more" : "Play";
      bandviz.relabel(byId("counter-play"), label, running() ? "pause-fill" : "play-fill");
      byId("last-miss").disabled = tally.lastMiss === null;
      wake();
    }

    function reset() {
      // A reply on its way belongs to the old tally, and is dropped with it.
      tally = new bandviz.Tally();
      [restAt, steps, refused] = [ENOUGH, 0, false];
      notBefore = performance.now() + QUIET_AFTER_CHANGE;
      onReset?.();
      draw();
    }

    async function countBatch() {
      const counted = tally;
      const stepping = steps > 0;
      const single = stepping || slow();
      const wanted = () => !signal.aborted && counted === tally && (stepping || running());
      const fields = { start: tally.reps, reps: single ? 1 : restAt - tally.reps };
      // The view gives the reason for a refusal.
      const giveUp = () => wanted() && ([refused, steps] = [true, 0]);
      const reply = await bandviz.api.post(endpoint, fields, wanted).catch(bandviz.api.onRefusal(giveUp));
      if (reply && wanted() && tally.add(reply.data.start, reply.data.outcomes)) {
        onBatch?.(reply.data);
        if (stepping) steps--;
        if (single) {
          judged = reply.data.start;
          scene.update({ replicate: judged });
          judged = null;
        }
        if (single && !stepping) notBefore = performance.now() + SLOW_PAUSE;
      }
      if (!signal.aborted) draw();
    }

    async function loop() {
      while (!signal.aborted) {
        if (document.hidden || !(steps || running())) await new Promise((resolve) => (wake = resolve));
        else if (bandviz.view.busy() || (!steps && performance.now() < notBefore)) await bandviz.sleep(25);
        else await countBatch();
      }
    }

    /** End every wait but the user's own Pause. */
    function carryOn() {
      if (resting()) restAt = tally.reps + ENOUGH;
      [chosen, refused, notBefore] = [false, false, 0];
    }

    const actions = {
      play() {
        playing = !running();
        carryOn();
      },
      step() {
        playing = false;
        steps++;
      },
      reset,
      "last-miss"() {
        if (tally.lastMiss !== null) showSample(tally.lastMiss);
      },
      "new-sample": () => showSample(scene.get("replicate") + 1),
    };

    function showSample(replicate) {
      chosen = true;
      scene.update({ replicate });
    }

    for (const [name, act] of Object.entries(actions)) {
      bandviz.on(`action:${name}`, () => (act(), draw()), signal);
    }
    card.addEventListener("click", ({ target: cell }) => {
      if (cell.dataset.replicate) (showSample(Number(cell.dataset.replicate)), draw());
    });
    bandviz.on("scene", ({ keys }) => {
      const matters = (key) => !bandviz.config.settings[key].displayOnly && !ignore.includes(key);
      if (keys.includes("pace")) carryOn();
      if (keys.includes("replicate")) chosen = judged === null && "replicate" in scene.given();
      if (keys.some(matters)) reset();
      else draw();
    }, signal);
    bandviz.on("source", reset, signal);
    bandviz.on("drag-end", draw, signal);
    bandviz.on("view", ({ reply }) => {
      if (!reply.data.target) return;
      target = reply.data.target;
      glimpse = new bandviz.Tally();
      glimpse.add(0, reply.data.firstOutcomes ?? "");
      draw();
    }, signal);
    document.addEventListener("visibilitychange", () => wake(), { signal });
    signal.addEventListener("abort", () => wake());
    draw();
    loop();
  }

  return { mount };
})();
