// The deck in progress. It lives in this browser, and every change can be undone once.
bandviz.myDeck = (() => {
  const { storage, notices } = bandviz;
  const { format, mostScenes } = bandviz.config.deck;
  const empty = () => ({ format, title: "My deck", scenes: [] });

  // Read afresh each time, so that two tabs add to one deck. `data` maps a name to the key under
  // which the store, which has more room, holds its text.
  const read = (slot = "deck") => JSON.parse(storage.get(slot) ?? "null") ?? empty();

  /** Save `deck`; with `undoable`, keep the present one to go back to. */
  function save(deck, undoable = false) {
    const kept = !undoable || storage.set("deck-before", JSON.stringify(read()));
    const saved = kept && storage.set("deck", JSON.stringify(deck));
    if (!saved) notices.show("deck", "This browser has no room to keep that change to your deck.");
    return saved;
  }

  function edit(change, undoable) {
    const deck = read();
    change(deck);
    const used = new Set(deck.scenes.map((step) => step.data));
    deck.data = Object.fromEntries(Object.entries(deck.data ?? {}).filter(([name]) => used.has(name)));
    const saved = save(deck, undoable);
    if (undoable) dropUnusedData();
    return saved;
  }

  async function keepData(csv) {
    const key = `deck-data-${Date.now()}-${Math.random().toString(36).slice(2)}`;
    await bandviz.store.set(key, csv);
    storage.set("deck-data", JSON.stringify([...JSON.parse(storage.get("deck-data") ?? "[]"), key]));
    return key;
  }

  function dropUnusedData() {
    const needed = [read(), read("deck-before")].flatMap((deck) => Object.values(deck.data ?? {}));
    for (const key of JSON.parse(storage.get("deck-data") ?? "[]")) {
      if (!needed.includes(key)) bandviz.store.set(key, null);
    }
    storage.set("deck-data", JSON.stringify(needed));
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
    return edit((old) => Object.assign(old, { title: "Untitled deck", summary: "" }, deck, { data }), true);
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

  async function addView() {
    if (read().scenes.length >= mostScenes) {
      return notices.show("deck", `A deck holds at most ${mostScenes} scenes.`);
    }
    const page = bandviz.pages.current();
    const step = { title: `${page.title} ${read().scenes.length + 1}`, page: page.name, settings: bandviz.scene.stated() };
    const snapshot = page.takesData ? await bandviz.source.snapshot() : null;
    const [name, key] = snapshot ? await dataEntry(snapshot) : [];
    const saved = edit((deck) => {
      deck.scenes.push(name ? { ...step, data: name } : step);
      if (name) deck.data = { ...deck.data, [name]: key };
    });
    const news = `Added as scene ${read().scenes.length} of your deck${name ? ", with your data" : ""}. Edit it under Lessons.`;
    return saved && notices.show("deck", news, { kind: "info", seconds: 4 });
  }

  bandviz.on("action:add-view", () => addView().catch((refusal) => notices.show("deck", refusal.message)));

  return {
    read,
    whole,
    edit,
    replace,
    canUndo: () => storage.get("deck-before") !== null,
    undo: () => save(read("deck-before"), true),
  };
})();
