// From data to pixels and back. One unit of distance is equally long on both axes.

class Viewport {
  width = 0;
  height = 0;
  divisors = [1, 1]; // from scaling: a unit of distance spans this much of each column
  #center = [0, 0];
  #zoom = 1; // pixels per unit of distance
  #fitted = null; // the box to keep in view, until the user pans or zooms

  resize(width, height, margin) {
    Object.assign(this, { width, height, margin });
    if (this.#fitted) this.fit(this.#fitted);
  }

  fit(box) {
    const [[left, bottom], [right, top]] = (this.#fitted = box);
    const room = [this.width, this.height].map((side) => Math.max(side - 2 * this.margin, 40));
    const spans = [(right - left) / this.divisors[0], (top - bottom) / this.divisors[1]];
    this.#zoom = 1 / (Math.max(spans[0] / room[0], spans[1] / room[1]) || 0.01);
    this.#center = [(left + right) / 2, (bottom + top) / 2];
  }

  // Bring a box into view as well, unless the user has chosen the view.
  widen(box) {
    const isSeen = box.every((corner) => this.contains(this.toPixels(corner)));
    if (this.#fitted && !isSeen) this.fit(boxAround([...this.#fitted, ...box]));
  }

  // Returns whether the scaling has changed.
  rescale(divisors) {
    if (String(divisors) === String(this.divisors)) return false;
    this.divisors = divisors;
    if (this.#fitted) this.fit(this.#fitted);
    return true;
  }

  // Pixels per unit of each column.
  get stretch() {
    return this.divisors.map((divisor) => this.#zoom / divisor);
  }

  get box() {
    return [this.toData([0, this.height]), this.toData([this.width, 0])];
  }

  toPixels([x, y]) {
    return [
      this.width / 2 + ((x - this.#center[0]) * this.#zoom) / this.divisors[0],
      this.height / 2 - ((y - this.#center[1]) * this.#zoom) / this.divisors[1],
    ];
  }

  toData([x, y]) {
    return [
      this.#center[0] + (x - this.width / 2) / this.stretch[0],
      this.#center[1] - (y - this.height / 2) / this.stretch[1],
    ];
  }

  contains([x, y], margin = 0) {
    return x >= -margin && y >= -margin && x <= this.width + margin && y <= this.height + margin;
  }

  pan(dx, dy) {
    this.#center = this.toData([this.width / 2 - dx, this.height / 2 - dy]);
    this.#fitted = null;
  }

  reveal(point) {
    const [x, y] = this.toPixels(point);
    if (!this.contains([x, y], -10)) this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  zoomBy(factor, around = [this.width / 2, this.height / 2]) {
    const anchor = this.toData(around);
    const isTooFine = anchor.some((x, axis) => Math.abs(x) * this.stretch[axis] > 1e12);
    if (factor > 1 && isTooFine) return;
    this.#zoom *= factor;
    const [x, y] = this.toPixels(anchor);
    this.pan(around[0] - x, around[1] - y);
  }

  // For each axis, the round step (1, 2 or 5 times a power of ten) that spans at least `pixels`.
  roundSteps(pixels) {
    return this.stretch.map((stretch) => {
      const power = 10 ** Math.floor(Math.log10(pixels / stretch));
      return power * [1, 2, 5, 10].find((times) => times * power * stretch >= pixels * 0.999);
    });
  }

  // The nearest place with round coordinates.
  snap(point, pixels) {
    const steps = this.roundSteps(pixels);
    return point.map((x, axis) => tidy(Math.round(x / steps[axis]) * steps[axis]));
  }
}

// 0.30000000000000004 becomes 0.3.
function tidy(value) {
  return Number(value.toPrecision(15));
}
