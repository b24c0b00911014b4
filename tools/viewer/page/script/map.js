// The canvas, with its zooming, panning and clicks.

const LARGEST_CELL = 64;

class MapCanvas {
  /**
   * @param {Game} game
   * @param {() => void} redraw
   * @param {(place: number[]) => void} choose
   */
  constructor(game, redraw, choose) {
    this.game = game;
    this.redraw = redraw;
    this.canvas = element("map", HTMLCanvasElement);
    /** The terrain is dear to draw, so it is kept until the view or the camera changes. */
    this.backdrop = document.createElement("canvas");
    /** @type {unknown[]} */
    this.backdropKey = [];
    this.zoom = 1;
    this.centre = [game.width / 2, game.height / 2];
    this.listen(choose);
    new ResizeObserver(redraw).observe(this.canvas);
  }

  /** The size of a cell and the place of the map's corner, in the page's pixels. */
  camera() {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.game;
    const fitting = Math.min(clientWidth / width, clientHeight / height);
    this.zoom = clamp(this.zoom, 1, Math.max(1, LARGEST_CELL / fitting));
    const cell = fitting * this.zoom;
    /** @type {(centre: number, cells: number, pixels: number) => number} */
    const within = (centre, cells, pixels) => {
      const half = Math.min(cells, pixels / cell) / 2;
      return clamp(centre, half, cells - half);
    };
    this.centre = [within(this.centre[0], width, clientWidth), within(this.centre[1], height, clientHeight)];
    return { cell, left: clientWidth / 2 - this.centre[0] * cell, top: clientHeight / 2 - this.centre[1] * cell };
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { view } = scene;
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || !clientHeight) return;
    const key = [view, view.terrainVersion, clientWidth, clientHeight, devicePixelRatio, ...Object.values(this.camera())];
    if (key.some((part, index) => part !== this.backdropKey[index])) {
      drawTerrain(this.cleanPen(this.backdrop), view, this.game);
      this.backdropKey = key;
    }
    const pen = this.cleanPen(this.canvas);
    pen.save();
    pen.resetTransform();
    pen.drawImage(this.backdrop, 0, 0);
    pen.restore();
    drawScene(pen, scene, this.game.width);
  }

  /**
   * Clears a canvas, and gives a pen that draws in cells and stays on the map.
   * @param {HTMLCanvasElement} canvas
   */
  cleanPen(canvas) {
    canvas.width = Math.ceil(this.canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.ceil(this.canvas.clientHeight * devicePixelRatio);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const { cell, left, top } = this.camera();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(cell, 0, 0, cell, left, top);
    pen.rect(0, 0, this.game.width, this.game.height);
    pen.clip();
    return pen;
  }

  /**
   * @param {number} factor
   * @param {number[]} fixed The place on the map that stays where it is.
   */
  zoomBy(factor, fixed = this.centre) {
    const [centre, before] = [this.centre, this.camera().cell];
    this.zoom *= factor;
    const shrink = before / this.camera().cell;
    this.centre = centre.map((middle, axis) => fixed[axis] + (middle - fixed[axis]) * shrink);
    this.redraw();
  }

  /** @param {MouseEvent} event */
  placeOf({ offsetX, offsetY }) {
    const { cell, left, top } = this.camera();
    return [(offsetX - left) / cell, (offsetY - top) / cell];
  }

  /** @param {MouseEvent} event */
  cellOf(event) {
    const [x, y] = this.placeOf(event).map(Math.floor);
    const { width, height } = this.game;
    return x >= 0 && y >= 0 && x < width && y < height ? y * width + x + 1 : 0;
  }

  /** @param {(place: number[]) => void} choose */
  listen(choose) {
    const pointer = element("pointer", HTMLOutputElement);
    let dragged = 0;
    this.canvas.onpointerdown = () => (dragged = 0);
    this.canvas.onpointerleave = () => (pointer.value = "");
    this.canvas.onclick = (event) => dragged < 5 && choose(this.placeOf(event));
    this.canvas.onpointermove = (event) => {
      pointer.value = pointText(this.cellOf(event), this.game.width);
      if (!event.buttons) return;
      const { cell } = this.camera();
      dragged += Math.hypot(event.movementX, event.movementY);
      this.centre = [this.centre[0] - event.movementX / cell, this.centre[1] - event.movementY / cell];
      this.redraw();
    };
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY / 400), this.placeOf(event));
    };
  }
}
