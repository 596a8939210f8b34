// The folded parts of a scene's form in the editor: its controls, its parts and its question.
bandviz.sceneFields = (() => {
  "use strict";
  const { element, config } = bandviz;

  /** The scene as it is stored after `change`. */
  function edited(step, change, input) {
    bandviz.myDeck.editScene(step.id, change, input);
    return bandviz.myDeck.read().scenes.find(({ id }) => id === step.id) ?? step;
  }

  const folded = (summary, ...fields) => element("details", {}, summary, element("div", { class: "scene-fields" }, ...fields));

  function controls(step, keys) {
    const summary = element("summary");
    const boxes = [...new Set([...keys, ...(step.controls ?? [])])].map((key) => {
      const box = element("input", { type: "checkbox", class: "form-check-input", value: key });
      const toggle = (own) => {
        own.controls = [...(own.controls ?? []).filter((other) => other !== key), ...(box.checked ? [key] : [])];
      };
      box.onchange = () => show(edited(step, toggle));
      return box;
    });

    function show({ controls: chosen = [] }) {
      summary.textContent = `Controls: ${chosen.map((key) => config.settings[key].label).join(", ") || "the page's own"}`;
      for (const box of boxes) {
        box.checked = chosen.includes(box.value);
        box.disabled = !box.checked && chosen.length >= config.deck.mostControls;
      }
    }

    show(step);
    return folded(summary, ...boxes.map((box) => element("label", {}, box, config.settings[box.value].label)));
  }

  /** What stands with the scene's plot. */
  function parts(step) {
    const labels = { count: "The live count", facts: "The sample's facts, such as its half-width" };
    const boxes = Object.keys(labels).map((value) => element("input", { type: "checkbox", class: "form-check-input", value }));
    const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
    for (const box of boxes) {
      box.checked = (step.show ?? ["count"]).includes(box.value);
      box.onchange = () => edited(step, (own) => Object.assign(own, { show: chosen() }));
    }
    return folded(element("summary", {}, "Shown with the plot"), ...boxes.map((box) => element("label", {}, box, labels[box.value])));
  }

  /** The right answer stays with its words when lines move, and with its place while they are edited. */
  function setChoices(own, choices) {
    const before = own.choices ?? [];
    const moved = choices.indexOf(before[own.answer - 1]) + 1;
    own.answer = own.answer ? moved || (choices.length === before.length ? own.answer : null) : null;
    own.choices = choices;
  }

  /** `field(tag, label, value, change, attributes)` makes a labelled box. */
  function question(step, field) {
    const { passage, line, mostChoices } = config.deck;
    const summary = element("summary");
    const answer = element("select", { class: "form-select form-select-sm" });
    const box = (label, value, change) =>
      field("textarea", label, value, (text, input) => show(edited(step, (own) => change(own, text, input), input)), { rows: 3, maxlength: passage });
    const choices = box("Choices, one a line; with none, students write", step.choices?.join("\n"), (own, text, input) => {
      const lines = text.split("\n").map((each) => each.trim()).filter(Boolean);
      const fits = lines.length <= mostChoices && lines.every((each) => each.length <= line);
      input.classList.toggle("is-invalid", !fits);
      if (fits) setChoices(own, lines);
    });
    choices.append(element("div", { class: "invalid-feedback" }, `Not kept: there may be ${mostChoices} choices, of ${line} characters each.`));

    function show(own) {
      summary.textContent = own.ask ? "Question and answer" : "Add a question";
      answer.replaceChildren(new Option("None", ""), ...(own.choices ?? []).map((choice, at) => new Option(choice, at + 1)));
      answer.value = own.answer ?? "";
      answer.disabled = !own.choices?.length;
      choices.querySelector("textarea").disabled = !own.ask && !own.choices?.length;
    }

    answer.onchange = () => edited(step, (own) => Object.assign(own, { answer: Number(answer.value) || null }));
    show(step);
    return folded(
      summary,
      box("Question", step.ask, (own, ask) => Object.assign(own, { ask })),
      choices,
      box("Explanation", step.explain, (own, explain) => Object.assign(own, { explain })),
      element("label", {}, element("span", {}, "Right answer"), answer),
    );
  }

  return { controls, parts, question };
})();
