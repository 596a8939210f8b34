// On a small screen the settings carry the counter's rate, and on a phone they open and close.
bandviz.on("open", ({ signal }) => {
  const { byId, write } = bandviz;
  const toggle = byId("sheet-toggle");
  if (!toggle) return;

  function show(open) {
    document.documentElement.dataset.sheet = open ? "open" : "";
    toggle.setAttribute("aria-expanded", open);
    if (open) byId("main-plot")?.scrollIntoView({ behavior: "instant" });
  }
  show(false);
  bandviz.on("action:sheet", () => show(!document.documentElement.dataset.sheet), signal);

  const readout = byId("coverage-readout");
  if (!readout) return;
  const follower = new MutationObserver(() => {
    for (const part of ["rate", "count"]) {
      write(byId(`sheet-${part}`), readout.querySelector(`.tally-${part}`)?.textContent ?? "");
    }
  });
  follower.observe(readout, { childList: true, characterData: true, subtree: true });
  signal.addEventListener("abort", () => follower.disconnect());
});
