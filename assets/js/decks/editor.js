// The list of the deck in progress, with a form for each scene.
bandviz.deckEditor = (host, redraw) => {
  const { element, myDeck } = bandviz;
  const { settings, deck: limits } = bandviz.config;

  function field(tag, label, value, change, attributes = {}) {
    const input = element(tag, { class: "form-control form-control-sm", ...attributes });
    input.value = value ?? "";
    input.oninput = () => change(input.value, input);
    return element("label", {}, element("span", {}, label), input);
  }

  /** The settings that have a control on the scene's page and can act on its data. */
  const keysOf = (step) => limits.controls[step.page ?? "explore"].filter((key) => !step.data || !limits.simulationOnly.includes(key));

  function sliderMenu(step) {
    const menu = element("select", { class: "form-select form-select-sm" }, new Option("None", ""));
    const stepped = keysOf(step).filter((key) => key !== "pace" && settings[key].kind !== "text");
    const offered = new Set([...stepped, ...(step.slider ? [step.slider] : [])]);
    menu.append(...[...offered].map((key) => new Option(settings[key].label, key)));
    menu.value = step.slider ?? "";
    menu.onchange = () => myDeck.editScene(step.id, (own) => Object.assign(own, { slider: menu.value || null, values: [], also: {} }));
    return element("label", {}, element("span", {}, "Slider in the exported talk"), menu);
  }

  function tool(label, symbol, act, disabled) {
    const attributes = { type: "button", class: "btn btn-sm btn-quiet", title: label, "aria-label": label };
    return Object.assign(element("button", attributes, bandviz.icon(symbol)), { onclick: act, disabled: Boolean(disabled) });
  }

  function sceneForm(step, index, steps) {
    const number = index + 1;
    const set = (key) => (value, input) => myDeck.editScene(step.id, (own) => (own[key] = value), input);
    // The second click of a double click lands on the scene that has taken this one's place.
    const rearrange = (change, after) => ({ detail }) => {
      if (detail > 1) return;
      myDeck.editScene(step.id, change);
      redraw();
      after?.();
    };
    const shift = (by) => rearrange(
      (_, scenes, at) => scenes.splice(Math.max(at + by, 0), 0, ...scenes.splice(at, 1)),
      () => host.querySelectorAll("li")[index + by]?.querySelector("input").focus(),
    );
    const remove = rearrange((_, scenes, at) => scenes.splice(at, 1));
    const tools = element(
      "div",
      { class: "button-row" },
      tool(`Open scene ${number}`, "eye", () => bandviz.pages.go("lessons", { deck: "mine", step: number, scene: step.id })),
      tool(`Move scene ${number} up`, "arrow-up", shift(-1), index === 0),
      tool(`Move scene ${number} down`, "arrow-down", shift(1), number === steps.length),
      tool(`Delete scene ${number}`, "trash", remove),
    );
    const stated = Object.entries(step.settings ?? {}).map(([key, value]) => `${key} = ${value}`);
    const summary = [step.page ?? "explore", ...(step.data ? [`your data (${step.data})`] : []), ...stated];
    const passage = { rows: 3, maxlength: limits.passage };
    const plotted = step.page !== "text";
    return element(
      "li",
      { class: "deck-scene" },
      field("input", `Scene ${number}`, step.title, set("title"), { maxlength: limits.line }),
      tools,
      field("textarea", "Text (Markdown, $TeX$)", step.text, set("text"), passage),
      field("textarea", "Speaker notes", step.notes, set("notes"), passage),
      ...(plotted ? [element("p", { class: "quiet" }, summary.join(" · ")), sliderMenu(step), bandviz.sceneFields.controls(step, keysOf(step)), bandviz.sceneFields.parts(step)] : []),
      bandviz.sceneFields.question(step, field),
    );
  }

  const deck = myDeck.read();
  const retitle = (value, input) => myDeck.edit((own) => (own.title = value), input);
  const title = field("input", "Deck title", deck.title, retitle, { maxlength: limits.line });
  const hint = "Your deck is empty. Set up a view on any page and press “Add to deck”, the plus at the top, or load a file.";
  const scenes = element("ol", {}, ...deck.scenes.map(sceneForm));
  host.replaceChildren(...(deck.scenes.length ? [title, scenes] : [element("p", { class: "quiet" }, hint)]));
};
