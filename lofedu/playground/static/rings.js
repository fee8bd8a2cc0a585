// The points: a ring for the score, and a dot, or a diamond if the point is flagged.

const DIAMOND = "M6 0L0 6-6 0 0-6Z";
const sprites = new Map(); // stamping a picture is many times faster than drawing a ring

// Flagged points and those of the step come last, so that they lie on top.
function drawRings({ pen, state, viewport, pixels, hovered }) {
  const { setup, levels, flags, selected } = state;
  const size = state.ring_size * pen.unit * pen.density;
  if (!sprites.has(size)) sprites.set(size, []);
  const stamp = (row, opacity) => {
    if (!viewport.contains(pixels[row], 60)) return;
    const [level, flag] = [levels[row], flags[row]];
    const sprite = (sprites.get(size)[2 * level + flag] ??= ringSprite(setup, level, flag, size));
    pen.stamp(sprite, pixels[row], opacity);
  };
  const involved = new Set(state.step?.lines.map((line) => line.row));
  const isOnTop = (row) => flags[row] || involved.has(row);
  pixels.forEach((_, row) => isOnTop(row) || stamp(row, involved.size ? 0.75 : 1));
  pixels.forEach((_, row) => isOnTop(row) && stamp(row, 1));
  for (const row of [hovered, selected].filter((row) => pixels[row])) {
    const halo = circlePath(pixels[row], 7.5 * pen.unit);
    pen.stroke(halo, row === selected ? pen.inks.ink : pen.inks.accent, { width: 1.8 });
  }
}

function ringSprite({ colors, rings }, level, isFlagged, size) {
  const pen = new Pen(document.createElement("canvas"));
  const [color, ring] = [colors[level], circlePath([0, 0], rings[level])];
  const half = Math.ceil((Math.max(rings[level], 6) + 2) * size);
  pen.clear(2 * half, 2 * half);
  pen.context.setTransform(size, 0, 0, size, half, half);
  pen.fill(ring, color, 0.13);
  pen.stroke(ring, color, { width: isFlagged ? 2.2 : 1.2 });
  pen.fill(isFlagged ? new Path2D(DIAMOND) : circlePath([0, 0], 3.2), color);
  return pen.canvas;
}
