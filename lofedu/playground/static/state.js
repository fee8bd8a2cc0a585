// What to draw: Python's latest frame, with the user's unanswered wishes laid over it.

export function readState(model, pending) {
  const frame = model.get("_frame");
  const setup = model.get("_setup");
  const points = new Float64Array(bytesOf(frame.points).buffer);
  const settings = { ...frame.settings };
  let selected = frame.point?.row ?? null;
  for (const request of pending) {
    Object.assign(settings, request.settings);
    if (request.row >= points.length / 2) continue;
    if (request.action === "move") points.set(request.to, 2 * request.row);
    if ("row" in request) selected = request.row;
  }
  return {
    ...frame,
    ...model.get("_names"),
    setup,
    settings,
    metric: frame.settings.metric, // the one that the shapes were measured in
    selected,
    count: points.length / 2,
    at: (row) => [points[2 * row], points[2 * row + 1]],
    lof: new Float64Array(bytesOf(frame.lof).buffer),
    levels: bytesOf(frame.levels),
    flags: bytesOf(frame.flags),
    chart: model.get("_chart"),
    map: model.get("_map"),
    undos: model.get("_undos"),
    shows: (control) => setup.controls.includes(control),
  };
}

export function bytesOf(view) {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();
}

export function allRows(state) {
  return Array.from({ length: state.count }, (_, row) => row);
}

export function boxAround(points) {
  const columns = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min, Math.max].map((extreme) => columns.map((column) => extreme(...column)));
}
