// Builds each setting's control from its declaration, and keeps it in step with the scene.
// They are native inputs: these tell the user's moves from the page's, and cost no render pass.
bandviz.controls = (() => {
  const { element } = bandviz;
  const { settings, sets, truths } = bandviz.config;
  const mounted = new Map();
  // The settings whose choices some set words in its own way.
  const reworded = Object.values(sets).flatMap((set) => Object.keys(set.ownWords));
  let dragged = null;

  function toggle(key) {
    const field = element("input", { id: `value-${key}`, type: "checkbox", class: "form-check-input" });
    field.onchange = () => bandviz.scene.update({ [key]: field.checked });
    return { field, show: () => (field.checked = bandviz.scene.get(key)) };
  }

  function text(key, complain) {
    const field = element("input", { id: `value-${key}`, class: "form-control form-control-sm", spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
    field.onchange = async () => {
      try {
        await bandviz.api.ask("check", { scene: { [key]: field.value } });
        complain(null);
        bandviz.scene.update({ [key]: field.value });
      } catch (refusal) {
        complain(refusal.message);
        const place = /at character (\d+)/.exec(refusal.message)?.[1];
        if (place && document.activeElement === field) field.setSelectionRange(place - 1, place);
      }
    };
    return { field, show: () => (field.value = bandviz.scene.get(key)) };
  }

  function build(host) {
    const { key } = host.dataset;
    const setting = settings[key];
    const note = element("p", { class: "control-note", id: `note-${key}` });
    const control = { host, note, reason: null, complaint: null };
    const complain = (message) => {
      control.complaint = message;
      showNote(key);
    };
    const makers = {
      number: () => bandviz.numberControl(key, setting, complain),
      choice: () => bandviz.menuControl(key, setting, host.dataset.options?.split(" ")),
      switch: () => toggle(key),
      text: () => text(key, complain),
    };
    Object.assign(control, makers[setting.kind]());
    control.field.setAttribute("aria-describedby", note.id);
    const words = element("span", { class: "term", "data-meaning": setting.help }, setting.label);
    const label = element("label", { for: control.field.id }, words);
    control.field.setAttribute("aria-description", setting.help);
    host.dataset.kind = setting.kind;
    host.replaceChildren(label, control.field, ...(control.below ?? []), note);
    mounted.set(key, control);
    control.show();
    showNote(key);
  }

  function showNote(key) {
    const { host, note, field, reason, complaint } = mounted.get(key);
    const snaps = key === "n" && sets[bandviz.scene.get("set")].powerOfTwo;
    bandviz.write(note, complaint ?? reason ?? (snaps ? "Snaps to powers of two for this set." : ""));
    host.classList.toggle("invalid", Boolean(complaint));
    field.setAttribute("aria-invalid", Boolean(complaint));
  }

  /** Build the controls that the page has placed and that are still empty. */
  function mount() {
    for (const host of document.querySelectorAll(".control:empty")) build(host);
  }

  /** Dim what a reply calls inactive, and show its estimates. */
  function annotate({ inactive, estimates, named, unavailable }) {
    for (const [key, control] of mounted) {
      if (estimates) control.setEstimate?.(estimates[key] ?? null);
      if (unavailable?.[key]) control.setUnavailable(unavailable[key]);
      if (!inactive) continue;
      control.reason = inactive[key] ?? null;
      control.host.classList.toggle("inactive", key in inactive);
      showNote(key);
    }
    offer(named);
  }

  function activate(key) {
    mounted.get(key).reason = null;
    mounted.get(key).host.classList.remove("inactive");
    showNote(key);
  }

  /** Bring into view the controls that a refusal names, since they are the way out of it. */
  function offer(keys = []) {
    for (const key of keys.filter((key) => mounted.has(key))) {
      activate(key);
      mounted.get(key).host.closest("details")?.setAttribute("open", "");
    }
  }

  /** A truth that is refused gets no reply, and must still be open to mending. */
  function offerTruthControls() {
    if (bandviz.source.current()) return;
    truths[bandviz.scene.get("truth")].keys.filter((key) => mounted.has(key)).forEach(activate);
  }

  function refresh(keys) {
    for (const key of keys.filter((key) => mounted.has(key))) {
      mounted.get(key).complaint = null;
      mounted.get(key).show();
      showNote(key);
    }
  }

  bandviz.on("scene", ({ keys }) => refresh(keys.includes("set") ? [...keys, "n", ...reworded] : keys));
  bandviz.on("open", offerTruthControls);
  bandviz.on("scene", ({ keys }) => keys.some((key) => key === "truth" || key === "formula") && offerTruthControls());
  bandviz.on("source", () => refresh([...mounted.keys()]));
  bandviz.on("leave", () => mounted.clear());

  document.addEventListener("pointerdown", ({ target }) => {
    dragged = target.closest?.("input[type=range], [data-drags]") ?? null;
  });
  for (const name of ["pointerup", "pointercancel"]) {
    document.addEventListener(name, () => {
      if (!dragged) return;
      dragged = null;
      bandviz.emit("drag-end");
    });
  }

  /** Mark the chosen button in each row of tabs, and tell the style sheets through the page. */
  function markTabs(keys) {
    for (const tabs of document.querySelectorAll("[data-tabs]")) {
      const key = tabs.dataset.tabs;
      if (!keys.includes(key)) continue;
      for (const tab of tabs.children) tab.ariaPressed = tab.value === bandviz.scene.get(key);
      document.querySelector(".visit").dataset[key] = bandviz.scene.get(key);
      // A zoom into one chart means nothing in the next.
      for (const plot of tabs.parentElement.querySelectorAll(".plot")) bandviz.plot.forget(plot.id);
    }
  }

  bandviz.on("open", () => markTabs(Object.keys(settings)));
  bandviz.on("scene", ({ keys }) => markTabs(keys));
  bandviz.on("action:tab", (tab) => {
    const key = tab.parentElement.dataset.tabs;
    // Where the setting may be "none", a second press closes the tab.
    const closes = tab.ariaPressed === "true" && settings[key].default === "none";
    bandviz.scene.update({ [key]: closes ? null : tab.value });
  });
  bandviz.on("action:update", ({ value }) => bandviz.scene.update(JSON.parse(value)));
  bandviz.on("action:new-sample", () => bandviz.scene.update({ replicate: bandviz.scene.get("replicate") + 1 }));

  return { mount, annotate, offer, dragging: () => dragged };
})();
