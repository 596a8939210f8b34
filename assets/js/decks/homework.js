// A student's predictions, written answers and figures. They stay in this browser.
bandviz.homework = (() => {
  "use strict";
  const { byId, element, storage } = bandviz;
  const REST = 400;
  const NAME = "student";
  const keeper = new bandviz.Scheduler();
  // What shows the scenes: the dashboard, or a site's player. It gives the view's `link()` and `facts()`, and says
  // whether it is `ready()`, `drawn()` or still `counting()`. One that counts can also `revisit` a step.
  let viewer = null;
  // The deck and step on show.
  let shown = null;
  // Answers and views that the browser would not keep. Until a reload they can still be handed in.
  const unkept = { answers: new Map(), views: new Map() };

  /** A step is known by its words, so its answers stay with it when a deck is rearranged. */
  function keysOf({ title, steps }) {
    const names = steps.map((step) => JSON.stringify([title, step.title, step.ask, step.choices]));
    return names.map((name, at) => `answer ${name} ${names.slice(0, at).filter((other) => other === name).length}`);
  }

  const read = (key) => unkept.answers.get(key) ?? JSON.parse(storage.get(key) ?? "{}");
  const readView = async (key) => unkept.views.get(key) ?? (await bandviz.store.get(key).catch(() => null));

  function holdUnkept(held, key, value) {
    held.set(key, value);
    bandviz.notices.show("homework", "This browser cannot keep your answers. Download them before you close or reload the page.");
  }

  function write(key, changes) {
    const answers = { ...read(key), ...changes };
    unkept.answers.delete(key);
    if (!storage.set(key, JSON.stringify(answers))) holdUnkept(unkept.answers, key, answers);
  }

  function figureIn(host) {
    const key = [...host.querySelectorAll(".plot-key > span")].map((word) => [word.textContent, getComputedStyle(word).color]);
    return { figure: bandviz.plot.figure(host.id), label: host.dataset.label, key };
  }

  function viewOnShow() {
    // A chart that waits for its turn still shows earlier settings.
    const current = (host) => host.offsetParent && !host.closest("[data-state=waiting], [data-state=stale]");
    const hosts = [...document.querySelectorAll("#page .plot")].filter((host) => current(host) && bandviz.plot.figure(host.id));
    return {
      link: viewer.link(),
      figures: hosts.map(figureIn),
      facts: viewer.facts(current),
      partial: viewer.counting(),
    };
  }

  const drawn = () => viewer.ready() && viewer.drawn();

  /** Keep the step's picture as it stands. Merely coming back to a step leaves the one kept before. */
  async function keepView() {
    if (!shown || shown.stage === "ask" || !drawn() || byId("page").matches(".stale")) return;
    const [{ key }, view] = [shown, viewOnShow()];
    const kept = read(key);
    const keptIsBetter = kept.link === view.link ? view.partial && !kept.partial : kept.link && kept.chosenLink !== view.link;
    if (!view.figures.length || keptIsBetter) return;
    write(key, { link: view.link, partial: view.partial });
    unkept.views.delete(key);
    await bandviz.store.set(key, view).catch(() => holdUnkept(unkept.views, key, view));
  }

  /** Keep the picture once it rests, and again when its charts are finished. */
  function keepSoon() {
    const keepFinished = () => keeper.run(keepView, { ready: () => drawn() && !viewer.counting() });
    if (shown) keeper.hold(REST).run(keepView, { ready: drawn }).then((kept) => kept && viewer.counting() && keepFinished());
  }

  /** Which of a step's two answers is written at this stage, if any. */
  function boxFor(step, stage) {
    if (stage === "ask") return step.choices.length ? null : ["reply", "Your answer"];
    return step.ask && !step.textOnly ? ["found", "What did you find, and why?"] : null;
  }

  function field(tag, attributes, key, name) {
    const input = element(tag, { class: "form-control form-control-sm", ...attributes });
    input.value = read(key)[name] ?? "";
    input.oninput = () => write(key, { [name]: input.value });
    return input;
  }

  /** Show a step's answer box. Gives the kept prediction and, until the answer is seen, the way to make one. */
  function open(deck, index, stage) {
    const [key, step] = [keysOf(deck)[index], deck.steps[index]];
    shown = { deck, index, key, stage };
    const givesAnswer = !step.textOnly || step.explain || step.choices.length;
    if (step.ask && stage !== "ask" && givesAnswer && !read(key).seen) write(key, { seen: true });
    // Answers of format 1 lack `seen`; a choice or a kept view implies it.
    const { guess, seen, link } = read(key);
    const closed = Boolean(seen || guess || link);

    const [name, label] = boxFor(step, stage) ?? [];
    const box = field("textarea", { id: "step-box", rows: 3, maxlength: 5000 }, key, name);
    box.readOnly = closed && stage === "ask";
    byId("step-reply").replaceChildren(...(name ? [element("label", {}, box.readOnly ? `${label}, as first given` : label, box)] : []));
    byId("student")?.remove();
    const naming = { id: "student", placeholder: "Your name", "aria-label": "Your name", autocomplete: "name", maxlength: 100 };
    byId("step-homework").prepend(field("input", naming, NAME, "name"));
    byId("step-homework").hidden = !deck.steps.some(({ ask }) => ask);
    keepSoon();
    return { guess, predict: closed ? null : (choice) => write(key, { guess: choice }) };
  }

  /** Wait for the charts of the step on show, and keep them. False if the student has moved on. */
  function finishView() {
    const key = shown?.key;
    return new bandviz.Scheduler().hold().run(keepView, { wanted: () => shown?.key === key, ready: () => drawn() && !viewer.counting() });
  }

  /** Finish this step's charts, and return to each step that was left before its charts were finished. */
  async function finishViews() {
    const { deck } = shown;
    if (!(await finishView())) return false;
    const unfinished = keysOf(deck).map((key, at) => ({ ...read(key), at })).filter(({ partial }) => partial);
    return !unfinished.length || viewer.revisit(deck, unfinished, (at) => shown?.index === at && finishView());
  }

  async function handIn(button) {
    const { deck } = shown;
    button.disabled = true;
    bandviz.notices.show("hand-in", "Finishing your charts…", { kind: "info" });
    const finished = await finishViews().finally(() => {
      button.disabled = false;
      bandviz.notices.clear("hand-in");
    });
    if (!finished) throw new bandviz.api.Refusal("Nothing was downloaded, as you left the step before its charts were finished.");
    const answers = await Promise.all(keysOf(deck).map(async (key) => ({ ...read(key), view: await readView(key) })));
    const { name = "" } = read(NAME);
    bandviz.download(bandviz.fileName(`${deck.title} answers ${name}`, "html"), await bandviz.handIn(deck, answers, name), "text/html");
  }

  async function clear() {
    if (!confirm(`Clear your name, and your answers and figures for “${shown.deck.title}”?`)) return;
    const keys = [NAME, ...keysOf(shown.deck)];
    shown = null;
    for (const key of keys) {
      storage.set(key, "{}");
      for (const held of Object.values(unkept)) held.delete(key);
    }
    await Promise.allSettled(keys.map((key) => bandviz.store.set(key, null)));
    bandviz.emit("answers-cleared");
  }

  bandviz.on("scene", () => {
    // Noted at once, so that a reload before the view is kept does not pass for coming back.
    if (shown && viewer.ready()) write(shown.key, { chosenLink: viewer.link() });
    keepSoon();
  });
  bandviz.on("view", keepSoon);
  bandviz.on("leave", () => {
    shown = null;
  });
  bandviz.on("action:restore", () => shown && read(shown.key).link && write(shown.key, { link: null, partial: false }));
  bandviz.on("action:hand-in", (button) => handIn(button).catch(bandviz.api.report("homework")));
  bandviz.on("action:clear-answers", clear);

  function watch(newViewer) {
    viewer = newViewer;
  }

  return { open, keepView, watch };
})();
