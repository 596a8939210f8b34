// A catalog's strip: what the data say of each entry. A native slider lies over it, and takes the
// pointer, the keys and a screen reader. The Catalog page and the exports share this script.
bandviz.catalogStrip = (host, onPick) => {
  const { element } = bandviz;
  const slider = element("input", { id: "catalog-scrub", type: "range", min: 0, max: 0 });
  const runs = element("div", { class: "strip-runs", "aria-hidden": "true" });
  const ticks = element("div", { class: "strip-ticks", "aria-hidden": "true" });
  host.classList.add("strip");
  host.replaceChildren(runs, slider, ticks);
  let stops = [];
  let current = 0;

  function show(frame) {
    current = frame;
    const place = stops.findIndex((stop) => stop.frame === frame);
    if (place < 0) return;
    const { label, words } = stops[place];
    // A prediction comes before the verdict.
    const asking = document.documentElement.dataset.stage === "ask";
    slider.value = place;
    slider.setAttribute("aria-valuetext", words && !asking ? `${label}, ${words}` : label);
    for (const [index, tick] of [...ticks.children].entries()) tick.classList.toggle("current", index === place);
  }

  /** Neighbours with one verdict share one box, and its words. */
  function boxes() {
    const starts = stops.flatMap(({ verdict }, place) => (verdict === stops[place - 1]?.verdict ? [] : [place]));
    return starts.map((start, index) => {
      const span = (starts[index + 1] ?? stops.length) - start;
      const box = element("div", { "data-verdict": stops[start].verdict }, element("span", {}, stops[start].words));
      box.style.gridColumn = `span ${span}`;
      return box;
    });
  }

  /** `strip` has the assumption's `label`, and its `stops` from left to right. */
  function draw(strip) {
    stops = strip.stops;
    slider.max = stops.length - 1;
    slider.ariaLabel = strip.label;
    host.style.setProperty("--stops", stops.length);
    runs.replaceChildren(...boxes());
    ticks.replaceChildren(...stops.map(({ tick }) => element("div", {}, element("span", {}, tick))));
    show(current);
  }

  slider.addEventListener("input", () => onPick(stops[slider.value].frame));
  return { draw, show };
};
