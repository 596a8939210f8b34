// Plays a slider through its values, on still axes, and offers the same frames as a GIF.
bandviz.play = (() => {
  const { api, byId } = bandviz;
  // With fewer values ahead than this, a slider starts again from its first.
  const FEWEST_AHEAD = 4;
  // A frame stays at most this much longer for its first count, in milliseconds.
  const WAIT_FOR_COUNT = 1500;
  let scheduler = null;
  let playing = null;
  let stepping = false;
  // The slider that was paused, and has not been moved since.
  let paused = null;
  // The slider that was last played or moved, which Save animates.
  let latest = null;

  function showButton(key) {
    const button = byId(`play-${key}`);
    if (!button) return;
    button.ariaPressed = key === playing;
    button.firstChild.className = `bi bi-${key === playing ? "pause" : "play"}-fill`;
  }

  function stop() {
    const key = playing;
    playing = null;
    scheduler?.stop();
    showButton(key);
    if (key) bandviz.emit("play-end");
  }

  function valuesAhead(key, values, now) {
    const direction = Math.sign(values.at(-1) - values[0]);
    const ahead = values.filter((value) => direction * (value - now) > 0);
    return ahead.length >= (paused === key ? 1 : FEWEST_AHEAD) ? ahead : values;
  }

  /** The y ranges that the main plot needs at the first, middle and last of the values. */
  async function rangesNeeded(key, values, alive) {
    const { name, followed } = bandviz.pages.current();
    const ranges = [];
    for (const value of followed ? new Set([0, values.length >> 1, -1].map((at) => values.at(at))) : []) {
      const scene = { ...bandviz.scene.stated(), [key]: value };
      // The view gives the reason for a refusal when its frame comes.
      const reply = await api.post(name, { scene }, alive).catch(api.onRefusal(() => {}));
      ranges.push(reply?.figures["main-plot"]?.layout.yaxis?.range);
    }
    return ranges.filter(Boolean);
  }

  async function start(key, now) {
    stop();
    playing = latest = key;
    showButton(key);
    let values = null;
    let due = 0;

    function frameIsSeen() {
      const { state, reps } = byId("coverage")?.dataset ?? {};
      const uncounted = state === "running" && reps === "0";
      return !document.hidden && !bandviz.view.busy() && performance.now() > due + (uncounted ? WAIT_FOR_COUNT : 0);
    }

    async function step(alive) {
      if (!values) {
        const reply = await api.post("play", { over: key }, alive);
        if (!alive()) return;
        values = valuesAhead(key, reply.data.values, now);
        const ranges = await rangesNeeded(key, values, alive);
        if (!alive()) return;
        paused = null;
        bandviz.plot.hold(ranges);
      }
      if (!values.length) return;
      stepping = true;
      bandviz.scene.update({ [key]: values.shift() });
      stepping = false;
      due = performance.now() + 1000 / Number(bandviz.scene.get("speed"));
      return 0;
    }

    try {
      if (await scheduler.run(step, { ready: frameIsSeen })) stop();
    } catch (error) {
      stop();
      api.report("play")(error);
    }
  }

  /** The button beside a slider. `number()` gives the slider's value. */
  function button(key, label, number) {
    const attributes = { type: "button", id: `play-${key}`, class: "slider-play", "aria-pressed": false, "aria-label": `Play ${label}`, title: `Play ${label}` };
    const node = bandviz.element("button", attributes, bandviz.icon("play-fill"));
    node.onclick = () => {
      if (playing !== key) return start(key, number());
      stop();
      paused = key;
    };
    return node;
  }

  function animatedKey() {
    const acts = (key) => byId(`play-${key}`) && !bandviz.config.settings[key].displayOnly && !byId(`control-${key}`).matches(".inactive");
    return [latest, "n", "level"].find(acts);
  }

  /** Count every frame, in steps. It gives the request's fields for the finished count. */
  async function countFrames(signal) {
    stop();
    const fields = { over: animatedKey(), scene: bandviz.scene.stated(), source: bandviz.source.payload() };
    const progress = {};
    const onStep = () => bandviz.notices.show("save", `Counting each frame's coverage: ${Math.floor((100 * progress.done) / (progress.total || 1))}%…`, { kind: "info" });
    const options = { scheduler: new bandviz.Scheduler(signal), fields: () => fields, onStep };
    if (!(await bandviz.progress.run("animation-step", progress, options))) throw new Error("The page was left.");
    return { ...fields, progress };
  }

  function offerAnimation(signal) {
    const offer = {
      get label() {
        return `${bandviz.config.settings[animatedKey()].label}, played`;
      },
      when: () => Boolean(animatedKey()),
      fields: () => countFrames(signal),
      items: ["gif"],
    };
    bandviz.saving.offer("animation", offer, signal);
  }

  bandviz.on("open", ({ name, signal }) => {
    scheduler = new bandviz.Scheduler(signal);
    if (name === "explore") offerAnimation(signal);
  });
  bandviz.on("scene", ({ keys, displayOnly }) => {
    if (stepping || (playing && displayOnly && !keys.includes(playing))) return;
    latest = keys.find((key) => byId(`play-${key}`)) ?? latest;
    interrupt();
  });
  // From a keyboard on stage: the slider that was last used, or else the first on show.
  bandviz.on("action:animate", () => {
    const shown = [...document.querySelectorAll(".control:not(.inactive) .slider-play")].filter((node) => node.checkVisibility({ visibilityProperty: true }));
    (shown.find(({ id }) => id === `play-${latest}`) ?? shown[0])?.click();
  });
  bandviz.on("source", interrupt);
  bandviz.on("leave", interrupt);

  /** The axes stay as they were played until the user changes something. */
  function interrupt() {
    stop();
    paused = null;
    bandviz.plot.release();
  }

  return { button, running: () => playing !== null };
})();
