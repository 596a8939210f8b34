// Writes the address bar. Safari throws an error at the 101st change within 30 seconds.
bandviz.address = (() => {
  const PERIOD = 30000;
  // So many changes in a period are made at once. The rest are spaced out, which adds at most 50.
  const PROMPT_CHANGES = 25;
  const SPACING = 600;
  let times = [];
  let waiting = null;
  let timer = null;

  function cancel() {
    clearTimeout(timer);
    waiting = null;
  }

  function write(method, url, state) {
    cancel();
    times = [...times.filter((time) => time > performance.now() - PERIOD), performance.now()];
    try {
      history[method](state, "", url);
    } catch (error) {
      if (error.name !== "SecurityError") throw error;
      // A held key can still open pages too quickly. The page goes on, and the address follows.
      writeLater(url, state, SPACING);
    }
  }

  function writeLater(url, state, delay) {
    waiting = [url, state];
    timer = setTimeout(() => write("replaceState", url, state), delay);
  }

  /** Change the present entry of the history, now or within a second. The newest address wins. */
  function replace(url, state = null) {
    cancel();
    if (new URL(url, location.href).href === location.href && JSON.stringify(state) === JSON.stringify(history.state)) return;
    const delay = times.length < PROMPT_CHANGES ? 0 : times.at(-1) + SPACING - performance.now();
    if (delay > 0) writeLater(url, state, delay);
    else write("replaceState", url, state);
  }

  /** Add an entry, after bringing the one that is left up to date. */
  function push(url, state) {
    if (waiting) write("replaceState", ...waiting);
    write("pushState", url, state);
  }

  // After Back or Forward, a waiting address belongs to another entry.
  addEventListener("popstate", cancel);

  return { replace, push };
})();
