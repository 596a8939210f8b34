// The control for a choice. A long menu shows a few options, and the rest once "More" is picked.
// The closed menu shows the chosen name alone, so that it is never cut off; its gloss goes below.
bandviz.menuControl = (key, setting, only) => {
  const { element, scene } = bandviz;
  const { sets } = bandviz.config;
  const MORE = "…";
  const LONGEST_WHOLE = 24;
  const field = element("select", { id: `value-${key}`, class: "form-select form-select-sm" });
  const gloss = element("p", { class: "control-note gloss" });
  const listed = setting.options.filter(([value]) => !only || only.includes(value));
  const options = listed.map(([value, label]) => new Option(label, value));
  const groups = new Map();
  const more = new Option("More…", MORE);
  let folded = only ? [] : setting.folded;
  // The options that cannot act here, as a reply has told.
  let unavailable = [];

  for (const option of options) {
    const family = key === "set" && sets[option.value].family;
    if (family && !groups.has(family)) groups.set(family, field.appendChild(element("optgroup", { label: family })));
    (groups.get(family) ?? field).append(option);
  }
  if (folded.length) field.append(more);

  function show() {
    const chosen = scene.get(key);
    const ownWords = sets[scene.get("set")].ownWords[key];
    field.value = chosen;
    for (const [index, [value, usual]] of listed.entries()) {
      const label = ownWords?.[value] ?? usual;
      const splits = value === chosen && (key === "set" || label.length > LONGEST_WHOLE);
      const [, name = label, aside = ""] = (splits && /^(.+) \((.+)\)$/.exec(label)) || [];
      bandviz.write(options[index], name);
      if (value === chosen) bandviz.write(gloss, aside);
    }
    showOffered();
  }

  function showOffered() {
    const withheld = (value) => value !== field.value && (folded.includes(value) || unavailable.includes(value));
    for (const option of options) option.hidden = withheld(option.value);
    for (const group of groups.values()) group.hidden = [...group.children].every((option) => option.hidden);
  }

  field.onchange = () => {
    if (field.value !== MORE) return scene.update({ [key]: field.value });
    folded = [];
    more.remove();
    show();
    // Only a user's own gesture may open a menu.
    if (navigator.userActivation?.isActive) field.showPicker?.();
  };

  return {
    field,
    below: [gloss],
    show,
    setUnavailable(values) {
      unavailable = values;
      showOffered();
    },
  };
};
