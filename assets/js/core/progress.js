// Runs long work in small requests. The tally lives here, so a worker's restart loses nothing.
bandviz.progress = (() => {
  const MOST_KEPT = 30;
  // Work by all that decides it, the last used last. Back, or a return to its settings, finds it again.
  const kept = new Map();

  // The open page's schedulers of work that has an end, unlike the counter's.
  const schedulers = new Set();
  bandviz.on("leave", () => schedulers.clear());

  function newScheduler(signal) {
    const scheduler = new bandviz.Scheduler(signal);
    schedulers.add(scheduler);
    return scheduler;
  }

  /**
   * Post `progress` to endpoint `name`, bring it up to date from the reply, and call `onStep(reply)`,
   * until the work is done or has taken `most` steps; then give true. `draw(finished, reply)` follows
   * some steps, and the last. `fields()` adds to a request. The rest is for the `scheduler`.
   */
  function run(name, progress, { scheduler = new bandviz.Scheduler(), wanted, ready = () => !document.hidden, most = Infinity, fields, onStep, draw }) {
    const drawIfDue = draw && bandviz.Scheduler.throttled(draw);
    return scheduler.run(async (alive) => {
      const reply = await bandviz.api.post(name, { progress, ...fields?.() }, alive);
      if (!reply || !alive()) return;
      // The server gives each step's time, so that a crowd takes turns.
      const turn = performance.now() + 1000 * reply.wait;
      Object.assign(progress, reply.progress);
      const finished = --most === 0 || progress.done >= progress.total;
      onStep?.(reply);
      await drawIfDue?.(finished, reply);
      if (!finished) return turn - performance.now();
    }, { wanted, ready });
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
    const scheduler = newScheduler(signal);
    let work = {};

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
    }

    function carryOn() {
      show();
      const onStep = () => ((work.stepped = true), show());
      run(`${name}-step`, work.progress, { scheduler: scheduler.hold(), wanted: running, onStep, draw: () => void draw() }).catch(api.report(name));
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
  }

  return { run, mount, newScheduler, busy: () => [...schedulers].some((scheduler) => scheduler.running()) };
})();
