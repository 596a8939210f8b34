// The deck in progress. It lives in this browser, and its changes can be undone.
bandviz.myDeck = (() => {
  const { storage, notices } = bandviz;
  const { format, mostScenes } = bandviz.config.deck;
  const MOST_UNDOS = 30;
  const empty = () => ({ format, title: "My deck", scenes: [] });

  // Two presses within this time that add the same view are one double click.
  const DOUBLE_PRESS = 700;
  const newId = () => Math.random().toString(36).slice(2, 10);

  /**
   * `deck` with an `id` on each scene, by which every tab finds it wherever it has moved. Ids stay
   * in this browser. A stored deck of format 1 may lack them, and may hold null for a scene.
   */
  function identified(deck, makeId = newId) {
    const scenes = deck.scenes.filter(Boolean).map((step, index) => ({ id: makeId(index), ...step }));
    return { ...deck, scenes };
  }

  /** `deck` as a file or the server has it. */
  const withoutIds = (deck) => ({ ...deck, scenes: deck.scenes.map(({ id, ...step }) => step) });

  // Read afresh each time, so that two tabs add to one deck. `data` maps a name to the key under
  // which the store, which has more room, holds its text. Until the first change stores the ids,
  // all tabs must make the same ones.
  const read = () => identified(JSON.parse(storage.get("deck") ?? "null") ?? empty(), (index) => `s${index + 1}`);
  // The decks that Undo and Redo lead to, nearest first.
  const trail = (way) => JSON.parse(storage.get(`deck-${way}`) ?? "[]");
  let lastField = null;
  let adding = null;

  /** Keep as many of `decks` as there is room for; false if there is none for the nearest. */
  function setTrail(way, decks) {
    const kept = decks.slice(0, MOST_UNDOS);
    while (!storage.set(`deck-${way}`, JSON.stringify(kept))) {
      if (kept.length <= 1) return false;
      kept.pop();
    }
    return true;
  }

  /** Save `deck`; with `way`, the present one joins that trail. */
  function save(deck, way) {
    const saved = (!way || setTrail(way, [read(), ...trail(way)])) && storage.set("deck", JSON.stringify(deck));
    if (!saved) notices.show("deck", "This browser has no room to keep that change to your deck.");
    return saved;
  }

  /** Apply `change` to the deck. Typing in one `field` is undone as a whole. */
  function edit(change, field = null) {
    const deck = read();
    change(deck);
    const used = new Set(deck.scenes.map((step) => step.data));
    deck.data = Object.fromEntries(Object.entries(deck.data ?? {}).filter(([name]) => used.has(name)));
    if (field && field === lastField) return save(deck);
    if (!save(deck, "undo")) return false;
    lastField = field;
    setTrail("redo", []);
    dropUnusedData();
    bandviz.emit("deck");
    return true;
  }

  /** Apply `change(scene, scenes, index)` to the scene with this id, unless another tab has deleted it. */
  function editScene(id, change, field) {
    if (!read().scenes.some((step) => step.id === id)) return false;
    return edit(({ scenes }) => {
      const index = scenes.findIndex((step) => step.id === id);
      change(scenes[index], scenes, index);
    }, field);
  }

  function travel(way, back) {
    const [deck, ...further] = trail(way);
    lastField = null;
    if (deck && save(identified(deck), back)) setTrail(way, further);
  }

  async function keepData(csv) {
    const key = `deck-data-${Date.now()}-${Math.random().toString(36).slice(2)}`;
    await bandviz.store.set(key, csv);
    storage.set("deck-data", JSON.stringify([...JSON.parse(storage.get("deck-data") ?? "[]"), key]));
    return key;
  }

  function dropUnusedData() {
    const needed = [read(), ...trail("undo"), ...trail("redo")].flatMap((deck) => Object.values(deck.data ?? {}));
    for (const key of JSON.parse(storage.get("deck-data") ?? "[]")) {
      if (!needed.includes(key)) bandviz.store.set(key, null);
    }
    storage.set("deck-data", JSON.stringify([...new Set(needed)]));
  }

  const mapValues = async (object, change) =>
    Object.fromEntries(await Promise.all(Object.entries(object ?? {}).map(async ([k, v]) => [k, await change(v)])));

  /** The deck as a file holds it, with its data. */
  async function whole() {
    const deck = withoutIds(read());
    return { ...deck, data: await mapValues(deck.data, async (key) => (await bandviz.store.get(key)) ?? "") };
  }

  async function replace(deck) {
    const data = await mapValues(deck.data, keepData);
    return edit((old) => Object.assign(old, { title: "Untitled deck", summary: "" }, identified(deck), { data }));
  }

  // Loading a file need not ask while the deck is as it was last loaded or downloaded.
  const stamp = () => JSON.stringify(withoutIds(read()));
  const isInAFile = () => storage.get("deck-filed") === stamp();

  /** Make `deck` the user's own; false if they or the browser refuse. */
  async function adopt(deck, name, asking) {
    const { title, scenes: { length: had } } = read();
    const question = `${name} will take the place of your deck “${title}” (${had} ${had === 1 ? "scene" : "scenes"}). Go on?`;
    if ((had && asking && !confirm(question)) || !(await replace(deck))) return false;
    storage.set("deck-filed", stamp());
    const news = `${name} is now your deck.${had ? " Undo brings back the one you had." : ""}`;
    notices.show("deck", news, { kind: "info", seconds: 6 });
    return true;
  }

  function addText() {
    if (read().scenes.length >= mostScenes) notices.show("deck", `A deck holds at most ${mostScenes} scenes.`);
    else edit(({ scenes }) => scenes.push({ id: newId(), title: "Text", page: "text" }));
  }

  /** The name under which the deck holds these data, storing them if they are new. */
  async function dataEntry({ name, csv }) {
    const held = (await whole()).data;
    const same = Object.keys(held).find((other) => held[other] === csv);
    if (same) return [same, read().data[same]];
    let free = name.slice(0, 150);
    for (let copy = 2; Object.hasOwn(held, free); copy++) free = `${name.slice(0, 150)} (${copy})`;
    return [free, await keepData(csv)];
  }

  /** Keep the view on show in the scene with this id, or in a new one if the deck has none such. */
  async function keepView(id, isNew) {
    const page = bandviz.pages.current();
    const view = { page: page.name, settings: bandviz.scene.stated() };
    const zoomed = bandviz.pages.frame().zoom;
    const snapshot = bandviz.source.shown() ? await bandviz.source.snapshot() : page.name === "cmb" && bandviz.spectrum.snapshot();
    const [name, key] = snapshot ? await dataEntry(snapshot) : [];
    let news;
    const saved = edit((deck) => {
      const found = deck.scenes.findIndex((step) => step.id === id);
      const index = found < 0 ? deck.scenes.length : found;
      if (index >= mostScenes) throw new bandviz.api.Refusal(`A deck holds at most ${mostScenes} scenes.`);
      deck.scenes[index] = { id, title: page.title, ...deck.scenes[index], ...view, data: name };
      if (name) deck.data = { ...deck.data, [name]: key };
      const done = found >= 0 ? "Saved" : isNew ? "Added" : "That scene has been deleted, so this view is added";
      news = `${done} as scene ${index + 1} of your deck`;
    });
    const extent = (name ? ", with your data" : "") + (zoomed ? ", without the zoom" : "");
    if (saved) notices.show("deck", `${news}${extent}. Edit it under Lessons.`, { kind: "info", seconds: 4 });
  }

  const saveView = (id, isNew = false) => keepView(id, isNew).catch(bandviz.api.report("deck"));

  bandviz.on("action:add-view", async () => {
    const view = JSON.stringify([bandviz.pages.current().name, bandviz.scene.stated(), bandviz.source.current()?.key]);
    if (adding?.view === view && performance.now() < adding.until) return;
    const press = (adding = { view, until: Infinity });
    await saveView(newId(), true).finally(() => (press.until = performance.now() + DOUBLE_PRESS));
  });

  return {
    read,
    whole,
    withoutIds,
    edit,
    editScene,
    adopt,
    addText,
    stamp,
    isInAFile,
    saveView,
    can: (way) => trail(way).length > 0,
    undo: () => travel("undo", "redo"),
    redo: () => travel("redo", "undo"),
  };
})();
