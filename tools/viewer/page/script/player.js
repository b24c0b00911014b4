// The day, the view and the selection, and the controls that change them.

class Player {
  /**
   * @param {Game} game
   * @param {Frames} frames
   * @param {Line[]} lines
   */
  constructor(game, frames, lines) {
    this.game = game;
    this.lines = lines;
    const names = [BOARD, "1", "2"].filter((name) => name in frames.views);
    this.views = new Map(names.map((name) => [name, new View(frames.views[name], frames.texts)]));
    this.viewName = names[0];
    /** In days. Between two whole numbers, pieces are on their way. */
    this.time = 0;
    this.playing = false;
    this.lastFrame = 0;
    this.framePending = false;
    /** The ID of the object that is followed. */
    this.followed = "";
    /** What the panels were last filled for. */
    this.shown = "";
    this.scrubber = element("scrubber", HTMLInputElement);
    this.speed = element("speed", HTMLSelectElement);
    this.map = new MapCanvas(game, () => this.redraw(), (place) => this.choose(place));
    this.charts = new Charts(game, (day) => this.seek(day));
    this.viewButtons = new Map(names.map((name) => [name, this.viewButton(name)]));
    this.listen();
    this.show();
  }

  get day() {
    return Math.ceil(this.time);
  }

  get view() {
    return /** @type {View} */ (this.views.get(this.viewName));
  }

  /** @param {number} day */
  seek(day) {
    this.time = clamp(day, 0, this.game.days);
    this.show();
  }

  /** @param {number} days */
  step(days) {
    this.playing = false;
    this.seek(this.day + days);
  }

  /** @param {number} steps */
  hasten(steps) {
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + steps, 0, this.speed.length - 1);
  }

  /** Closes in on the followed object, if there is one. */
  zoomIn() {
    const row = this.view.find(this.followed);
    const corner = row === undefined ? undefined : cornerOf(this.view.number("at", row), this.game.width);
    this.map.zoomBy(1.5, corner?.map((edge) => edge + 0.5));
  }

  togglePlaying() {
    this.playing = !this.playing;
    this.lastFrame = performance.now();
    this.seek(this.playing && this.day === this.game.days ? 0 : this.day);
  }

  /** @param {string} name */
  look(name) {
    if (this.views.has(name)) this.viewName = name;
    this.show();
  }

  /**
   * Follows what is shown nearest to a place, since on a small map a silhouette overlaps its cell.
   * @param {number[]} place
   */
  choose([x, y]) {
    const { view } = this;
    /** @type {(cell: number) => number} */
    const distance = (cell) => {
      const [left, top] = cornerOf(cell, this.game.width);
      return Math.hypot(left + 0.5 - x, top + 0.5 - y);
    };
    const near = view.rows("at").map((row) => view.number("at", row)).filter((cell) => distance(cell) < 0.9);
    const [first] = this.objectsAt(near.sort((a, b) => distance(a) - distance(b))[0]);
    this.follow(first === undefined ? "" : view.text("id", first));
  }

  /** @param {string} id */
  follow(id) {
    this.followed = id;
    this.show();
  }

  /** @param {number} cell */
  objectsAt(cell) {
    const { view } = this;
    const rows = view.rows("at").filter((row) => view.number("at", row) === cell);
    return rows.sort((a, b) => prominence(view, b) - prominence(view, a));
  }

  /**
   * The followed object, and then all that share its cell.
   * @returns {Inspected[]}
   */
  selection() {
    const { view } = this;
    const first = view.find(this.followed);
    if (first === undefined) return [];
    return [first, ...this.objectsAt(view.number("at", first)).filter((row) => row !== first)].map((row) => {
      const owner = this.viewName === BOARD ? this.views.get(String(view.number("owner", row))) : undefined;
      const ownRow = owner?.find(view.text("id", row));
      return owner && ownRow !== undefined ? { view, row, owner, ownRow } : { view, row, owner: view, ownRow: row };
    });
  }

  /** Brings the panels up to date now, and the map at the next frame. */
  show() {
    const { day, game, viewName } = this;
    const state = [day, viewName, this.followed, this.playing].join();
    if (state !== this.shown) {
      this.shown = state;
      for (const view of this.views.values()) view.seek(day);
      for (const [name, button] of this.viewButtons) button.ariaPressed = String(name === viewName);
      this.scrubber.valueAsNumber = day;
      element("day", HTMLOutputElement).value = `Day ${day} of ${game.days}`;
      element("play", HTMLElement).textContent = this.playing ? "Pause" : "Play";
      this.charts.show(day);
      showInspector(this.selection(), game.width);
      showLog(this.lines.filter((line) => line.day <= day && [BOARD, String(line.seat)].includes(viewName)), day);
    }
    this.redraw();
  }

  redraw() {
    if (this.framePending) return;
    this.framePending = true;
    requestAnimationFrame((now) => {
      this.framePending = false;
      if (this.playing) this.advance(now);
      const { view } = this;
      const [first] = this.selection();
      this.map.draw({
        view,
        marking: this.viewName === BOARD ? [...this.views.values()] : [view],
        progress: 1 - (this.day - this.time),
        selected: first ? view.number("at", first.row) : 0,
        destination: first ? first.owner.number("destination", first.ownRow) : 0,
      });
    });
  }

  /** @param {number} now */
  advance(now) {
    // A tab that was out of sight goes on from where it was.
    const time = this.time + clamp((now - this.lastFrame) / 1000, 0, 0.25) * Number(this.speed.value);
    this.lastFrame = now;
    this.playing = time < this.game.days;
    this.seek(time);
  }

  /** @param {string} name */
  viewButton(name) {
    const button = html("button", "", name === BOARD ? "Whole board" : `${name} · ${this.game.bots[Number(name) - 1]}`);
    button.title = name === BOARD ? "All that there is (0)" : `What seat ${name} knows (${name})`;
    button.onclick = () => this.look(name);
    element("views", HTMLElement).append(button);
    return button;
  }

  listen() {
    /** A button's ID, its keys and its action. @type {[string, string[], (stride: number) => void][]} */
    const actions = [
      ["play", [" "], () => this.togglePlaying()],
      ["back", ["ArrowLeft"], (stride) => this.step(-stride)],
      ["forward", ["ArrowRight"], (stride) => this.step(stride)],
      ["zoom-in", ["+", "="], () => this.zoomIn()],
      ["zoom-out", ["-"], () => this.map.zoomBy(1 / 1.5)],
      ["zoom-fit", ["f", "F"], () => this.map.zoomBy(0)],
      ["", ["Home"], () => this.step(-Infinity)],
      ["", ["End"], () => this.step(Infinity)],
      ["", ["["], () => this.hasten(-1)],
      ["", ["]"], () => this.hasten(1)],
      ["", ["0"], () => this.look(BOARD)],
      ["", ["1"], () => this.look("1")],
      ["", ["2"], () => this.look("2")],
      ["", ["Escape"], () => this.follow("")],
    ];
    for (const [id, , act] of actions) if (id) element(id, HTMLElement).onclick = () => act(1);
    document.onkeydown = (event) => {
      const action = actions.find(([, keys]) => keys.includes(event.key));
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action[2](event.shiftKey ? 10 : 1);
    };
    this.scrubber.max = String(this.game.days);
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
  }
}

async function start() {
  /** @type {Game} */
  const game = await readBlock("game-data");
  const [first, second] = game.bots.map((bot, index) => html("bdi", `seat-${index + 1}`, bot));
  element("bots", HTMLElement).append(first, html("span", "quiet", " against "), second);
  element("result", HTMLElement).textContent = game.result;
  showLegend();
  new Player(game, await readBlock("frame-data"), await readBlock("log-data"));
}

start();
