// Symbols and terms explain themselves on hover, focus or tap. The words come from the glossary.
bandviz.terms = (() => {
  const { element } = bandviz;
  const { terms, labels } = bandviz.config.glossary;
  const EXPLAINED = `#sentence, #account, #panel-summary, #coverage-readout, #catalog-heading, #catalog-answer,
    #catalog-reading, #checks, #set-cards, .opening`;
  // These have jobs of their own, so they get no underline and no extra stop for the Tab key.
  const SELF_NAMED = ".tabs .btn, .annotation, .nav-link";
  const HOVER_DELAY = 200;
  const GAP = 6;

  // A word may open a sentence. A symbol's case matters: C is not c.
  const capitalised = (word) => (word.length > 2 ? word[0].toUpperCase() + word.slice(1) : word);
  const bySpelling = (entries) =>
    new Map(Object.entries(entries).flatMap(([word, text]) => [word, capitalised(word)].map((form) => [form, text])));
  const inSentences = bySpelling(terms);
  const alone = bySpelling({ ...terms, ...labels });
  const longestFirst = [...inSentences.keys()].sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((word) => word.replaceAll(".", "\\.")).join("|");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_-])(?:${choices})(?![\\p{L}\\p{N}\\p{M}_-])`, "gu");

  const term = (word, meaning) => element("span", { class: "term", tabindex: 0, "data-meaning": meaning }, word);

  /** Plain text and terms by turns. Each meaning is marked once. */
  function split(text) {
    const [parts, seen] = [[], new Set()];
    let from = 0;
    for (const { 0: word, index } of text.matchAll(pattern)) {
      if (seen.has(inSentences.get(word))) continue;
      seen.add(inSentences.get(word));
      parts.push(text.slice(from, index), word);
      from = index + word.length;
    }
    return [...parts, text.slice(from)];
  }

  /** Write `text` with its terms marked, if `node` is a place for that; else return false. */
  function write(node, text) {
    if (!text || !node.closest(EXPLAINED)) return false;
    const [parts, old] = [split(text), [...node.childNodes]];
    const isTerm = (index) => index % 2 === 1;
    // While only the numbers change, a term keeps its element, and so its focus and its tip.
    if (old.length === parts.length && parts.every((part, at) => !isTerm(at) || old[at].textContent === part)) {
      for (const [at, part] of parts.entries()) if (!isTerm(at)) old[at].textContent = part;
    } else {
      node.replaceChildren(...parts.map((part, at) => (isTerm(at) ? term(part, inSentences.get(part)) : part)));
    }
    return true;
  }

  const tip = element("div", { id: "tip", role: "tooltip", hidden: "" });
  let shownFor = null;
  let timer = null;
  let tabbed = false;

  function hide() {
    clearTimeout(timer);
    if (shownFor?.getAttribute("aria-describedby") === tip.id) shownFor.removeAttribute("aria-describedby");
    [shownFor, tip.hidden] = [null, true];
  }

  const meaningOf = (node) => node?.dataset.meaning ?? alone.get(node?.textContent);
  const holder = (target) => target.closest?.(`[data-meaning], ${SELF_NAMED}`);

  function show(node) {
    hide();
    if (!meaningOf(node) || !node.isConnected) return;
    document.body.append(tip);
    [shownFor, tip.textContent, tip.hidden] = [node, meaningOf(node), false];
    node.setAttribute("aria-describedby", tip.id);
    // Above the term where there is room, since a label's slider lies below it.
    const { left, top, bottom } = node.getBoundingClientRect();
    const above = top - tip.offsetHeight - GAP;
    tip.style.top = `${above > 0 ? above : bottom + GAP}px`;
    tip.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - GAP))}px`;
  }

  document.addEventListener("pointerover", ({ target, pointerType, buttons }) => {
    const node = holder(target);
    if (pointerType === "touch" || (node && node === shownFor)) return;
    hide();
    if (node && !buttons) timer = setTimeout(() => show(node), HOVER_DELAY);
  });
  document.addEventListener("pointerdown", ({ target }) => {
    tabbed = false;
    if (!target.closest?.(".term")) hide();
  });
  document.addEventListener("click", (event) => {
    const node = event.target.closest?.(".term, .annotation");
    if (!node) return;
    // A tap on a label asks what it means, and must not raise a phone's keyboard.
    if (!node.closest('[data-kind="switch"]')) event.preventDefault();
    show(node);
  });
  document.addEventListener("keydown", ({ key }) => {
    tabbed = key === "Tab";
    hide();
  });
  document.addEventListener("focusin", ({ target }) => {
    if (tabbed) show(holder(target) ?? target.closest(".control")?.querySelector(".term"));
  });
  // Focus may itself scroll the term into view.
  document.addEventListener("scroll", () => shownFor && (tabbed ? show(shownFor) : hide()), true);
  bandviz.on("leave", hide);

  return {
    write,
    /** A label that explains itself, if the glossary has it. */
    label: (words) => (alone.has(words) ? term(words, alone.get(words)) : words),
  };
})();
