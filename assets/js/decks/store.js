// Large texts kept in this browser, which local storage has no room for.
bandviz.store = (() => {
  let database = null;

  function open() {
    const request = indexedDB.open("bandviz");
    request.onupgradeneeded = () => request.result.createObjectStore("texts");
    return new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }

  /** Resolves once the change is on disk. */
  async function run(mode, act) {
    try {
      const transaction = (await (database ??= open())).transaction("texts", mode);
      const request = act(transaction.objectStore("texts"));
      return await new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    } catch (error) {
      const cause = error?.name === "QuotaExceededError" ? "has no room" : "does not allow this page";
      throw new bandviz.api.Refusal(`This browser ${cause} to keep a deck's data.`);
    }
  }

  return {
    get: (key) => run("readonly", (texts) => texts.get(key)),
    keys: () => run("readonly", (texts) => texts.getAllKeys()),
    /** A null text deletes the entry. */
    set: (key, text) => run("readwrite", (texts) => (text === null ? texts.delete(key) : texts.put(text, key))),
  };
})();
