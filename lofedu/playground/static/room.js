// Finds free places for labels, so that none covers another.

const SIDES = [
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];

class Room {
  #dots;
  #labels = [];

  constructor({ pen, viewport, state, pixels }, dots) {
    Object.assign(this, { pen, viewport });
    this.#dots = dots.map((dot) => [...dot, 8 * pen.unit, 8 * pen.unit]);
    if (pixels[state.selected])
      this.#dots.push([...pixels[state.selected], 18 * pen.unit, 18 * pen.unit]);
  }

  // Beside a place, at the first of the `gaps` that works, and if possible away from `shun`.
  beside([x, y], gaps, text, { shun = [x, y], ...look }) {
    const toward = ([dx, dy]) => (dx * (shun[0] - x) + dy * (shun[1] - y)) / Math.hypot(dx, dy);
    const sides = SIDES.toSorted((a, b) => toward(a) - toward(b));
    return this.#write(text, look, ([width, height]) =>
      gaps.flatMap((gap) =>
        sides.map(([dx, dy]) => {
          const away = (dx && dy ? 0.7 * gap : gap) * this.pen.unit;
          return [x + dx * (width / 2 + away), y + dy * (height / 2 + away)];
        }),
      ),
    );
  }

  // Centered on the first free place.
  on(places, text, look) {
    return this.#write(text, look, () => places);
  }

  // A label that `matters` may cover dots where nothing else is free. Returns whether it fitted.
  #write(text, { color, weight = "normal", size = 12, matters }, placesFor) {
    const { pen } = this;
    const area = [pen.measure(text, weight, size) + 4 * pen.unit, (size + 2) * pen.unit];
    const boxes = placesFor(area).map((place) => [...place, ...area]);
    const free = boxes.filter((box) => this.#isInView(box) && !overlaps(box, this.#labels));
    const box = free.find((box) => !overlaps(box, this.#dots)) ?? (matters && free[0]);
    if (!box) return false;
    this.#labels.push(box);
    pen.write(text, box, color);
    return true;
  }

  #isInView([x, y, width, height]) {
    return [-0.5, 0.5].every((side) =>
      this.viewport.contains([x + side * width, y + side * height]),
    );
  }
}

function overlaps([x, y, width, height], boxes) {
  return boxes.some(
    ([a, b, w, t]) => 2 * Math.abs(x - a) < width + w && 2 * Math.abs(y - b) < height + t,
  );
}
