// The controls of a scene's tracks. Each gives `show(place)`, and calls `onMove(place)` when the user moves it.
bandviz.sliders = (() => {
  "use strict";
  const { byId, element } = bandviz;

  function playButton({ key, label }) {
    const name = `Play ${label}`;
    return element("button", { type: "button", id: `play-${key}`, name: "play", class: "slider-play", "data-key": key, "aria-pressed": false, "aria-label": name, title: name });
  }

  function add({ key, label }, input, ...parts) {
    const name = element("label", { for: input.id }, label);
    byId("step-controls").append(element("div", { class: "control", id: `control-${key}` }, name, ...parts));
  }

  function slider(track, onMove) {
    const input = element("input", { id: `value-${track.key}`, type: "range", class: "form-range" });
    const output = element("output", { for: input.id });
    input.oninput = () => onMove(Number(input.value));
    add(track, input, output, element("div", { class: "slider-row" }, playButton(track), input));
    return (place, labels = track.labels) => {
      Object.assign(input, { max: labels.length - 1, value: place, ariaValueText: labels[place] });
      output.value = labels[place];
      input.style.setProperty("--filled", `${(100 * place) / input.max}%`);
    };
  }

  function menu(track, onMove) {
    const options = track.labels.map((label, place) => element("option", { value: track.values[place] }, label));
    const select = element("select", { id: `value-${track.key}`, class: "form-select form-select-sm" }, ...options);
    select.oninput = () => onMove(select.selectedIndex);
    add(track, select, select);
    return (place) => {
      select.selectedIndex = place;
    };
  }

  /** A catalog's entries run along its strip, under the plot. `show` also takes a sample's strip. */
  function strip(track, onMove) {
    const host = element("div", { id: "catalog-strip" });
    byId("control-frame").replaceChildren(playButton({ ...track, label: "the catalog" }), host);
    // Another slider may lengthen the catalog, whose frames are those of its first length.
    const entries = bandviz.catalogStrip(host, (frame) => onMove(Math.min(frame, track.values.length - 1)));
    return (place, stops) => {
      if (stops) entries.draw(stops);
      entries.show(track.values[place]);
    };
  }

  function clear() {
    for (const id of ["step-controls", "control-frame"]) byId(id).replaceChildren();
  }

  const make = (track, onMove) => (track.key === "frame" ? strip : track.menu ? menu : slider)(track, onMove);
  return { make, clear };
})();
