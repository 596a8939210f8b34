// The control for a number: a box for exact values, a slider, and a menu for its words.
bandviz.numberControl = (key, setting, complain) => {
  const { element, scene } = bandviz;
  const [low, high] = Array.isArray(setting.slider) ? setting.slider : [setting.low, setting.high];
  const words = Object.entries(setting.words);
  const logarithmic = setting.log;
  const toPosition = (value) => (logarithmic ? Math.log10(Math.max(value, low)) : value);
  let estimate = null;

  function tidy(value) {
    // On a log scale two digits are enough, but for the long stretch from 1.0 to 2.0.
    const digits = !logarithmic ? 10 : value.toExponential().startsWith("1") ? 3 : 2;
    const rounded = Number(value.toPrecision(digits));
    return Math.min(high, Math.max(low, setting.whole ? Math.round(rounded) : rounded));
  }

  function linearStep() {
    const step = 10 ** Math.floor(Math.log10((high - low) / 40));
    return setting.whole ? Math.max(1, step) : step;
  }

  const box = element("input", {
    id: `value-${key}`,
    class: "form-control form-control-sm",
    inputmode: "decimal",
    autocomplete: "off",
  });
  box.onchange = () => {
    const text = box.value.trim();
    const grouped = setting.whole && /^\d{1,3}([, ]\d{3})+$/.test(text);
    const value = text === "" ? NaN : Number(grouped ? text.replace(/[, ]/g, "") : text);
    const inRange = value >= setting.low && value <= setting.high;
    const valid = inRange && (!setting.whole || Number.isInteger(value));
    if (!valid && !Object.hasOwn(setting.words, text)) {
      return complain(`“${setting.label}” must be ${setting.allowed}.`);
    }
    complain(null);
    return scene.update({ [key]: valid ? value : text });
  };

  const slider = element("input", {
    type: "range",
    role: "slider",
    class: "form-range",
    min: toPosition(low),
    max: toPosition(high),
    step: logarithmic ? "any" : linearStep(),
    "aria-label": setting.label,
  });
  const move = (value) => scene.update({ [key]: key === "n" ? scene.acceptedSize(value) : value });
  slider.oninput = () => move(tidy(logarithmic ? 10 ** slider.value : Number(slider.value)));
  slider.onchange = () => show();
  slider.onkeydown = (event) => {
    const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!direction || !logarithmic) return;
    // Ten presses to a decade, and never a press that rounds back to where it began.
    event.preventDefault();
    const from = number() > 0 ? number() : low;
    const snapped = key === "n" && bandviz.config.sets[scene.get("set")].powerOfTwo;
    const next = snapped ? from * 2 ** direction : 10 ** (Math.round(10 * Math.log10(from) + direction) / 10);
    move(tidy(setting.whole && Math.round(next) === from ? from + direction : next));
  };

  const menu = element("select", { class: "form-select form-select-sm" });
  menu.setAttribute("aria-label", `${setting.label}: how it is chosen`);
  menu.append(...words.map(([word, label]) => new Option(label, word)), new Option("Fixed", ""));
  menu.onchange = () => scene.update({ [key]: menu.value || tidy(number() ?? 1) });

  /** The setting's number, or the estimate that stands for its word. */
  const number = () => (typeof scene.get(key) === "number" ? scene.get(key) : estimate);

  function show() {
    const value = number();
    const isWord = typeof scene.get(key) === "string";
    const text = value === null ? "" : String(isWord ? Number(value.toPrecision(3)) : value);
    menu.value = isWord ? scene.get(key) : "";
    // An estimate that arrives must not overwrite what is being typed.
    if (!isWord || document.activeElement !== box) box.value = text;
    const position = value === null ? (toPosition(low) + toPosition(high)) / 2 : toPosition(value);
    if (bandviz.controls.dragging() !== slider) slider.value = position;
    const share = (slider.value - slider.min) / (slider.max - slider.min);
    slider.style.setProperty("--filled", `${100 * share}%`);
    slider.setAttribute("aria-valuenow", slider.value);
    slider.setAttribute("aria-valuetext", text || scene.get(key));
  }

  return {
    field: box,
    below: [...(setting.slider ? [element("div", { class: "slider-row" }, bandviz.play.button(key, setting.label, number), slider)] : []), ...(words.length ? [menu] : [])],
    show,
    setEstimate(value) {
      if (value === estimate) return;
      estimate = value;
      show();
    },
  };
};
