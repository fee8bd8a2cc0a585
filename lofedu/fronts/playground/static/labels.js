// Names and numbers on the plot. The important ones go first; one that finds no room is left out.

import { h } from "./dom.js";
import { along, ballRadii, emphasis } from "./shapes.js";
import { allRows } from "./state.js";

const ALL_NAMED_UP_TO = 16;
const MOST_FLAGS_NAMED = 12;
const AROUND = [[1, -1], [-1, -1], [1, 1], [-1, 1], [1, 0], [-1, 0], [0, -1], [0, 1]];

export function labels(picture) {
  const { state, pixels, hovered, unit } = picture;
  const room = new Room(picture);
  const first = [state.selected, hovered].filter((row) => pixels[row]);
  const neighbors = state.step?.lines.map((line) => line.row) ?? [];
  const flagged = allRows(state).filter((row) => state.flags[row]);
  flagged.sort((a, b) => state.lof[b] - state.lof[a]).splice(MOST_FLAGS_NAMED);
  const others = state.count <= ALL_NAMED_UP_TO ? allRows(state) : [];
  const piles = pileSizes(state);
  for (const row of state.count <= 500 ? allRows(state) : [...first, ...neighbors]) {
    room.take(pixels[row], 9 * unit, 9 * unit);
  }
  const named = new Set();
  const name = (row) => {
    const place = String(state.at(row));
    if (named.has(place)) return null;
    named.add(place);
    const isScored = first.includes(row) || state.flags[row] || !state.step;
    const copies = piles.has(place) ? ` (×${piles.get(place).length})` : "";
    const text = state.short[row] + copies + (isScored ? `: ${state.lof[row].toFixed(2)}` : "");
    const kind = first.includes(row) ? "lp-name lp-main" : "lp-name";
    return room.beside(pixels[row], text, kind, first.includes(row));
  };
  return [
    first.map(name),
    picture.invites && first.length && room.beside(pixels[first[0]], "drag me", "lp-invitation"),
    state.step?.balls.map((ball) => ball.text && ballLabel(picture, room, ball)),
    state.step?.segments.filter((s) => s.kind === "radius" || isLit(picture, s)).map((s) => segmentLabel(picture, room, s)),
    [...neighbors, ...flagged, ...[...piles.values()].map(([row]) => row), ...others].map(name),
    state.step?.segments.filter((s) => s.kind !== "radius" && !emphasis(picture, s.start, s.end)).map((s) => segmentLabel(picture, room, s)),
  ];
}

function isLit(picture, segment) {
  return emphasis(picture, segment.start, segment.end) === "lp-lit";
}

// The rows at each place that holds several. In a large table they would crowd out all else.
function pileSizes(state) {
  if (state.count > 500) return new Map();
  const places = new Map();
  for (const row of allRows(state)) {
    const place = String(state.at(row));
    places.set(place, [...(places.get(place) ?? []), row]);
  }
  return new Map([...places].filter(([, rows]) => rows.length > 1));
}

function segmentLabel(picture, room, segment) {
  const places = [0.5, 0.65, 0.35, 0.8].map((share) => along(picture, segment, share * segment.stretch));
  const isKey = segment.kind === "radius" || isLit(picture, segment);
  return room.on(places, segment.text, "lp-value") ?? (isKey && room.beside(places[0], segment.text, "lp-value"));
}

function ballLabel(picture, room, ball) {
  const [[x, y], [, radius]] = [picture.pixels[ball.row], ballRadii(picture, ball)];
  const reach = radius + 10 * picture.unit;
  return room.on([[x, y - reach], [x, y + reach]], ball.text, "lp-value");
}

// The parts of the plot that are still free.
class Room {
  #taken = [];

  constructor({ viewport, unit, measure }) {
    Object.assign(this, { viewport, unit, measure });
  }

  take(center, width, height) {
    this.#taken.push([...center, width, height]);
  }

  // Next to a place, on the first free side. If it `must` show, it may cover points.
  beside([x, y], text, kind, must = false) {
    const [width, height] = this.#size(text, kind);
    const places = [7, 15, 26].flatMap((gap) =>
      AROUND.map(([dx, dy]) => {
        const away = (dx && dy ? gap : gap + 4) * this.unit;
        return [x + dx * (width / 2 + away), y + dy * (height / 2 + away - 2)];
      }),
    );
    const label = this.on(must || kind !== "lp-name" ? places : places.slice(0, 8), text, kind);
    if (label || !must) return label;
    this.#taken = this.#taken.filter(([, , , taken]) => taken === height);
    return this.on(places, text, kind);
  }

  // Centered on the first free place.
  on(places, text, kind) {
    const size = this.#size(text, kind);
    const place = places.find((center) => this.#isFree(center, size));
    if (!place) return null;
    this.take(place, ...size);
    return h("text", { class: kind, x: place[0].toFixed(1), y: place[1].toFixed(1) }, text);
  }

  #size(text) {
    return [this.measure(text) + 3 * this.unit, 16 * this.unit];
  }

  #isFree([x, y], [width, height]) {
    const corners = [-0.5, 0.5].map((side) => [x + side * width, y + side * height]);
    const overlaps = ([a, b, w, t]) => 2 * Math.abs(x - a) < width + w && 2 * Math.abs(y - b) < height + t;
    return corners.every((corner) => this.viewport.contains(corner)) && !this.#taken.some(overlaps);
  }
}
