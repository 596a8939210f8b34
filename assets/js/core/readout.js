// Draws a tally: the rate, the count, a strip of recent outcomes and the running rate.
bandviz.readout = (host) => {
  const { element, write, Tally } = bandviz;
  const [WIDTH, HEIGHT, LEFT] = [220, 84, 32];
  const parts = Object.fromEntries(
    ["rate", "count", "interval", "target"].map((name) => [name, element("p", { class: `tally-${name}` })]),
  );
  const cells = Array.from({ length: Tally.STRIP }, () => element("i"));
  const strip = element("div", { class: "tally-strip", role: "img" }, ...cells);
  const chart = element("div", { class: "tally-chart", role: "img", "aria-label": "The running rate" });
  const [pinnedRate, pinnedCount, pinnedTarget] = [element("strong"), element("span"), element("p", { class: "tally-target" })];
  const second = element("div", { id: "pinned-count", hidden: "" }, element("p", {}, pinnedRate), element("p", {}, pinnedCount), pinnedTarget);
  host.replaceChildren(...Object.values(parts), strip, second, chart);

  const covered = ({ hits, reps }) => `${hits.toLocaleString("en")} of ${reps.toLocaleString("en")} covered`;

  function drawPinned({ hits, reps }, about) {
    second.hidden = !about;
    Object.assign(second.dataset, { hits, reps });
    write(pinnedRate, `Pinned: ${reps ? Tally.percent(hits / reps) : "–"}`);
    write(pinnedCount, covered({ hits, reps }));
    write(pinnedTarget, about?.label ?? "");
  }

  function drawChart({ history, hits, reps, pinned }, target) {
    if (!reps) return chart.replaceChildren();
    const points = [...history, [reps, hits]];
    const lowest = Math.min(hits / reps, target ?? 1, pinned ? pinned.hits / reps : 1);
    const floor = lowest > 0.9 ? 0.8 : lowest > 0.65 ? 0.5 : 0;
    const decades = Math.max(2, Math.ceil(Math.log10(reps)));
    const x = (count) => (LEFT + ((WIDTH - LEFT - 2) * Math.log10(count)) / decades).toFixed(1);
    const y = (rate) => (6 + ((HEIGHT - 22) * (1 - Math.max(rate, floor))) / (1 - floor)).toFixed(1);
    const edge = (side) => points.map(([n, h]) => `${x(n)},${y(Tally.interval(h, n)[side])}`);
    const path = (counts) => counts.map(([n, h]) => `${x(n)},${y(h / n)}`).join(" ");
    const beside = pinned ? `<polyline class="pinned" points="${path([...pinned.history, [reps, pinned.hits]])}"/>` : "";
    const goal = target ? `<path class="goal" d="M${LEFT},${y(target)}H${WIDTH}"/>` : "";
    // Only numbers are written into this markup.
    chart.innerHTML = `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}">
      <path class="frame" d="M${LEFT},${y(1)}V${y(floor)}H${WIDTH}"/>
      <polygon points="${[...edge(0), ...edge(1).reverse()].join(" ")}"/>${goal}
      ${beside}<polyline points="${path(points)}"/>
      <text x="${LEFT - 3}" y="10" text-anchor="end">100%</text>
      <text x="${LEFT - 3}" y="${HEIGHT - 14}" text-anchor="end">${100 * floor}%</text>
      <text x="${LEFT}" y="${HEIGHT - 3}">1</text>
      <text x="${WIDTH}" y="${HEIGHT - 3}" text-anchor="end">${(10 ** decades).toLocaleString("en")} samples</text>
    </svg>`;
    return null;
  }

  return (tally, target, hindrance = "") => {
    const { hits, reps, recent } = tally;
    const interval = Tally.interval(hits, reps).map(Tally.percent).join("–").replace("%", "");
    write(parts.rate, reps ? Tally.percent(hits / reps) : "–");
    write(parts.count, (!reps && hindrance) || covered(tally));
    drawPinned(tally.pinned ?? { hits: 0, reps: 0 }, target?.pinned);
    write(parts.interval, reps ? hindrance || `Monte Carlo: ${interval}` : "");
    write(parts.target, target?.label ?? "");
    cells.forEach((cell, index) => {
      cell.className = { 1: "hit", 0: "miss" }[recent[index]] ?? "";
      cell.dataset.replicate = index < recent.length ? reps - recent.length + index : "";
    });
    const misses = recent.split("0").length - 1;
    strip.setAttribute("aria-label", `Misses among the latest samples: ${misses} of ${recent.length}`);
    drawChart(tally, target?.value);
  };
};
