// Runs a deck on the real pages: as a lesson beside the plot, or on stage.
// The URL holds the deck, the step, its stage and the mode, so a reload returns to the same place.
bandviz.player = (() => {
  const { byId, element, pages } = bandviz;
  const MINE = "mine";
  const root = document.documentElement;
  // Decks as the server rendered them, by what it was asked.
  const rendered = new Map();
  let deck = null;
  let index = 0;
  let stage = null;
  let guess = null;
  // What "restore" returns to when no deck is open.
  let opening = {};

  const step = () => deck?.steps[index];
  const presenting = () => root.dataset.mode === "present";

  async function load(name) {
    const own = name === MINE ? bandviz.myDeck.read() : null;
    if (own?.scenes.length === 0) {
      throw new bandviz.api.Refusal("This link is to a deck kept in another browser; here is its scene alone.");
    }
    const key = JSON.stringify(own ?? name);
    if (!rendered.has(key)) {
      const sent = own ? bandviz.myDeck.withoutIds(own) : bandviz.deckLink.names(name) && (await bandviz.deckLink.read(name));
      const made = await bandviz.api.ask("deck", sent ? { deck: sent } : { lesson: name });
      own?.scenes.forEach(({ id }, at) => (made.steps[at].id = id));
      rendered.set(key, made);
    }
    await bandviz.formulas.prepare(rendered.get(key).steps, () => element("script", { src: bandviz.config.deck.mathjax }));
    return rendered.get(key);
  }

  const indexOf = (steps, id) => steps.findIndex((each) => each.id === id);

  /** The deck and the index that these frame keys name. A scene's id outranks its number. */
  async function locate(frame) {
    frame.deck = await bandviz.deckLink.receive(frame.deck);
    const found = await load(frame.deck);
    if (frame.deck !== MINE || !frame.scene) {
      return [found, Math.min(Math.max(Math.trunc(frame.step) || 1, 1), found.steps.length) - 1];
    }
    const at = indexOf(found.steps, frame.scene);
    if (at < 0) throw new bandviz.api.Refusal("This scene is no longer in your deck; here is its view alone.");
    return [found, at];
  }

  /** Take in the changes to the user's deck since this scene opened, in this tab or another. */
  async function catchUp() {
    if (!step()?.id) return;
    const latest = await load(MINE).catch(bandviz.api.onRefusal(() => {}));
    const at = latest && latest !== deck ? indexOf(latest.steps, step()?.id) : -1;
    if (at >= 0) place(latest, at, stage);
  }

  function place(next, at, toStage) {
    bandviz.homework.keepView();
    if (next !== deck || at !== index) guess = null;
    [deck, index] = [next, at];
    const stages = deck ? bandviz.stepCard.stages(step()) : [];
    stage = stages.includes(toStage) ? toStage : stages[0];
  }

  /** Get ready for a page that is about to open with these frame keys, if it is still `wanted()`. */
  async function prepare(frame, wanted) {
    // What was said of an earlier view must not follow the speaker on stage.
    if (frame.mode === "present" && pages.current()) bandviz.notices.clearAll();
    const report = bandviz.api.onRefusal((reason) => bandviz.notices.show("deck", reason, { seconds: 12 }));
    const [next, at = 0] = (frame.deck && (await locate(frame).catch(report))) || [];
    if (!wanted()) return;
    place(next, at, frame.stage);
    if (deck) await lendData(step().data, wanted).catch(report);
    else if (bandviz.carried.simulating()) await bandviz.source.borrow(null);
    else bandviz.source.giveBack();
  }

  async function lendData(name, wanted) {
    // A shipped talk brings its data along; those of the user's own deck are in this browser.
    const csv = name && (step().id ? await bandviz.store.get(bandviz.myDeck.read().data[name]) : deck.deck.data[name]);
    if (wanted()) await bandviz.source.borrow(name ? { name, csv } : null);
  }

  function openStep(record) {
    const { deck: name, mode = "" } = pages.frame();
    return pages.go(step().path, { ...step().settings, deck: name, step: index + 1, scene: step().id ?? "", stage, mode }, record);
  }

  async function move(direction) {
    await catchUp();
    const next = deck && pages.frame().deck && bandviz.stepCard.neighbour(deck.steps, index, stage, direction);
    if (!next) return;
    const [from, asked] = [index, stage === "ask"];
    // Counted at once, so that quick presses of a clicker add up.
    place(deck, ...next);
    if (index !== from || !pages.ready()) return void openStep();
    // The count was hidden during the question: let it be seen from the start.
    if (asked) bandviz.emit("action:reset");
    pages.setFrame({ step: index + 1, stage });
    drawStep();
    byId("step-words").querySelector("h2").focus();
  }

  function drawStep() {
    // A room's prediction is not kept for the next lecture.
    const sheet = presenting() ? null : bandviz.homework.open(deck, index, stage);
    const next = bandviz.stepCard.neighbour(deck.steps, index, stage, 1);
    const label = { try: stage === "ask" && step().choices.length && (!sheet || sheet.predict) ? "Skip" : "Next", explain: "Explain" }[next?.[0] === index && next[1]];
    bandviz.relabel(byId("step-next"), label ?? "Next");
    byId("step-next").hidden = !next;
    byId("step-previous").disabled = !bandviz.stepCard.neighbour(deck.steps, index, stage, -1);
    byId("step-onward").hidden = Boolean(next);
    bandviz.write(byId("step-onward"), deck.following ? "Next lesson" : "All lessons");
    const onward = deck.following ? `?deck=${deck.following}` : "";
    byId("step-onward").href = `${bandviz.config.prefix}lessons${onward}`;
    byId("step-save").hidden = pages.frame().deck !== MINE;
    bandviz.stepCard.drawPlace(deck.title, index, deck.steps.length);
    byId("step-copy").hidden = !bandviz.deckLink.names(pages.frame().deck);
    function predict(choice) {
      guess = choice;
      sheet?.predict(choice);
      move(1);
    }
    // Last, since the words are fitted to the room that the buttons leave.
    bandviz.stepCard.draw(byId("step-words"), step(), stage, sheet ? sheet.guess : guess, sheet && !sheet.predict ? null : predict);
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
    if (deck && (name !== step().page || bare)) return openStep("replace");
    if (name === "lessons" && presenting() && !deck) return pages.go("lessons", { mode: "" }, "replace");
    if (step()?.id) pages.setFrame({ step: index + 1, scene: step().id });
    opening = bandviz.scene.given();
    root.dataset.deck = deck ? "open" : presenting() ? "view" : "none";
    delete root.dataset.stage;
    delete root.dataset.textOnly;
    byId("step-words").replaceChildren();
    byId("step-controls").classList.toggle("automatic", !step()?.controls.length);
    if (deck || presenting()) takeControls(step()?.controls.length ? step().controls : pageSliders());
    return deck && drawStep();
  });

  const reopen = (frame) => pages.go(pages.current().path, { ...bandviz.scene.given(), ...frame });

  bandviz.on("action:next", () => move(1));
  bandviz.on("action:previous", () => move(-1));
  bandviz.on("action:restore", async () => {
    await catchUp();
    if (deck) openStep("replace");
    else pages.go(pages.current().path, { ...opening, ...pages.frame(), zoom: "" }, "replace");
  });
  bandviz.on("action:truth", () => bandviz.scene.update({ reveal: !bandviz.scene.get("reveal") }));
  bandviz.on("action:notes", () => bandviz.keys.showNotes(step()?.notes));
  bandviz.on("action:save-view", () => bandviz.myDeck.saveView(step().id));
  bandviz.on("action:copy-shared", async () => {
    if (await bandviz.myDeck.adopt(deck.deck, "A copy of this deck", true)) pages.go("lessons");
  });
  bandviz.on("answers-cleared", () => (place(deck, 0), openStep()));
  bandviz.on("action:leave-deck", () => {
    const { name, path, takesData } = pages.current();
    const holder = takesData ? bandviz.source : name === "cmb" && bandviz.spectrum;
    const waiting = holder && holder.waiting();
    if (!holder || !step().data) return pages.simulate(path, bandviz.scene.given());
    if (waiting && !confirm(`This scene's data will take the place of “${waiting}”, which you opened in this tab. Go on?`)) return;
    holder.keep();
    pages.go(path, bandviz.scene.given(), "push", bandviz.carried.toData());
  });
  bandviz.on("action:present", () => {
    if (deck || pages.current().name !== "lessons") return reopen({ ...pages.frame(), mode: "present" });
    const own = bandviz.myDeck.read().scenes.length;
    return pages.go("lessons", { deck: own ? MINE : bandviz.config.deck.firstLesson, mode: "present" });
  });
  bandviz.on("action:stop-presenting", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    reopen({ ...pages.frame(), mode: "" });
  });
  const refit = () => deck && bandviz.stepCard.fit(byId("step-words"));
  addEventListener("resize", refit);
  // A reply tells which controls act, and so how much room they take.
  bandviz.on("view", () => bandviz.controls.dragging() || refit());

  /** Whether a deck of this name opens in this browser only. */
  const isPrivate = (name) => name === MINE || bandviz.deckLink.names(name);

  return { prepare, isPrivate };
})();
