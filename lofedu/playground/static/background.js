// Behind the points: the map of scores for a new point, and the grid.

const GRID_PIXELS = 38;

// The canvas has one pixel for each cell, and the browser stretches it smoothly over the box.
function drawMap(canvas, { state, viewport }) {
  const { box, width, levels } = state.map ?? {};
  if (canvas.toggleAttribute("hidden", !state.settings.show_map || !levels)) return;
  const [[left, bottom], [right, top]] = box.map((corner) => viewport.toPixels(corner));
  const place = { left, top, width: right - left, height: bottom - top };
  for (const side in place) canvas.style[side] = `${place[side]}px`;
  if (canvas.levels === levels) return;
  canvas.levels = levels;
  const colors = state.setup.colors.map((hex) => [1, 3, 5].map((at) => +`0x${hex.substr(at, 2)}`));
  const cells = bytesOf(levels);
  const image = new ImageData(width, cells.length / width);
  cells.forEach((level, cell) => image.data.set([...colors[level], 255], 4 * cell));
  Object.assign(canvas, { width, height: image.height }).getContext("2d").putImageData(image, 0, 0);
}

function grid({ state, viewport, pen: { unit } }) {
  const { width, height } = viewport;
  const [xs, ys] = [0, 1].map((axis) => ticks(viewport, axis));
  const lines = [
    ...xs.map(({ at }) => `M${at} 0V${height}`),
    ...ys.map(({ at }) => `M0 ${at}H${width}`),
  ];
  const longest = Math.max(...xs.map(({ value }) => String(value).length));
  const every = Math.ceil(((longest + 1) * 7 * unit) / GRID_PIXELS);
  const [xName, yName] = state.axes.map((name) => name + (state.settings.scale ? " (scaled)" : ""));
  return [
    h("path", { d: lines.join("") }),
    xs
      .filter(({ at, index }) => index % every === 0 && at > 30 * unit && at < width - 16 * unit)
      .map(({ at, value }) => h("text", { x: at, y: height - 5, "text-anchor": "middle" }, value)),
    ys
      .filter(({ at }) => at > 30 * unit && at < height - 20 * unit)
      .map(({ at, value }) => h("text", { x: 6, y: at + 4 }, value)),
    h(
      "text",
      { class: "lp-axis", x: width - 8, y: height - 20 * unit, "text-anchor": "end" },
      `${xName} →`,
    ),
    h("text", { class: "lp-axis", x: 6, y: 17 * unit }, `↑ ${yName}`),
  ];
}

function ticks(viewport, axis) {
  const step = viewport.roundSteps(GRID_PIXELS)[axis];
  const [low, high] = viewport.box.map((corner) => corner[axis] / step);
  return Array.from({ length: Math.floor(high) - Math.ceil(low) + 1 }, (_, count) => {
    const index = Math.ceil(low) + count;
    const value = tidy(index * step);
    return { index, value, at: Math.round(viewport.toPixels([value, value])[axis]) + 0.5 };
  });
}
