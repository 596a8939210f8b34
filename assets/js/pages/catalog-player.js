// Plays a catalog's frames, which it holds in the browser. The current one is the scene's `frame`.
bandviz.catalogPlayer = (signal, onShow) => {
  const { byId, scene } = bandviz;
  const playButton = byId("catalog-play");
  const sentence = byId("sentence");
  const scrubber = bandviz.element("input", {
    id: "catalog-scrub",
    type: "range",
    class: "form-range",
    min: 0,
    max: 0,
    "aria-label": "Entry of the catalog",
  });
  byId("catalog-track").append(scrubber);
  const stage = bandviz.catalogStage("main-plot");
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  let frames = [];
  let count = 1;
  let shown = null;
  let painting = null;
  let run = null;

  const position = () => Math.min(scene.get("frame"), count - 1);
  const go = (frame) => scene.update({ frame });

  // Who asks for less motion gets one slow pass, unless they set the speed or the loop themselves.
  const gentle = (key) => calm.matches && !(key in scene.given());
  const interval = () => (gentle("speed") ? 1000 : 1000 / Number(scene.get("speed")));
  const loops = () => !gentle("loop") && scene.get("loop");

  function showPosition() {
    scrubber.max = count - 1;
    scrubber.value = position();
    scrubber.style.setProperty("--filled", `${(100 * position()) / Math.max(count - 1, 1)}%`);
    scrubber.setAttribute("aria-valuetext", byId("catalog-value").textContent);
    onShow(position());
  }

  /** Draw the current frame, if it has arrived. Frames passed while one is drawn are skipped. */
  async function paintLatest() {
    const behind = () => frames[position()] !== shown || (!run && stage.isSet());
    while (!signal.aborted && frames[position()] && behind()) {
      shown = frames[position()];
      for (const [id, text] of Object.entries(shown.text)) bandviz.write(byId(id), text);
      // The sentence may grow during a run but not shrink back, which would shake the plot.
      sentence.style.minHeight = `${sentence.getBoundingClientRect().height}px`;
      showPosition();
      const figures = frames.map(({ figure }) => figure);
      await (run ? stage.step(shown.figure, figures) : stage.still(shown.figure));
      bandviz.emit("catalog-frame");
    }
    painting = null;
  }

  // Starting a moment later lets the rest of the current change happen first.
  const paint = () => (painting ??= Promise.resolve().then(paintLatest));

  function setRun(next) {
    run = next;
    playButton.dataset.state = run ? "playing" : "paused";
    bandviz.relabel(playButton, run ? "Pause" : "Play", run ? "pause-fill" : "play-fill");
    if (!run) paint();
  }

  async function play() {
    const mine = {};
    const wanted = () => run === mine && !signal.aborted;
    setRun(mine);
    while (wanted()) {
      const next = (position() + 1) % count;
      const due = bandviz.sleep(interval());
      if (frames[next]) go(next);
      if (frames[next] && next === count - 1 && !loops()) setRun(null);
      await Promise.all([due, paint(), bandviz.nextFrame()]);
    }
  }

  function pauseAt(frame) {
    go(Math.max(0, Math.min(frame, count - 1)));
    setRun(null);
  }

  scrubber.oninput = () => pauseAt(Number(scrubber.value));
  bandviz.on("action:play", () => (run ? setRun(null) : play()), signal);
  bandviz.on("action:next-entry", () => pauseAt(position() + 1), signal);
  bandviz.on("action:previous-entry", () => pauseAt(position() - 1), signal);
  bandviz.on("scene", ({ keys }) => keys.includes("frame") && paint(), signal);
  setRun(null);

  return {
    pauseAt,
    /** Drop the frames of a scene that has gone. */
    clear() {
      frames = [];
      stage.forget();
      scrubber.dataset.loaded = 0;
    },
    /** A new catalog of `length` entries, of which the page already shows number `drawn`. */
    begin(length, drawn) {
      count = length;
      frames = [];
      shown = { index: drawn };
      stage.forget();
      sentence.style.minHeight = "";
      showPosition();
    },
    add(frame) {
      if (shown.index === frames.length) shown = frame;
      scrubber.dataset.loaded = frames.push(frame);
      paint();
    },
  };
};
