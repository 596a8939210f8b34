// A student's predictions, written answers and figures. They stay in this browser.
bandviz.homework = (() => {
  "use strict";
  const { byId, element, storage, pages } = bandviz;
  const REST = 400;
  // The deck and step on show, and whether the student has changed its view.
  let shown = null;
  let timer = null;

  /** A step is known by its words, so its answers stay with it when a deck is rearranged. */
  function keysOf({ title, steps }) {
    const names = steps.map((step) => JSON.stringify([title, step.title, step.ask, step.choices]));
    return names.map((name, at) => `answer ${name} ${names.slice(0, at).filter((other) => other === name).length}`);
  }

  const read = (key) => JSON.parse(storage.get(key) ?? "{}");
  const warn = () => bandviz.notices.show("homework", "This browser cannot keep your answers. Write them down elsewhere.");
  const write = (key, changes) => storage.set(key, JSON.stringify({ ...read(key), ...changes })) || warn();

  function figureIn(host) {
    const key = [...host.querySelectorAll(".plot-key span")].map((word) => [word.textContent, getComputedStyle(word).color]);
    return { figure: bandviz.plot.figure(host.id), label: host.dataset.label, key };
  }

  function viewOnShow() {
    const hosts = [...document.querySelectorAll("#page .plot")].filter((host) => host.offsetParent && bandviz.plot.figure(host.id));
    const query = new URLSearchParams(bandviz.scene.given());
    const lines = document.querySelectorAll("#facts, #catalog-heading span, #coverage .tally-count");
    return {
      link: `${location.origin}${bandviz.config.prefix}${pages.current().path}?${query}`,
      figures: hosts.map(figureIn),
      facts: [...lines].filter((line) => line.offsetParent && line.textContent).map((line) => line.textContent),
    };
  }

  /** Keep the step's picture as it stands. Merely coming back to a step leaves the one kept before. */
  async function keepView() {
    clearTimeout(timer);
    if (!shown || shown.stage === "ask" || !pages.ready() || bandviz.view.busy() || byId("page").matches(".stale")) return;
    const [{ key, changed }, view] = [shown, viewOnShow()];
    const kept = read(key).link;
    if (!view.figures.length || (kept && kept !== view.link && !changed)) return;
    write(key, { link: view.link });
    await bandviz.store.set(key, view).catch(warn);
  }

  function keepSoon() {
    clearTimeout(timer);
    timer = setTimeout(keepView, REST);
  }

  /** Which of a step's two answers is written at this stage, if any. */
  function boxFor(step, stage) {
    if (stage === "ask") return step.choices.length ? null : ["reply", "Your answer"];
    return step.ask && !step.textOnly ? ["found", "What did you find, and why?"] : null;
  }

  /** Show a step's answer box. Gives the kept prediction, and the way to make one. */
  function open(deck, index, stage) {
    const key = keysOf(deck)[index];
    shown = { deck, key, stage, changed: shown?.key === key && shown.changed };
    const [name, label] = boxFor(deck.steps[index], stage) ?? [];
    const box = element("textarea", { class: "form-control form-control-sm", id: "step-box", rows: 3, maxlength: 5000 }, read(key)[name] ?? "");
    box.oninput = () => write(key, { [name]: box.value });
    byId("step-reply").replaceChildren(...(name ? [element("label", {}, label, box)] : []));
    byId("step-homework").hidden = !deck.steps.some((step) => step.ask);
    keepSoon();
    return { guess: read(key).guess, predict: (guess) => write(key, { guess }) };
  }

  async function handIn() {
    const { deck } = shown;
    await keepView();
    const answers = await Promise.all(keysOf(deck).map(async (key) => ({ ...read(key), view: await bandviz.store.get(key) })));
    bandviz.download(bandviz.myDeck.fileName(`${deck.title} answers`, "html"), await bandviz.handIn(deck, answers), "text/html");
  }

  async function clear() {
    if (!confirm(`Clear your answers and figures for “${shown.deck.title}”?`)) return;
    const keys = keysOf(shown.deck);
    for (const key of keys) storage.set(key, "{}");
    await Promise.all(keys.map((key) => bandviz.store.set(key, null)));
    bandviz.emit("answers-cleared");
  }

  bandviz.on("scene", () => {
    if (shown) shown.changed = true;
  });
  bandviz.on("view", keepSoon);
  bandviz.on("leave", () => {
    shown = null;
  });
  bandviz.on("action:hand-in", () => handIn().catch(bandviz.api.report("homework")));
  bandviz.on("action:clear-answers", () => clear().catch(bandviz.api.report("homework")));

  return { open, keepView };
})();
