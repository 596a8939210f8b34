// What a tab keeps through a reload, and no longer than it lives: the user's own files.
// Session storage has that lifetime, but holds only about 5 MB. A larger value goes to the lasting
// store, encrypted under a key that is in session storage alone, and is unreadable without the tab.
bandviz.kept = (() => {
  const CIPHER = "AES-GCM";
  const PREFIX = "sealed-";
  // A closed tab cannot clear up, so the next visit deletes what is older than this.
  const WEEK = 7 * 86400000;
  const restorers = [];
  let restored = null;
  let writing = Promise.resolve();
  let unfinished = 0;

  const randomBytes = (count) => [...crypto.getRandomValues(new Uint8Array(count))];
  const keyOf = ({ secret }, use) => crypto.subtle.importKey("raw", new Uint8Array(secret), CIPHER, false, [use]);
  const cipherOf = ({ nonce }) => ({ name: CIPHER, iv: new Uint8Array(nonce) });

  /** A value, or the `seal` of a large one. Some iframes have no storage. */
  function entry(name) {
    try {
      return JSON.parse(sessionStorage.getItem(`bandviz.${name}`));
    } catch {
      return null;
    }
  }

  /** False if there is no room. Null removes the entry. */
  function setEntry(name, text) {
    try {
      sessionStorage.removeItem(`bandviz.${name}`);
      if (text !== null) sessionStorage.setItem(`bandviz.${name}`, text);
      return true;
    } catch {
      return false;
    }
  }

  /** Change the lasting store after the changes before; gives whether it worked. */
  function inOrder(change) {
    unfinished++;
    writing = writing.then(change).then(() => true, () => false).finally(() => unfinished--);
    return writing;
  }

  /** Keep `value`, or with null nothing. Given the `label` of a file, say so if it cannot be kept. */
  async function set(name, value, label) {
    const old = entry(name)?.seal;
    if (old) inOrder(() => bandviz.store.set(old.place, null));
    bandviz.notices.clear(name);
    const text = value ? JSON.stringify(value) : null;
    if (setEntry(name, text) || text === null) return;
    const place = `${PREFIX}${Date.now()}-${randomBytes(6).join("")}`;
    const seal = { place, label, secret: randomBytes(32), nonce: randomBytes(12) };
    const sealed = setEntry(name, JSON.stringify({ seal })) && (await inOrder(async () => {
      const bytes = await crypto.subtle.encrypt(cipherOf(seal), await keyOf(seal, "encrypt"), new TextEncoder().encode(text));
      await bandviz.store.set(place, bytes);
    }));
    if (!sealed && label) bandviz.notices.show(name, `This browser cannot keep “${label}” through a reload.`);
  }

  /** The value kept under `name`, or null. */
  async function get(name) {
    await writing;
    const found = entry(name);
    if (!found?.seal) return found;
    const { seal } = found;
    try {
      const bytes = await crypto.subtle.decrypt(cipherOf(seal), await keyOf(seal, "decrypt"), await bandviz.store.get(seal.place));
      return JSON.parse(new TextDecoder().decode(bytes));
    } catch {
      setEntry(name, null);
      const loss = `This browser could not keep “${seal.label}”, so the page shows a simulation. Open the file again.`;
      if (seal.label) bandviz.notices.show(name, loss);
      return null;
    }
  }

  async function clearUp() {
    const places = await bandviz.store.keys().catch(() => []);
    const expired = (place) => place.startsWith(PREFIX) && parseInt(place.slice(PREFIX.length), 10) < Date.now() - WEEK;
    await Promise.allSettled(places.filter(expired).map((place) => bandviz.store.set(place, null)));
  }

  async function restoreAll() {
    await Promise.all(restorers.map(async ([name, handler]) => handler(await get(name))));
    clearUp();
  }

  addEventListener("beforeunload", (event) => {
    if (unfinished) event.preventDefault();
  });

  return {
    get,
    set,
    /** `handler(value)` runs before the first page opens. */
    onRestore: (name, handler) => restorers.push([name, handler]),
    restore: () => (restored ??= restoreAll()),
  };
})();
