// Where the data come from. Raising "source" makes every view and counter start again.
// A user's data live in this tab alone: they are in no link, and a worker only borrows them.
bandviz.source = (() => {
  const { byId } = bandviz;
  let upload = null;
  // While a deck is open: its `csv` and the `data` made of it, both null for a simulation.
  let lent = null;
  let loans = 0;

  bandviz.kept.onRestore("upload", (kept) => (upload = bandviz.config.upload ?? kept));

  const current = () => (lent ? lent.data : upload);

  /** The data that the page shows. Some pages take none, and Compare simulates in most studies. */
  function shown() {
    const { takesData, dataWhen } = bandviz.pages.current() ?? {};
    if (!takesData || !current()) return null;
    const given = bandviz.scene.given();
    const met = ([key, value]) => (given[key] ?? bandviz.config.settings[key].default) === value;
    return Object.entries(dataWhen).every(met) ? current() : null;
  }

  function remember(file = null) {
    // The data come first to the room that there is; their file is needed only to pick other columns.
    bandviz.kept.set("upload-file", null);
    bandviz.kept.set("upload", upload, upload?.origin.name);
    bandviz.kept.set("upload-file", file);
  }

  /**
   * Show `next`, a reply of the "read" endpoint with its `origin`; null returns to simulation.
   * `file` holds the base64 `content` and the `reading` that it was made from.
   */
  function use(next, file) {
    [upload, lent] = [next, null];
    remember(file);
    const stale = bandviz.carried.changeData();
    if (next?.unavailable[bandviz.scene.get("set")]) stale.push("set");
    bandviz.scene.update(Object.fromEntries(stale.map((key) => [key, null])));
    announce();
  }

  function announce() {
    drawPicker();
    bandviz.emit("source");
  }

  /** The data in use as {name, csv}, for a deck to keep; null in a simulation. */
  async function snapshot() {
    const data = current();
    return data && { name: data.origin.name, csv: (await bandviz.api.post("snapshot", { scene: {} })).data.csv };
  }

  /** Show a snapshot, or with null the simulation, until `giveBack`. The user's upload waits. */
  async function borrow(kept) {
    const [turn, before, csv] = [++loans, current(), kept?.csv ?? null];
    if (lent?.csv === csv) return;
    const data = kept && (await bandviz.api.ask("borrow", { csv }));
    if (turn !== loans) return;
    lent = { csv, data: kept ? { ...data, origin: { name: kept.name, text: csv } } : null };
    if (current() !== before) announce();
  }

  /** The file of the data in use, for the dialog. A deck's data have none, so their snapshot stands in. */
  async function file() {
    const data = current();
    const kept = data === upload && (await bandviz.kept.get("upload-file"));
    if (kept) return { ...kept, origin: data.origin };
    const { csv, reading } = (await bandviz.api.post("snapshot", { scene: {} })).data;
    return { origin: { name: data.origin.name, text: csv }, content: await bandviz.api.content(new Blob([csv])), reading };
  }

  const sameRows = (a, b) => JSON.stringify(a?.copy) === JSON.stringify(b?.copy);

  /** The name of the user's upload, if something else is shown in its place. */
  const waiting = () => (upload && !sameRows(upload, current()) ? upload.origin.name : null);

  /** Make the borrowed data the tab's own. */
  function keep() {
    if (sameRows(upload, current())) return;
    upload = current();
    remember();
  }

  function giveBack() {
    const before = current();
    loans++;
    lent = null;
    if (current() !== before) announce();
  }

  function rowCount({ rowsUsed, rowsDropped }) {
    const dropped = rowsDropped ? `, ${rowsDropped.toLocaleString("en")} dropped` : "";
    return `${rowsUsed.toLocaleString("en")} rows${dropped}`;
  }

  function drawPicker() {
    const [bar, data] = [byId("source-name"), current()];
    document.body.dataset.source = bar && data ? "upload" : "simulation";
    if (!bar) return;
    bar.firstChild.textContent = bar.firstChild.title = data?.origin.name ?? "";
    bar.lastChild.textContent = data ? rowCount(data) : "";
    byId("source-back").hidden = !waiting();
    bandviz.relabel(byId("source-back"), `Back to ${waiting()}`);
    bandviz.relabel(byId("source-open"), data ? "Change…" : "Your data…");
    bandviz.write(byId("coverage-title"), data ? "Fitted-curve simulation" : "Live coverage");
    bandviz.write(byId("log-advice"), data?.logAdvice ? `${data.logAdvice}: try a logarithmic x.` : "");
    for (const [index, option] of [...(byId("value-group_shown")?.options ?? [])].entries()) {
      const name = data?.groups?.[index];
      Object.assign(option, { text: name ?? "", hidden: !name, disabled: !name });
    }
    for (const option of byId("value-set")?.options ?? []) {
      const need = shown()?.unavailable[option.value];
      option.dataset.label ??= option.text;
      option.text = option.dataset.label + (need ? ` (needs ${need})` : "");
      option.disabled = Boolean(need);
    }
  }

  bandviz.on("open", drawPicker);
  bandviz.on("scene", ({ keys }) => keys.some((key) => key in bandviz.pages.current().dataWhen) && drawPicker());
  bandviz.on("action:forget-data", () => (bandviz.reader.forget(), use(null)));

  return {
    use,
    current,
    shown,
    snapshot,
    file,
    borrow,
    borrowed: () => lent?.data,
    uploadKey: () => upload?.key ?? null,
    waiting,
    keep,
    giveBack,
    rowCount,
    /** What each request carries, for the server's `Request.data`. */
    payload: () => current() && { key: current().key, copy: current().copy },
    /** Settings whose default differs with this source. */
    defaults: () => shown()?.defaults ?? {},
  };
})();
