// The plot, in layers from the map at the back to the handles in front.

import { drawMap, grid } from "./background.js";
import { h, patch } from "./dom.js";
import { labels } from "./labels.js";
import { Marks } from "./marks.js";
import { shapes } from "./shapes.js";
import { allRows } from "./state.js";

const MOST_HANDLES = 500;

export class Plot {
  pixels = []; // where each point was last drawn
  #ruler = document.createElement("canvas").getContext("2d");

  constructor(element) {
    this.element = element;
    const hidden = { "aria-hidden": "true" };
    patch(
      element,
      h("canvas", { class: "lp-map", ...hidden }),
      h("svg", { class: "lp-grid", ...hidden }),
      h("svg", { class: "lp-shapes", ...hidden }),
      h("canvas", { class: "lp-marks", ...hidden }),
      h("svg", { class: "lp-labels", ...hidden }),
      h("svg", { class: "lp-handles" }),
    );
    this.marks = new Marks(element.children[3]);
  }

  // Marks and labels grow with the text, as they do on a projector.
  readFont() {
    const { fontSize, fontFamily } = getComputedStyle(this.element);
    this.unit = parseFloat(fontSize) / 13;
    this.#ruler.font = `bold ${fontSize} ${fontFamily}`;
  }

  draw({ state, viewport, hovered, invites }) {
    const [map, gridLayer, shapeLayer, , labelLayer, handleLayer] = this.element.children;
    const pixels = (this.pixels = allRows(state).map((row) => viewport.toPixels(state.at(row))));
    const measure = (text) => this.#ruler.measureText(text).width;
    const picture = { state, viewport, hovered, invites, pixels, measure, unit: this.unit };
    drawMap(map, picture);
    patch(gridLayer, grid(picture));
    patch(shapeLayer, shapes(picture));
    this.marks.draw(picture);
    patch(labelLayer, labels(picture));
    patch(handleLayer, state.count <= MOST_HANDLES && pixels.map((_, row) => handle(picture, row)));
  }

  // The nearest point within reach of the pointer. Of equally near ones, `preferred`.
  rowAt([x, y], reach, preferred) {
    const distances = this.pixels.map(([a, b]) => Math.hypot(a - x, b - y));
    const nearest = Math.min(...distances);
    if (nearest > reach * this.unit) return null;
    return distances[preferred] <= nearest + 1 ? preferred : distances.indexOf(nearest);
  }
}

// An unseen element on each point, for screen readers and tests.
function handle({ state, pixels }, row) {
  const [cx, cy] = pixels[row];
  const flag = state.flags[row] ? ", flagged" : "";
  return h("circle", {
    cx,
    cy,
    r: 4,
    role: "img",
    "data-point": state.labels[row],
    "aria-label": `${state.labels[row]}: LOF ${state.lof[row].toFixed(2)}${flag}`,
  });
}
