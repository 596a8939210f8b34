// Plays a catalog's frames, which it holds in the browser. The current one is the scene's `frame`.
bandviz.catalogPlayer = (signal, onShow) => {
  const { byId, scene } = bandviz;
  const playButton = byId("catalog-play");
  const sentence = byId("sentence");
  const host = byId("catalog-strip");
  const slider = bandviz.catalogStrip(host, pauseAt);
  const stage = bandviz.catalogStage("main-plot");
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  let frames = [];
  let strip = { stops: [] };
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
    slider.show(position());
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

  bandviz.on("action:play", () => (run ? setRun(null) : play()), signal);
  bandviz.on("scene", ({ keys }) => keys.includes("frame") && (showPosition(), paint()), signal);
  setRun(null);

  return {
    pauseAt,
    /** Drop the frames of a scene that has gone. */
    clear() {
      frames = [];
      stage.forget();
      host.dataset.loaded = 0;
    },
    /** The assumption's value in the entry on show. */
    value: () => strip.stops.find(({ frame }) => frame === position()).value,
    /** A new catalog with this strip, of which the page already shows the entry `drawn`. */
    begin(next, drawn) {
      strip = next;
      count = strip.stops.length;
      slider.draw(strip);
      frames = [];
      shown = { index: drawn };
      stage.forget();
      sentence.style.minHeight = "";
      showPosition();
    },
    add(frame) {
      if (shown.index === frames.length) shown = frame;
      host.dataset.loaded = frames.push(frame);
      Object.assign(strip.stops.find((stop) => stop.frame === frame.stop.frame), frame.stop);
      slider.draw(strip);
      paint();
    },
  };
};
