// The CMB page. A spectrum from a file stays in this tab and rides with each request.
(() => {
  const { api, byId, notices, scene } = bandviz;
  const TOPIC = "cmb-data";
  // The user's own spectrum waits while a deck shows one of its own.
  let own = null;
  let lent = null;
  const shown = () => (scene.get("spectrum") === "file" ? (lent ?? own) : null);

  function keep(file) {
    [own, lent] = [file, null];
    bandviz.kept.set("spectrum", own, own.name);
  }

  bandviz.kept.onRestore("spectrum", (kept) => (own = kept));
  bandviz.spectrum = {
    /** The spectrum on show as {name, csv}, for a deck to keep; null unless it is from a file. */
    snapshot() {
      const file = shown();
      if (!file) return null;
      const rows = file.columns[0].map((_, row) => file.columns.map((column) => column[row]).join());
      return { name: file.name, csv: ["l,D_l,error", ...rows].join("\n") };
    },
    /** The name of the user's file, if a deck's is shown in its place. */
    waiting: () => (own && lent && String(own.columns) !== String(lent.columns) ? own.name : null),
    /** Make the deck's spectrum the tab's own. */
    keep: () => lent && keep(lent),
  };

  function fromSnapshot({ name, text }) {
    const rows = text.trim().split("\n").slice(1).map((row) => row.split(",").map(Number));
    return { name, columns: [0, 1, 2].map((column) => rows.map((row) => row[column])) };
  }

  bandviz.pages.register("cmb", (signal) => {
    const page = byId("cmb-data").closest(".visit");
    const post = (name, fields) => api.post(name, { source: null, ...fields }, () => !signal.aborted);
    const fromDeck = bandviz.source.borrowed();
    lent = fromDeck ? fromSnapshot(fromDeck.origin) : null;

    function onReply({ data }) {
      page.classList.toggle("cmb-real", scene.get("spectrum") !== "simulated");
      const offers = [...page.querySelectorAll("[name=cmb-download]")];
      for (const offer of offers) offer.hidden = data.downloaded.includes(offer.value);
      page.classList.toggle("cmb-complete", offers.every((offer) => offer.hidden));
    }
    // No file on the user's disk holds a deck's spectrum, so saved code carries its numbers.
    const named = () => shown() && { name: shown().name, ...(lent && { text: bandviz.spectrum.snapshot().csv }) };

    function show(spectrum) {
      notices.clear(TOPIC);
      scene.update({ spectrum });
      bandviz.emit("source");
    }

    async function read(chosen) {
      const reply = await post("cmb-file", { content: await api.content(chosen, byId("cmb-data").dataset.megabytes) });
      if (!reply || signal.aborted) return;
      keep({ name: chosen.name, ...reply.data });
      show("file");
    }

    const open = (chosen) => read(chosen).catch(api.report(TOPIC));

    bandviz.on("action:cmb-download", async (button) => {
      button.disabled = true;
      notices.show(TOPIC, "Downloading the spectrum…", { kind: "info" });
      const reply = await post("cmb-download", { release: button.value }).catch(api.report(TOPIC));
      if (reply && !signal.aborted) show(button.value);
      button.disabled = false;
    }, signal);

    bandviz.on("action:cmb-open", () => {
      const picker = bandviz.element("input", { type: "file" });
      picker.onchange = () => picker.files[0] && open(picker.files[0]);
      picker.click();
    }, signal);

    for (const name of ["dragenter", "dragover", "dragleave", "drop"]) {
      document.addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Here a dropped file is a spectrum, not the other pages' data.
        event.preventDefault();
        event.stopImmediatePropagation();
        page.classList.toggle("cmb-dropping", name === "dragenter" || name === "dragover");
        if (name === "drop" && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
      }, { signal, capture: true });
    }
    signal.addEventListener("abort", () => notices.clear(TOPIC));
    return { onReply, fields: () => ({ source: null, file: shown(), ...named() }) };
  });
})();
