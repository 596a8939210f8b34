// The browser's copy of the scene: only what was stated is kept, and goes into the URL.
bandviz.scene = (() => {
  const { settings, sets, truths } = bandviz.config;
  let pageDefaults = {};
  let given = {};
  // The n that was stated before a set moved it to a power of two, until the user moves it.
  let unsnapped = null;

  const defaults = () => ({ ...bandviz.source.defaults(), ...pageDefaults });
  // The server applies a truth's and a set's defaults itself, so no request or saved view carries them.
  const ofTruth = (key) => (key === "truth" ? undefined : truths[get("truth")].defaults[key]);
  const ofSet = (key) => (key !== "set" && bandviz.source.shown() ? sets[get("set")].defaultsOnData[key] : undefined);
  const get = (key) => given[key] ?? defaults()[key] ?? ofSet(key) ?? ofTruth(key) ?? settings[key].default;

  /** The n nearest to `n` that the chosen set type accepts. */
  function acceptedSize(n) {
    if (!sets[get("set")].powerOfTwo) return n;
    return 2 ** Math.min(16, Math.max(4, Math.round(Math.log2(n))));
  }

  /** Move n to what the set accepts, starting from where it was before any other set moved it. */
  function snapSize() {
    if (unsnapped) delete given.n;
    Object.assign(given, unsnapped);
    const accepted = acceptedSize(get("n"));
    unsnapped = accepted === get("n") ? null : "n" in given ? { n: given.n } : {};
    if (unsnapped) given.n = accepted;
  }

  /** Change settings; null returns one to its default. */
  function update(changes) {
    const before = Object.fromEntries(Object.keys(settings).map((key) => [key, get(key)]));
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) delete given[key];
      else given[key] = value;
    }
    if ("n" in changes) unsnapped = null;
    if ("set" in changes) snapSize();
    const keys = Object.keys(settings).filter((key) => get(key) !== before[key]);
    const displayOnly = keys.every((key) => settings[key].displayOnly);
    if (keys.length) bandviz.emit("scene", { keys, displayOnly });
  }

  return {
    get,
    update,
    acceptedSize,
    given: () => ({ ...given }),
    /** What a request carries. */
    stated: () => ({ ...defaults(), ...given }),
    /** Start a page, without raising a change. */
    open(page) {
      pageDefaults = page.defaults;
      given = { ...page.settings };
      unsnapped = null;
      if (!("n" in given)) snapSize();
    },
  };
})();
