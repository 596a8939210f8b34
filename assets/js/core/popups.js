// A fold that opens over the page, as the guarantee's account does, closes on Escape or a press elsewhere.
(() => {
  const opened = () => document.querySelector("details.popup[open]");

  document.addEventListener("pointerdown", ({ target }) => {
    if (opened()?.contains(target) === false) opened().open = false;
  });
  document.addEventListener("keydown", ({ key }) => {
    const popup = key === "Escape" && opened();
    if (!popup) return;
    popup.open = false;
    popup.querySelector("summary").focus();
  });
})();
