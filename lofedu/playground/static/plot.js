// The plot, in layers: the map, the grid, one canvas for all that moves, and unseen handles.

const MOST_HANDLES = 500;

class Plot {
  pixels = []; // where each point was last drawn
  #gridded;
  #crowd = new Crowd();

  constructor(element) {
    const hidden = { "aria-hidden": "true" };
    patch(
      element,
      h("canvas", { class: "lp-map", ...hidden }),
      h("svg", { class: "lp-grid", ...hidden }),
      h("canvas", hidden),
      h("svg", { class: "lp-handles" }),
    );
    this.element = element;
    this.pen = new Pen(element.children[2]);
  }

  draw({ state, viewport, hovered, invites, isDragging }) {
    const { pen } = this;
    const [map, gridLayer, , handleLayer] = this.element.children;
    const pixels = (this.pixels = allRows(state).map((row) => viewport.toPixels(state.at(row))));
    const lit = state.step?.lines.some((line) => line.row === hovered) ? hovered : null;
    const accent = state.step?.is_wrong ? pen.inks.wrong : pen.inks.accent;
    const picture = { pen, state, viewport, pixels, hovered, lit, invites, accent };
    drawMap(map, picture);
    const gridded = String([viewport.box, viewport.width, state.axes, state.settings.scale]);
    if (gridded !== this.#gridded) patch(gridLayer, grid(picture));
    this.#gridded = gridded;
    pen.clear(viewport.width, viewport.height, window.devicePixelRatio);
    drawTargets(picture);
    drawShapes(picture);
    drawRings(picture, this.#crowd);
    drawLabels(picture);
    if (!isDragging) patch(handleLayer, handles(picture));
    this.element.style.cursor = isDragging ? "grabbing" : hovered === null ? "" : "grab";
    const fullName = (!isDragging && state.labels[hovered]) || "";
    if (this.element.title !== fullName) this.element.title = fullName;
  }

  // The nearest point within reach of the pointer. Of equally near ones, `preferred`.
  rowAt([x, y], reach, preferred) {
    const distances = this.pixels.map(([a, b]) => Math.hypot(a - x, b - y));
    const nearest = Math.min(...distances);
    if (nearest > reach * this.pen.unit) return null;
    return distances[preferred] <= nearest + 1 ? preferred : distances.indexOf(nearest);
  }
}

// An element on each point, for screen readers and tests. In a crowd, only on the selected one.
function handles({ state, pixels }) {
  const rows = allRows(state).filter(
    (row) => state.count <= MOST_HANDLES || row === state.selected,
  );
  return rows.map((row) => {
    const [label, flag] = [state.labels[row], state.flags[row] ? ", flagged" : ""];
    return h("circle", {
      cx: pixels[row][0],
      cy: pixels[row][1],
      r: 4,
      role: "img",
      "data-point": label,
      "aria-label": `${label}: LOF ${state.lof[row].toFixed(3)}${flag}`,
      "aria-current": row === state.selected && "true",
    });
  });
}
