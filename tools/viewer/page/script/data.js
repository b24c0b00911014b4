// What the page carries, and the state of the board on any day. No rule of the game is here.

/**
 * @typedef {object} Game
 * @property {string[]} bots
 * @property {string} result
 * @property {number} width
 * @property {number} height
 * @property {number} days
 * @property {(Record<string, number[]> | null)[]} charts By seat: each figure on each day.
 *
 * @typedef {object} Frames
 * @property {string[]} texts What the numbers in columns of text stand for.
 * @property {Record<string, Record<string, Change[]>>} views Each view's columns, by name.
 *
 * @typedef {[number[], number[]]} Change One day's gaps between rows, and what is added to each.
 * @typedef {{day: number, seat: number, text: string, error: boolean}} Line
 */

const SEA = 1;
const LAND = 2;
const BOARD = "board";

/**
 * Reads a block of the page, which is JSON or, if it is large, deflated JSON in base 64.
 * @template T
 * @param {string} id
 * @returns {Promise<T>}
 */
async function readBlock(id) {
  const block = element(id, HTMLScriptElement);
  if (block.type === "application/json") return JSON.parse(block.text);
  const bytes = Uint8Array.from(atob(block.text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** The whole board, or what one seat knows. Changes are differences, so they can be undone. */
class View {
  /**
   * @param {Record<string, Change[]>} changes
   * @param {string[]} texts
   */
  constructor(changes, texts) {
    this.changes = changes;
    this.texts = texts;
    this.day = -1;
    /** @type {Record<string, number[]>} */
    this.columns = Object.fromEntries(Object.keys(changes).map((name) => [name, []]));
    /** Where each object was the day before, or 0 if it was nowhere. @type {number[]} */
    this.before = [];
    /** Goes up whenever the known terrain changes. */
    this.terrainVersion = 0;
  }

  /** @param {number} day */
  seek(day) {
    if (day === this.day) return;
    while (this.day >= day) this.apply(this.day--, -1);
    while (this.day < day - 1) this.apply(++this.day, 1);
    this.before = this.columns.at.slice();
    this.apply(++this.day, 1);
  }

  /**
   * @param {number} day
   * @param {number} sign
   */
  apply(day, sign) {
    for (const [name, column] of Object.entries(this.columns)) {
      const [gaps, differences] = this.changes[name][day];
      let row = 0;
      gaps.forEach((gap, index) => {
        row += gap;
        while (column.length <= row) column.push(0);
        column[row] += sign * differences[index];
      });
    }
    this.terrainVersion += this.changes.terrain[day][0].length;
  }

  /**
   * @param {string} column
   * @param {number} row
   */
  number(column, row) {
    return this.columns[column][row] ?? 0;
  }

  /**
   * @param {string} column
   * @param {number} row
   */
  text(column, row) {
    return this.texts[this.number(column, row)];
  }

  /**
   * The rows in which a column is set.
   * @param {string} column
   */
  rows(column) {
    /** @type {number[]} */
    const rows = [];
    this.columns[column].forEach((value, row) => value && rows.push(row));
    return rows;
  }

  /** @param {string} id */
  find(id) {
    return this.rows("at").find((row) => this.text("id", row) === id);
  }
}

/**
 * Cells are numbered from 1 in reading order, and 0 is nowhere. Here the top left is 0, 0.
 * @param {number} cell
 * @param {number} width
 */
function cornerOf(cell, width) {
  return [(cell - 1) % width, Math.floor((cell - 1) / width)];
}

/**
 * A cell as a script writes it.
 * @param {number} cell
 * @param {number} width
 */
function pointText(cell, width) {
  const [x, y] = cornerOf(cell, width);
  return cell ? `(${x + 1},${y + 1})` : "";
}
