import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { runInNewContext } from "node:vm";

const SCRIPT = readFileSync(new URL("../../assets/js/core/scheduler.js", import.meta.url), "utf8");
let Scheduler;
let now;
let sleepers;

beforeEach(() => {
  [now, sleepers] = [0, []];
  const bandviz = { sleep: (milliseconds) => new Promise((wake) => sleepers.push({ at: now + milliseconds, wake })) };
  runInNewContext(SCRIPT, { bandviz, performance: { now: () => now } });
  Scheduler = bandviz.Scheduler;
});

/** Move the scheduler's clock, which no real time moves. */
async function pass(milliseconds) {
  const end = now + milliseconds;
  await new Promise(setImmediate);
  while (sleepers.some(({ at }) => at <= end)) {
    const next = sleepers.sort((one, other) => one.at - other.at).shift();
    now = next.at;
    next.wake();
    await new Promise(setImmediate);
  }
  now = end;
}

/** A step that gives these pauses in turn, and notes when it was called. */
function stepWith(...pauses) {
  const times = [];
  return Object.assign(() => pauses[times.push(now) - 1], { times });
}

test("a step is called again after the pause that it gives", async () => {
  const [scheduler, step] = [new Scheduler(), stepWith(100, 40)];
  const finished = scheduler.run(step);
  assert.equal(scheduler.running(), true);
  await pass(1000);
  assert.deepEqual(step.times, [0, 100, 140]);
  assert.equal(await finished, true);
  assert.equal(scheduler.running(), false);
});

test("a pause that is over already sets no timer", async () => {
  const step = stepWith(0, -5);
  assert.equal(await new Scheduler().run(step), true);
  assert.deepEqual(step.times, [0, 0, 0]);
});

test("a drag starts only its last job, once it has paused", async () => {
  const [scheduler, steps] = [new Scheduler(), [stepWith(), stepWith(), stepWith()]];
  const outcomes = [];
  for (const step of steps) {
    outcomes.push(scheduler.hold(100).run(step));
    await pass(50);
  }
  await pass(1000);
  assert.deepEqual(steps.map(({ times }) => times), [[], [], [200]]);
  assert.deepEqual(await Promise.all(outcomes), [false, false, true]);
});

test("a hold can be lifted", async () => {
  const [scheduler, step] = [new Scheduler(), stepWith()];
  scheduler.hold(800).run(step);
  await pass(100);
  scheduler.hold(0);
  await pass(Scheduler.POLL);
  assert.equal(step.times.length, 1);
});

test("a job waits until it is ready", async () => {
  const step = stepWith();
  new Scheduler().run(step, { ready: () => now >= 500 });
  await pass(1000);
  assert.deepEqual(step.times, [500]);
});

for (const way of ["stop", "abort", "wanted"]) {
  test(`a job ends by ${way}, after its whole pause`, async () => {
    const lifetime = new AbortController();
    const [scheduler, step] = [new Scheduler(lifetime.signal), stepWith(100, 100, 100)];
    let endedAt = null;
    const finished = scheduler.run(step, { wanted: () => way !== "wanted" || now < 150 }).finally(() => {
      endedAt = now;
    });
    await pass(150);
    if (way === "stop") scheduler.stop();
    if (way === "abort") lifetime.abort();
    await pass(1000);
    assert.deepEqual([step.times, await finished, endedAt], [[0, 100], false, 200]);
  });
}

test("an error counts only while its job is alive", async () => {
  const scheduler = new Scheduler();
  const failing = () => Promise.reject(new Error("refused"));
  await assert.rejects(scheduler.run(failing), /refused/);
  assert.equal(scheduler.running(), false);

  const replaced = scheduler.run(failing);
  scheduler.run(stepWith(100));
  assert.equal(await replaced, false);
  assert.equal(scheduler.running(), true);
});

test("drawings are spaced out, but the finished one is never skipped", async () => {
  const drawn = [];
  const draw = Scheduler.throttled((_, name) => drawn.push(name));
  await draw(false, "first");
  await pass(Scheduler.BETWEEN_DRAWS - 1);
  await draw(false, "too soon");
  await pass(1);
  await draw(false, "due");
  await draw(true, "last");
  assert.deepEqual(drawn, ["first", "due", "last"]);
});
