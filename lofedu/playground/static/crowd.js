// Most rings look the same from one frame to the next. Their picture is kept, and only the part
// that has changed is drawn again.

class Crowd {
  #pen = new Pen(new OffscreenCanvas(1, 1));
  #stamps = [];
  #look;

  // `stamps` holds one for each point, or null for a point that is not part of the crowd.
  draw(pen, stamps, opacity) {
    const { width, height } = pen.canvas;
    if (!width || !height) return;
    const look = String([width, height, opacity, stamps.length]);
    if (look !== this.#look) {
      this.#pen.clear(width, height);
      this.#stamps = [];
    }
    const changed = stamps.flatMap((stamp, row) =>
      isSameStamp(stamp, this.#stamps[row]) ? [] : [stamp, this.#stamps[row]].filter(Boolean),
    );
    if (changed.length) this.#mend(changed, stamps, opacity);
    [this.#look, this.#stamps] = [look, stamps];
    pen.stamp({ picture: this.#pen.canvas, x: 0, y: 0 });
  }

  #mend(changed, stamps, opacity) {
    const { context } = this.#pen;
    const [[left, top]] = boxAround(changed.map(({ x, y }) => [x, y]));
    const [, [right, bottom]] = boxAround(changed.map(({ x, y, side }) => [x + side, y + side]));
    const area = new Path2D();
    area.rect(left, top, right - left, bottom - top);
    context.save();
    context.clip(area);
    context.clearRect(left, top, right - left, bottom - top);
    const meets = ({ x, y, side }) => x < right && y < bottom && x + side > left && y + side > top;
    for (const stamp of stamps) if (stamp && meets(stamp)) this.#pen.stamp(stamp, opacity);
    context.restore();
  }
}

function isSameStamp(a, b) {
  return a?.picture === b?.picture && a?.x === b?.x && a?.y === b?.y;
}
