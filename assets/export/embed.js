// With ?mode=embed, one scene stands bare in an iframe, and leaves the clicker to the slides around it.
(() => {
  "use strict";
  const query = new URLSearchParams(location.search);
  if (query.get("mode") !== "embed") return;
  const root = document.documentElement;
  Object.assign(root.dataset, { mode: "present", bare: "" });
  // The slides' theme matters here, not the viewer's.
  root.dataset.bsTheme = { light: "light", dark: "dark" }[query.get("theme")] ?? root.dataset.ownTheme;
  const CLICKER = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp", " ", ".", "b", "Escape"];

  /** Whether the focused element has its own use for this key. */
  function belongsToFocus({ key, target }) {
    if (key === "Escape") return Boolean(document.querySelector("dialog[open], .popup[open]"));
    return !key.startsWith("Page") && target.matches(key === " " ? "select, summary" : "input, select");
  }

  /** Every kind of slides, and a plain page too, gets its keys again once it has the focus. */
  function returnFocus() {
    document.activeElement.blur();
    parent.focus();
  }

  function onKey(event) {
    if (!CLICKER.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey || belongsToFocus(event)) return;
    event.stopImmediatePropagation();
    // Or Page Down would also move a focused slider.
    if (event.target.matches("input, select")) event.preventDefault();
    // This key is spent here, so reveal.js is told of it. Quarto's slides are reveal.js.
    parent.postMessage(JSON.stringify({ method: "triggerKey", args: [event.keyCode] }), "*");
    returnFocus();
  }

  // Before the listener of keys.js, which would step through the deck.
  addEventListener("keydown", onKey, true);
  addEventListener("pointerup", ({ target }) => target.closest("select") || setTimeout(returnFocus));
  // An open menu needs the focus until its choice is made.
  addEventListener("pointerdown", ({ target }) => target.closest("select")?.addEventListener("change", returnFocus, { once: true }));
})();
