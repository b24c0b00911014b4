// Land, sea and fog, drawn in units of one cell.

/** Widths and colours of the bands around a coast, from the outermost in. @type {[number, string][]} */
const COAST = [[3.4, "#143650"], [1.9, "#18425f"], [0.9, "#215673"], [0.3, "#9aa47a"]];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Game} game
 */
function drawTerrain(pen, view, { width, height }) {
  /** @type {(x: number, y: number) => number} */
  const terrain = (x, y) => view.number("terrain", clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1) + 1);
  // Land runs on under the fog, so that no coast is drawn where none has been seen.
  /** @type {(x: number, y: number) => boolean} */
  const isLand = (x, y) =>
    terrain(x, y) ? terrain(x, y) === LAND : STEPS.some(([dx, dy]) => terrain(x + dx, y + dy) === LAND);
  const land = outline(isLand, width, height);

  pen.fillStyle = "#112d44";
  pen.fillRect(0, 0, width, height);
  pen.lineJoin = "round";
  for (const [band, colour] of COAST) {
    Object.assign(pen, { lineWidth: band, strokeStyle: colour });
    pen.stroke(land);
  }
  pen.fillStyle = "#47634a";
  pen.fill(land, "evenodd");
  pen.fillStyle = "#080e15";
  pen.fill(outline((x, y) => terrain(x, y) < SEA, width, height), "evenodd");
  drawGrid(pen, width, height);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} height
 */
function drawGrid(pen, width, height) {
  const pixel = 1 / pen.getTransform().a;
  const spacing = pixel < 1 / 24 ? 1 : 10;
  pen.fillStyle = "#ffffff0d";
  for (let x = spacing; x < width; x += spacing) pen.fillRect(x, 0, pixel, height);
  for (let y = spacing; y < height; y += spacing) pen.fillRect(0, y, width, pixel);
}

/** Clockwise from east. */
const STEPS = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/**
 * The rounded boundary of a set of cells. Cells that touch at a corner are joined, as for a step.
 * @param {(x: number, y: number) => boolean} test
 * @param {number} width
 * @param {number} height
 */
function outline(test, width, height) {
  /** @type {(x: number, y: number) => boolean} */
  const inside = (x, y) => x >= -1 && y >= -1 && x <= width && y <= height && test(x, y);
  const path = new Path2D();
  /** The cells whose top edge has been walked. @type {Set<string>} */
  const walked = new Set();
  for (let y = -1; y <= height; y++) {
    for (let x = -1; x <= width; x++) {
      if (inside(x, y) && !inside(x, y - 1) && !walked.has(`${x},${y}`)) {
        addLoop(path, walkAround(inside, x, y, walked));
      }
    }
  }
  return path;
}

/**
 * The middle of each edge on a walk that starts along the top of a cell and keeps the set on its right.
 * @param {(x: number, y: number) => boolean} inside
 * @param {number} startX
 * @param {number} startY
 * @param {Set<string>} walked
 */
function walkAround(inside, startX, startY, walked) {
  const middles = [];
  let [x, y, heading] = [startX, startY, 0];
  do {
    if (heading === 0) walked.add(`${x},${y}`);
    const [dx, dy] = STEPS[heading];
    middles.push([x + dx / 2, y + dy / 2]);
    [x, y] = [x + dx, y + dy];
    const aheadLeft = inside(x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2);
    const aheadRight = inside(x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2);
    heading = (heading + (aheadLeft ? 3 : aheadRight ? 0 : 1)) % 4;
  } while (x !== startX || y !== startY || heading !== 0);
  return middles;
}

/**
 * @param {Path2D} path
 * @param {number[][]} points
 */
function addLoop(path, points) {
  /** @type {(index: number) => [number, number]} */
  const middleAfter = (index) => {
    const [from, to] = [points[index], points[(index + 1) % points.length]];
    return [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  };
  path.moveTo(...middleAfter(points.length - 1));
  points.forEach(([x, y], index) => path.quadraticCurveTo(x, y, ...middleAfter(index)));
  path.closePath();
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
