// The one page that a student hands in: each step's question, answers, figures and link.
bandviz.handIn = (() => {
  "use strict";
  const { element } = bandviz;
  const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
  const STYLE = `
    body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #1d2433; font: 16px/1.45 system-ui, sans-serif; }
    section { border-top: 1px solid #d9dee7; }
    figure { margin: 0.5rem 0; break-inside: avoid; print-color-adjust: exact; }
    figcaption span { margin: 0 0.5em; font-weight: 600; }
    img { display: block; width: 100%; }
    a { overflow-wrap: anywhere; }
    .answer { padding: 0.4em 0.7em; border-left: 3px solid #1560c4; background: #f3f5f8; white-space: pre-wrap; overflow-wrap: anywhere; }`;

  async function picture({ figure, label, key }) {
    const src = await Plotly.toImage({ ...figure, config: bandviz.config.plot }, { format: "png", width: 768, height: 380, scale: 1.5 });
    // A view of format 1 may list a word twice.
    const words = [...new Map(key)].map(([word, colour]) => element("span", { style: `color: ${colour}` }, word));
    const style = `background: ${figure.layout.paper_bgcolor}`;
    return element("figure", { style }, element("figcaption", {}, ...words), element("img", { src, alt: label }));
  }

  const answer = (label, content) => element("p", { class: "answer" }, element("strong", {}, `${label}: `), content || "(none)");

  async function section(step, number, { guess, reply, found, view }) {
    const { prose } = bandviz.stepCard;
    const parts = [element("h2", {}, `${number}. ${step.title}`), prose("div", step.ask)];
    if (step.choices.length) parts.push(answer("My prediction", guess && prose("span", step.choices[guess - 1])));
    else if (step.ask) parts.push(answer("My answer", reply));
    if (!step.textOnly) parts.push(prose("div", step.text));
    if (view) {
      for (const figure of view.figures) parts.push(await picture(figure));
      const caveat = step.data ? " (the settings, without the data)" : "";
      parts.push(element("p", {}, view.facts.join(" · "), element("br"), element("a", { href: view.link }, view.link), caveat));
    }
    if (step.ask && !step.textOnly) parts.push(answer("What I found", found));
    return element("section", {}, ...parts);
  }

  return async (deck, answers, name) => {
    const head = element(
      "head",
      {},
      element("meta", { charset: "utf-8" }),
      element("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
      element("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
      element("title", {}, `${deck.title}: my answers`),
      element("style", {}, STYLE, window.MathJax?.svgStylesheet?.().textContent ?? ""),
    );
    const today = new Date().toLocaleDateString("en", { dateStyle: "long" });
    const body = element("body", {}, element("h1", {}, deck.title), answer("Name", name), element("p", {}, `My answers, ${today}`));
    for (const [at, step] of deck.steps.entries()) {
      if (step.ask || !step.textOnly) body.append(await section(step, at + 1, answers[at]));
    }
    return `<!DOCTYPE html>\n${element("html", { lang: "en" }, head, body).outerHTML}`;
  };
})();
