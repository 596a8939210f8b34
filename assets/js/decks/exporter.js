// Writes a talk as one file, from many small requests so that no worker is held for long.
bandviz.exportTalk = async (deck, progress, wanted) => {
  const names = Object.fromEntries(Object.keys(deck.data ?? {}).map((name) => [name, ""]));
  const outline = { ...deck, data: names };
  // The shell comes first, so that a fault in any scene is told at once, by its number.
  const shell = await bandviz.api.ask("export-shell", { deck: outline }, wanted);
  const frames = deck.scenes.map(() => []);
  for (const [index, scene] of deck.scenes.entries()) {
    if (scene.page === "text") continue;
    const fields = () => ({ scene: {}, source: null, deck: { ...outline, scenes: [scene] }, csv: deck.data?.[scene.data] });
    function onStep({ data, progress: { done, total } }) {
      if (data.frame) frames[index].push(data.frame);
      progress((index + done / total) / deck.scenes.length);
    }
    // An export goes on in a hidden tab.
    if (!(await bandviz.progress.run("export-frame", {}, { wanted, ready: () => true, fields, onStep }))) return null;
  }
  return shell && shell.before + JSON.stringify(frames) + shell.after;
};
