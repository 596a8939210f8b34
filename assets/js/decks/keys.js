// The keys of presenter mode, each raising an action, and the list that "?" shows.
bandviz.keys = (() => {
  const { element } = bandviz;
  const KEYS = [
    [["PageDown", "ArrowRight"], "next", "Page Down or →", "Next"],
    [["PageUp", "ArrowLeft"], "previous", "Page Up or ←", "Back"],
    [["n"], "new-sample", "N", "New sample"],
    [[" ", "p"], "play", "Space or P", "Play or pause"],
    [["t"], "truth", "T", "Hide or reveal the truth"],
    [["r"], "restore", "R", "Restore the scene"],
    [["s"], "notes", "S", "Speaker notes"],
    [["f"], "full-screen", "F", "Full screen"],
    [["?"], "keys", "?", "This list"],
  ];
  if (!bandviz.config.export) KEYS.splice(4, 0, [["a"], "animate", "A", "Play the slider"]);
  // An exported talk has no other mode.
  if (!bandviz.config.export) KEYS.push([["Escape"], "stop-presenting", "Esc", "Leave presenter mode"]);

  /** Show `content` over the page, or close what is showing. */
  function toggleDialog(title, ...content) {
    const showing = document.querySelector("dialog.stage-dialog");
    showing?.remove();
    if (showing?.ariaLabel === title) return;
    const close = element("button", { type: "button", class: "btn btn-quiet" }, "Close");
    const attributes = { class: "stage-dialog pane", "aria-label": title };
    const dialog = element("dialog", attributes, element("h2", {}, title), ...content, close);
    close.onclick = dialog.onclose = () => dialog.remove();
    document.body.appendChild(dialog).showModal();
  }

  /** Whether the focused element has its own use for this key. */
  function belongsToFocus({ key, target }) {
    if (key.startsWith("Page")) return false;
    if (key === "Escape") return Boolean(document.querySelector("dialog[open], .popup[open]"));
    if (target.matches("input:not([type=range], [type=checkbox]), textarea")) return true;
    if (key === " ") return target.matches("button, select, summary, [type=checkbox]");
    return key.startsWith("Arrow") && target.matches("input, select, .handle, .probe-grip");
  }

  function onKey(event) {
    if (document.documentElement.dataset.mode !== "present") return;
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event)) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = KEYS.find(([keys]) => keys.includes(key))?.[1];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (action !== "keys" && action !== "notes") document.querySelector("dialog.stage-dialog")?.remove();
    bandviz.emit(`action:${action}`);
  }

  // In the capture phase, so that a focused slider cannot take the clicker's keys.
  addEventListener("keydown", onKey, true);

  bandviz.on("action:keys", () => {
    const rows = KEYS.flatMap(([, , keys, does]) => [element("dt", {}, keys), element("dd", {}, does)]);
    toggleDialog("Keys", element("dl", {}, ...rows));
  });
  bandviz.on("action:full-screen", () => {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
    change?.catch(() => {});
  });

  const showNotes = (html) => toggleDialog("Speaker notes", bandviz.stepCard.prose("div", html || "<p>None for this scene.</p>"));
  return { showNotes };
})();
