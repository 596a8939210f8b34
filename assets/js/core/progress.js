// Runs long work in small requests. The tally lives here, so a worker's restart loses nothing.
bandviz.progress = (() => {
  const QUIET_AFTER_CHANGE = 150;
  const BETWEEN_DRAWS = 250;
  const MOST_KEPT = 30;
  // Work by all that decides it, the last used last. Back, or a return to its settings, finds it again.
  const kept = new Map();

  // The newest run of each endpoint, which ends the one before.
  const runs = new Map();

  /**
   * The one loop. Post `progress` to endpoint `name`, bring it up to date from the reply, and call
   * `onStep(reply)`, until the work is done; then give true. Options: `wanted()` false ends it;
   * `ready()` false makes it wait, as a hidden tab does unless told; `fields()` adds to a request.
   */
  async function run(name, progress, { wanted, ready = () => !document.hidden, fields, onStep }) {
    const mine = {};
    runs.set(name, mine);
    const alive = () => runs.get(name) === mine && wanted();
    const unlessEnded = (error) => (alive() ? Promise.reject(error) : null);
    // The server gives each step's time, so that a crowd takes turns.
    let turn = 0;
    do {
      while (alive() && (performance.now() < turn || !ready())) await bandviz.sleep(25);
      const reply = await bandviz.api.post(name, { progress, ...fields?.() }, alive).catch(unlessEnded);
      if (!reply || !alive()) return false;
      turn = performance.now() + 1000 * reply.wait;
      Object.assign(progress, reply.progress);
      await onStep(reply);
    } while (progress.done < progress.total);
    return true;
  }

  /**
   * Drive `progress_bar(name)` and the endpoints of `serve_in_steps(name, …)`, drawing into the
   * `.study-plots` in `host`. Options: `when()` false rests; `keeps(key)` is true of a setting that
   * leaves the tally valid; `ignore` lists those that change nothing at all; `label` names it in
   * the Save menu; `onReply(reply, outdated)` follows each drawing.
   */
  function mount(name, host, signal, { when = () => true, keeps, ignore, label, onReply }) {
    const { byId, api, write } = bandviz;
    const bar = byId(`${name}-progress`);
    const plots = [...host.querySelectorAll(".study-plots > .plot")];
    // Replaced at each change of settings, so that a reply to the old ones is known as such.
    let work = {};
    let drawnAt = 0;

    const unfinished = () => work.progress?.done < work.progress?.total;
    const running = () => when() && unfinished() && !work.stopped;

    function show() {
      const { done = 0, total = 0 } = work.progress ?? {};
      const state = !work.progress ? "idle" : running() ? "running" : unfinished() ? "stopped" : "finished";
      Object.assign(bar.dataset, { state, done, total });
      bar.querySelector("progress").value = total ? done / total : 0;
      write(bar.querySelector("span"), `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`);
      const stop = byId(`${name}-stop`);
      bandviz.relabel(stop, ...(work.stopped ? ["Continue", "play-fill"] : ["Stop", "stop-fill"]));
      stop.disabled = !unfinished();
      byId(`${name}-csv`).disabled = !work.progress;
    }

    function carryOn() {
      const mine = work;
      const notBefore = performance.now() + QUIET_AFTER_CHANGE;
      show();
      run(`${name}-step`, work.progress, {
        wanted: () => !signal.aborted && work === mine && running(),
        ready: () => !document.hidden && performance.now() >= notBefore,
        onStep() {
          work.stepped = true;
          if (!unfinished() || performance.now() > drawnAt + BETWEEN_DRAWS) draw();
          show();
        },
      }).catch(api.report(name));
    }

    /** Take up the work for the present settings, from where it was left. */
    function restart() {
      // A drag passes many settings, whose first steps must not push out a long study.
      if (!work.stepped) kept.delete(work.key);
      const deciding = Object.keys(bandviz.config.settings).filter((key) => !ignore.includes(key) && !keeps(key));
      const source = bandviz.source.shown()?.key;
      const key = JSON.stringify([name, source, deciding.map(bandviz.scene.get)]);
      work = kept.get(key) ?? { key };
      kept.delete(key);
      kept.set(key, work);
      if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
      carryOn();
    }

    // Before the view's own listeners, so that it never sends an old tally with a new scene.
    bandviz.on("scene", ({ keys }) => keys.every((key) => ignore.includes(key) || keeps(key)) || restart(), signal);
    bandviz.on("source", restart, signal);
    restart();

    const draw = bandviz.view.follow(name, signal, {
      when,
      ignore,
      fields: () => ({ progress: work.progress }),
      onReply(reply, outdated) {
        for (const plot of plots) plot.hidden = !(plot.id in reply.figures);
        onReply?.(reply, outdated);
        drawnAt = performance.now();
        if (outdated || work.progress || !reply.progress) return;
        work.progress = reply.progress;
        carryOn();
      },
    });

    bandviz.on(`action:${name}-stop`, () => {
      if (!unfinished()) return;
      work.stopped = !work.stopped;
      carryOn();
      if (work.stopped) draw();
    }, signal);
    bandviz.saving.offer(name, { label, when, fields: () => ({ progress: work.progress }) }, signal);
    bandviz.on(`action:${name}-csv`, () => bandviz.saving.save(name, "csv"), signal);
  }

  return { run, mount };
})();
