// Keeps part of a page in step with the scene: one request in flight, and the newest wish wins.
bandviz.view = (() => {
  let inFlight = 0;

  /**
   * Ask endpoint `name` now, and after each change of scene, look or source. Options:
   * `fields()` adds to the request; `when()` false skips it; `ignore` lists scene keys that do not
   * matter; `onReply(reply, outdated)` runs after the reply is applied; `onRefusal(message)` replaces
   * the notice and the fading of the page. Returns a function that asks again.
   */
  function follow(name, signal, { fields, when, ignore = [], onReply, onRefusal } = {}) {
    let wished = false;
    let running = false;

    function showRefusal(message, named) {
      if (onRefusal) return message && onRefusal(message);
      bandviz.controls.offer(named);
      bandviz.byId("page").classList.toggle("stale", Boolean(message));
      return message ? bandviz.notices.show(name, message) : bandviz.notices.clear(name);
    }

    async function askOnce() {
      const reply = await bandviz.api.post(name, fields?.(), () => !wished && !signal.aborted);
      if (!reply || signal.aborted) return;
      showRefusal(null);
      await bandviz.api.apply(reply);
      if (signal.aborted) return;
      onReply?.(reply, wished);
      bandviz.emit("view", { name, reply });
    }

    const refused = bandviz.api.onRefusal((reason, named) => signal.aborted || showRefusal(reason, named));

    async function refresh() {
      wished = true;
      if (running) return;
      running = true;
      inFlight++;
      try {
        while (wished && !signal.aborted) {
          wished = false;
          if (when?.() ?? true) await askOnce().catch(refused);
        }
      } finally {
        running = false;
        inFlight--;
      }
    }

    bandviz.on("scene", ({ keys }) => keys.every((key) => ignore.includes(key)) || refresh(), signal);
    bandviz.on("look", refresh, signal);
    bandviz.on("source", refresh, signal);
    signal.addEventListener("abort", () => showRefusal(null));
    refresh();
    return refresh;
  }

  return { follow, busy: () => inFlight > 0 };
})();
