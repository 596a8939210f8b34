// Messages above the page, one for each topic.
bandviz.notices = (() => {
  const shown = new Map();

  function clear(topic) {
    shown.get(topic)?.remove();
    shown.delete(topic);
  }

  /** `kind` is "warning" or "info"; with `seconds` the notice leaves by itself. */
  function show(topic, text, { kind = "warning", seconds } = {}) {
    if (shown.get(topic)?.firstChild.textContent === text) return;
    clear(topic);
    const { element } = bandviz;
    const close = element("button", { type: "button", class: "btn-close", "aria-label": "Dismiss" });
    close.onclick = () => clear(topic);
    const attributes = { class: `alert alert-${kind} hstack align-items-start justify-content-between gap-3 mb-2 px-3 py-2 shadow text-break`, "data-topic": topic };
    const notice = element("div", attributes, element("span", {}, text), close);
    shown.set(topic, notice);
    bandviz.byId("notices")?.append(notice);
    if (seconds) setTimeout(() => shown.get(topic) === notice && clear(topic), 1000 * seconds);
  }

  return { show, clear, clearAll: () => [...shown.keys()].forEach(clear) };
})();
