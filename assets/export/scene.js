// The scene on show. Its sliders choose a frame, and every picture and number in that was computed in Python.
bandviz.shownScene = (() => {
  "use strict";
  const { byId, write, frames, replay, plot, notices } = bandviz;
  const PLOTS = ["main-plot", "second-plot", "third-plot"];
  const root = document.documentElement;
  const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
  const plotly = frames.library("plotly").then((script) => document.head.append(script));
  // The scene's number, its frame 0, and for each track the function that shows its place.
  let scene = null;
  // The index of a frame, a replicate, and whether the truth is shown: as asked for.
  let wanted = null;
  // The frame and the sample that are drawn, and the `wanted` that they answer.
  let drawn = null;
  let [requests, answered, playing] = [0, 0, null];

  const tracks = () => scene?.first.tracks ?? [];
  const track = (key) => tracks().find((each) => each.key === key);

  /** The frame that is like `model` but for this track's `place`; −1 if there is none. */
  const frameLike = (model, moved, place) =>
    moved.places.findIndex((_, at) => tracks().every((each) => each.places[at] === (each === moved ? place : each.places[model])));

  /** The frame like `index` with a catalog's first entry, which holds what is true of all entries. */
  const catalogFrame = (index) => (track("frame") ? frameLike(index, track("frame"), track("frame").places[0]) : index);

  /** An export may have a long catalog at the scene's own settings alone, so one slider may move another. */
  function frameWith(moved, place, model = wanted.index) {
    return [model, catalogFrame(model), 0].map((each) => frameLike(each, moved, place)).find((index) => index >= 0);
  }

  const sampleOf = (frame, replicate) => frame.samples.find((sample) => sample.replicate === replicate);
  /** Frames share their first samples, and each has a miss of its own. */
  const sampleIn = (frame) => sampleOf(frame, wanted.replicate) ?? sampleOf(frame, frame.miss) ?? frame.samples[0];
  const pictureOf = (sample) => sample[wanted.reveal ? "shown" : "hidden"];

  function drawWords(sample, picture, catalog) {
    const answer = (picture && catalog?.answer) ?? "";
    const texts = { facts: picture?.facts, claim: picture?.account, "pinned-claim": picture?.pinned, "catalog-answer": answer };
    for (const [id, text] of Object.entries(texts)) write(byId(id), text ?? "");
    // The answer to a claim takes the place of the finding.
    write(byId("finding"), answer ? "" : (picture?.sentence ?? sample.refusal));
    for (const tone of byId("badge").children) write(tone, picture?.badge[tone.id] ?? "");
    // A catalog's facts name the entry on show, so they stay in view.
    const [entry, ...remarks] = ((track("frame") && picture?.facts) || "").split(" · ");
    write(byId("catalog-value"), entry);
    write(byId("catalog-remarks"), remarks.map((remark) => ` · ${remark}`).join(""));
  }

  function drawPlots(frame, picture) {
    for (const [at, id] of PLOTS.entries()) byId(id).hidden = !picture.figures[at];
    for (const [at, figure] of picture.figures.slice(0, PLOTS.length).entries()) plot.draw(PLOTS[at], frames.figure(frame, figure));
  }

  function draw(frame, ofCatalog) {
    const sample = sampleIn(frame);
    const [picture, catalog] = [pictureOf(sample), sample.catalog ?? sampleOf(ofCatalog, sample.replicate)?.catalog];
    if (frame !== drawn?.frame || !drawn.isCounted) replay.show(frame, !drawn && !isStill());
    drawn = { frame, sample, isCounted: true };
    byId("page").classList.toggle("stale", !picture);
    byId("new-sample").disabled = frame.samples.length < 2;
    byId("last-miss").disabled = !sampleOf(frame, frame.miss ?? -1) || (sample.replicate === frame.miss && wanted.reveal);
    byId("truth").ariaPressed = !wanted.reveal;
    scene.showSample?.(frame.samples.indexOf(sample), frame.samples.map((each) => `${each.replicate ?? ""}`));
    scene.shows.get(track("frame"))?.(track("frame").places[wanted.index], catalog?.strip);
    drawWords(sample, picture, catalog);
    if (picture) drawPlots(frame, picture);
  }

  /** The last picture stays, faded. Its count and words would pass for those of the sliders. */
  function reportMissing() {
    byId("page").classList.add("stale");
    replay.show({}, false);
    drawWords({ refusal: "" });
    if (drawn) drawn = { ...drawn, isCounted: false };
    notices.show("frame", "This picture did not load. Check the connection, and try again.");
  }

  /** The next move of any slider then finds its frame at hand. */
  function loadNeighbours() {
    for (const each of tracks()) {
      const places = [-1, 1].map((step) => each.places[wanted.index] + step).filter((place) => place in each.labels);
      for (const place of places) frames.get(scene.number, frameWith(each, place));
    }
  }

  /** In a drag, any frame that is newer than the one on show is drawn, so the picture never waits for the last. */
  async function show(changes) {
    wanted = { ...wanted, ...changes };
    const [request, asking, { index }] = [++requests, scene, wanted];
    for (const [each, showPlace] of scene.shows) showPlace(each.places[index]);
    const needed = [index, catalogFrame(index)].map((each) => frames.get(scene.number, each));
    const loaded = await Promise.all([...needed, plotly]).catch(() => null);
    if (asking !== scene || request < answered) return;
    answered = request;
    if (!loaded) return reportMissing();
    notices.clear("frame");
    draw(...loaded);
    bandviz.emit("view");
    if (request === requests) loadNeighbours();
  }

  /** A change that the user makes. */
  async function change(changes) {
    await show(changes);
    bandviz.emit("scene", { keys: [] });
  }

  function move(moved, place) {
    stop();
    // The axes stay still under the hand, and fit the picture when it lets go.
    if (document.querySelector("[type=range]:active")) plot.hold([]);
    else plot.release();
    if (["truth", "set"].includes(moved.key)) plot.forget("main-plot");
    change({ index: frameWith(moved, place) });
  }

  function stop() {
    if (playing) playing.button.ariaPressed = false;
    playing = null;
  }

  async function holdAxes(played, alive) {
    const along = await Promise.all(played.played.map((place) => frames.get(scene.number, frameWith(played, place))));
    if (!alive()) return;
    plot.hold(along.map((frame) => pictureOf(sampleIn(frame))?.figures[0].layout.yaxis?.range).filter(Boolean));
  }

  /** A slider plays to its end. A catalog may loop. */
  async function play(played) {
    const run = { button: byId(`play-${played.key}`) };
    const alive = () => playing === run;
    stop();
    playing = run;
    run.button.ariaPressed = true;
    await holdAxes(played, alive).catch(() => {});
    // Lessons have few values on a slider, and each needs time to be read.
    const pause = Math.max(1000 / scene.first.speed, played.key === "frame" ? 0 : 700);
    const order = played.played;
    let next = (order.indexOf(played.places[wanted.index]) + 1) % order.length;
    while (alive()) {
      await change({ index: frameWith(played, order[next]) });
      next = (next + 1) % order.length;
      if (next === 0 && !(played.key === "frame" && scene?.first.loop) && alive()) stop();
      await bandviz.sleep(pause);
    }
  }

  /** With no button, as from the keyboard, it is the catalog's Play or else the count's. */
  function togglePlay(button) {
    const played = track(button?.dataset.key ?? "frame");
    if (!played) replay.toggle();
    else if (playing?.button.id === `play-${played.key}`) stop();
    else play(played);
  }

  function showSample(replicate, reveal = wanted.reveal) {
    stop();
    plot.release();
    change({ replicate, reveal });
  }

  /** The settings of the view on show that are not the scene's own, as a link states them. */
  function settings() {
    if (!scene || !drawn) return {};
    const moved = tracks().filter(({ places }) => places[wanted.index] !== places[0]);
    const stated = Object.fromEntries(moved.map(({ key, values, places }) => [key, values[places[wanted.index]]]));
    const { replicate = scene.first.samples[0].replicate } = drawn.sample;
    if (replicate !== scene.first.samples[0].replicate) stated.replicate = replicate;
    if (wanted.reveal !== scene.first.reveal) stated.reveal = wanted.reveal;
    return stated;
  }

  function wantedBy({ replicate = scene.first.samples[0].replicate, reveal = scene.first.reveal, ...moved }) {
    let index = 0;
    for (const each of tracks()) {
      const value = each.key === "replicate" ? replicate : moved[each.key];
      const place = each.values.map(String).indexOf(String(value));
      if (place >= 0) index = frameWith(each, place, index);
    }
    return { index, replicate: Number(replicate), reveal: String(reveal) === "true" };
  }

  /** Show the scene as its author set it, but for what a link has `stated`. */
  async function restore(stated = {}) {
    if (!scene) return;
    const restored = scene;
    stop();
    plot.release();
    PLOTS.forEach(plot.forget);
    drawn = null;
    await show(wantedBy(stated));
    if (restored !== scene || !drawn) return;
    const isShown = ([key, value]) => `${value}` === `${{ ...ownSettings(), ...settings() }[key]}`;
    if (!Object.entries(stated).every(isShown)) notices.show("link", "The view that this link names is not here; this is the nearest.", { seconds: 8 });
    const onStage = root.dataset.mode === "present" && !("bare" in root.dataset) && root.dataset.stage !== "ask";
    if (onStage && track("frame") && scene.first.loop && !("frame" in stated) && !isStill()) play(track("frame"));
  }

  function ownSettings() {
    const own = Object.fromEntries(tracks().map(({ key, values, places }) => [key, values[places[0]]]));
    return { replicate: scene.first.samples[0].replicate, reveal: scene.first.reveal, ...own };
  }

  /** Leave the scene on show. Until another opens, there is none. */
  function close() {
    stop();
    [scene, drawn, answered] = [null, null, requests];
    bandviz.sliders.clear();
    replay.show({}, false);
    byId("sample-buttons").hidden = true;
    byId("page").classList.add("stale");
  }

  async function open(number, stated, alive) {
    const first = await frames.get(number, 0).catch(reportMissing);
    if (!first || !alive()) return;
    const shows = first.tracks.map((each) => [each, bandviz.sliders.make(each, (place) => move(each, place))]);
    const hasSamples = first.samples.length > 1;
    scene = { number, first, shows: new Map(shows) };
    // An embedded scene has no buttons.
    if (hasSamples && "bare" in root.dataset) {
      scene.showSample = bandviz.sliders.make({ key: "replicate", label: "Sample" }, (place) => showSample(drawn.frame.samples[place].replicate));
    }
    byId("plots").dataset.page = first.page;
    byId("sample-buttons").hidden = false;
    byId("truth").hidden = !first.simulated;
    byId("new-sample").hidden = !hasSamples;
    byId("last-miss").hidden = !hasSamples || !first.outcomes;
    await restore(stated);
  }

  const actions = {
    play: togglePlay,
    truth: () => change({ reveal: !wanted.reveal }),
    "last-miss": () => showSample(drawn.frame.miss, true),
    "new-sample"() {
      const { samples } = drawn.frame;
      if (samples.length > 1) showSample(samples[(samples.indexOf(drawn.sample) + 1) % samples.length].replicate);
    },
  };
  for (const [name, act] of Object.entries(actions)) bandviz.on(`action:${name}`, (button) => drawn && act(button));
  bandviz.on("look", () => drawn && show());
  document.addEventListener("change", ({ target }) => {
    if (!drawn || target.type !== "range" || target.closest(".strip")) return;
    plot.release();
    show();
  });

  return { open, close, restore, settings, isDrawn: () => requests === answered };
})();
