// What to draw: Python's latest frame, with the user's unanswered wishes laid over it.

function readState(parts, pending) {
  const { frame, setup } = parts;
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
    ...parts,
    ...frame,
    ...parts.names,
    settings,
    selected,
    count: points.length / 2,
    at: (row) => [points[2 * row], points[2 * row + 1]],
    lof: new Float64Array(bytesOf(frame.lof).buffer),
    scores: new Map(frame.scores),
    levels: bytesOf(frame.levels),
    flags: bytesOf(frame.flags),
    shows: (control) => setup.controls.includes(control),
  };
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function allRows(state) {
  return Array.from({ length: state.count }, (_, row) => row);
}

function boxAround(points) {
  const columns = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min, Math.max].map((extreme) => columns.map((column) => extreme(...column)));
}
