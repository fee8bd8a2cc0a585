// Mouse, pen and touch: drag a point, pan the background, pinch or Ctrl+scroll to zoom.

const CLICK_PIXELS = 3;

function listenToPointer(app) {
  const { element } = app.plot;
  const fingers = new Map(); // where each pressed pointer is
  let drag = null;
  let bounds; // measuring forces a layout, so a drag measures once

  const place = ({ clientX, clientY }) => {
    if (!fingers.size) bounds = element.getBoundingClientRect();
    return [clientX - bounds.left, clientY - bounds.top];
  };
  const rowAt = (event) =>
    app.plot.rowAt(place(event), event.pointerType === "touch" ? 24 : 13, app.state.selected);

  element.onpointerdown = (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    const row = fingers.size === 1 ? rowAt(event) : null;
    drag = row === null ? null : startDrag(app, row, place(event));
  };
  const onMove = (event) => {
    const [from, to] = [fingers.get(event.pointerId), place(event)];
    if (!from) return app.hover(rowAt(event));
    fingers.set(event.pointerId, to);
    if (drag) return drag(to, event.shiftKey);
    const other = [...fingers.values()].find((finger) => finger !== to);
    if (other) app.viewport.zoomBy(gapBetween(to, other) / gapBetween(from, other), other);
    else app.viewport.pan(to[0] - from[0], to[1] - from[1]);
    app.redraw();
  };
  // A raw update comes at once, while a pointermove waits for the next frame.
  element.addEventListener(
    "onpointerrawupdate" in element ? "pointerrawupdate" : "pointermove",
    onMove,
  );
  element.onlostpointercapture = (event) => {
    fingers.delete(event.pointerId);
    drag = null;
    app.isDragging = false;
    app.redraw();
  };
  element.onpointerleave = () => app.hover(null);
  element.ondblclick = (event) => rowAt(event) === null && app.add(place(event));
  element.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain scroll belongs to the notebook
    event.preventDefault();
    app.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 120), place(event));
  };
  // Or the notebook would take the focus, and a drag with Shift would select cells.
  app.root.onmousedown = (event) => event.stopPropagation();
  element.onmousedown = (event) => {
    event.preventDefault();
    element.focus({ preventScroll: true, focusVisible: false });
  };
}

function startDrag(app, row, pressed) {
  const { viewport } = app;
  const start = app.plot.pixels[row];
  const gesture = app.connection.newId();
  app.select(row);
  return (pointer, snaps) => {
    app.isDragging ||= gapBetween(pointer, pressed) > CLICK_PIXELS;
    if (!app.isDragging) return;
    const inside = [viewport.width, viewport.height].map((side, axis) =>
      Math.max(4, Math.min(start[axis] + pointer[axis] - pressed[axis], side - 4)),
    );
    app.move(row, viewport.snap(viewport.toData(inside), snaps ? GRID_PIXELS : 0.3), gesture);
  };
}

function gapBetween([x, y], [a, b]) {
  return Math.hypot(x - a, y - b) || 1;
}
