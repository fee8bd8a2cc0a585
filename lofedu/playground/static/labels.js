// Names and numbers on the plot. The important ones go first; one that finds no room is left out.

const MOST_VALUES = 12;
const CROWD = 150; // with more points than this, labels keep clear only of the dots that matter

function drawLabels(picture) {
  const { pen, state, pixels, hovered } = picture;
  const { balls = [], segments = [], lines = [] } = state.step ?? {};
  const main = [state.selected, hovered].filter((row) => pixels[row]);
  const neighbors = lines.map((line) => line.row);
  const seen = state.count <= CROWD ? allRows(state) : [...main, ...neighbors];
  const flagged = pixels.filter((_, row) => state.flags[row]);
  const room = new Room(picture, [...seen.map((row) => pixels[row]), ...flagged]);
  const piles = Map.groupBy(seen, (row) => String(state.at(row)));
  const name = namer(picture, room, main, neighbors, state.count <= CROWD ? piles : new Map());
  const isKey = ({ kind, row }) => kind === "radius" || emphasis(picture, row).isLit;
  const labelsEach = neighbors.length <= MOST_VALUES && picture.lit === null;

  main.forEach(name);
  state.targets.forEach((target) => labelTarget(picture, room, target));
  if (picture.invites && main.length) {
    room.beside(pixels[main[0]], [22, 32], "drag me", { color: pen.inks.accent, weight: "italic" });
  }
  balls.filter((ball) => ball.text).forEach((ball) => labelBall(picture, room, ball));
  segments.filter(isKey).forEach((segment) => labelSegment(picture, room, segment, true));
  if (labelsEach) neighbors.forEach(name);
  [...state.scores.keys()].forEach(name);
  const namesAll = state.count <= state.setup.few_points;
  piles.forEach((rows) => (namesAll || rows.length > 1) && name(rows[0]));
  if (labelsEach) {
    segments.filter((s) => !isKey(s)).forEach((segment) => labelSegment(picture, room, segment));
  }
}

// A function that names a point. Points in the same place get one name and their count.
function namer({ pen, state, pixels, lit }, room, main, neighbors, piles) {
  const named = new Set();
  const lineEnd = (row) =>
    row === state.selected ? neighbors[0] : neighbors.includes(row) && state.selected;
  return (row) => {
    const place = String(state.at(row));
    if (named.has(place)) return;
    named.add(place);
    const matters = main.includes(row);
    const copies = piles.get(place)?.length > 1 ? ` (×${piles.get(place).length})` : "";
    const score = state.scores.get(row) ?? (matters && state.lof[row].toFixed(3));
    const text = state.short[row] + copies + (score && row !== lit ? `: ${score}` : "");
    const ring = Math.max(state.setup.rings[state.levels[row]] * state.ring_size, matters ? 12 : 6);
    const look = matters ? { weight: "bold", size: 13, matters } : {};
    room.beside(pixels[row], matters ? [ring, ring + 12] : [ring], text, {
      color: pen.inks.ink,
      shun: pixels[lineEnd(row)],
      ...look,
    });
  };
}

function labelSegment(picture, room, segment, matters = false) {
  const shares = [0.5, 0.62, 0.38, 0.74];
  const places = shares.map((share) => onRoute(picture, segment, share * segment.stretch));
  const look = { color: picture.accent, weight: "bold", size: 11 };
  if (!room.on(places, segment.text, look) && matters) {
    room.beside(places[0], [4, 14], segment.text, { ...look, matters });
  }
}

function labelBall(picture, room, ball) {
  const look = { color: picture.accent, weight: "bold" };
  labelRim(picture, room, picture.pixels[ball.row], ballRadii(picture, ball)[1], ball.text, look);
}

function labelTarget(picture, room, { name, center, radius }) {
  const { viewport, pen } = picture;
  const look = { color: pen.inks.muted, weight: "italic" };
  labelRim(picture, room, viewport.toPixels(center), radius * viewport.stretch[1], name, look);
}

// Above a round shape, or else below it, or else in it.
function labelRim({ pen }, room, [x, y], radius, text, look) {
  const reach = radius + 10 * pen.unit;
  const places = [-reach, reach, -radius / 2].map((dy) => [x, y + dy]);
  room.on(places, text, { ...look, matters: true });
}
