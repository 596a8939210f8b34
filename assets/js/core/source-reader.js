// The dialog that takes a file or pasted cells, previews them and asks for the columns.
bandviz.reader = (() => {
  const { element, byId } = bandviz;
  const ROLES = { x: "x", y: "y", error: "Error of y", group: "Groups", subject: "Subjects" };
  const UNCHOSEN = {
    error: [["", "Estimated"]],
    group: [["", "None"]],
    subject: [["", "Automatic"], ["none", "None"]],
  };
  let opened = null;
  let limits = null;
  // The file on show: its `origin`, base64 `content`, the user's `reading` and what was `found`.
  let file = null;
  // The data in use that came from that file.
  let accepted = null;
  let turn = 0;

  const { ask } = bandviz.api;

  function field(key, label, choices) {
    const id = `read-${key}`;
    const input = choices
      ? element("select", { id, class: "form-select form-select-sm" }, ...choices.map((c) => new Option(c[1], c[0])))
      : element("input", { id, class: "form-control form-control-sm", placeholder: "Automatic" });
    input.onchange = () => answer(key, key in ROLES && /^\d+$/.test(input.value) ? Number(input.value) : input.value.trim?.());
    return element("div", { id: `field-${key}` }, element("label", { for: id }, label), input);
  }

  function optionField([key, { label, help, choices }]) {
    const listed = Object.entries(choices);
    const made = field(key, label, listed.length ? [["", "Automatic"], ...listed] : null);
    made.title = help;
    return made;
  }

  function action(id, label, kind, onclick) {
    return Object.assign(element("button", { id, type: "button", class: `btn btn-sm btn-${kind}` }, label), { onclick });
  }

  async function build() {
    const data = await ask("reader");
    const { sheet, ...options } = data.options;
    limits = data.limits;
    const chooser = element("input", { id: "read-file", type: "file", hidden: "" });
    chooser.onchange = () => chooser.files[0] && take(chooser.files[0], { name: chooser.files[0].name }).then(() => (chooser.value = ""));
    const cells = element("textarea", { id: "read-paste", rows: 1, class: "form-control form-control-sm" });
    cells.placeholder = cells.ariaLabel = "or paste cells here";
    cells.onchange = () => cells.value.trim() && takeText(cells.value);
    const example = async () => {
      const { name, text } = await ask("example");
      takeText(text, name);
    };
    const dialog = element("dialog", { id: "reader", class: "pane", "aria-labelledby": "reader-title" },
      element("h2", { id: "reader-title" }, "Your own data"),
      element("div", { id: "read-drop" }, chooser,
        action("read-choose", "Choose or drop a file", "quiet", () => chooser.click()), cells,
        action("read-example", "Try an example", "quiet", example)),
      element("p", { class: "quiet" },
        `CSV, TSV, text, gzip or .xlsx, up to ${limits.rows.toLocaleString("en")} rows and ${limits.megabytes} MB. ` +
        "The server that runs this page reads the file in memory. No link holds your data, and no one else sees them."),
      element("div", { id: "read-table", class: "fields", hidden: "" },
        field("sheet", sheet.label, []), ...Object.entries(ROLES).map(([key, label]) => field(key, label, []))),
      element("div", { id: "read-preview", tabindex: 0, role: "region", "aria-label": "The first rows", hidden: "" }),
      element("div", { id: "read-status", role: "status" }),
      element("details", { id: "read-options" }, element("summary", {}, "How the file is read"),
        element("div", { class: "fields" }, ...Object.entries(options).map(optionField))),
      element("div", { class: "button-row" },
        action("read-cancel", "Cancel", "quiet", () => dialog.close()),
        action("read-use", "Use these data", "primary", accept)));
    // The page's shortcuts must not act behind the dialog.
    dialog.onkeydown = (event) => event.stopPropagation();
    document.body.append(dialog);
    show({});
    return dialog;
  }

  async function open() {
    const dialog = await (opened ??= build());
    if (!dialog.open) dialog.showModal();
  }

  /** Open on the file of the data in use, read as it was. */
  async function change() {
    await open();
    const data = bandviz.source.current();
    if (!data || data === accepted) return;
    forget();
    const mine = turn;
    byId("read-status").replaceChildren("Reading…");
    const kept = await bandviz.source.file();
    if (mine !== turn) return;
    [file, accepted] = [kept, data];
    for (const input of document.querySelectorAll("#read-options :is(input, select)")) {
      input.value = file.reading[input.id.replace("read-", "")] ?? "";
    }
    read();
  }

  const takeText = (text, name = "Pasted cells") => take(new Blob([text]), { name, text });

  async function take(blob, origin) {
    await open();
    forget();
    const mine = turn;
    const refused = bandviz.api.onRefusal((problem) => mine === turn && show({ problem }));
    const content = await bandviz.api.content(blob, limits.megabytes, limits.advice).catch(refused);
    if (mine !== turn || content === undefined) return null;
    file = { origin, content, reading: {} };
    return read();
  }

  function answer(key, value) {
    if (!file) return;
    const { picks = {} } = file.found ?? {};
    if (key in ROLES) {
      // The other columns stay as they are shown, unless this choice takes the place of one.
      Object.assign(file.reading, picks);
      for (const role of Object.keys(ROLES)) if (file.reading[role] === value) delete file.reading[role];
    } else if (["sheet", "header", "delimiter"].includes(key)) {
      for (const role of Object.keys(ROLES)) delete file.reading[role];
    }
    if (value === "") delete file.reading[key];
    else file.reading[key] = value;
    read();
  }

  async function read() {
    const mine = ++turn;
    byId("reader").ariaBusy = byId("read-use").disabled = true;
    byId("read-status").replaceChildren("Reading…");
    const found = await ask("read", { file: file.content, reading: file.reading }, () => mine === turn)
      .catch((refusal) => ({ problem: refusal.message }));
    if (mine === turn) show((file.found = found));
  }

  function fill(key, choices, value) {
    byId(`read-${key}`).replaceChildren(...choices.map(([option, label]) => new Option(label, option)));
    byId(`read-${key}`).value = value ?? "";
  }

  function preview({ names = [], rows = [] }, picks) {
    const roleOf = (column) => Object.keys(ROLES).find((role) => picks[role] === column);
    const cell = (tag, text, column) => element(tag, roleOf(column) ? { class: "picked" } : {}, String(text));
    const line = (tag, texts) => element("tr", {}, ...texts.map((text, index) => cell(tag, text, index - 1)));
    const head = element("thead", {}, line("th", ["Line", ...names]));
    return element("table", { class: "table table-sm figures" }, head, element("tbody", {}, ...rows.map((row) => line("td", row))));
  }

  function show(found) {
    const { names = [], sheets = [], problem, remarks = [], upload } = found;
    const picks = found.picks ?? file?.reading ?? {};
    const columns = [...names.entries()];
    byId("read-table").hidden = byId("read-preview").hidden = !names.length;
    byId("field-sheet").hidden = sheets.length < 2;
    fill("sheet", sheets.map((name) => [name, name]), found.sheet);
    for (const role of Object.keys(ROLES)) {
      fill(role, [...(UNCHOSEN[role] ?? []), ...columns], picks[role]);
    }
    byId("read-preview").replaceChildren(preview(found, picks));
    const last = [...byId("read-preview").querySelectorAll("th.picked")].at(-1);
    last?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const counts = upload && `${file.origin.name}: ${bandviz.source.rowCount(upload)}.`;
    const verdict = element("p", { class: problem ? "role-miss" : "" }, problem ?? counts ?? "");
    byId("read-status").replaceChildren(verdict, ...remarks.map((text) => element("p", { class: "quiet" }, text)));
    byId("read-options").hidden = !file;
    if (problem) byId("read-options").open = true;
    byId("read-use").disabled = !upload;
    byId("reader").ariaBusy = false;
  }

  function accept() {
    byId("reader").close();
    accepted = { ...file.found.upload, reading: file.found.reading, origin: file.origin };
    bandviz.source.use(accepted, { content: file.content, reading: file.reading });
  }

  function forget() {
    turn++;
    file = accepted = null;
    if (!byId("reader")) return;
    for (const input of document.querySelectorAll("#read-options :is(input, select), #read-paste")) input.value = "";
    show({});
  }

  bandviz.on("action:open-data", change);
  const hasFiles = (event) => byId("source-picker") && event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const [dropped] = event.dataTransfer.files;
    if (dropped) take(dropped, { name: dropped.name });
  });
  document.addEventListener("paste", (event) => {
    const typing = event.target.matches?.("input, textarea:not(#read-paste)");
    const text = event.clipboardData.getData("text/plain");
    if (typing || !byId("source-picker") || !text.trim().includes("\n")) return;
    event.preventDefault();
    takeText(text);
  });

  return { forget };
})();
