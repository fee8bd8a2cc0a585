// Drawing on a canvas, in the pixels and colors of the page.

const INKS = ["paper", "ink", "muted", "accent", "overrun", "wrong", "flag"];

class Pen {
  unit = 1;

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  // `unit` grows with the text, so that marks and lines suit a projector too.
  readStyle() {
    const style = getComputedStyle(this.canvas);
    this.inks = Object.fromEntries(INKS.map((ink) => [ink, style.getPropertyValue(`--${ink}`)]));
    this.unit = parseFloat(style.fontSize) / 13;
    this.fontFamily = style.fontFamily;
  }

  clear(width, height, density = 1) {
    const size = { width: Math.round(width * density), height: Math.round(height * density) };
    const { canvas, context } = this;
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    this.density = density;
    context.resetTransform();
    context.clearRect(0, 0, size.width, size.height);
    context.scale(density, density);
  }

  stroke(path, color, { width = 1.5, opacity = 1, dashes = [] } = {}) {
    const style = { strokeStyle: color, lineWidth: width * this.unit, globalAlpha: opacity };
    Object.assign(this.context, style).setLineDash(dashes.map((dash) => dash * this.unit));
    this.context.stroke(path);
  }

  fill(path, color, opacity = 1) {
    Object.assign(this.context, { fillStyle: color, globalAlpha: opacity }).fill(path);
  }

  // A picture drawn at the screen's density, with its corner at a whole pixel of the screen.
  stamp({ picture, x, y }, opacity = 1) {
    const { context, density } = this;
    const [width, height] = [picture.width / density, picture.height / density];
    context.globalAlpha = opacity;
    context.drawImage(picture, x / density, y / density, width, height);
  }

  // Choose the font, and return the width of `text` in it.
  measure(text, weight, size) {
    this.context.font = `${weight} ${size * this.unit}px ${this.fontFamily}`;
    return this.context.measureText(text).width;
  }

  // Centered, on a plate that keeps it clear of what lies behind.
  write(text, [x, y, width, height], color) {
    const plate = new Path2D();
    plate.roundRect(x - width / 2, y - height / 2, width, height, 3 * this.unit);
    this.fill(plate, this.inks.paper, 0.82);
    const look = { textAlign: "center", textBaseline: "middle", fillStyle: color, globalAlpha: 1 };
    Object.assign(this.context, look).fillText(text, Math.round(x), Math.round(y + 0.5));
  }
}

function circlePath([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
