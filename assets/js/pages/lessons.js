bandviz.pages.register("lessons", (signal) => {
  const { byId, myDeck, notices } = bandviz;
  const { ask, report } = bandviz.api;
  const { fileName } = bandviz;
  let exporting = null;

  function drawButtons() {
    for (const id of ["deck-present", "deck-download", "deck-export", "deck-share"]) {
      byId(id).disabled = !myDeck.read().scenes.length;
    }
    for (const way of ["undo", "redo"]) byId(`deck-${way}`).disabled = !myDeck.can(way);
  }

  function draw() {
    if (signal.aborted) return;
    bandviz.deckEditor(byId("deck-editor"), draw);
    drawButtons();
  }

  /** Run `work`, showing the server's reason if it refuses. */
  const guarded = (work) => (argument) => {
    notices.clear("deck");
    return work(argument).catch(report("deck"));
  };

  function agreesToShare({ data }) {
    const names = Object.keys(data ?? {});
    return !names.length || confirm(`This deck holds your data (${names.join(", ")}). Anyone who gets the file can read them. Write it?`);
  }

  const adopt = async (...what) => (await myDeck.adopt(...what)) && draw();

  async function load(file) {
    if (file.size > bandviz.config.deck.mostBytes) {
      throw new bandviz.api.Refusal(`A deck may be at most ${bandviz.config.deck.mostBytes / 2 ** 20} MB.`);
    }
    const { deck } = await ask("deck-read", { content: await bandviz.api.content(file) });
    await adopt(deck, file.name, !myDeck.isInAFile());
  }

  async function writeTalk(deck) {
    if (!agreesToShare(deck)) return;
    const run = (exporting = {});
    const wanted = () => exporting === run && !signal.aborted;
    const bar = byId("export-progress");
    bar.hidden = false;
    bar.firstChild.value = 0;
    bar.scrollIntoView({ block: "nearest" });
    try {
      const page = await bandviz.exportTalk(deck, (share) => (bar.firstChild.value = share), wanted);
      if (page && wanted()) bandviz.download(fileName(deck.title, "html"), page, "text/html");
    } finally {
      bar.hidden = exporting === run || !exporting;
    }
    if (signal.aborted && exporting === run) notices.show("deck", "The export stopped, as you left the Lessons page.", { seconds: 6 });
  }

  const chooser = bandviz.element("input", { type: "file", id: "deck-file", accept: ".yaml,.yml,.txt", hidden: "" });
  chooser.onchange = () => guarded(load)(chooser.files[0]).then(() => (chooser.value = ""));
  byId("deck-editor").after(chooser);

  const lesson = async (button) => (await ask("deck", { lesson: button.value })).deck;
  const actions = {
    "export-deck": async () => writeTalk(await myDeck.whole()),
    "export-lesson": async (button) => writeTalk(await lesson(button)),
    "copy-lesson": async (button) => adopt(await lesson(button), "A copy of this lesson", true),
    "share-deck": () => bandviz.deckLink.copy(myDeck.withoutIds(myDeck.read())),
    async "download-deck"() {
      const [filed, deck] = [myDeck.stamp(), await myDeck.whole()];
      if (!agreesToShare(deck)) return;
      const { text } = await ask("deck-write", { deck });
      bandviz.download(fileName(deck.title, "yaml"), text, "application/yaml");
      bandviz.storage.set("deck-filed", filed);
    },
  };
  for (const [name, act] of Object.entries(actions)) bandviz.on(`action:${name}`, guarded(act), signal);
  bandviz.on("action:add-text", () => {
    myDeck.addText();
    draw();
    document.querySelector(".deck-scene:last-child input")?.select();
  }, signal);
  bandviz.on("action:load-deck", () => chooser.click(), signal);
  bandviz.on("action:undo-deck", () => (myDeck.undo(), draw()), signal);
  bandviz.on("action:redo-deck", () => (myDeck.redo(), draw()), signal);
  bandviz.on("action:stop-export", () => (exporting = null), signal);
  bandviz.on("deck", drawButtons, signal);
  addEventListener("storage", draw, { signal });
  draw();
});
