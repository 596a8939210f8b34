// Sets side by side: the list that picks them, and their small plots, fetched as they come into view.
bandviz.pages.register("compare", (signal) => {
  const { byId, element, scene } = bandviz;
  const QUIET_AFTER_CHANGE = 200;
  const options = bandviz.config.settings.set.options;
  const cards = [...byId("set-cards").children];
  const boxes = options.map(([value]) => element("input", { type: "checkbox", class: "form-check-input", value }));
  const inView = new Set();
  let stale = new Set();
  let drawing = false;
  let notBefore = 0;

  function chosen() {
    const names = scene.get("sets").split(/[\s,]+/);
    return options.map(([name]) => name).filter((name) => names.includes("all") || names.includes(name));
  }

  async function drawCard(card, wanted) {
    const fields = { scene: { ...scene.stated(), set: card.dataset.set } };
    // The card's words give the reason for a refusal.
    const refused = () => wanted() && (card.dataset.state = "unavailable");
    const reply = await bandviz.api.post("compare-card", fields, wanted).catch(bandviz.api.onRefusal(refused));
    if (!reply || !wanted()) return;
    card.dataset.state = "drawn";
    await bandviz.api.apply(reply);
  }

  async function drawStale() {
    if (drawing) return;
    drawing = true;
    const next = () => [...stale].find((card) => inView.has(card));
    while (next() && !signal.aborted) {
      const [round, card] = [stale, next()];
      if (performance.now() < notBefore) await bandviz.sleep(25);
      else if (round.delete(card)) await drawCard(card, () => round === stale && !signal.aborted);
    }
    drawing = false;
  }

  function refresh() {
    const names = chosen();
    for (const box of boxes) box.checked = names.includes(box.value);
    for (const box of boxes) box.disabled = box.checked && names.length === 1;
    for (const card of cards) card.hidden = !names.includes(card.dataset.set);
    stale = new Set(scene.get("study") === "sets" ? cards.filter((card) => !card.hidden) : []);
    for (const card of stale) if (card.dataset.state !== "unavailable") card.dataset.state = "stale";
    notBefore = performance.now() + QUIET_AFTER_CHANGE;
    drawStale();
  }

  function pick(names) {
    scene.update({ sets: names.length === boxes.length ? "all" : names.join(",") });
  }

  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    drawStale();
  });
  for (const card of cards) watcher.observe(card);
  signal.addEventListener("abort", () => watcher.disconnect());

  const shortcuts = [["All", options], ["Only the first", options.slice(0, 1)]].map(([label, some]) => {
    const button = element("button", { type: "button", class: "btn btn-sm btn-quiet" }, label);
    button.onclick = () => pick(some.map(([name]) => name));
    return button;
  });
  byId("set-list").replaceChildren(
    element("div", { class: "button-row" }, ...shortcuts),
    ...options.map(([, label], index) => element("label", {}, boxes[index], label)),
  );
  byId("set-list").onchange = () => pick(boxes.filter((box) => box.checked).map((box) => box.value));
  bandviz.on("scene", ({ keys }) => keys.every((key) => key === "reps") || refresh(), signal);
  bandviz.on("look", refresh, signal);
  refresh();
});
