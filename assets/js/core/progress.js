// Runs long work in small requests. The tally lives here, so a worker's restart loses nothing.
bandviz.progress = (() => {
  const QUIET_AFTER_CHANGE = 150;
  // Long enough for a counter, ours or another user's, to take its turn.
  const BETWEEN_STEPS = 30;
  const BETWEEN_DRAWS = 250;
  const MOST_KEPT = 30;
  // Work by all that decides it, the last used last. Back, or a return to its settings, finds it again.
  const kept = new Map();

  /**
   * Drive `progress_bar(name)` and the endpoints of `serve_in_steps(name, …)`, drawing into the
   * `.study-plots` in `host`. Options: `when()` false rests; `keeps(key)` is true of a setting that
   * leaves the tally valid; `ignore` lists those that change nothing at all; `fileName()` names
   * the CSV; `onReply(reply)` follows each drawing.
   */
  function mount(name, host, signal, { when = () => true, keeps, ignore, fileName, onReply }) {
    const { byId, view, write } = bandviz;
    const bar = byId(`${name}-progress`);
    const plots = [...host.querySelectorAll(".study-plots > .plot")];
    // Replaced at each change of settings, so that a reply to the old ones is known as such.
    let work = {};
    let drawnAt = 0;
    let timer = null;

    const unfinished = () => Boolean(work.tally) && work.done < work.total;
    const running = () => when() && unfinished() && !work.stopped;

    function show() {
      const { done = 0, total = 0 } = work;
      const state = !work.tally ? "idle" : running() ? "running" : unfinished() ? "stopped" : "finished";
      Object.assign(bar.dataset, { state, done, total });
      bar.querySelector("progress").value = total ? done / total : 0;
      write(bar.querySelector("span"), `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`);
      const stop = byId(`${name}-stop`);
      bandviz.relabel(stop, ...(work.stopped ? ["Continue", "play-fill"] : ["Stop", "stop-fill"]));
      stop.disabled = !unfinished();
      byId(`${name}-csv`).disabled = !work.tally;
    }

    function stepAfter(milliseconds) {
      clearTimeout(timer);
      timer = setTimeout(() => step(), milliseconds);
    }

    /** Follow an endpoint; `handle(reply)` gets only replies that belong to the present work. */
    function follow(endpoint, handle, options) {
      let asked = null;
      return view.follow(endpoint, signal, {
        ...options,
        fields: () => ({ tally: (asked = work).tally }),
        onReply: (reply) => (options.onAny?.(reply), asked === work && handle(reply)),
      });
    }

    /** Take up the work for the present settings, from where it was left. */
    function restart() {
      // A drag passes many settings, whose first steps must not push out a long study.
      if (!work.stepped) kept.delete(work.key);
      const deciding = Object.keys(bandviz.config.settings).filter((key) => !ignore.includes(key) && !keeps(key));
      const source = bandviz.pages.current().takesData && bandviz.source.current()?.key;
      const key = JSON.stringify([name, source, deciding.map(bandviz.scene.get)]);
      work = kept.get(key) ?? { key };
      kept.delete(key);
      kept.set(key, work);
      if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
      show();
      if (running()) stepAfter(QUIET_AFTER_CHANGE);
    }

    // Before the views' own listeners, so that they never send an old tally with a new scene.
    bandviz.on("scene", ({ keys }) => keys.every((key) => ignore.includes(key) || keeps(key)) || restart(), signal);
    bandviz.on("source", restart, signal);
    restart();

    const draw = follow(name, ({ data }) => {
      drawnAt = performance.now();
      if (work.tally || !data.tally) return;
      Object.assign(work, data);
      show();
      stepAfter(QUIET_AFTER_CHANGE);
    }, {
      when,
      ignore,
      onAny(reply) {
        for (const plot of plots) plot.hidden = !(plot.id in reply.figures);
        onReply?.(reply);
      },
    });

    const step = follow(`${name}-step`, ({ data }) => {
      if (work.stopped) return;
      Object.assign(work, data, { stepped: true });
      if (!unfinished() || performance.now() > drawnAt + BETWEEN_DRAWS) draw();
      show();
      stepAfter(BETWEEN_STEPS);
    }, { when: () => running() && !document.hidden, ignore: Object.keys(bandviz.config.settings) });

    bandviz.on(`action:${name}-stop`, () => {
      if (!unfinished()) return;
      work.stopped = !work.stopped;
      show();
      (work.stopped ? draw : step)();
    }, signal);
    bandviz.on(`action:${name}-csv`, async () => {
      const file = `${fileName()}.csv`;
      try {
        const reply = await bandviz.api.post(`${name}-csv`, { tally: work.tally }, () => !signal.aborted);
        if (reply) bandviz.download(file, reply.data.csv, "text/csv");
      } catch (refusal) {
        bandviz.notices.show("download", refusal.message, { seconds: 6 });
      }
    }, signal);
    document.addEventListener("visibilitychange", () => step(), { signal });
  }

  /** Mark the button in `tabs` whose value is the scene's `key`, now and at each change. */
  function markTabs(tabs, key, signal) {
    function mark() {
      for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.value === bandviz.scene.get(key));
      const pane = tabs.closest(".visit");
      pane.dataset[key] = bandviz.scene.get(key);
      // A zoom into one chart means nothing in the next.
      for (const plot of tabs.parentElement.querySelectorAll(".plot")) bandviz.plot.forget(plot.id);
    }
    bandviz.on("scene", ({ keys }) => keys.includes(key) && mark(), signal);
    mark();
  }

  return { mount, markTabs };
})();
