// Beside the plot: the selected point's score, and one step of the way to it.

const BALLS_OF_RATIOS = "In the plot, each ball has the radius 1 / LRD: smaller means denser.";

function stepBar(app) {
  const { shows, settings, setup } = app.state;
  const steps = Object.keys(setup.steps);
  const now = steps.indexOf(settings.step);
  const go = (at) => () => app.set({ step: steps[at] });
  const tabs = steps.map((step, at) =>
    button([h("i", { "aria-hidden": "true" }, at + 1), setup.steps[step]], go(at), {
      class: at < now ? "lp-tab lp-done" : "lp-tab",
      "aria-current": at === now && "step",
    }),
  );
  return (
    shows("steps") && [
      iconButton("back", "Previous step", go(now - 1), now < 1),
      tabs,
      iconButton("next", "Next step", go(now + 1), now === steps.length - 1),
    ]
  );
}

function scoreCard(app) {
  const { point, short, labels, flags, levels, setup } = app.state;
  if (!point)
    return h("p", { class: "lp-muted" }, "Select a point to see how its score comes about.");
  const [name, label] = [short[point.row], labels[point.row]];
  const position = h("span", { "data-field": "position" }, point.position);
  return [
    h(
      "div",
      { class: "lp-score" },
      h("span", {}, "LOF(", h("span", { "data-field": "label", title: label }, name), ") ="),
      h(
        "b",
        { "data-field": "lof", style: `--score: ${setup.colors[levels[point.row]]}` },
        point.lof,
      ),
      flags[point.row]
        ? h("span", { class: "lp-flag", title: "Above the cutoff" }, "flagged")
        : null,
    ),
    h(
      "p",
      { class: "lp-muted" },
      h("span", { "data-field": "reading" }, point.reading),
      " ",
      h("span", { class: "lp-position" }, "Position: ", position),
    ),
  ];
}

function formulaCard(app) {
  const { step } = app.state;
  if (!step) return null;
  const [left, ...rights] = step.equation;
  const sides = rights.map((right, at) => [
    h("span", {}, !at && left),
    h("span", {}, "="),
    h("span", {}, right),
  ]);
  const kind = left.length > 11 ? "lp-equation lp-long" : "lp-equation";
  return h(
    "div",
    { class: step.is_wrong && "lp-wrong" },
    h("div", { class: "lp-title", role: "heading", "aria-level": 4 }, step.title),
    h("div", { class: kind, "data-field": "equation" }, sides),
    directionSwitch(app),
  );
}

function stepDetails(app) {
  const { step } = app.state;
  if (!step) return null;
  const { sentence, notes, unlisted } = step;
  const look = { class: step.is_wrong && "lp-wrong" };
  const more = unlisted > 0 && `and ${unlisted.toLocaleString("en")} more neighbors`;
  return [
    h(
      "div",
      look,
      h("p", {}, sentence),
      step.name === "ratios" && h("p", { class: "lp-muted" }, BALLS_OF_RATIOS),
      notes.map((note) => h("p", { class: "lp-note" }, note)),
    ),
    h("div", look, neighborTable(app, step), more && h("p", { class: "lp-muted" }, more)),
  ];
}

function directionSwitch(app) {
  const { shows, settings, short, point } = app.state;
  if (!shows("direction") || !["rd", "lrd"].includes(settings.step)) return h("div");
  const A = short[point.row];
  const side = (text, reverse) =>
    button(text, () => app.set({ reverse }), {
      "aria-pressed": String(settings.reverse === reverse),
    });
  const attributes = { class: "lp-switch", role: "group", "aria-label": "Direction of RD" };
  return h("div", attributes, side(`RD(${A}, n)`, false), side(`RD(n, ${A})`, true));
}

function neighborTable(app, { header, lines, mean }) {
  const longest = Math.max(...lines.map((line) => line.value)) || 1;
  const percent = (value) => `${Math.min((100 * value) / longest, 100).toFixed(1)}%`;
  const bar = (value) =>
    h(
      "td",
      { class: "lp-bar", "aria-hidden": "true" },
      h(
        "div",
        {},
        h("span", { style: `width: ${percent(value)}` }),
        mean && h("i", { style: `left: ${percent(mean)}` }),
      ),
    );
  const row = ({ row, cells, value, winners }) =>
    h(
      "tr",
      {
        "data-neighbor": app.state.labels[row],
        title: app.state.labels[row],
        class: row === app.hovered && "lp-lit",
        tabindex: 0,
        onfocus: () => app.hover(row),
        onblur: () => app.hover(null),
        onpointerenter: () => app.hover(row),
        onpointerleave: () => app.hover(null),
      },
      cells.map((cell, at) => h("td", {}, h(winners.includes(at) ? "mark" : "span", {}, cell))),
      bar(value),
    );
  const head = (text) => {
    const parts = text.split(/(?<=\()/).map((part) => [part, h("wbr")]); // may break after "("
    return h("th", { class: text.length > 12 && "lp-long" }, text.length > 12 ? parts : text);
  };
  const heads = [
    ...header.map(head),
    h("th", { class: "lp-bar" }, mean && "┆ mean"),
  ];
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, lines.map(row)));
}
