// The recurrence matrix on a canvas, panned and zoomed like a map. It fetches only the tiles in view.
import { h } from "../lib/dom.js";
import { color } from "../lib/theme.js";

const PIXELS = 720;
const STRIP = 10;
const FEWEST_IN_VIEW = 8;
const MOST_TILES_KEPT = 120;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export class RecurrenceMap {
  canvas = h("canvas", {
    width: PIXELS + STRIP,
    height: PIXELS + STRIP,
    tabindex: 0,
    role: "application",
    "aria-label": "Recurrence plot",
  });
  #tiles = new Map();
  #frame = null;
  #chosen = null;

  /** `fetchTile({step, row, column})` gives a tile, and `choose({row, column})` is told of each chosen cell. */
  constructor(outline, colorOf, fetchTile, choose) {
    Object.assign(this, { outline, colorOf, fetchTile, choose });
    this.#listen();
    this.zoom(Infinity);
  }

  /** Multiplies the number of utterances in view, around a point given in shares of the plot's side. */
  zoom(factor, [down, across] = [0.5, 0.5]) {
    const { top = 0, left = 0, span: before = 1 } = this.view ?? {};
    const span = Math.min(this.outline.utterances, Math.max(FEWEST_IN_VIEW, before * factor));
    this.#show(top + down * (before - span), left + across * (before - span), span);
  }

  /** For when the theme's colours have changed. */
  repaint() {
    this.#tiles.clear();
    this.#redraw();
  }

  #show(top, left, span = this.view.span) {
    const last = this.outline.utterances - span;
    this.view = { top: clamp(top, 0, last), left: clamp(left, 0, last), span };
    this.#redraw();
  }

  #listen() {
    let grip = null;
    const on = (type, listener) => this.canvas.addEventListener(type, listener, { passive: false });
    on("wheel", (event) => {
      event.preventDefault();
      this.zoom(1.003 ** event.deltaY, this.#pointOf(event));
    });
    on("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      grip = { point: this.#pointOf(event), ...this.view, dragged: false };
    });
    on("pointermove", (event) => {
      if (!grip) return;
      const [down, across] = this.#pointOf(event).map((share, axis) => grip.point[axis] - share);
      grip.dragged ||= Math.hypot(down, across) > 0.01;
      if (grip.dragged) this.#show(grip.top + down * grip.span, grip.left + across * grip.span);
    });
    on("pointerup", (event) => {
      const [[down, across], { top, left, span }] = [this.#pointOf(event), this.view];
      if (grip && !grip.dragged) this.#select(top + down * span, left + across * span);
    });
    on("lostpointercapture", () => (grip = null));
    on("keydown", (event) => {
      if (!MOVES[event.key]) return;
      event.preventDefault();
      const [down, across] = MOVES[event.key];
      const { row, column } = this.#chosen ?? { row: this.view.top, column: this.view.left };
      this.#select(row + down, column + across);
    });
  }

  #pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return [event.clientY - box.top, event.clientX - box.left].map(
      (offset) => ((offset * this.canvas.width) / box.width - STRIP) / PIXELS,
    );
  }

  #select(...place) {
    const [row, column] = place.map((index) => clamp(Math.floor(index), 0, this.outline.utterances - 1));
    const { top, left, span } = this.view;
    this.#chosen = { row, column };
    this.#show(clamp(top, row + 1 - span, row), clamp(left, column + 1 - span, column));
    this.choose(this.#chosen);
  }

  #redraw() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#draw();
    });
  }

  #draw() {
    const context = this.canvas.getContext("2d");
    const { top, left, span } = this.view;
    const stepFor = (utterances, cells) => 2 ** Math.max(0, Math.ceil(Math.log2(utterances / cells)));
    context.imageSmoothingEnabled = false;
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    // One tile holds the whole plot. It stands in for finer ones until they arrive.
    for (const step of [stepFor(this.outline.utterances, this.outline.tile), stepFor(span, PIXELS)])
      this.#drawLayer(context, step);
    context.clearRect(0, 0, STRIP, STRIP);
    if (!this.#chosen) return;
    const side = Math.max(6, PIXELS / span);
    const corner = (index, first) => STRIP + ((index + 0.5 - first) * PIXELS) / span - side / 2;
    context.strokeStyle = color("text");
    context.lineWidth = 2;
    context.strokeRect(corner(this.#chosen.column, left), corner(this.#chosen.row, top), side, side);
  }

  #drawLayer(context, step) {
    const { top, left, span } = this.view;
    const reach = this.outline.tile * step;
    const inView = (first) =>
      Array.from({ length: Math.ceil((first + span - 1e-6) / reach) }, (_, at) => at).slice(Math.floor(first / reach));
    const pixel = (index, first) => STRIP + Math.round(((index - first) * PIXELS) / span);
    const placed = inView(top).flatMap((row) =>
      inView(left).map((column) => ({ row, column, tile: this.#tile(step, row, column) })),
    );
    const boxes = placed
      .filter(({ tile }) => tile)
      .map(({ row, column, tile }) => {
        const [x, y] = [pixel(column * reach, left), pixel(row * reach, top)];
        const [right, bottom] = [
          pixel(column * reach + tile.cells.width * step, left),
          pixel(row * reach + tile.cells.height * step, top),
        ];
        return { tile, x, y, width: right - x, height: bottom - y };
      });
    for (const { tile, x, y, width, height } of boxes) {
      context.clearRect(x, y, width, height);
      context.drawImage(tile.cells, x, y, width, height);
    }
    for (const { tile, x, y, width, height } of boxes) {
      context.drawImage(tile.columns, x, 0, width, STRIP);
      context.drawImage(tile.rows, 0, y, STRIP, height);
    }
  }

  #tile(step, row, column) {
    const key = `${step} ${row} ${column}`;
    const tile = this.#tiles.get(key);
    this.#tiles.delete(key); // a Map keeps its order, so the first is the one unused for longest
    this.#tiles.set(key, tile ?? null);
    if (this.#tiles.size > MOST_TILES_KEPT) this.#tiles.delete(this.#tiles.keys().next().value);
    if (tile === undefined) this.#load(key, { step, row, column });
    return tile;
  }

  async #load(key, place) {
    try {
      this.#tiles.set(key, this.#painted(await this.fetchTile(place)));
      this.#redraw();
    } catch (error) {
      this.#tiles.delete(key); // so that the next move asks again
      throw error;
    }
  }

  #painted({ rows, columns, similarity }) {
    const shades = atob(similarity);
    const inks = new Map(
      [...new Set([...rows, ...columns])].map((speaker) => [speaker, channels(this.colorOf(speaker))]),
    );
    // Most similarities are small, so the scale starts above nothing and is full at a half.
    const opacity = (x, y) => {
      const shade = shades.charCodeAt(y * columns.length + x);
      return shade && 16 + 2 * shade;
    };
    return {
      cells: image(columns.length, rows.length, (_, y) => inks.get(rows[y]), opacity),
      rows: image(1, rows.length, (_, y) => inks.get(rows[y])),
      columns: image(columns.length, 1, (x) => inks.get(columns[x])),
    };
  }
}

function channels(name) {
  return color(name)
    .match(/[0-9a-f]{2}/gi)
    .map((digits) => parseInt(digits, 16));
}

function image(width, height, inkAt, opacityAt = () => 255) {
  const pixels = new ImageData(width, height);
  const { data } = pixels;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const ink = inkAt(x, y);
      [data[at], data[at + 1], data[at + 2], data[at + 3]] = [ink[0], ink[1], ink[2], opacityAt(x, y)];
    }
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}
