// Writes the line under a page's question, and marks the example that is on show.
(() => {
  const { byId } = bandviz;

  function markExample() {
    for (const link of document.querySelectorAll("#examples a")) {
      const settings = [...new URLSearchParams(link.search)];
      const here = link.pathname === bandviz.config.prefix + bandviz.pages.current().path;
      link.ariaCurrent = String(here && settings.every(([key, value]) => String(bandviz.scene.get(key)) === value));
    }
  }

  bandviz.on("open", () => {
    bandviz.write(byId("setting"), byId("setting")?.dataset.text ?? "");
    markExample();
  });
  bandviz.on("scene", markExample);
})();
