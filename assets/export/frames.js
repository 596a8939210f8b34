// Unpacks frames and libraries as they are needed. An export holds them; a site has a script for each.
bandviz.frames = (() => {
  "use strict";
  const { byId, element } = bandviz;
  const { site, colours } = bandviz.config.export;
  const MOST_KEPT = 150;
  const [inlineFrames, inlineLibraries] = ["talk-frames", "talk-libraries"].map((id) => JSON.parse(byId(id).textContent));
  const kept = new Map();

  /** A page on disk may not fetch, but may run a script. This one leaves its content on its own element. */
  function fromScript(path) {
    const script = element("script", { src: `${path}.js?${site.stamp}` });
    const loaded = new Promise((resolve, reject) => {
      script.onload = script.onerror = () => (script.packed ? resolve(script.packed) : reject(new Error(`${path}.js did not load.`)));
    });
    document.head.append(script);
    return loaded.finally(() => script.remove());
  }

  function unzip(packed) {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  /** A script element that holds the library, and is not yet in the page. */
  async function library(name) {
    return element("script", {}, await unzip(site ? await fromScript(site.player + name) : inlineLibraries[name]));
  }

  function summed({ step, rises, dates }) {
    let level = 0;
    return rises.map((rise) => {
      if (rise === null) return null;
      level += rise;
      return dates ? new Date(level * step).toISOString().slice(0, -1) : level * step;
    });
  }

  async function unpack(scene, index) {
    const frame = JSON.parse(await unzip(site ? await fromScript(`frames/${scene + 1}-${index}`) : inlineFrames[scene][index]));
    for (const trace of frame.traces) {
      for (const axis of ["x", "y"]) if (trace[axis]?.rises) trace[axis] = summed(trace[axis]);
    }
    return frame;
  }

  /** One that fails to load is asked for again the next time. */
  function get(scene, index) {
    const key = `${scene}-${index}`;
    if (!kept.has(key)) {
      if (kept.size >= MOST_KEPT) kept.delete(kept.keys().next().value);
      kept.set(key, unpack(scene, index));
      kept.get(key).catch(() => kept.delete(key));
    }
    return kept.get(key);
  }

  /** A figure of `frame`, in the page's theme. */
  function figure(frame, { data, layout }) {
    const swaps = colours[document.documentElement.dataset.bsTheme];
    const text = JSON.stringify({ data: data.map((trace) => frame.traces[trace]), layout });
    return JSON.parse(text.replace(/#[\da-f]{6}|rgba\(\d+,\d+,\d+/g, (colour) => swaps[colour] ?? colour));
  }

  return { get, figure, library };
})();
