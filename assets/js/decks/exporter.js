// Writes a talk as one file, from many small requests so that no worker is held for long.
bandviz.exportTalk = async (deck, progress, wanted) => {
  const ask = (name, fields) => bandviz.api.ask(name, fields, wanted);
  const names = Object.fromEntries(Object.keys(deck.data ?? {}).map((name) => [name, ""]));
  const outline = { ...deck, data: names };
  const frames = [];
  for (const [step, scene] of deck.scenes.entries()) {
    const csv = scene.data ? deck.data[scene.data] : null;
    frames.push([]);
    for (let count = 1, carried = null; frames[step].length < count; ) {
      const piece = await ask("talk-frame", { deck: outline, step, frame: frames[step].length, csv, carried });
      if (!piece) return null;
      ({ count, carried } = piece);
      if (piece.frame) frames[step].push(piece.frame);
      progress((step + frames[step].length / count) / deck.scenes.length);
    }
  }
  const shell = await ask("talk-shell", { deck: outline });
  return shell && shell.before + JSON.stringify(frames) + shell.after;
};
