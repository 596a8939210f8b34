// A running count of hits and misses, and its read-out.
bandviz.Tally = class {
  static STRIP = 60;

  reps = 0;
  hits = 0;
  lastMiss = null;
  recent = "";
  /** [reps, hits] at replicates spaced evenly on a log scale. */
  history = [];
  /** The count of a pinned band on the same replicates, if there is one. */
  pinned = null;

  /** Count `outcomes` ("1" hit, "0" miss), which are those of the next replicates. */
  add(outcomes, pinned) {
    if (pinned) (this.pinned ??= new this.constructor()).add(pinned);
    for (const outcome of outcomes) {
      if (outcome === "1") this.hits++;
      else this.lastMiss = this.reps;
      this.reps++;
      if (this.reps > 1.04 * (this.history.at(-1)?.[0] ?? 0)) this.history.push([this.reps, this.hits]);
    }
    this.recent = (this.recent + outcomes).slice(-this.constructor.STRIP);
  }

  /** Wilson's 95% interval for the coverage. */
  static interval(hits, reps) {
    const z = 1.959964;
    const centre = (hits + z ** 2 / 2) / (reps + z ** 2);
    const half = (z * Math.sqrt((hits * (reps - hits)) / reps + z ** 2 / 4)) / (reps + z ** 2);
    return [hits ? centre - half : 0, hits < reps ? centre + half : 1];
  }

  /** A rate as a percentage that is never rounded to all or nothing. */
  static percent(rate) {
    let digits = 1;
    while (digits < 5 && rate % 1 && (100 * rate).toFixed(digits) % 100 === 0) digits++;
    return `${(100 * rate).toFixed(digits)}%`;
  }

  fallsShort(target) {
    return this.reps >= 20 && this.constructor.interval(this.hits, this.reps)[1] < target?.verdict?.expected;
  }

  /** What the count shows, in a sentence. */
  verdict(target) {
    const { interval, percent } = this.constructor;
    if (this.reps < 20 || !target?.verdict) return "";
    const count = `Coverage so far is ${percent(this.hits / this.reps)}`;
    if (target.value === null) return `${count}.`;
    const [low, high] = interval(this.hits, this.reps);
    const cause = this.fallsShort(target) && target.verdict.cause ? ` ${target.verdict.cause}` : "";
    if (target.value === 1) return `${count} at this n.${cause}`;
    const relation = high < target.value ? "below" : low > target.value ? "above" : "in line with";
    return `${count}, ${relation} ${Number((100 * target.value).toFixed(1))}%.${cause}`;
  }
};
