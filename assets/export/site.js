// What a site adds to the player: homework, the way to the next lesson, and the link of a view.
(() => {
  "use strict";
  const { byId, element, talk, shownScene } = bandviz;
  const { title, site } = bandviz.config.export;
  const address = (query, hash) => Object.assign(new URL(location.href), { search: query, hash }).href;

  bandviz.homework.watch({
    link: () => address("", talk.hash("try")),
    facts: () => [byId("facts").textContent, byId("coverage").offsetParent && bandviz.replay.whole()].filter(Boolean),
    ready: talk.isOpen,
    drawn: shownScene.isDrawn,
    counting: () => false,
  });

  function fillShare() {
    const theme = document.documentElement.dataset.bsTheme === "dark" ? "&theme=dark" : "";
    const frame = { src: address(`mode=embed${theme}`, talk.hash("try")), title, width: "100%", height: 560, style: "border: 0" };
    byId("share-link").value = address("", talk.hash());
    byId("share-iframe").value = element("iframe", frame).outerHTML;
  }

  byId("step-onward").href = site.onward.address;
  bandviz.write(byId("step-onward"), site.onward.label);
  byId("share").addEventListener("toggle", fillShare);
  byId("share").addEventListener("focusin", ({ target }) => target.select?.());
  bandviz.on("step", ({ step, isLast }) => {
    byId("step-next").hidden = isLast;
    byId("step-onward").hidden = !isLast;
    byId("step-notes").hidden = !step.notes;
    // A screen reader, and a phone's screen, go to the new words.
    if (navigator.userActivation?.isActive && !("bare" in document.documentElement.dataset)) byId("step-words").querySelector("h2").focus();
  });
  talk.start();
})();
