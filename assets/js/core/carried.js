// The settings that go along from page to page. web/scopes.py says which belong to what.
// Each entry of the history has its own `memory`, so Back and a reload find it, and a new link does not:
//   experiment  the shared settings, also those that the page on show has no control for
//   pages       each page's own settings, by its name
//   data        the key of the user's data that they were chosen for
//   waiting     the memory of the user's data, while a simulation is shown in their place
bandviz.carried = (() => {
  const { settings } = bandviz.config;
  const NOTHING = { experiment: {}, pages: {}, data: null, waiting: null };
  let memory = NOTHING;

  const where = (values, test) => Object.fromEntries(Object.entries(values).filter(([key, value]) => test(key, value)));
  const pinnedKeys = (pin) => pin.split(",").map((part) => part.split("=")[0].trim());
  const ofData = (key, value) => (key === "pin" ? pinnedKeys(value) : [key]).some((each) => settings[each]?.ofData);
  const forAnyData = (values) => where(values, (key, value) => !ofData(key, value));
  const dataOf = ({ waiting }) => (waiting ? null : bandviz.source.uploadKey());

  /** Without what was chosen for other data than the tab now has. */
  function forPresentData(kept) {
    if (kept.data === dataOf(kept)) return kept;
    const pages = Object.fromEntries(Object.entries(kept.pages).map(([name, own]) => [name, forAnyData(own)]));
    return { ...kept, experiment: forAnyData(kept.experiment), pages, data: dataOf(kept) };
  }

  /** The memory to take to the next page. A deck's steps add nothing to it. */
  function onward() {
    const [page, given] = [bandviz.pages.current(), bandviz.scene.given()];
    if (!page || bandviz.pages.frame().deck) return forPresentData(memory);
    const shared = (key) => page.shared.includes(key);
    const experiment = { ...where(memory.experiment, (key) => !shared(key)), ...where(given, shared) };
    return { ...memory, experiment, pages: { ...memory.pages, [page.name]: where(given, (key) => !shared(key)) } };
  }

  return {
    onward,
    memory: () => memory,
    simulating: () => Boolean(memory.waiting),

    /** The memory for a page that is to show a simulation, while the user's data wait. */
    toSimulation: () => (bandviz.source.uploadKey() && !memory.waiting ? { ...NOTHING, waiting: onward() } : onward()),
    /** The memory for a page that is to show the user's data again. */
    toData: () => forPresentData(memory.waiting ?? onward()),

    /** Take up `kept` as a page opens with `given`. Gives those of `given` that still apply. */
    open(kept, given) {
      memory = forPresentData(kept ?? NOTHING);
      return !kept || kept.data === memory.data ? given : forAnyData(given);
    },

    /** The user's data have changed. Gives the keys of the scene that must return to their defaults. */
    changeData() {
      memory = forPresentData({ ...memory, waiting: null });
      return Object.keys(where(bandviz.scene.given(), ofData));
    },
  };
})();
