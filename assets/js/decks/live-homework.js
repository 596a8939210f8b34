// What the dashboard tells the homework about the view on show.
(() => {
  "use strict";
  const { pages } = bandviz;

  function facts(isCurrent) {
    const lines = document.querySelectorAll("#facts, #catalog-heading > span, #catalog-count, #coverage .tally-count");
    return [...lines].filter((line) => isCurrent(line) && line.textContent).map((line) => line.textContent);
  }

  /** Open each of the `steps` at its link until `finish(at)`, and come back. False if the student has moved on. */
  async function revisit(deck, steps, finish) {
    const [path, settings, frame] = [pages.current().path, bandviz.scene.given(), pages.frame()];
    for (const { link, at } of steps) {
      const step = { deck: frame.deck, step: at + 1, scene: deck.steps[at].id ?? "", stage: "try" };
      await pages.go(deck.steps[at].path, { ...Object.fromEntries(new URL(link).searchParams), ...step }, "replace");
      if (!(await finish(at))) return false;
    }
    await pages.go(path, { ...settings, ...frame }, "replace");
    return true;
  }

  bandviz.homework.watch({
    link: () => `${location.origin}${bandviz.config.prefix}${pages.current().path}?${new URLSearchParams(bandviz.scene.given())}`,
    facts,
    ready: () => pages.ready(),
    drawn: () => !bandviz.view.busy(),
    counting: () => bandviz.progress.busy(),
    revisit,
  });
})();
