// Sets a deck's TeX with MathJax, which is loaded only for a deck that has a formula.
bandviz.formulas = (() => {
  "use strict";
  // TeX can put these on a symbol, and each can hold an address or reach the page's styles.
  const UNSAFE = /^(href|style|class|id|fontfamily|(math)?(color|background))$/;
  // The extensions that define these are not in Dash's copy.
  const macros = { boldsymbol: ["\\pmb{#1}", 1], bm: ["\\pmb{#1}", 1], color: ["", 1], textcolor: ["#2", 2] };
  let loading = null;

  function strip({ data }) {
    data.root.walkTree(({ attributes }) => {
      const given = attributes?.getAllAttributes() ?? {};
      for (const name of Object.keys(given)) if (UNSAFE.test(name)) delete given[name];
    });
  }

  /** `script` is an element that is not yet in the page, and holds or names MathJax. */
  function start(script) {
    return new Promise((resolve) => {
      window.MathJax = {
        // Without `require` and `autoload`, no command fetches an extension.
        tex: { packages: ["base", "ams", "newcommand", "configmacros"], macros },
        svg: { fontCache: "none" },
        options: { enableMenu: false },
        startup: {
          typeset: false,
          ready() {
            const { startup } = window.MathJax;
            startup.defaultReady();
            startup.input[0].postFilters.add(strip);
            document.head.append(window.MathJax.svgStylesheet());
            removeEventListener("error", script.onerror);
            resolve();
          },
        },
      };
      // If it cannot be fetched or started, the TeX is shown as typed, and the next deck tries again.
      script.onerror = () => {
        loading = null;
        resolve();
      };
      addEventListener("error", script.onerror, { once: true });
      document.head.append(script);
    });
  }

  /** Resolves once the formulas of these steps can be set. `makeScript()` gives MathJax. */
  async function prepare(steps, makeScript) {
    if (!JSON.stringify(steps).includes('<span class=\\"formula')) return;
    loading ??= Promise.resolve(makeScript()).then(start);
    await loading;
  }

  function typeset(tex, display) {
    try {
      window.MathJax.texReset();
      const picture = window.MathJax.tex2svg(tex, { display });
      return picture.querySelector("[data-mjx-error]") ? null : picture;
    } catch {
      return null;
    }
  }

  /** Set the formulas under `node`. One that is not valid TeX is shown as typed. */
  function set(node) {
    for (const formula of node.querySelectorAll(".formula")) {
      const tex = formula.textContent;
      formula.replaceChildren(typeset(tex, formula.matches(".display")) ?? bandviz.element("code", {}, tex));
    }
  }

  return { prepare, set };
})();
