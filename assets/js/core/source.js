// Where the data come from. Raising "source" makes every view and counter start again.
// A user's data live in this tab alone: they are in no link, and a worker only borrows them.
bandviz.source = (() => {
  const { element, byId } = bandviz;
  const STORED = "bandviz.upload";
  // Settings in the units of the data, which mean nothing once the data change.
  const IN_DATA_UNITS = ["c", "replicate", "lipschitz", "entries", "frame", "claim_value", "x_from", "x_to", "probes", "windows"];
  let upload = null;

  try {
    upload = JSON.parse(sessionStorage.getItem(STORED));
  } catch {
    // Some iframes have no storage.
  }

  /** The user's data, unless a lesson, which tells of its own simulation, is open. */
  const current = () => (upload && !bandviz.pages.frame().deck ? upload : null);

  function remember() {
    try {
      sessionStorage.removeItem(STORED);
      if (upload) sessionStorage.setItem(STORED, JSON.stringify(upload));
    } catch {
      // Too large to outlive a reload.
    }
  }

  /** Show `next`, a reply of the "read" endpoint with its `origin`; null returns to simulation. */
  function use(next) {
    upload = next;
    remember();
    const stale = IN_DATA_UNITS.filter((key) => key in bandviz.config.settings);
    if (next?.unavailable[bandviz.scene.get("set")]) stale.push("set");
    bandviz.scene.update(Object.fromEntries(stale.map((key) => [key, null])));
    drawPicker();
    bandviz.emit("source");
  }

  function button(label, symbol, action, id) {
    const icon = element("i", { class: `bi bi-${symbol}`, "aria-hidden": "true" });
    const attributes = { type: "button", class: "btn btn-sm btn-quiet", "data-action": action, id };
    return element("button", attributes, icon, element("span", {}, label));
  }

  function describe({ origin, rowsUsed, rowsDropped }) {
    const dropped = rowsDropped ? `, ${rowsDropped.toLocaleString("en")} dropped` : "";
    const leave = element("button", { type: "button", class: "btn-close", id: "source-forget" });
    leave.title = leave.ariaLabel = "Forget these data and simulate";
    leave.onclick = () => (bandviz.reader.forget(), use(null));
    const rows = element("span", { class: "quiet" }, `${rowsUsed.toLocaleString("en")} rows${dropped}`);
    return element("div", { id: "source-name" }, element("strong", { title: origin.name }, origin.name), leave, rows);
  }

  function drawPicker() {
    const [bar, data] = [byId("source-bar"), current()];
    byId("page").dataset.source = bar && data ? "upload" : "simulation";
    if (!bar) return;
    const open = button(data ? "Change…" : "Your data…", "table", "open-data", "source-open");
    const buttons = element("div", { class: "button-row" }, open, bandviz.saving.menu());
    bar.replaceChildren(...(data ? [describe(data)] : []), buttons);
    bandviz.write(byId("coverage-title"), data ? "Simulated from the fitted curve" : "Live coverage");
    for (const option of byId("value-set")?.options ?? []) {
      const need = data?.unavailable[option.value];
      option.dataset.label ??= option.text;
      option.text = option.dataset.label + (need ? ` (needs ${need})` : "");
      option.disabled = Boolean(need);
    }
  }

  bandviz.on("open", drawPicker);

  return {
    use,
    current,
    /** Resolves once the source is known; the first page waits for it. */
    ready: async () => {},
    /** What each request carries, for the server's `read_source`. */
    payload: () => current() && { key: upload.key, copy: upload.copy },
    /** Settings whose default differs with this source. A page's own choice of set stands. */
    defaults: () => (current() && !bandviz.pages.current()?.defaults.set ? { set: "posterior" } : {}),
    /** A position on a plot's x axis, in the numbers that the server uses: dates count days. */
    toNumber(position) {
      if (typeof position === "number") return position;
      const [day, time = "00:00"] = position.split(/[ T]/);
      return Date.parse(`${day}T${time.length === 2 ? `${time}:00` : time}Z`) / 86400000;
    },
  };
})();
