// The charts, the inspector and the log.

const MOST_INSPECTED = 60;
const LINES_AT_A_TIME = 300;

class Charts {
  /**
   * @param {Game} game
   * @param {(day: number) => void} seek
   */
  constructor(game, seek) {
    /** @type {((day: number) => void)[]} */
    this.updates = [];
    for (const figure of ["cities", "pieces", "ops"]) this.add(game, figure, seek);
  }

  /**
   * @param {Game} game
   * @param {string} figure
   * @param {(day: number) => void} seek
   */
  add(game, figure, seek) {
    const series = game.charts.flatMap((chart, index) =>
      chart ? [{ values: chart[figure], seat: `seat-${index + 1}`, label: html("span", `seat-${index + 1}`) }] : [],
    );
    const most = series.flatMap(({ values }) => values).reduce((a, b) => Math.max(a, b), 1);
    const curves = series.map(({ values, seat }) => {
      const points = values.map((value, day) => `${day},${1 - value / most}`).join(" ");
      const area = svg("polygon", { points: `0,1 ${points} ${game.days},1` });
      return svg("g", { class: seat }, area, svg("polyline", { points }));
    });
    const cursor = svg("line", { y1: "0", y2: "1" });
    const plot = svg("svg", { viewBox: `0 0 ${game.days} 1`, preserveAspectRatio: "none" }, ...curves, cursor);
    plot.onclick = ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      seek(Math.round(((clientX - left) / width) * game.days));
    };
    const caption = html("figcaption", "", html("h2", "", figure), ...series.map(({ label }) => label));
    element("charts", HTMLElement).append(html("figure", figure, caption, plot));
    this.updates.push((day) => {
      cursor.setAttribute("transform", `translate(${day})`);
      for (const { values, label } of series) label.textContent = values[day].toLocaleString("en");
    });
  }

  /** @param {number} day */
  show(day) {
    for (const update of this.updates) update(day);
  }
}

/**
 * An object as it is shown, and as it is known to whoever named it and gave it orders.
 * @typedef {{view: View, row: number, owner: View, ownRow: number}} Inspected
 */

/**
 * @param {Inspected[]} objects
 * @param {number} width
 */
function showInspector(objects, width) {
  const parts = objects.slice(0, MOST_INSPECTED).map((object) => card(object, width));
  if (objects.length > MOST_INSPECTED) parts.push(html("p", "quiet", `and ${objects.length - MOST_INSPECTED} more`));
  if (!parts.length) parts.push(html("p", "quiet", "Click a piece or a city to follow it. Scroll to zoom, and drag to pan."));
  element("inspector", HTMLElement).replaceChildren(...parts);
}

/**
 * @param {Inspected} object
 * @param {number} width
 */
function card({ view, row, owner, ownRow }, width) {
  const kind = view.number("kind", row);
  const kindName = GLYPHS[kind - 1].name;
  /** @type {(column: string) => string} */
  const own = (column) => owner.text(column, ownRow);
  const numbers = [0, 1, 2, 3].flatMap((place) => {
    const [number, container] = [owner.number(`number${place}`, ownRow), own(`container${place}`)];
    return number ? [`${kindName} ${number}${container && ` of ${container}`}`] : [];
  });
  const destination = pointText(owner.number("destination", ownRow), width);
  const facts = {
    ID: view.text("id", row),
    kind: kindName + (view.number("hidden", row) ? ", hidden" : ""),
    location: pointText(view.number("at", row), width),
    aboard: view.text("aboard", row),
    hits: view.number("hits", row),
    fuel: view.number("fuel", row),
    building: GLYPHS[view.number("production", row) - 1]?.name,
    numbers: numbers.join("\n"),
    orders: own("orders") + (destination && ` to ${destination}`),
    classes: own("classes"),
    variables: own("variables"),
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  const title = html("h3", `seat-${view.number("owner", row)}`, glyphIcon(kind), own("name") || kindName);
  const list = known.flatMap(([name, value]) => [html("dt", "", name), html("dd", "", String(value))]);
  return html("article", "", title, html("dl", "", ...list));
}

/**
 * Shows the latest of the lines, of which there may be a great many.
 * @param {Line[]} lines
 * @param {number} day
 */
function showLog(lines, day, count = LINES_AT_A_TIME) {
  const items = lines.slice(-count).map((line) => {
    const text = html("span", line.error ? "error" : "", line.text);
    return html("li", line.day === day ? "today" : "", html("b", `seat-${line.seat}`, String(line.day)), text);
  });
  if (!items.length) items.push(html("li", "quiet", "Nothing printed so far."));
  const log = element("log", HTMLElement);
  if (lines.length > count) {
    const more = html("button", "", `${lines.length - count} earlier lines`);
    more.onclick = () => {
      const fromEnd = log.scrollHeight - log.scrollTop;
      showLog(lines, day, 2 * count);
      log.scrollTop = log.scrollHeight - fromEnd;
    };
    items.unshift(html("li", "today", more));
  }
  log.replaceChildren();
  for (const item of items) log.append(item);
  log.scrollTop = log.scrollHeight;
}
