// The namespace, its events and the smallest shared helpers. Every other script builds on these.
window.bandviz = (() => {
  const bus = new EventTarget();
  // A button raises the action that is its name. The second click of a double click does not, if it
  // picks a value or has met another button: the first click may have moved a new one under it.
  let lastAction = null;
  document.addEventListener("click", ({ target, detail }) => {
    const button = target.closest?.("button[name]");
    const stray = detail > 1 && (button?.value || button?.name !== lastAction);
    lastAction = button?.name;
    if (button && !stray) bandviz.emit(`action:${button.name}`, button);
  });

  return {
    config: JSON.parse(document.getElementById("bandviz-config").textContent),

    /** Listen until `signal` aborts. */
    on: (name, handler, signal) =>
      bus.addEventListener(name, (event) => handler(event.detail), { signal }),
    emit: (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail })),

    byId: (id) => document.getElementById(id),

    /** Make an element. Children that are strings stay text. */
    element(tag, attributes = {}, ...children) {
      const node = document.createElement(tag);
      for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
      node.append(...children);
      return node;
    },

    icon: (symbol) => bandviz.element("i", { class: `bi bi-${symbol}`, "aria-hidden": "true" }),

    /** Set an element's text, leaving the page alone if nothing changes. */
    write(node, text) {
      if (node && node.textContent !== text && !bandviz.terms?.write(node, text)) node.textContent = text;
    },

    /** Change the words and icon of a button made by `parts.button`. */
    relabel(button, label, symbol) {
      bandviz.write(button.querySelector("span"), label);
      if (button.title) button.title = label;
      if (symbol) button.querySelector("i").className = `bi bi-${symbol}`;
    },

    sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
    nextFrame: () => new Promise(requestAnimationFrame),

    fileName: (title, ending) => `${title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "deck"}.${ending}`,

    /** Hand the user a file. */
    download(name, content, type) {
      const href = URL.createObjectURL(new Blob([content], { type }));
      bandviz.element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    },

    /** Local storage that may be missing, as it is in some iframes. */
    storage: {
      get(key) {
        try {
          return localStorage.getItem(`bandviz.${key}`);
        } catch {
          return null;
        }
      },
      set(key, value) {
        try {
          localStorage.setItem(`bandviz.${key}`, value);
          return true;
        } catch {
          return false;
        }
      },
    },
  };
})();
