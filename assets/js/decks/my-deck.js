// The deck in progress. It lives in this browser, and its changes can be undone.
bandviz.myDeck = (() => {
  const { storage, notices } = bandviz;
  const { format, mostScenes } = bandviz.config.deck;
  const MOST_UNDOS = 30;
  const empty = () => ({ format, title: "My deck", scenes: [] });

  // Read afresh each time, so that two tabs add to one deck. `data` maps a name to the key under
  // which the store, which has more room, holds its text.
  const read = () => JSON.parse(storage.get("deck") ?? "null") ?? empty();
  // The decks that Undo and Redo lead to, nearest first.
  const trail = (way) => JSON.parse(storage.get(`deck-${way}`) ?? "[]");
  let lastField = null;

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

  function travel(way, back) {
    const [deck, ...further] = trail(way);
    lastField = null;
    if (deck && save(deck, back)) setTrail(way, further);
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
    const deck = read();
    return { ...deck, data: await mapValues(deck.data, async (key) => (await bandviz.store.get(key)) ?? "") };
  }

  async function replace(deck) {
    const data = await mapValues(deck.data, keepData);
    return edit((old) => Object.assign(old, { title: "Untitled deck", summary: "" }, deck, { data }));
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

  /** Keep the view on show in scene `index`, or with null in a new one. */
  async function keepView(index) {
    if (index === null && read().scenes.length >= mostScenes) {
      throw new bandviz.api.Refusal(`A deck holds at most ${mostScenes} scenes.`);
    }
    const page = bandviz.pages.current();
    const view = { page: page.name, settings: bandviz.scene.stated() };
    const snapshot = page.takesData ? await bandviz.source.snapshot() : page.name === "cmb" && bandviz.spectrumSnapshot();
    const [name, key] = snapshot ? await dataEntry(snapshot) : [];
    let number;
    const saved = edit((deck) => {
      number = (index ?? deck.scenes.length) + 1;
      deck.scenes[number - 1] = { title: `${page.title} ${number}`, ...deck.scenes[number - 1], ...view, data: name };
      if (name) deck.data = { ...deck.data, [name]: key };
    });
    const extent = (name ? ", with your data" : "") + (bandviz.pages.frame().zoom ? ", without the zoom" : "");
    const news = `${index === null ? "Added" : "Saved"} as scene ${number} of your deck${extent}. Edit it under Lessons.`;
    if (saved) notices.show("deck", news, { kind: "info", seconds: 4 });
  }

  const saveView = (index) => keepView(index).catch(bandviz.api.report("deck"));
  bandviz.on("action:add-view", () => saveView(null));

  return {
    read,
    whole,
    edit,
    replace,
    saveView,
    can: (way) => trail(way).length > 0,
    undo: () => travel("undo", "redo"),
    redo: () => travel("redo", "undo"),
  };
})();
