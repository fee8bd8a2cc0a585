// The selected point's score against k. A click on it chooses that k.

const CHART = { width: 320, height: 84, left: 34, right: 310, top: 7, bottom: 68 };

function kChart(app) {
  const { chart, point, short, settings, lof, shows, setup, levels } = app.state;
  if (!shows("chart") || !point) return null;
  const { width, height, left, right, top, bottom } = CHART;
  const { ks = [], lof: scores = [] } = chart ?? {};
  const lastK = Math.max(ks.at(-1) ?? 0, settings.k, 2);
  const highest = Math.max(...scores, lof[point.row], settings.cutoff, 2);
  const x = (k) => left + ((k - 1) / (lastK - 1)) * (right - left);
  const y = (score) => bottom - (score / highest) * (bottom - top);
  const choose = ({ clientX, currentTarget }) => {
    const across = (clientX - currentTarget.getScreenCTM().e) / currentTarget.getScreenCTM().a;
    const k = Math.round(1 + ((across - left) / (right - left)) * (lastK - 1));
    app.set({ k: Math.max(1, Math.min(k, lastK, app.state.count - 1)) });
  };
  const level = (score, kind) => h("path", { class: kind, d: `M${left} ${y(score)}H${right}` });
  const text = (value, x, y, anchor) => h("text", { x, y, "text-anchor": anchor }, value);
  const title = `LOF(${short[point.row]}) as k changes`;
  const [cx, cy] = [x(settings.k), y(lof[point.row])];
  return [
    h("div", { class: "lp-caption" }, h("span", {}, title), h("span", {}, "╌ cutoff")),
    h(
      "svg",
      {
        viewBox: `0 0 ${width} ${height}`,
        role: "img",
        "aria-label": title,
        onclick: shows("k") ? choose : null,
      },
      level(0, "lp-base"),
      level(1, "lp-base"),
      level(settings.cutoff, "lp-cutoff"),
      h("polyline", {
        class: app.state.stale.includes("chart") && "lp-stale",
        points: ks.map((k, at) => [x(k), y(scores[at])]).join(" "),
      }),
      h("circle", { cx, cy, r: 4, fill: setup.colors[levels[point.row]] }),
      text(+highest.toPrecision(2), left - 6, top + 4, "end"),
      y(1) > top + 12 && text(1, left - 6, y(1) + 4, "end"),
      [1, lastK].map((k) => Math.abs(x(k) - cx) > 30 && text(k, x(k), height - 3, "middle")),
      text(`k = ${settings.k}`, Math.min(cx, right - 10), height - 3, "middle"),
    ),
  ];
}
