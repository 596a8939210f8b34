// A first visit is offered lesson 1, in the header, until it is taken or dismissed.
(() => {
  function settle() {
    bandviz.storage.set("offered", "yes");
    bandviz.byId("offer").hidden = true;
  }

  bandviz.on("action:dismiss-offer", settle);
  bandviz.on("open", () => {
    if (bandviz.pages.frame().deck) settle();
    else bandviz.byId("offer").hidden = Boolean(bandviz.storage.get("offered"));
  });
})();
