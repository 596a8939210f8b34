// The one place where the browser waits and then asks again. A scheduler runs one job at a time.
bandviz.Scheduler = class {
  /** Longer than the gap between two moves of a drag, so that a drag starts no long work. */
  static QUIET = 120;
  static BETWEEN_DRAWS = 300;
  static POLL = 25;

  #signal;
  #job = null;
  #notBefore = 0;

  /** Every job ends when `signal` aborts. */
  constructor(signal) {
    this.#signal = signal;
  }

  /** Take no step for this many milliseconds, in place of any earlier hold. */
  hold(milliseconds = bandviz.Scheduler.QUIET) {
    this.#notBefore = performance.now() + milliseconds;
    return this;
  }

  holding() {
    return performance.now() < this.#notBefore;
  }

  running() {
    return this.#job !== null;
  }

  stop() {
    this.#job = null;
  }

  /**
   * End the job before, and call `step(alive)`. A step that gives a number is called again after
   * that many milliseconds. `wanted()` false ends the job; `ready()` false makes it wait.
   * Gives true if the job finished. An ended job gives false, and its error no longer matters.
   */
  async run(step, { wanted = () => true, ready = () => true } = {}) {
    const job = {};
    this.#job = job;
    const alive = () => this.#job === job && !this.#signal?.aborted && wanted();
    try {
      while (alive()) {
        const pause = this.holding() || !ready() ? bandviz.Scheduler.POLL : await step(alive);
        if (typeof pause !== "number") return alive();
        // A hidden tab stretches even a pause of 0 to a second.
        if (pause > 0) await bandviz.sleep(pause);
      }
    } catch (error) {
      if (alive()) throw error;
    } finally {
      if (this.#job === job) this.stop();
    }
    return false;
  }

  /** `draw(finished, …)`, skipped while the last drawing is recent. The finished one never is. */
  static throttled(draw) {
    let drawnAt = -Infinity;
    return async (finished, ...more) => {
      if (!finished && performance.now() < drawnAt + bandviz.Scheduler.BETWEEN_DRAWS) return;
      await draw(finished, ...more);
      drawnAt = performance.now();
    };
  }
};
