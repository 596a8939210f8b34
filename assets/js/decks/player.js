// Runs a deck on the real pages: as a lesson beside the plot, or on stage.
// The URL holds the deck, the step, its stage and the mode, so a reload returns to the same place.
bandviz.player = (() => {
  const { byId, element, pages } = bandviz;
  const MINE = "mine";
  const root = document.documentElement;
  const lessons = new Map();
  let deck = null;
  let index = 0;
  let guess = null;
  // What "restore" returns to when no deck is open.
  let opening = {};

  const step = () => deck?.steps[index];
  const presenting = () => root.dataset.mode === "present";

  function stage() {
    const stages = bandviz.stepCard.stages(step());
    return stages.includes(pages.frame().stage) ? pages.frame().stage : stages[0];
  }

  async function load(name) {
    if (lessons.has(name)) return lessons.get(name);
    if (name === MINE && !bandviz.myDeck.read().scenes.length) {
      throw new bandviz.api.Refusal("This link is to a deck kept in another browser; here is its scene alone.");
    }
    const fields = name === MINE ? { deck: bandviz.myDeck.read() } : { lesson: name };
    const { data } = await bandviz.api.post("deck", { scene: {}, source: null, ...fields });
    if (name !== MINE) lessons.set(name, data);
    return data;
  }

  /** Get ready for a page that is about to open with these frame keys. */
  async function prepare(frame) {
    [deck, guess] = [null, null];
    try {
      if (frame.deck) deck = await load(frame.deck);
      index = Math.min(Math.max(Math.trunc(frame.step) || 1, 1), deck?.steps.length ?? 1) - 1;
      const name = step()?.data;
      const csv = name && (await bandviz.store.get(bandviz.myDeck.read().data[name]));
      if (deck) await bandviz.source.borrow(name ? { name, csv } : null);
      else bandviz.source.giveBack();
    } catch (error) {
      if (!(error instanceof bandviz.api.Refusal)) throw error;
      bandviz.notices.show("deck", error.message);
    }
  }

  function goTo(at, toStage) {
    const { path, settings } = deck.steps[at];
    // Counted at once, so that quick presses of a clicker add up.
    index = at;
    pages.setFrame({ stage: toStage });
    return pages.go(path, { ...settings, ...pages.frame(), step: at + 1 });
  }

  function move(direction) {
    const next = deck && bandviz.stepCard.neighbour(deck.steps, index, stage(), direction);
    if (!next) return;
    const [at, toStage] = next;
    if (at !== index || !pages.ready()) return void goTo(at, toStage);
    // The count was hidden during the question: let it be seen from the start.
    if (stage() === "ask") bandviz.emit("action:reset");
    pages.setFrame({ stage: toStage });
    drawStep();
    byId("step-words").querySelector("h2").focus();
  }

  function drawStep() {
    const [now, next] = [stage(), bandviz.stepCard.neighbour(deck.steps, index, stage(), 1)];
    bandviz.stepCard.draw(byId("step-words"), step(), now, guess, (choice) => ((guess = choice), move(1)));
    const label = { try: now === "ask" ? "Skip" : "Next", explain: "Explain" }[next?.[0] === index && next[1]];
    bandviz.relabel(byId("step-next"), label ?? "Next");
    byId("step-next").hidden = !next;
    byId("step-previous").disabled = !bandviz.stepCard.neighbour(deck.steps, index, now, -1);
    byId("step-onward").hidden = Boolean(next);
    bandviz.write(byId("step-onward"), deck.following ? "Next lesson" : "All lessons");
    const onward = deck.following ? `?deck=${deck.following}` : "";
    byId("step-onward").href = `${bandviz.config.prefix}lessons${onward}`;
    bandviz.write(byId("step-place"), `${deck.title} · ${index + 1} of ${deck.steps.length}`);
  }

  /** Move the page's own controls for `keys` under the words, making those that it lacks. */
  function takeControls(keys) {
    const make = (key) => element("div", { id: `control-${key}`, class: "control", "data-key": key });
    const controls = keys.map((key) => byId(`control-${key}`) ?? make(key));
    byId("step-controls").replaceChildren(...controls);
    bandviz.controls.mount();
  }

  /** On stage with no words of its own, a scene keeps the page's sliders. */
  function pageSliders() {
    const controls = [...document.querySelectorAll(".sidebar .control:has([role=slider])")];
    return controls.filter((control) => !control.closest("details")).map(({ dataset }) => dataset.key);
  }

  bandviz.on("leave", () => byId("step-controls").replaceChildren());

  bandviz.on("open", ({ name }) => {
    // A link that names only the deck and the step.
    const bare = step() && !Object.keys(bandviz.scene.given()).length && Object.keys(step().settings).length;
    if (deck && (name !== step().page || bare)) {
      return pages.go(step().path, { ...step().settings, ...pages.frame(), step: index + 1 }, "replace");
    }
    if (name === "lessons" && presenting()) return pages.go("lessons", { mode: "" }, "replace");
    opening = bandviz.scene.given();
    root.dataset.deck = deck ? "open" : presenting() ? "view" : "none";
    delete root.dataset.stage;
    byId("step-words").replaceChildren();
    byId("step-controls").classList.toggle("automatic", !step()?.controls.length);
    if (deck || presenting()) takeControls(step()?.controls.length ? step().controls : pageSliders());
    return deck && drawStep();
  });

  const reopen = (frame) => pages.go(pages.current().path, { ...bandviz.scene.given(), ...frame });

  bandviz.on("action:next", () => move(1));
  bandviz.on("action:previous", () => move(-1));
  bandviz.on("action:restore", () => {
    if (deck) goTo(index, stage());
    else pages.go(pages.current().path, { ...opening, ...pages.frame() }, "replace");
  });
  bandviz.on("action:truth", () => bandviz.scene.update({ reveal: !bandviz.scene.get("reveal") }));
  bandviz.on("action:notes", () => bandviz.keys.showNotes(step()?.notes));
  bandviz.on("action:leave-deck", () => reopen({}));
  bandviz.on("action:present", () => {
    if (pages.current().name !== "lessons") return reopen({ ...pages.frame(), mode: "present" });
    const own = bandviz.myDeck.read().scenes.length;
    return pages.go("lessons", { deck: own ? MINE : bandviz.config.deck.firstLesson, mode: "present" });
  });
  bandviz.on("action:stop-presenting", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    reopen({ ...pages.frame(), mode: "" });
  });
  addEventListener("resize", () => deck && bandviz.stepCard.fit(byId("step-words")));

  return { prepare };
})();
