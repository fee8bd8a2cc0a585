// The Playground on the page. It draws what Python sends and tells Python what the user does.

import { kChart } from "./chart.js";
import { Connection } from "./connection.js";
import { legend, settingsBar, sheet, toolBar, zoomBar } from "./controls.js";
import { h, patch } from "./dom.js";
import { listenToKeyboard } from "./keyboard.js";
import { scoreCard, stepBar, stepCard } from "./panel.js";
import { Plot } from "./plot.js";
import { listenToPointer } from "./pointer.js";
import { allRows, boxAround, readState } from "./state.js";
import { Viewport } from "./viewport.js";

const ECHO_MS = 30;
const REST_MS = 90;
const MOST_FOR_LIVE_EXTRAS = 500; // with more points, the chart and map wait for the end of the drag
const STALLED =
  "Waiting for Python: the kernel is busy or has stopped. If it has stopped, run this cell again.";

class App {
  viewport = new Viewport();
  hovered = null;
  sheet = null;
  isDragging = false;
  invites = true; // until the first move
  #parts = {};
  #state;
  #framing;
  #mappedBox;
  #nextFrame;
  #echoTimer;
  #restTimer;

  constructor(model, element) {
    this.model = model;
    this.connection = new Connection(model, () => this.#echo());
    patch(element, skeleton(model.get("_setup")));
    this.root = element.firstChild;
    this.plot = new Plot(this.#part("plot"));
    listenToPointer(this);
    listenToKeyboard(this);
    this.#refresh();
  }

  get state() {
    return (this.#state ??= readState(this.model, this.connection.pending));
  }

  start() {
    const onAnswer = () => this.connection.answered(this.model.get("_answered"));
    this.model.on("change:_answered", onAnswer);
    for (const name of ["_answered", "_names", "_frame", "_framing", "_notice"]) {
      this.model.on(`change:${name}`, () => this.#refresh());
    }
    const size = new ResizeObserver(() => this.#resize());
    size.observe(this.plot.element);
    const theme = new MutationObserver(() => this.#followTheme());
    theme.observe(document.body, { attributes: true });
    return () => {
      [size, theme].forEach((observer) => observer.disconnect());
      this.connection.close();
      clearTimeout(this.#restTimer);
      cancelAnimationFrame(this.#nextFrame);
    };
  }

  ask(action, details) {
    this.connection.request(action, details);
  }

  set(settings, gesture) {
    this.ask("set", { settings, gesture });
  }

  move(row, to, gesture) {
    this.invites = false;
    this.hovered = null;
    this.ask("move", { row, to, gesture });
  }

  add(pixel = [this.viewport.width / 2, this.viewport.height / 2]) {
    if (!this.state.shows("edit")) return;
    this.ask("add", { at: this.viewport.snap(this.viewport.toData(pixel), 3) });
  }

  select(row) {
    if (row !== this.state.selected) this.ask("select", { row });
  }

  selectNext(direction) {
    const { selected, count, at } = this.state;
    const row = selected === null ? 0 : (selected + direction + count) % count;
    this.viewport.reveal(at(row));
    this.select(row);
  }

  hover(row) {
    if (row === this.hovered) return;
    this.hovered = row;
    this.redraw();
  }

  zoom(factor, around) {
    this.viewport.zoomBy(factor, around);
    this.redraw();
  }

  fit() {
    this.viewport.fit(boxAround(allRows(this.state).map(this.state.at)));
    this.redraw();
  }

  closeIn() {
    if (this.state.point) this.viewport.fit(this.state.point.surroundings);
    this.redraw();
  }

  toggleSheet(name) {
    this.sheet = this.sheet === name ? null : name;
    if (this.sheet === "code") this.ask("code");
    if (!this.sheet) this.plot.element.focus({ preventScroll: true });
    this.redraw();
  }

  toggleFullScreen() {
    document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
  }

  redraw() {
    this.#nextFrame ??= requestAnimationFrame(() => this.#draw());
  }

  #refresh() {
    this.#state = undefined;
    this.redraw();
  }

  // During a drag, Python's answer usually brings the next frame. One drawn before it delays it.
  #echo() {
    if (!this.isDragging) return this.#refresh();
    this.#state = undefined;
    this.#echoTimer ??= setTimeout(() => this.redraw(), ECHO_MS);
  }

  #part(name) {
    return (this.#parts[name] ??= this.root.querySelector(`.lp-${name}`));
  }

  #resize() {
    const { clientWidth, clientHeight } = this.plot.element;
    this.#followTheme();
    this.viewport.resize(
      clientWidth,
      clientHeight,
      Math.min(48 * this.plot.pen.unit, clientHeight / 9),
    );
  }

  // Light text around the widget means a dark page.
  #followTheme() {
    const [red, green, blue] = getComputedStyle(this.root.parentNode).color.match(/[\d.]+/g) ?? [];
    this.root.classList.toggle("lp-dark", +red + +green + +blue > 384);
    this.plot.pen.readStyle();
    this.redraw();
  }

  #draw() {
    clearTimeout(this.#echoTimer);
    this.#nextFrame = this.#echoTimer = undefined;
    if (!this.viewport.width) return;
    this.#frame();
    this.plot.draw(this);
    this.plot.element.style.cursor = this.isDragging
      ? "grabbing"
      : this.hovered === null
        ? ""
        : "grab";
    patch(this.#part("summary"), scoreCard(this));
    patch(this.#part("step"), stepCard(this));
    patch(this.#part("chart"), kChart(this));
    patch(this.#part("legend"), legend(this.state));
    if (!this.isDragging) this.#drawControls();
    patch(this.#part("notice"), this.connection.isStalled ? STALLED : this.model.get("_notice"));
    const isBusy = String(Boolean(this.isDragging || !this.connection.isIdle || this.#extra()));
    if (this.root.ariaBusy !== isBusy) this.root.ariaBusy = isBusy;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#atRest(), REST_MS);
  }

  #drawControls() {
    patch(this.#part("settings"), settingsBar(this));
    patch(this.#part("lesson"), this.state.caption);
    patch(this.#part("steps"), stepBar(this));
    patch(this.#part("zoom"), zoomBar(this));
    patch(this.#part("tools"), toolBar(this));
    patch(this.#part("sheet"), sheet(this));
  }

  // Scaling changes with every move. The axes follow it only after the drag.
  #frame() {
    const { divisors, selected, at } = this.state;
    const isRescaled = !this.isDragging && this.viewport.rescale(divisors);
    if (isRescaled && selected !== null) this.viewport.reveal(at(selected));
    const { box, count } = this.model.get("_framing");
    if (count !== this.#framing) this.viewport.fit(box);
    this.#framing = count;
  }

  // The chart and the map cost more than a move, so they wait until the pointer rests.
  #atRest() {
    if (this.isDragging && this.state.count > MOST_FOR_LIVE_EXTRAS) return;
    const extra = this.connection.isIdle && this.#extra();
    if (!extra) return;
    if (extra[0] === "map") this.#mappedBox = String(this.viewport.box);
    this.ask(...extra);
  }

  #extra() {
    const { shows, point, chart, map, settings } = this.state;
    const { box, width, height } = this.viewport;
    if (settings.show_map && (map.is_stale || String(box) !== this.#mappedBox)) {
      return ["map", { box, aspect: width / height }];
    }
    return shows("chart") && point && chart.is_stale && ["chart"];
  }
}

function skeleton({ height }) {
  const part = (name, attributes, ...children) =>
    h("div", { class: `lp-${name}`, ...attributes }, children);
  const about = "Plot of the points. Arrow keys move the selected one; N and P select another.";
  return h(
    "div",
    {
      class: "lofedu-playground mathjax_ignore",
      style: `--height: ${height}px`,
    },
    part("settings"),
    part("lesson"),
    part("steps", { role: "group", "aria-label": "Steps" }),
    part(
      "body",
      {},
      part(
        "stage",
        {},
        part("plot", { tabindex: 0, role: "application", "aria-label": about }),
        part("zoom"),
        part("notice", { role: "alert" }),
      ),
      part("panel", {}, part("summary", { "aria-live": "polite" }), part("step"), part("chart")),
      part("footer", {}, part("legend"), part("tools")),
      part("sheet"),
    ),
  );
}

export default { render: ({ model, el }) => new App(model, el).start() };
