// A step's words, stage by stage. The dashboard and an exported talk share it.
bandviz.stepCard = (() => {
  const { element } = bandviz;

  /** The stages that a step goes through. */
  const stages = (step) => [...(step.ask ? ["ask"] : []), "try", ...(step.explain ? ["explain"] : [])];

  /** The [index, stage] that follows (+1) or precedes (−1) this one, or null at an end. */
  function neighbour(steps, index, stage, direction) {
    const all = steps.flatMap((step, at) => stages(step).map((name) => [at, name]));
    return all[all.findIndex(([at, name]) => at === index && name === stage) + direction] ?? null;
  }

  /** `html` comes from the server's `to_html`, which lets no script or address through. */
  function prose(tag, html, attributes = {}) {
    const node = element(tag, attributes);
    node.innerHTML = html;
    bandviz.formulas.set(node);
    return node;
  }

  function question(step, onGuess) {
    const choices = step.choices.map((choice, index) => {
      const button = prose("button", `<span>${choice}</span>`, { type: "button", class: "btn btn-quiet" });
      button.onclick = () => onGuess(index + 1);
      button.disabled = !onGuess;
      return button;
    });
    return [prose("div", step.ask), element("div", { class: "step-choices" }, ...choices)];
  }

  function explanation(step, guess) {
    if (!step.answer) return [prose("div", step.explain)];
    const lead = !guess ? "Answer:" : guess === step.answer ? "You were right:" : "Not quite. The answer:";
    const answer = prose("p", `${lead} ${step.choices[step.answer - 1]}`, { class: "step-answer" });
    return [answer, prose("div", step.explain)];
  }

  /** Fill `host`; `guess` is the number of the choice made, if any. Without `onGuess` the choices are closed. */
  function draw(host, step, stage, guess, onGuess) {
    const guessed = guess ? [prose("p", `You predicted: ${step.choices[guess - 1]}`, { class: "quiet" })] : [];
    const body = {
      ask: () => [...question(step, onGuess), ...(onGuess ? [] : guessed)],
      try: () => [...guessed, prose("div", step.text)],
      explain: () => explanation(step, guess),
    };
    host.replaceChildren(element("h2", { tabindex: -1 }, step.title), ...body[stage]());
    document.documentElement.dataset.stage = stage;
    document.documentElement.toggleAttribute("data-text-only", step.textOnly);
    showParts(step.show);
    fit(host);
  }

  /** Leave out the count, or bring the facts out of the guarantee's account, as the step asks. */
  function showParts(parts) {
    const [facts, account] = ["facts", "account"].map(bandviz.byId);
    document.querySelector(".columns")?.classList.toggle("no-count", !parts.includes("count"));
    if (account) (parts.includes("facts") ? account.closest(".showcase") : account).append(facts);
  }

  function drawPlace(title, index, count) {
    bandviz.byId("step-place").replaceChildren(element("span", { class: "deck-title" }, `${title} · `), `${index + 1} of ${count}`);
  }

  /** On stage long words are set smaller, but never below the stage's own type: then they scroll. */
  function fit(host) {
    host.style.fontSize = "";
    if (document.documentElement.dataset.mode !== "present") return;
    const least = parseFloat(getComputedStyle(document.documentElement).fontSize);
    let size = parseFloat(getComputedStyle(host).fontSize);
    while (size > least && host.scrollHeight > host.clientHeight + 1) {
      size = Math.max(size - 1, least);
      host.style.fontSize = `${size}px`;
    }
  }

  return { stages, neighbour, draw, drawPlace, fit, prose };
})();
