// The Save menu. A page offers what it shows; the server writes it, and this browser draws images.
bandviz.saving = (() => {
  const { byId, element } = bandviz;
  const TOPIC = "save";
  const offered = new Map();
  const chosen = { subject: null, size: "slide" };

  /**
   * List the result that the server's `@saves(name)` gives, until `signal` aborts. Options: `label`;
   * `when()` false hides it; `fields()` adds to a request; `main` is true if it is the main plot,
   * whose zoom is kept; `items` names further items of the menu that apply to it.
   */
  function offer(name, options, signal) {
    offered.set(name, options);
    signal.addEventListener("abort", () => offered.get(name) === options && offered.delete(name));
  }

  function subjects() {
    const present = [...offered].filter(([, { when }]) => when?.() ?? true);
    return present.sort(([, a], [, b]) => Boolean(b.main) - Boolean(a.main));
  }

  function subject() {
    const names = subjects().map(([name]) => name);
    return names.includes(chosen.subject) ? chosen.subject : names[0];
  }

  function choices(key, legend, options, value) {
    const rows = options.map(([name, label]) => {
      const id = `save-${key}-${name}`;
      const input = element("input", { type: "radio", name: `save-${key}`, id, class: "form-check-input" });
      input.checked = name === value;
      input.onchange = () => {
        chosen[key] = name;
        showItems();
      };
      return element("label", {}, input, label);
    });
    return [element("legend", {}, legend), ...rows];
  }

  function showItems() {
    byId("save").dataset.items = [...(offered.get(subject())?.items ?? []), animated() ? "gif" : ""].join(" ");
  }

  /** A page has at most one subject with frames, so its GIF needs no choice of subject. */
  const animated = () => subjects().find(([, { items }]) => items?.includes("gif"))?.[0];

  function fillMenu() {
    const listed = subjects().map(([name, { label }]) => [name, label]);
    byId("save-subjects").replaceChildren(...choices("subject", "What", listed, subject()));
    byId("save-subjects").hidden = listed.length < 2;
    byId("save-sizes").replaceChildren(...choices("size", "Figure's size", bandviz.config.sizes, chosen.size));
    showItems();
  }

  function zoom() {
    const layout = bandviz.pages.frame().zoom && bandviz.plot.graph("main-plot")?.layout;
    return layout ? [...layout.xaxis.range, ...layout.yaxis.range] : null;
  }

  async function ask(name, kind, more) {
    const { fields, main } = offered.get(name);
    const request = { subject: name, kind, size: chosen.size, zoom: main ? zoom() : null };
    return (await bandviz.api.post("save", { ...request, ...(await fields?.()), ...more })).data;
  }

  const fromAddress = async (address) => (await fetch(address)).blob();

  async function image({ figures, options }, kind) {
    const conversion = { scene: { speed: bandviz.scene.get("speed") }, kind, size: chosen.size };
    const drawn = [];
    for (const figure of figures) {
      if (figures.length > 1) tell(`Drawing frame ${drawn.length + 1} of ${figures.length}…`);
      drawn.push(await fromAddress(await Plotly.toImage(figure, options)));
    }
    if (kind === options.format) return drawn[0];
    const images = await Promise.all(drawn.map((blob) => bandviz.api.content(blob)));
    const { content } = await bandviz.api.ask("convert", { ...conversion, images });
    return fromAddress(`data:application/octet-stream;base64,${content}`);
  }

  const tell = (text, seconds) => bandviz.notices.show(TOPIC, text, { kind: "info", seconds });

  async function file(name, kind, more) {
    const reply = await ask(name, kind, more);
    bandviz.download(reply.name, reply.text ?? (await image(reply, kind)), "application/octet-stream");
    tell(`Your browser is saving ${reply.name}.`, 4);
  }

  /** A frame, or a page served over plain HTTP, may have no clipboard and allow no download. */
  function showCode({ name, text }) {
    const code = element("textarea", { class: "form-control font-monospace", rows: 9, readonly: "", "aria-label": "Python code" }, text);
    const button = (label, onclick) => Object.assign(element("button", { class: "btn btn-sm btn-quiet" }, label), { onclick });
    const dialog = element(
      "dialog",
      { id: "save-code", class: "pane", "aria-labelledby": "save-code-reason" },
      element("p", { id: "save-code-reason" }, "The browser does not let this page use the clipboard. The code is selected: copy it yourself."),
      code,
      element(
        "div",
        { class: "button-row" },
        button("Download it", () => bandviz.download(name, text, "text/x-python")),
        button("Close", () => dialog.close()),
      ),
    );
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
    code.select();
  }

  async function python(name) {
    const upload = bandviz.source.current();
    const source = bandviz.pages.current().takesData && upload ? { reading: upload.reading, ...upload.origin } : {};
    const reply = await ask(name, "py", source);
    try {
      await navigator.clipboard.writeText(reply.text);
      tell("The Python code is copied.", 4);
    } catch {
      showCode(reply);
    }
  }

  /** `item` is "python", a file's ending, or "scene" where the plain CSV has fixed columns. */
  async function save(name, item) {
    bandviz.notices.clear(TOPIC);
    try {
      if (item === "python") await python(name);
      else if (item === "scene") await file(name, "csv");
      else await file(name, item, { bare: offered.get(name).items?.includes("scene") });
    } catch (error) {
      bandviz.notices.show(TOPIC, `Nothing was saved. ${error.message}`, { seconds: 10 });
    }
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest?.("#save .dropdown-toggle")) requestAnimationFrame(fillMenu);
    else if (target.id === "save-gif") save(animated(), "gif");
    else if (target.matches?.("#save .dropdown-item")) save(subject(), target.id.replace("save-", ""));
  });

  return { offer, save };
})();
