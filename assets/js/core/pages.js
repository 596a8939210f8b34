// Opens pages without reloading, and keeps the URL equal to the view.
bandviz.pages = (() => {
  const { prefix, frameKeys } = bandviz.config;
  const { carried } = bandviz;
  const scripts = new Map();
  let current = null;
  let lifetime = new AbortController();
  let opening = 0;
  // The turns whose scene is in force, and whose page is running.
  let shown = null;
  let opened = null;
  let frame = {};
  let pendingWrite = null;

  const frameOf = (values) => Object.fromEntries(frameKeys.filter((key) => values[key]).map((key) => [key, values[key]]));

  function address(extra = frame) {
    const query = new URLSearchParams({ ...bandviz.scene.given(), ...frameOf(extra) }).toString();
    return prefix + current.path + (query && `?${query}`) + bandviz.deckLink.fragment(extra.deck);
  }

  function writeAddress() {
    clearTimeout(pendingWrite);
    pendingWrite = null;
    // While another page opens, the address may already be that page's.
    if (shown === opening) bandviz.address.replace(address(), carried.memory());
  }

  async function until(condition) {
    while (!condition()) await bandviz.sleep(4);
  }

  /** Open the page at `path`; `record` is "push" for a new history entry. `byTab` takes the settings in `memory` along. */
  async function open(path, query, record, memory, byTab = false) {
    if (pendingWrite && record === "push") writeAddress();
    const turn = ++opening;
    const wanted = () => turn === opening;
    const [page] = await Promise.all([bandviz.api.ask("page", { path, query, carried: byTab ? memory : null }, wanted), until(() => bandviz.byId("page"))]);
    await bandviz.kept.restore();
    if (!wanted()) return;

    lifetime.abort();
    lifetime = new AbortController();
    const { signal } = lifetime;
    const asked = frameOf(Object.fromEntries(new URLSearchParams(query)));
    const settings = carried.open(memory, page.settings);
    await bandviz.player.prepare(asked, wanted);
    if (!wanted()) return;
    bandviz.emit("leave");
    [current, frame, shown] = [page, asked, turn];
    document.documentElement.dataset.mode = frame.mode ?? "";
    bandviz.scene.open(asked.deck ? current : { ...current, settings });
    bandviz.address[record === "push" ? "push" : "replace"](address(), carried.memory());
    document.title = `${current.title} · bandviz`;
    for (const link of document.querySelectorAll(".nav-link")) {
      link.ariaCurrent = link.classList.toggle("active", link.id === `nav-${current.name}`) ? "page" : "false";
    }
    if (current.complaints.length) bandviz.notices.show("link", current.complaints.slice(0, 5).join(" "));
    else bandviz.notices.clear("link");

    // A new id makes React build the page afresh, and shows when it has.
    const id = `visit-${turn}`;
    const props = { id, className: `visit page-${current.name}`, children: current.layout };
    dash_clientside.set_props("page", { children: { namespace: "dash_html_components", type: "Div", props } });
    await until(() => bandviz.byId(id) || signal.aborted);
    if (signal.aborted) return;
    bandviz.controls.mount();
    bandviz.emit("open", { name: current.name, signal, zoom: frame.zoom });
    if (!wanted()) return;
    const additions = (scripts.get(current.name) ?? []).map((mount) => mount(signal));
    bandviz.pageParts(current, signal, Object.assign({}, ...additions));
    opened = turn;
  }

  /** Go to a page by its path, with these settings and frame keys. The mode stays unless given. */
  function go(path, settings = {}, record = "push", memory = carried.onward(), byTab = false) {
    return open(path, new URLSearchParams({ mode: frame.mode ?? "", ...settings }).toString(), record, memory, byTab);
  }

  const openAddress = () => open(location.pathname.slice(prefix.length), location.search, "replace", history.state);

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-page], .nav-link");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const byTab = Boolean(link.closest("nav"));
    const settings = byTab ? {} : Object.fromEntries(new URLSearchParams(link.search));
    const turn = opening + 1;
    go(link.pathname.slice(prefix.length), settings, "push", carried.onward(), byTab).then(() => {
      if (link.dataset.action && opened === turn) bandviz.emit(`action:${link.dataset.action}`);
    });
  });
  addEventListener("popstate", openAddress);
  document.addEventListener("DOMContentLoaded", openAddress);
  // A drag changes the scene many times a second.
  for (const change of ["scene", "source"]) bandviz.on(change, () => (pendingWrite ??= setTimeout(writeAddress, 200)));
  bandviz.on("action:back-to-data", () => go(current.path, {}, "push", carried.toData(), true));

  bandviz.on("action:share", async () => {
    // Another browser has a deck of its own, or none.
    const link = location.origin + address(bandviz.player.isPrivate(frame.deck) ? { mode: frame.mode, zoom: frame.zoom } : frame);
    const ownData = bandviz.source.shown() || bandviz.scene.get("spectrum") === "file";
    const caveat = ownData ? " It holds the settings, but not your data." : "";
    try {
      await navigator.clipboard.writeText(link);
      bandviz.notices.show("share", `The link to this view is copied.${caveat}`, { kind: "info", seconds: 4 });
    } catch {
      bandviz.notices.show("share", `Copy this link: ${link} ${caveat}`, { kind: "info" });
    }
  });

  function setFrame(changes) {
    frame = frameOf({ ...frame, ...changes });
    writeAddress();
  }

  bandviz.on("zoom", (zoom) => setFrame({ zoom }));

  return {
    go,
    /** Go to a simulation. The user's data wait, with their own settings. */
    simulate: (path, settings) => go(path, settings, "push", carried.toSimulation()),
    setFrame,
    current: () => current,
    ready: () => opened === opening,
    frame: () => ({ ...frame }),
    /** `mount(signal)` runs each time the page opens; `signal` aborts when it is left. */
    register: (name, mount) => scripts.set(name, [...(scripts.get(name) ?? []), mount]),
  };
})();
