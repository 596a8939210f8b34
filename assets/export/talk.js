// The player of an exported talk. Every picture is a frame that was computed when it was written.
(() => {
  const { byId, element, write, stepCard, replay } = bandviz;
  const { title, steps } = bandviz.config.export;
  const packed = JSON.parse(byId("talk-frames").textContent);
  const PLOTS = ["main-plot", "second-plot", "third-plot"];
  const ENTRY_PAUSE = 600;
  let [index, stage, guess] = [null, null, null];
  let [frames, current, reveal, sliders, animation] = [[], 0, true, [], null];

  function unzip(text) {
    const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }

  const library = async (name) => element("script", {}, await unzip(JSON.parse(byId("talk-libraries").textContent)[name]).text());
  const ready = Promise.all([
    library("plotly").then((script) => document.head.append(script)),
    bandviz.formulas.prepare(steps, () => library("mathjax")),
  ]);

  async function unpack(text) {
    const frame = await unzip(text).json();
    for (const trace of frame.traces) {
      for (const axis of ["x", "y"]) if (trace[axis]?.rises) trace[axis] = summed(trace[axis]);
    }
    return frame;
  }

  function summed({ step, rises, dates }) {
    const asCoordinate = (value) => (dates ? new Date(value).toISOString().slice(0, -1) : value);
    let level = 0;
    return rises.map((rise) => (rise === null ? null : asCoordinate((level += rise) * step)));
  }

  const track = (key) => frames[0]?.tracks.find((each) => each.key === key);
  const position = (each) => each.places[current];

  /** The frame that is like `model` but for this track's `place`; −1 if the talk holds none. */
  const frameLike = (model, moved, place) =>
    frames.findIndex((_, at) => frames[0].tracks.every((each) => each.places[at] === (each === moved ? place : each.places[model])));

  /** The present frame with the track of `key` as the scene set it. It holds what that track does not change. */
  const frameAtStart = (key) => frames[track(key) ? frameLike(current, track(key), track(key).places[0]) : current];

  /** A long catalog has its entries at the scene's own settings alone, so a slider may move another. */
  function frameWith(moved, place) {
    const models = [current, frames.indexOf(frameAtStart("frame")), 0].filter((model) => model >= 0);
    return models.map((model) => frameLike(model, moved, place)).find((frame) => frame >= 0);
  }

  const nextPlace = (each) => (position(each) + 1) % each.labels.length;
  const nextSample = () => (track("replicate") ? frameLike(current, track("replicate"), nextPlace(track("replicate"))) : -1);
  const counted = () => frameAtStart("replicate") ?? frames[current];

  function draw() {
    const frame = frames[current];
    if (!frame) return;
    const picture = frame[reveal ? "shown" : "hidden"];
    for (const show of sliders) show();
    byId("plots").classList.toggle("refused", !picture);
    write(byId("facts"), picture?.facts ?? "");
    write(byId("pinned-claim"), picture?.pinned ?? "");
    write(byId("finding"), picture?.sentence ?? frame.refusal);
    write(byId("claim"), picture?.account ?? "");
    for (const tone of byId("badge").children) write(tone, picture?.badge[tone.id] ?? "");
    // A catalog's facts name the entry on show, so they stay in view.
    write(byId("catalog-heading"), (track("frame") && picture?.facts) || "");
    write(byId("catalog-answer"), (picture && frameAtStart("frame")?.answer) ?? "");
    byId("new-sample").disabled = nextSample() < 0;
    if (!picture) return;
    PLOTS.forEach((id, at) => (byId(id).hidden = !picture.figures[at]));
    picture.figures.slice(0, PLOTS.length).forEach(({ data, layout }, at) => {
      bandviz.plot.draw(PLOTS[at], { data: data.map((trace) => frame.traces[trace]), layout });
    });
  }

  function show(frame) {
    const before = counted();
    current = frame;
    if (["outcomes", "pinned", "right"].some((count) => counted()[count] !== before[count])) replay.start(counted());
    draw();
  }

  function slider(each) {
    const id = `value-${each.key}`;
    const input = element("input", { id, type: "range", class: "form-range", max: each.labels.length - 1 });
    const output = element("output", { for: id });
    input.oninput = () => (animate(false), show(frameWith(each, Number(input.value))));
    const label = element("label", { for: id }, each.label);
    byId("step-controls").append(element("div", { class: "control", id: `control-${each.key}` }, label, output, input));
    return () => {
      input.value = position(each);
      output.value = input.ariaValueText = each.labels[input.value];
      input.style.setProperty("--filled", `${(100 * input.value) / input.max}%`);
    };
  }

  function advance(each) {
    if (each) show(frameWith(each, nextPlace(each)));
  }

  function animate(on) {
    clearInterval(animation);
    animation = on && track("frame") ? setInterval(() => advance(track("frame")), ENTRY_PAUSE) : null;
    labelPlay();
  }

  function labelPlay() {
    byId("play").hidden = !track("frame") && !counted()?.outcomes;
    write(byId("play"), animation || replay.running() ? "Pause" : "Play");
  }

  function restore() {
    if (!frames.length) return;
    [current, reveal] = [0, frames[0].reveal];
    PLOTS.forEach(bandviz.plot.forget);
    replay.start(frames[0]);
    animate(stage !== "ask" && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    draw();
  }

  async function open(at, toStage) {
    const [moved, asked] = [at !== index, stage === "ask"];
    [index, stage, guess] = [at, toStage, moved ? null : guess];
    bandviz.address.replace(`#${index + 1}-${stage}`);
    stepCard.drawPlace(title, index, steps.length);
    if (moved) {
      animate(false);
      await ready;
      const unpacked = await Promise.all(packed[at].map(unpack));
      if (at !== index) return;
      [frames, current] = [unpacked, 0];
      if (!frames.length) replay.start({});
      byId("truth").hidden = !frames.length;
      byId("step-controls").replaceChildren();
      sliders = (frames[0]?.tracks ?? []).filter((each) => each.slider).map(slider);
      byId("new-sample").hidden = !track("replicate");
    }
    stepCard.draw(byId("step-words"), steps[index], stage, guess, (choice) => ((guess = choice), move(1)));
    if (moved || asked) restore();
  }

  function move(direction) {
    const next = stepCard.neighbour(steps, index, stage, direction);
    if (next) open(...next);
  }

  const actions = {
    next: () => move(1),
    previous: () => move(-1),
    "new-sample": () => nextSample() >= 0 && (animate(false), show(nextSample())),
    play: () => (track("frame") ? animate(!animation) : replay.toggle()),
    truth: () => ((reveal = !reveal), draw()),
    restore,
    notes: () => bandviz.keys.showNotes(steps[index].notes),
  };
  for (const [name, act] of Object.entries(actions)) bandviz.on(`action:${name}`, act);
  bandviz.on("replay", labelPlay);
  addEventListener("resize", () => stepCard.fit(byId("step-words")));

  const [number, named] = location.hash.slice(1).split("-");
  const first = steps[number - 1] ? number - 1 : 0;
  const stages = stepCard.stages(steps[first]);
  open(first, stages.includes(named) ? named : stages[0]);
})();
