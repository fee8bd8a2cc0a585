// The balls and segments of the current step, where Python says they lie.

const FADED = 0.2;

function drawTargets({ pen, state, viewport }) {
  for (const { center, radius } of state.targets) {
    const disc = new Path2D();
    const radii = viewport.stretch.map((stretch) => radius * stretch);
    disc.ellipse(...viewport.toPixels(center), ...radii, 0, 0, 2 * Math.PI);
    pen.fill(disc, pen.inks.ink, 0.07);
    pen.stroke(disc, pen.inks.muted, { dashes: [4, 4] });
  }
}

function drawShapes(picture) {
  picture.state.step?.balls.forEach((ball) => drawBall(picture, ball));
  picture.state.step?.segments.forEach((segment) => drawSegment(picture, segment));
}

function ballRadii({ state, viewport }, ball) {
  return viewport.stretch.map((stretch, axis) => ball.radius * state.divisors[axis] * stretch);
}

// The place a share of the way from a segment's start to its end.
function along({ state, pixels }, { row, from_neighbor }, share) {
  const [start, end] = from_neighbor ? [row, state.point.row] : [state.point.row, row];
  return pixels[start].map((from, axis) => from + share * (pixels[end][axis] - from));
}

// The same, but on the metric's route, which may turn a corner.
function onRoute(picture, segment, share) {
  const [from, to] = share <= 1 ? [0, 1] : [1, segment.stretch];
  const corners = route(picture, along(picture, segment, from), along(picture, segment, to));
  const legs = corners.slice(1).map((corner, leg) => gapBetween(corners[leg], corner));
  let left = ((share - from) / (to - from)) * legs.reduce((a, b) => a + b);
  let leg = 0;
  while (leg < legs.length - 1 && left > legs[leg]) left -= legs[leg++];
  return corners[leg].map((x, axis) => x + (left / legs[leg]) * (corners[leg + 1][axis] - x));
}

// With one neighbor lit, the shapes of the others fade.
function emphasis({ lit }, ...rows) {
  return { isLit: rows.includes(lit), opacity: lit === null || rows.includes(lit) ? 1 : FADED };
}

function drawBall(picture, ball) {
  const { pen, state, pixels, accent } = picture;
  const [across, down] = ballRadii(picture, ball);
  const path = new Path2D();
  const placing = new DOMMatrix([across, 0, 0, down, ...pixels[ball.row]]);
  path.addPath(outlinePath(ball.shape ?? state.ball), placing);
  if (ball.kind === "theirs") {
    const { isLit, opacity } = emphasis(picture, ball.row);
    if (isLit) pen.fill(path, pen.inks.overrun, 0.12);
    pen.stroke(path, pen.inks.overrun, isLit ? { width: 2 } : { width: 1, opacity: 0.6 * opacity });
  } else {
    pen.fill(path, accent, 0.08);
    pen.stroke(path, accent, { dashes: ball.kind === "mean" ? [6, 4] : [] });
  }
}

const outlines = new WeakMap();

function outlinePath(corners) {
  if (!outlines.has(corners)) outlines.set(corners, new Path2D(`M${corners.join("L")}Z`));
  return outlines.get(corners);
}

function route({ state }, [x, y], [toX, toY]) {
  return state.route.map(([a, b]) => [x + a * (toX - x), y + b * (toY - y)]);
}

function routePath(picture, start, end) {
  return new Path2D(`M${route(picture, start, end).join("L")}`);
}

// The true distance is solid. What a k-distance adds to it is dashed.
function drawSegment(picture, segment) {
  const { pen, accent } = picture;
  const [start, end, tip] = [0, 1, segment.stretch].map((share) => along(picture, segment, share));
  const { isLit, opacity } = emphasis(picture, segment.row);
  const look = { width: isLit || segment.kind === "radius" ? 3 : 1.5, opacity };
  pen.stroke(routePath(picture, start, end), accent, look);
  if (segment.stretch <= 1) return;
  pen.stroke(routePath(picture, end, tip), pen.inks.overrun, { ...look, dashes: [4, 3] });
  pen.fill(circlePath(tip, 3 * pen.unit), pen.inks.overrun, opacity);
}
