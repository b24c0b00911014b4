// Cities, pieces, marks and the selection, drawn in units of one cell.

/** By owner: nobody, seat 1, seat 2. */
const COLOURS = ["#b9c2b3", "#ff9147", "#5cc8ff"];
const INK = "#08111a";
const HIGHLIGHT = "#fff3d1";

/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {View[]} marking The views whose marks are shown.
 * @property {number} progress How far pieces are from yesterday's place to today's, from 0 to 1.
 * @property {number} selected A cell, or 0.
 * @property {number} destination A cell that the selected piece is making for, or 0.
 */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {number} width
 */
function drawScene(pen, { view, marking, progress, selected, destination }, width) {
  const objects = view.rows("at").sort((a, b) => prominence(view, a) - prominence(view, b));
  const cities = new Set(objects.filter((row) => view.number("kind", row) === CITY).map((row) => view.number("at", row)));
  const drawn = new Map();
  for (const row of objects) {
    const [cell, kind] = [view.number("at", row), view.number("kind", row)];
    const from = progress < 1 ? view.before[row] || cell : cell;
    const sheltered = view.number("aboard", row) || (kind !== CITY && cities.has(cell));
    const moving = from !== cell && !view.number("aboard", row);
    if (moving || !sheltered) drawn.set(`${from} ${cell}`, { row, from, cell });
  }
  for (const { row, from, cell } of drawn.values()) {
    const [[x0, y0], [x1, y1]] = [cornerOf(from, width), cornerOf(cell, width)];
    drawObject(pen, view, row, x0 + (x1 - x0) * progress, y0 + (y1 - y0) * progress, x1 < x0);
  }
  if (progress === 1) drawCounts(pen, view, objects, width);
  for (const source of marking) drawMarks(pen, source, width);
  if (selected) drawSelection(pen, cornerOf(selected, width), cornerOf(destination || selected, width));
}

/**
 * Of the objects in a cell, the most prominent is drawn: a city, then the piece with most hits.
 * @param {View} view
 * @param {number} row
 */
function prominence(view, row) {
  if (view.number("kind", row) === CITY) return 1e6;
  return view.number("aboard", row) ? 0 : view.number("hits", row);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number} row
 * @param {number} x
 * @param {number} y
 * @param {boolean} westward
 */
function drawObject(pen, view, row, x, y, westward) {
  const [kind, colour] = [view.number("kind", row), COLOURS[view.number("owner", row)]];
  const { path } = GLYPHS[kind - 1];
  // On a small map, silhouettes overlap a little so as to stay recognisable.
  const size = clamp((19 * devicePixelRatio) / pen.getTransform().a, 0.92, 1.45) / 24;
  pen.save();
  pen.translate(x + 0.5, y + 0.5);
  pen.scale(westward ? -size : size, size);
  Object.assign(pen, { fillStyle: colour, strokeStyle: INK, lineWidth: 3.5, lineJoin: "round" });
  if (kind === CITY) {
    pen.beginPath();
    pen.roundRect(-11, -11, 22, 22, 5);
    pen.stroke();
    pen.fill();
    pen.scale(0.72, 0.72);
    pen.fillStyle = INK;
  }
  pen.translate(-12, -12);
  if (view.number("hidden", row)) pen.globalAlpha = 0.55;
  if (kind !== CITY) pen.stroke(path);
  pen.fill(path, "evenodd");
  pen.restore();
}

/**
 * Where one silhouette stands for several objects, says how many more, if there is room to.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number[]} objects
 * @param {number} width
 */
function drawCounts(pen, view, objects, width) {
  const pixel = devicePixelRatio / pen.getTransform().a;
  if (pixel > 1 / 15) return;
  /** @type {Map<number, number>} */
  const others = new Map();
  for (const cell of objects.map((row) => view.number("at", row))) others.set(cell, (others.get(cell) ?? -1) + 1);
  pen.save();
  pen.scale(pixel, pixel);
  Object.assign(pen, { font: "600 10px system-ui, sans-serif", fillStyle: HIGHLIGHT, strokeStyle: INK, lineWidth: 3 });
  Object.assign(pen, { textAlign: "center", lineJoin: "round" });
  for (const [cell, count] of others) {
    if (!count) continue;
    const [x, y] = cornerOf(cell, width).map((edge) => (edge + 1) / pixel);
    pen.strokeText(`+${count}`, x, y + 3);
    pen.fillText(`+${count}`, x, y + 3);
  }
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number} width
 */
function drawMarks(pen, view, width) {
  const pixel = devicePixelRatio / pen.getTransform().a;
  for (const row of view.rows("markAt")) {
    const [x, y] = cornerOf(view.number("markAt", row), width);
    const radius = 0.5 / pixel + 4;
    pen.save();
    pen.translate(x + 0.5, y + 0.5);
    pen.scale(pixel, pixel);
    pen.strokeStyle = pen.fillStyle = COLOURS[view.number("markSeat", row)];
    pen.lineWidth = 1.5;
    pen.beginPath();
    pen.arc(0, 0, radius, 0, 2 * Math.PI);
    pen.stroke();
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", strokeStyle: INK, lineWidth: 3, lineJoin: "round" });
    pen.strokeText(view.text("markText", row), radius + 4, 4);
    pen.fillText(view.text("markText", row), radius + 4, 4);
    pen.restore();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} place
 * @param {number[]} destination
 */
function drawSelection(pen, [x, y], [toX, toY]) {
  const pixel = devicePixelRatio / pen.getTransform().a;
  Object.assign(pen, { strokeStyle: HIGHLIGHT, lineWidth: 1.5 * pixel });
  pen.beginPath();
  pen.roundRect(x - 5 * pixel, y - 5 * pixel, 1 + 10 * pixel, 1 + 10 * pixel, 5 * pixel);
  pen.stroke();
  pen.setLineDash([4 * pixel, 4 * pixel]);
  pen.beginPath();
  pen.moveTo(x + 0.5, y + 0.5);
  pen.lineTo(toX + 0.5, toY + 0.5);
  pen.stroke();
}
