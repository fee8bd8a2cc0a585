// Everything the pointer can do, from the keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const HELP = [
  ["Drag, or arrow keys", "move a point; with Shift, snap to the grid or stride"],
  ["N, P, Esc", "select the next point, the previous one, or none"],
  ["1 to 6", "go to a step", "steps"],
  ["Double-click, or A", "add a point", "edit"],
  ["Delete", "delete the selected point", "edit"],
  ["Z", "undo", "edit"],
  ["Drag the background", "pan; so do the arrow keys while no point is selected"],
  ["Ctrl+scroll, +, −", "zoom"],
  ["F, 0", "zoom to the selected point, or show all points"],
];

function listenToKeyboard(app) {
  // To a notebook, plain keys are commands: 1 would turn this cell into a heading.
  app.root.onkeydown = (event) => {
    const runsCell = event.key === "Enter" && event.shiftKey;
    if (!event.ctrlKey && !event.metaKey && !runsCell) event.stopPropagation();
  };
  let gesture; // a key that is held down is one step of undo
  app.plot.element.onkeydown = (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    if (!event.repeat) gesture = app.connection.newId();
    const action = ARROWS[key]
      ? () => nudge(app, ARROWS[key], event.shiftKey, gesture)
      : keyActions(app)[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
}

function keyActions(app) {
  const edits = {
    a: () => app.add(),
    Delete: () => app.ask("delete"),
    Backspace: () => app.ask("delete"),
    z: () => app.ask("undo"),
  };
  const steps = Object.keys(app.state.setup.steps).map((step, at) => [at + 1, () => app.set({ step })]);
  return {
    n: () => app.selectNext(1),
    p: () => app.selectNext(-1),
    Escape: () => app.select(null),
    "+": () => app.zoom(1.4),
    "=": () => app.zoom(1.4),
    "-": () => app.zoom(1 / 1.4),
    0: () => app.fit(),
    f: () => app.closeIn(),
    ...(app.state.shows("edit") && edits),
    ...(app.state.shows("steps") && Object.fromEntries(steps)),
  };
}

function nudge(app, direction, strides, gesture) {
  const { state, viewport } = app;
  if (state.selected === null) {
    viewport.pan(-30 * direction[0], 30 * direction[1]);
    return app.redraw();
  }
  const steps = viewport.roundSteps(strides ? 30 : 3);
  const to = state
    .at(state.selected)
    .map((x, axis) => (direction[axis] ? tidy(x + direction[axis] * steps[axis]) : x));
  viewport.reveal(to);
  app.move(state.selected, to, gesture);
}
