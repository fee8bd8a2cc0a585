// The balls and segments of the current step, where Python says they lie.

import { h } from "./dom.js";

export function shapes(picture) {
  const { step } = picture.state;
  return [
    h("g", {}, step?.balls.map((ball) => ballShape(picture, ball))),
    h("g", {}, step?.segments.map((segment) => segmentShape(picture, segment))),
    halo(picture, picture.hovered, "lp-hovered"),
    halo(picture, picture.state.selected, "lp-selected"),
  ];
}

export function ballRadii({ state, viewport }, ball) {
  return viewport.stretch.map((stretch, axis) => ball.radius * state.divisors[axis] * stretch);
}

// The place a share of the way from a segment's start to its end.
export function along({ pixels }, { start, end }, share) {
  return pixels[start].map((from, axis) => from + share * (pixels[end][axis] - from));
}

// With one neighbor lit, the shapes of the others fade.
export function emphasis({ state, hovered }, ...rows) {
  if (!state.step.lines.some((line) => line.row === hovered)) return "";
  return rows.includes(hovered) ? "lp-lit" : "lp-faded";
}

function ballShape(picture, ball) {
  const { state, pixels } = picture;
  return h("path", {
    class: `lp-ball lp-${ball.kind} ${ball.kind === "theirs" ? emphasis(picture, ball.row) : ""}`,
    d: state.setup.unit_balls[state.metric],
    transform: `translate(${pixels[ball.row]}) scale(${ballRadii(picture, ball)})`,
  });
}

// The true distance is solid. What the k-distance adds to it is dashed.
function segmentShape(picture, segment) {
  const [start, end, tip] = [0, 1, segment.stretch].map((share) => along(picture, segment, share));
  return h(
    "g",
    { class: `lp-segment lp-${segment.kind} ${emphasis(picture, segment.start, segment.end)}` },
    h("path", { d: `M${start}L${end}` }),
    segment.stretch > 1 && [
      h("path", { class: "lp-overrun", d: `M${end}L${tip}` }),
      h("circle", { cx: tip[0], cy: tip[1], r: 3 * picture.unit }),
    ],
  );
}

function halo({ pixels, unit }, row, kind) {
  return pixels[row] && h("circle", { class: kind, cx: pixels[row][0], cy: pixels[row][1], r: 8 * unit });
}
