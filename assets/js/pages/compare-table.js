// Sorts the table of sets by a column, and keeps it sorted while the counts come in.
bandviz.pages.register("compare", (signal) => {
  const table = bandviz.byId("set-table").querySelector("table");

  function sort() {
    const heading = table.querySelector("[aria-sort]");
    if (!heading) return;
    const sign = heading.ariaSort === "ascending" ? 1 : -1;
    const words = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => Number.parseFloat(words(row));
    // A set that has no figure comes last, either way.
    const blank = (row) => Number.isNaN(number(row));
    const order = (a, b) => blank(a) - blank(b) || sign * (number(a) - number(b) || words(a).localeCompare(words(b)));
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort(order));
  }

  bandviz.on("action:sort-sets", ({ parentElement: heading }) => {
    const next = heading.ariaSort === "ascending" ? "descending" : "ascending";
    for (const other of heading.parentElement.cells) other.ariaSort = other === heading ? next : null;
    sort();
  }, signal);
  bandviz.on("view", ({ name }) => name === "compare" && sort(), signal);
});
