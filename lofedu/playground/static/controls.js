// The settings above the plot, the tools and legend below it, and the sheets that cover it.

const SCALE_NAMES = { "": "None", standard: "Standard", robust: "Robust" };

function settingsBar(app) {
  const { shows, settings, top_k, metrics, can_scale } = app.state;
  const { k, metric, scale } = settings;
  app.topK = Math.min(Math.max(app.topK ?? 0, top_k), app.state.count - 1); // steady while sliding
  return [
    shows("scene") && field("Scene", sceneMenu(app)),
    shows("k") &&
      field(
        h("b", { title: "The number of neighbors" }, `k = ${k}`),
        slider(app, "k", k, [1, app.topK, 1]),
      ),
    shows("metric") &&
      field(
        "Distance",
        menu("Distance", metrics, metric, (metric) => app.set({ metric })),
      ),
    shows("scale") &&
      can_scale &&
      field(
        "Scaling",
        menu("Scaling", SCALE_NAMES, scale ?? "", (scale) => app.set({ scale: scale || null })),
      ),
    shows("cutoff") && flagging(app),
  ];
}

function field(caption, control) {
  return h(
    "div",
    { class: `lp-field lp-${control.tag}` },
    h("div", { class: "lp-caption" }, caption),
    control,
  );
}

function menu(label, options, value, choose) {
  const items = Object.entries(options).map(([key, text]) => h("option", { value: key }, text));
  return h(
    "select",
    { "aria-label": label, value, onchange: ({ target }) => choose(target.value) },
    items,
  );
}

function sceneMenu(app) {
  const { setup, scene, has_own_data } = app.state;
  const wished = app.connection.pending.findLast(({ action }) => action === "load")?.scene;
  const options = { ...(has_own_data && { "": "Your data" }), ...setup.scenes };
  return menu("Scene", options, wished ?? scene ?? "", (scene) => app.ask("load", { scene }));
}

// What the scene teaches, on request, and which columns the scores come from.
function about(app) {
  const { shows, caption, columns_note } = app.state;
  const toggle = () => {
    app.unfolded = isUnfolded ? null : caption;
    app.redraw();
  };
  const isUnfolded = app.unfolded === caption;
  return [
    shows("caption") &&
      caption && [
        button("What this scene shows", toggle, { "aria-expanded": String(isUnfolded) }),
        isUnfolded && h("span", { "data-field": "caption" }, caption),
      ],
    columns_note && h("span", { class: "lp-muted" }, columns_note),
  ];
}

function slider(app, name, value, [min, max, step]) {
  return h("input", {
    type: "range",
    "aria-label": name,
    min,
    max,
    step,
    value,
    oninput: ({ target }) =>
      app.set({ [name]: target.valueAsNumber }, (app.slide ??= app.connection.newId())),
    onchange: () => (app.slide = null),
  });
}

function flagging(app) {
  const { cutoff, contamination } = app.state.settings;
  const rules = { cutoff: "Flag above", contamination: "Flag the top" };
  const choose = (rule) => app.set({ contamination: null, [rule]: app.state.setup.usual[rule] });
  const rule = menu("Flagging rule", rules, contamination ? "contamination" : "cutoff", choose);
  const value = contamination ? `${+(100 * contamination).toFixed(1)}%` : +cutoff.toFixed(2);
  const control = contamination
    ? slider(app, "contamination", contamination, [0.01, 0.5, 0.01])
    : slider(app, "cutoff", cutoff, [1, 5, 0.05]);
  return field([rule, h("b", {}, value)], control);
}

function toolBar(app) {
  const { shows, settings, undos, selected } = app.state;
  const toggleMap = () => app.set({ show_map: !settings.show_map });
  const aboutMap = "Color the background by the score that a new point would get";
  return [
    shows("map") &&
      button("Map", toggleMap, { "aria-pressed": String(settings.show_map), title: aboutMap }),
    shows("edit") &&
      h(
        "span",
        {},
        button("Add", () => app.add(), { "aria-label": "Add a point", title: "Add a point" }),
        iconButton(
          "trash",
          "Delete the selected point",
          () => app.ask("delete"),
          selected === null,
        ),
        iconButton("undo", "Undo", () => app.ask("undo"), !undos),
        iconButton("reset", "Reset", () => app.ask("reset")),
      ),
    h("span", {}, zoomButtons(app)),
    h(
      "span",
      {},
      shows("code") && iconButton("code", "Copy as code", () => app.toggleSheet("code")),
      document.fullscreenEnabled &&
        iconButton("screen", "Full screen", () => app.toggleFullScreen()),
      iconButton("help", "Help", () => app.toggleSheet("help")),
    ),
  ];
}

function zoomButtons(app) {
  return [
    iconButton("minus", "Zoom out", () => app.zoom(1 / 1.4)),
    iconButton("add", "Zoom in", () => app.zoom(1.4)),
    iconButton(
      "target",
      "Zoom to the selected point",
      () => app.closeIn(),
      app.state.selected === null,
    ),
    iconButton("fit", "Show all points", () => app.fit()),
  ];
}

function legend({ setup, flagged, settings, ring_size, flag_note }) {
  const key = (radius, color, ...shapes) => {
    const [width, viewBox] = [
      `${(2 * radius + 4) / 13}em`,
      `${-radius - 2} -22 ${2 * radius + 4} 44`,
    ];
    return h("svg", { style: `width: ${width}; color: ${color}`, viewBox }, shapes);
  };
  const rings = setup.legend.map(([score, level]) => {
    const r = setup.rings[level] * ring_size;
    return h("span", {}, key(r, setup.colors[level], h("circle", { r })), score);
  });
  const diamond = key(7, "var(--flag)", h("path", { d: DIAMOND }));
  const flags = [
    h("span", { "data-field": "flagged" }, flagged),
    `flagged (> ${+settings.cutoff.toFixed(2)})`,
  ];
  return [
    h("b", {}, "LOF"),
    rings,
    h("span", {}, diamond, flags),
    settings.show_map && mapKey(setup),
    flag_note && h("p", { "data-field": "tie" }, flag_note),
  ];
}

function mapKey({ colors, legend }) {
  const [first, last] = [legend[0][1] - 16, legend.at(-1)[1] + 12];
  const tick = ([score, level]) =>
    h("i", { style: `left: ${(100 * (level - first)) / (last - first)}%` }, score);
  const ramp = colors.slice(first, last + 1).map((color) => `${color}4d`); // as pale as the map
  const style = `background: linear-gradient(to right, ${ramp})`;
  const bar = h("span", { class: "lp-ramp", style }, legend.map(tick));
  return h("span", { "data-field": "map-key" }, "Map: LOF of a new point", bar);
}

function sheet(app) {
  const close = button("Close", () => app.toggleSheet(app.sheet));
  if (app.sheet === "help") {
    const entries = HELP.filter(([, , control]) => !control || app.state.shows(control));
    return [
      h(
        "dl",
        {},
        entries.map(([keys, does]) => [h("dt", {}, keys), h("dd", {}, does)]),
      ),
      h("div", {}, close),
    ];
  }
  const copy = () => {
    app.root.querySelector("textarea").select();
    document.execCommand("copy"); // unlike navigator.clipboard, this works without https
  };
  const code = h("textarea", { readonly: "", "aria-label": "Code", value: app.state.code ?? "" });
  return app.sheet === "code" && [code, h("div", {}, button("Copy", copy), close)];
}
