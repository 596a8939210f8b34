// Light and dark. The theme is the viewer's own choice, so it is not part of a link.
bandviz.theme = (() => {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.bsTheme = bandviz.storage.get("theme") ?? preferred;

  bandviz.on("action:theme", () => {
    root.dataset.bsTheme = root.dataset.bsTheme === "dark" ? "light" : "dark";
    bandviz.storage.set("theme", root.dataset.bsTheme);
    bandviz.emit("look");
  });

  return { look: () => ({ theme: root.dataset.bsTheme, large: root.dataset.mode === "present" }) };
})();
