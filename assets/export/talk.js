// Steps through a deck, in an export or on a site, and keeps the view in the address: #3-try&n=100.
bandviz.talk = (() => {
  "use strict";
  const { byId, stepCard, shownScene } = bandviz;
  const { title, steps } = bandviz.config.export;
  const isBare = "bare" in document.documentElement.dataset;
  let [index, stage, guess, isOpen] = [null, null, null, false];
  let openings = 0;
  let formulas = null;

  function hash(named = stage) {
    const settings = `${new URLSearchParams(shownScene.settings())}`;
    return `#${index + 1}-${named}${settings && `&${settings}`}`;
  }

  function drawWords() {
    // A room's prediction is not kept for the next lecture; a student's is.
    const sheet = isBare ? null : bandviz.homework?.open({ title, steps }, index, stage);
    function predict(choice) {
      guess = choice;
      sheet?.predict(choice);
      move(1);
    }
    const next = stepCard.neighbour(steps, index, stage, 1);
    const canPredict = !sheet || sheet.predict;
    const isSkip = stage === "ask" && steps[index].choices.length && canPredict;
    bandviz.write(byId("step-next"), isSkip ? "Skip" : next?.[1] === "explain" ? "Explain" : "Next");
    byId("step-next").disabled = !next;
    byId("step-previous").disabled = !stepCard.neighbour(steps, index, stage, -1);
    stepCard.drawPlace(title, index, steps.length);
    stepCard.draw(byId("step-words"), steps[index], stage, sheet ? sheet.guess : guess, canPredict ? predict : null);
    bandviz.emit("step", { step: steps[index], isLast: !next });
  }

  /** `stated` holds a link's settings. Without a link, a step's stages share their view. */
  async function open(at, toStage, stated = null) {
    const opening = ++openings;
    const alive = () => opening === openings;
    const [isNew, wasAsked] = [at !== index || !isOpen, stage === "ask"];
    if (at !== index) guess = null;
    [index, stage, isOpen] = [at, toStage, !isNew];
    if (isNew) shownScene.close();
    if (!stated) bandviz.address.replace(hash());
    await formulas;
    if (!alive()) return;
    drawWords();
    if (isNew && !steps[at].textOnly) await shownScene.open(at, stated ?? {}, alive);
    // The count was hidden during the question: let it be seen from the start.
    else if (stated || wasAsked) await shownScene.restore(stated ?? {});
    if (!alive()) return;
    isOpen = true;
    stepCard.fit(byId("step-words"));
    bandviz.address.replace(hash());
  }

  function move(direction) {
    const next = stepCard.neighbour(steps, index, stage, direction);
    if (!next) return;
    bandviz.homework?.keepView();
    open(...next);
  }

  function openAddress() {
    const [place, ...settings] = location.hash.slice(1).split("&");
    const [number, named] = place.split("-");
    const at = /^\d+$/.test(number) && steps[number - 1] ? number - 1 : 0;
    const stages = isBare ? ["try"] : stepCard.stages(steps[at]);
    open(at, stages.includes(named) ? named : stages[0], Object.fromEntries(new URLSearchParams(settings.join("&"))));
  }

  const actions = {
    next: () => move(1),
    previous: () => move(-1),
    restore: () => open(index, stage, {}),
    notes: () => bandviz.keys.showNotes(steps[index].notes),
  };

  function start() {
    // An embedded picture has no words, and so no formulas. Without MathJax, TeX is shown as typed.
    const worded = isBare ? steps.filter(({ textOnly }, at) => textOnly && parseInt(location.hash.slice(1), 10) === at + 1) : steps;
    formulas = bandviz.formulas.prepare(worded, () => bandviz.frames.library("mathjax")).catch(() => {});
    for (const [name, act] of Object.entries(actions)) bandviz.on(`action:${name}`, act);
    bandviz.on("scene", () => isOpen && bandviz.address.replace(hash()));
    bandviz.on("answers-cleared", () => open(0, stepCard.stages(steps[0])[0], {}));
    addEventListener("resize", () => stepCard.fit(byId("step-words")));
    addEventListener("hashchange", openAddress);
    openAddress();
  }

  return { start, hash, isOpen: () => isOpen };
})();
