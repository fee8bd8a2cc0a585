// The points, on a canvas: a ring for the score, and a dot, or a diamond if it is flagged.

export class Marks {
  #sprites = new Map(); // stamping a picture is many times faster than drawing a ring
  #look;

  constructor(canvas) {
    this.canvas = canvas;
  }

  draw({ state, viewport, pixels, unit }) {
    const density = window.devicePixelRatio;
    const size = state.mark_size * unit * density;
    if (size !== this.#look) this.#sprites.clear();
    this.#look = size;
    const pen = clearedCanvas(this.canvas, viewport.width * density, viewport.height * density);
    const lines = state.step?.lines ?? [];
    const involved = new Set([state.selected, ...lines.map((line) => line.row)]);
    const stamp = (row) => {
      if (!viewport.contains(pixels[row], 60)) return;
      const sprite = this.#sprite(state.setup, state.levels[row], state.flags[row], size);
      const [x, y] = pixels[row];
      const half = sprite.width / 2;
      pen.drawImage(sprite, Math.round(x * density - half), Math.round(y * density - half));
    };
    pen.globalAlpha = lines.length ? 0.7 : 1;
    pixels.forEach((_, row) => state.flags[row] || involved.has(row) || stamp(row));
    pen.globalAlpha = 1;
    pixels.forEach((_, row) => (state.flags[row] || involved.has(row)) && stamp(row));
  }

  #sprite({ colors, rings }, level, isFlagged, size) {
    const key = 2 * level + isFlagged;
    if (!this.#sprites.has(key)) {
      this.#sprites.set(key, markSprite(colors[level], rings[level], isFlagged, size));
    }
    return this.#sprites.get(key);
  }
}

function markSprite(color, ring, isFlagged, size) {
  const sprite = document.createElement("canvas");
  const half = Math.ceil((Math.max(ring, 6) + 3) * size);
  const pen = clearedCanvas(sprite, 2 * half, 2 * half);
  pen.setTransform(size, 0, 0, size, half, half);
  pen.lineWidth = isFlagged ? 2.2 : 1.2;
  pen.strokeStyle = color;
  pen.fillStyle = `${color}22`;
  pen.arc(0, 0, ring, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  pen.fillStyle = color;
  pen.fill(new Path2D(isFlagged ? DIAMOND : "M3.2 0a3.2 3.2 0 1 0 0 .01Z"));
  return sprite;
}

export const DIAMOND = "M6 0L0 6-6 0 0-6Z";

export function clearedCanvas(canvas, width, height) {
  const pen = canvas.getContext("2d");
  [width, height] = [Math.round(width), Math.round(height)];
  if (canvas.width === width && canvas.height === height) pen.clearRect(0, 0, width, height);
  else Object.assign(canvas, { width, height });
  return pen;
}
