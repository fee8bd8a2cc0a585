// The Playground on the page. It draws what Python sends and tells Python what the user does.
// The files of this folder are joined into one module, so they share one scope.

// `parts` is Python's first message, and `send` takes a request to it. Give each later message to
// `receive` of the result. `waiting` shows while an answer is long overdue.
export function mount(element, parts, send, waiting = "Waiting for Python…") {
  return new App(element, parts, send, waiting);
}

const ECHO_MS = 30;
const DETAILS_MS = 100;
const REST_MS = 90;
const MOST_FOR_LIVE_EXTRAS = 500; // with more points, the chart and map wait for the end of the drag

class App {
  viewport = new Viewport();
  hovered = null;
  sheet = null;
  unfolded = null; // the caption that was asked for; another could give away a class vote
  isDragging = false;
  invites = true; // until the first move
  #elements = {};
  #state;
  #framing;
  #mappedBox;
  #nextFrame;
  #echoTimer;
  #restTimer;
  #detailedAt = 0;
  #detailsAreOld = false;
  #life = new AbortController();

  constructor(element, parts, send, waiting) {
    this.waiting = waiting;
    this.parts = { ...parts };
    this.connection = new Connection(send, () => this.#echo());
    patch(element, skeleton(parts.setup));
    this.root = element.firstChild;
    this.plot = new Plot(this.#element("plot"));
    listenToPointer(this);
    listenToKeyboard(this, this.#life.signal);
    this.#observe();
    this.#refresh();
  }

  get state() {
    return (this.#state ??= readState(this.parts, this.connection.pending));
  }

  receive({ answered, ...parts }) {
    Object.assign(this.parts, parts);
    if (parts.names) this.hovered = null; // its row may now be another point
    if (answered) this.connection.answered(answered);
    this.#refresh();
  }

  close() {
    this.#life.abort();
    this.connection.stopTimer();
    clearTimeout(this.#restTimer);
    cancelAnimationFrame(this.#nextFrame);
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

  // With no pixel given, Python finds a free place near the middle.
  add(pixel) {
    const { viewport, state } = this;
    if (!state.shows("edit")) return;
    if (pixel) return this.ask("add", { at: viewport.snap(viewport.toData(pixel), 3) });
    const middle = viewport.toData([viewport.width / 2, viewport.height / 2]);
    this.ask("add", { at: viewport.snap(middle, 24), spacing: viewport.roundSteps(24) });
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
    const { targets, at } = this.state;
    const discs = targets.flatMap(({ center, radius }) =>
      [-radius, radius].map((reach) => center.map((x) => x + reach)),
    );
    this.viewport.fit(boxAround([...allRows(this.state).map(at), ...discs]));
    this.redraw();
  }

  closeIn() {
    if (this.state.point) this.viewport.fit(this.state.point.surroundings);
    this.redraw();
  }

  toggleSheet(name) {
    this.sheet = this.sheet === name ? null : name;
    if (this.sheet) this.plot.element.scrollIntoView({ block: "nearest" });
    else this.plot.element.focus({ preventScroll: true });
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

  #element(name) {
    return (this.#elements[name] ??= this.root.querySelector(`.lp-${name}`));
  }

  #observe() {
    const size = new ResizeObserver(() => this.#resize());
    size.observe(this.plot.element);
    const theme = new MutationObserver(() => this.#followTheme());
    theme.observe(document.documentElement, { attributes: true });
    theme.observe(document.body, { attributes: true });
    const { signal } = this.#life;
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.addEventListener("change", () => this.#followTheme(), { signal });
    signal.onabort = () => [size, theme].forEach((observer) => observer.disconnect());
  }

  #resize() {
    const { clientWidth, clientHeight } = this.plot.element;
    this.#followTheme();
    this.#arrange();
    this.viewport.resize(
      clientWidth,
      clientHeight,
      Math.min(42 * this.plot.pen.unit, clientHeight / 9),
    );
  }

  // In one column, the settings and tools follow the formula. CSS could show them there, but the
  // Tab key would not follow.
  #arrange() {
    const [panel, settings, footer] = ["panel", "settings", "footer"].map(this.#element, this);
    const isOneColumn = getComputedStyle(panel).display === "contents";
    if (isOneColumn === panel.contains(footer)) return;
    const focused = this.root.querySelector(":focus");
    if (isOneColumn) {
      this.#element("formula").after(settings, footer);
    } else {
      this.root.prepend(settings);
      panel.after(footer);
    }
    focused?.focus({ preventScroll: true });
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
    patch(this.#element("summary"), scoreCard(this));
    patch(this.#element("formula"), formulaCard(this));
    // Laying out the table costs more than all the rest, and nobody reads it 60 times a second.
    this.#detailsAreOld = this.isDragging && performance.now() - this.#detailedAt < DETAILS_MS;
    if (!this.#detailsAreOld) this.#drawDetails();
    if (!this.isDragging) this.#drawControls();
    patch(this.#element("notice"), this.connection.isStalled ? this.waiting : this.parts.notice);
    const isBusy = String(Boolean(this.isDragging || !this.connection.isIdle || this.#extra()));
    if (this.root.ariaBusy !== isBusy) this.root.ariaBusy = isBusy;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#atRest(), REST_MS);
  }

  #drawDetails() {
    this.#detailedAt = performance.now();
    patch(this.#element("details"), stepDetails(this));
    patch(this.#element("chart"), kChart(this));
    patch(this.#element("legend"), legend(this.state));
  }

  #drawControls() {
    const { shows, settings } = this.state;
    this.root.classList.toggle("lp-plain", !settings.step && !shows("steps") && !shows("chart"));
    patch(this.#element("settings"), settingsBar(this));
    patch(this.#element("about"), about(this));
    patch(this.#element("steps"), stepBar(this));
    patch(this.#element("tools"), toolBar(this));
    patch(this.#element("sheet"), sheet(this));
  }

  // Scaling changes with every move. The axes follow it only after the drag.
  #frame() {
    const { divisors, selected, at } = this.state;
    const isRescaled = !this.isDragging && this.viewport.rescale(divisors);
    if (isRescaled && selected !== null) this.viewport.reveal(at(selected));
    const { box, count } = this.parts.framing;
    if (count !== this.#framing?.count) this.viewport.fit(box);
    else if (!this.isDragging && String(box) !== String(this.#framing.box))
      this.viewport.widen(box);
    this.#framing = { box, count };
  }

  // The chart and the map cost more than a move, so they wait until the pointer rests.
  #atRest() {
    if (this.#detailsAreOld) this.#drawDetails();
    if (this.isDragging && this.state.count > MOST_FOR_LIVE_EXTRAS) return;
    const extra = this.connection.isIdle && this.#extra();
    if (!extra) return;
    if (extra[0] === "map") this.#mappedBox = String(this.viewport.box);
    this.ask(...extra);
  }

  #extra() {
    const { shows, point, stale, settings } = this.state;
    const { box, width, height } = this.viewport;
    if (this.sheet === "code" && stale.includes("code")) return ["code"];
    if (settings.show_map && (stale.includes("map") || String(box) !== this.#mappedBox)) {
      return ["map", { box, aspect: width / height }];
    }
    return shows("chart") && point && stale.includes("chart") && ["chart"];
  }
}

function skeleton({ height }) {
  const part = (name, attributes, ...children) =>
    h("div", { class: `lp-${name}`, ...attributes }, children);
  const label = "Plot of the points. Arrow keys move the selected one; N and P select another.";
  return h(
    "div",
    {
      class: "lofedu-playground mathjax_ignore",
      tabindex: -1, // a click anywhere keeps the focus, and so the keys, in here
      style: `--height: ${height}px`,
    },
    part("settings"),
    part("steps", { role: "group", "aria-label": "Steps" }),
    part(
      "body",
      {},
      part(
        "stage",
        {},
        part("plot", { tabindex: 0, role: "application", "aria-label": label }),
        part("sheet"),
        part("notice", { role: "alert" }),
      ),
      part(
        "panel",
        {},
        part("summary", { "aria-live": "polite" }),
        part("formula"),
        part("details", { tabindex: -1 }),
        part("chart"),
      ),
      part("footer", {}, part("legend"), part("tools"), part("about")),
    ),
  );
}
