// Fetches a catalog: its current frame first, then the other frames, the answer and the coverage.
bandviz.pages.register("catalog", (signal) => {
  const { scene, api } = bandviz;
  const { settings, sets, catalogs } = bandviz.config;
  const PLAYBACK = ["frame", "speed", "loop"];
  const scheduler = bandviz.progress.newScheduler(signal);
  const charts = bandviz.catalogCharts(signal, (index) => player.pauseAt(index));
  const player = bandviz.catalogPlayer(signal, charts.mark);
  const fillPairs = bandviz.catalogPairs(signal, player.pauseAt);
  const followReply = bandviz.catalogGestures(bandviz.byId("main-plot"), signal);
  // The catalog on show, and the scene before it was chosen.
  let [chosen, before] = [null, {}];
  // Counts by the entries' values. They outlive a change that moves no replicate's outcome, such as a new sample.
  let counts = {};
  // What the charts beside the player are drawn from, once every entry has come.
  let charted = null;
  bandviz.saving.offer("catalog-counts", { label: "All entries", when: () => Boolean(charted), fields: () => charted }, signal);

  async function load(wanted) {
    const summaries = [];
    function onStep({ data, figures }) {
      for (const { text, summary, stop } of data.frames) {
        player.add({ text, stop, figure: figures[summaries.length] });
        summaries.push(summary);
      }
    }
    if (!(await bandviz.progress.run("catalog-frames", {}, { wanted, onStep }))) return;
    if (scene.get("claim") !== "none") {
      const reply = await api.post("catalog-answer", {}, wanted);
      if (!reply || !wanted()) return;
      await api.apply(reply);
    }
    await fillPairs(wanted);
    // A deck on real data shows no charts.
    if (document.documentElement.dataset.deck === "open" && bandviz.source.current()) return;
    const entries = summaries.map(({ value }) => value).join();
    charted = { summaries, progress: (counts[entries] ??= {}) };
    await charts.count(summaries, charted.progress, wanted);
  }

  function forget(outcomesMove) {
    scheduler.stop();
    charted = null;
    if (outcomesMove) counts = {};
    player.clear();
    charts.clear();
    for (const id of ["catalog-answer", "catalog-reading"]) bandviz.write(bandviz.byId(id), "");
    bandviz.notices.clear("catalog-frames");
  }

  /** Offer only the catalogs, and the tent's buttons, that can act here. */
  function offer({ data, inactive }) {
    for (const option of bandviz.byId("value-catalog").options) option.hidden = option.disabled = !data.offered.includes(option.value);
    const added = scene.get("tent") > 0;
    bandviz.byId("catalog-tent-actions").hidden = "tent" in inactive || !(added || scene.get("mark") === "tent");
    bandviz.relabel(bandviz.byId("catalog-tent"), added ? "Take it out" : "Add it to the truth");
    bandviz.relabel(bandviz.byId("catalog-hide"), scene.get("reveal") ? "Hide the truth" : "Show the truth");
    bandviz.byId("catalog-hide").hidden = !added && scene.get("reveal");
  }

  /** Naming the set makes n snap to what it accepts. */
  function matchSet() {
    const name = scene.get("catalog");
    scene.update({ set: null });
    if (sets[name]?.powerOfTwo) scene.update({ set: name });
  }

  const linked = scene.given();
  const isCatalog = settings.catalog.options.some(([name]) => name === linked.set);
  if (isCatalog && !linked.catalog) scene.update({ catalog: linked.set });
  chosen = scene.get("catalog");
  matchSet();

  bandviz.on("scene", ({ keys, displayOnly }) => {
    if (keys.every((key) => PLAYBACK.includes(key))) return;
    forget(!displayOnly || keys.some((key) => ["catalog", "reps", "x_from", "x_to", ...(scene.get("tent") ? ["mark_at"] : [])].includes(key)));
  }, signal);
  bandviz.on("look", () => forget(false), signal);
  bandviz.on("source", () => ((before = {}), forget(true)), signal);
  bandviz.on("action:example", () => {
    const { example } = catalogs[scene.get("catalog")];
    if (bandviz.source.current()) bandviz.pages.simulate("catalog", { catalog: scene.get("catalog"), ...example });
    else scene.update(example);
  }, signal);
  bandviz.on("action:toggle-tent", () => scene.update({ tent: scene.get("tent") ? null : player.value() }), signal);
  // Values of one assumption mean nothing for another.
  bandviz.byId("value-catalog").addEventListener("change", () => {
    const { example, ownKeys } = catalogs[chosen];
    const left = ownKeys.filter((key) => !settings[key].ofPage || scene.get(key) === example[key]);
    scene.update({ entries: null, frame: null, ...Object.fromEntries(left.map((key) => [key, before[key] ?? null])) });
    [chosen, before] = [scene.get("catalog"), scene.given()];
    matchSet();
  });
  signal.addEventListener("abort", () => bandviz.notices.clear("catalog-frames"));

  bandviz.view.follow("catalog", signal, {
    ignore: PLAYBACK,
    onReply(reply, outdated) {
      if (outdated) return;
      offer(reply);
      followReply(reply);
      player.begin(reply.data.strip, reply.data.frame);
      scheduler.hold().run(load).catch(api.report("catalog-frames"));
    },
  });
});
