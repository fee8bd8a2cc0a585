// Everything the pointer can do, from the keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const HELP = [
  ["Drag, or arrow keys", "move a point; with Shift, snap to the grid or take larger steps"],
  ["N, P", "select the next point, or the previous one"],
  ["Esc", "close this help, or select no point"],
  ["1 to 6", "go to a step", "steps"],
  ["Double-click, or A", "add a point", "edit"],
  ["Delete", "delete the selected point", "edit"],
  ["Z", "undo", "edit"],
  ["Drag the background", "move the view; so do the arrow keys while no point is selected"],
  ["Ctrl+scroll, +, −", "zoom"],
  ["F, 0", "zoom to the selected point, or show all points"],
];

// To a notebook, plain keys are commands: A would insert a cell. So while the focus is anywhere
// in the Playground, keys are caught at the window, before the notebook hears them.
function listenToKeyboard(app, signal) {
  let gesture; // a key that is held down is one step of undo
  const onKey = (event) => {
    const path = event.composedPath();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (!path.includes(app.root) || belongsToPage(event, key)) return;
    event.stopPropagation();
    if ((event.ctrlKey || event.metaKey) && key !== "z") return;
    if (ARROWS[key] && path[0].matches("input, select, textarea")) return;
    if (!event.repeat) gesture = app.connection.newId();
    const action = ARROWS[key]
      ? () => nudge(app, ARROWS[key], event.shiftKey, gesture)
      : keyActions(app)[key];
    const wouldSearchMenu = path[0].matches("select") && /^\S$/.test(key);
    if (action || wouldSearchMenu) event.preventDefault();
    action?.();
  };
  window.addEventListener("keydown", onKey, { capture: true, signal });
}

// Such as Shift+Enter, which runs the cell, and Ctrl+S, which saves.
function belongsToPage({ ctrlKey, metaKey, altKey, shiftKey }, key) {
  if (ctrlKey || metaKey) return !["a", "c", "z"].includes(key);
  return altKey || (shiftKey && key === "Enter");
}

function keyActions(app) {
  const edits = {
    a: () => app.add(),
    Delete: () => app.ask("delete"),
    Backspace: () => app.ask("delete"),
    z: () => app.ask("undo"),
  };
  const steps = Object.keys(app.state.setup.steps).map((step, at) => [
    at + 1,
    () => app.set({ step }),
  ]);
  return {
    n: () => app.selectNext(1),
    p: () => app.selectNext(-1),
    Escape: () => (app.sheet ? app.toggleSheet(app.sheet) : app.select(null)),
    "?": () => app.toggleSheet("help"),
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
