// The points: a ring for the score, and a dot, or a diamond if the point is flagged.

const DIAMOND = "M7 0L0 7-7 0 0-7Z";
const sprites = new Map(); // stamping a picture is many times faster than drawing a ring

// Flagged points and those of the step come last, so that they lie on top.
function drawRings({ pen, state, viewport, pixels, hovered }, crowd) {
  const { levels, flags, selected } = state;
  const look = String([state.ring_size, pen.unit, pen.density, pen.inks.ink]);
  if (!sprites.has(look)) sprites.set(look, []);
  const drawn = sprites.get(look);
  const stampOf = (row) => {
    if (!viewport.contains(pixels[row], 60)) return null;
    const [level, flag] = [levels[row], flags[row]];
    const picture = (drawn[2 * level + flag] ??= ringSprite(pen, state, level, flag));
    const side = picture.width;
    const corner = (center) => Math.round(center * pen.density - side / 2);
    return { picture, side, x: corner(pixels[row][0]), y: corner(pixels[row][1]) };
  };
  const involved = new Set(state.step?.lines.map((line) => line.row));
  const isOnTop = (row) => flags[row] || involved.has(row);
  const stamps = pixels.map((_, row) => stampOf(row));
  const below = stamps.map((stamp, row) => (isOnTop(row) ? null : stamp));
  crowd.draw(pen, below, involved.size ? 0.75 : 1);
  stamps.forEach((stamp, row) => stamp && isOnTop(row) && pen.stamp(stamp));
  for (const row of [hovered, selected].filter((row) => pixels[row])) {
    const halo = circlePath(pixels[row], (flags[row] ? 10 : 7.5) * pen.unit);
    pen.stroke(halo, row === selected ? pen.inks.ink : pen.inks.accent, { width: 1.8 });
  }
}

// A flag looks the same at any score, and shrinks less than the rings do.
function ringSprite({ unit, density, inks }, { setup, ring_size }, level, isFlagged) {
  const pen = new Pen(new OffscreenCanvas(1, 1));
  const [color, radius] = [setup.colors[level], setup.rings[level]];
  const half = Math.ceil(Math.max((radius + 2) * ring_size, isFlagged ? 8 : 0) * unit * density);
  const scaleBy = (size) => pen.context.setTransform(size, 0, 0, size, half, half);
  pen.clear(2 * half, 2 * half);
  scaleBy(ring_size * unit * density);
  pen.fill(circlePath([0, 0], radius), color, 0.13);
  pen.stroke(circlePath([0, 0], radius), color, { width: isFlagged ? 2.2 : 1.2 });
  if (isFlagged) {
    scaleBy(Math.max(ring_size, 0.7) * unit * density);
    pen.fill(new Path2D(DIAMOND), inks.flag);
    pen.stroke(new Path2D(DIAMOND), inks.ink, { width: 1 });
  } else pen.fill(circlePath([0, 0], 3.2), color);
  return pen.canvas.transferToImageBitmap();
}
