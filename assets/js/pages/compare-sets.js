// Sets side by side: the list that picks them, and their small plots, fetched as they come into view.
bandviz.pages.register("compare", (signal) => {
  const { byId, element, scene } = bandviz;
  const options = bandviz.config.settings.set.options;
  const cards = [...byId("set-cards").children];
  const boxes = options.map(([value]) => element("input", { type: "checkbox", class: "form-check-input", value }));
  const visit = document.querySelector(".visit");
  const inView = new Set();
  // The cards that have not asked for the present scene.
  const due = new Set();
  const scheduler = bandviz.progress.newScheduler(signal);

  function chosen() {
    const names = scene.get("sets").split(/[\s,]+/);
    return options.map(([name]) => name).filter((name) => names.includes("all") || names.includes(name));
  }

  const redraws = cards.map((card) => bandviz.view.follow("compare-card", signal, {
    ignore: Object.keys(bandviz.config.settings),
    when: () => !scheduler.holding() && inView.has(card) && due.delete(card),
    fields: () => ({ scene: { ...scene.stated(), set: card.dataset.set } }),
    onReply: () => due.has(card) || (card.dataset.state = "drawn"),
    // The card's words give the reason for a refusal.
    onRefusal: () => (card.dataset.state = "unavailable"),
  }));
  const drawDue = () => redraws.forEach((redraw) => redraw());

  function refresh() {
    const names = chosen();
    // On a user's data the drawer holds all that can be set, the assumed ρ among it.
    const own = String(Boolean(bandviz.source.shown()));
    if (own === "true" && visit.dataset.own !== own) byId("drawer").open = true;
    // There they have no count either, so their pictures stand in for the table.
    if (visit.dataset.own !== own) byId("set-pictures").open = own === "true";
    visit.dataset.own = own;
    for (const row of byId("set-table").querySelectorAll("[data-row]")) row.hidden = !names.includes(row.dataset.row);
    for (const box of boxes) box.checked = names.includes(box.value);
    for (const box of boxes) box.disabled = box.checked && names.length === 1;
    for (const card of cards) card.hidden = !names.includes(card.dataset.set);
    for (const card of cards) due.add(card);
    for (const card of cards) if (card.dataset.state !== "unavailable") card.dataset.state = "stale";
    scheduler.hold().run(drawDue);
  }

  const watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    drawDue();
  });
  for (const card of cards) watcher.observe(card);
  signal.addEventListener("abort", () => watcher.disconnect());

  byId("set-list").replaceChildren(...options.map(([, label], index) => element("label", {}, boxes[index], label)));
  byId("set-list").onchange = () => {
    const names = boxes.filter((box) => box.checked).map((box) => box.value);
    scene.update({ sets: names.length === boxes.length ? "all" : names.join(",") });
  };
  bandviz.on("action:pick-sets", ({ value }) => scene.update({ sets: value }), signal);
  bandviz.on("scene", ({ keys }) => keys.every((key) => key === "reps") || refresh(), signal);
  bandviz.on("look", refresh, signal);
  bandviz.on("source", refresh, signal);
  refresh();
});
