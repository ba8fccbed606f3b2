// Draws a board: its cells, its pieces, and the marks and arrows on it.

import { svg } from "./dom.js";
import { drawPiece, kindOf } from "./pieces.js";
/** @import { Arrow, Kind, Label, Layout } from "./types.js" */

/** The side of a cell. */
const CELL = 100;

export class Board {
  /** @type {Layout} */
  layout = { surface: "cloth", columns: [], rows: [], names: [], isNumbered: false, isTurned: false };
  /** @type {Map<number, SVGGElement>} */
  pieces = new Map();
  #ground = svg("g");
  #trail = svg("g");
  #pieceLayer = svg("g");
  #over = svg("g");
  #advice = svg("g");
  #marks = svg("g");

  /** @param {SVGSVGElement} element */
  constructor(element) {
    this.element = element;
    element.append(this.#ground, this.#trail, this.#pieceLayer, this.#over, this.#advice, this.#marks);
  }

  /** @param {Layout} layout */
  lay(layout) {
    if (JSON.stringify(layout) === JSON.stringify(this.layout)) return;
    this.layout = layout;
    const [width, height] = [layout.columns.length * CELL, layout.rows.length * CELL];
    const rim = layout.surface === "chequered" ? 0 : Math.max(width, height) / 50 + 16;
    const [boxWidth, boxHeight] = [width + 2 * rim, height + 2 * rim];
    this.element.setAttribute("viewBox", `${-rim} ${-rim} ${boxWidth} ${boxHeight}`);
    this.element.setAttribute("class", `board ${layout.surface}`);
    this.element.closest("main")?.style.setProperty("--aspect", `${boxWidth / boxHeight}`);
    this.#ground.replaceChildren(
      svg("rect", { class: "rim", x: -rim, y: -rim, width: boxWidth, height: boxHeight }),
      ...layout.names.map((name, cell) => this.#drawCell(name, cell)),
      ...(layout.surface === "wood" ? this.#drawLines() : []),
      ...this.#drawNames(rim),
    );
  }

  /** The top left corner of a cell, as the board is turned. @param {number} cell */
  corner(cell) {
    const { columns, names, isTurned } = this.layout;
    const place = isTurned ? names.length - 1 - cell : cell;
    return { x: (place % columns.length) * CELL, y: Math.floor(place / columns.length) * CELL };
  }

  /** @param {number} cell */
  centre(cell) {
    const { x, y } = this.corner(cell);
    return { x: x + CELL / 2, y: y + CELL / 2 };
  }

  /** @param {{clientX: number, clientY: number}} event */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /** @param {{x: number, y: number}} point */
  cellAt({ x, y }) {
    const { columns, rows, names, isTurned } = this.layout;
    const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
    if (column < 0 || column >= columns.length || row < 0 || row >= rows.length) return null;
    const place = row * columns.length + column;
    return isTurned ? names.length - 1 - place : place;
  }

  /** @param {string} cells @param {Kind[]} kinds */
  place(cells, kinds) {
    this.pieces.clear();
    [...cells].forEach((code, cell) => {
      const kind = kindOf(kinds, code);
      if (!kind) return;
      const { x, y } = this.corner(cell);
      const name = this.layout.names[cell];
      this.pieces.set(cell, svg("g", { transform: `translate(${x} ${y})`, "data-on": name }, drawPiece(kind)));
    });
    this.#pieceLayer.replaceChildren(...this.pieces.values());
  }

  /** Lets the piece on the last of these cells come there through the others. @param {number[]} cells */
  slide(cells) {
    const piece = this.pieces.get(cells[cells.length - 1]);
    if (!piece || cells.length < 2 || matchMedia("(prefers-reduced-motion)").matches) return;
    const steps = cells.map((cell) => this.corner(cell));
    const frames = steps.map(({ x, y }) => ({ transform: `translate(${x}px, ${y}px)` }));
    this.#pieceLayer.append(piece);
    piece.animate(frames, { duration: 130 * (cells.length - 1), easing: "ease-out" });
  }

  /** @param {number[]} last @param {number | null} danger */
  showLastMove(last, danger) {
    const isPlacing = last.length === 1;
    this.#trail.replaceChildren(
      ...(isPlacing ? [] : last.map((cell) => this.#square(cell, "last"))),
      ...(danger === null ? [] : [this.#ring(danger, 46, "danger")]),
    );
    this.#over.replaceChildren(...(isPlacing ? [this.#ring(last[0], 9, "placed")] : []));
  }

  /** @param {{chosen: number[], targets: number[], cursor: number | null}} marks */
  mark({ chosen, targets, cursor }) {
    /** @param {number} cell */
    const target = (cell) =>
      this.pieces.has(cell) ? this.#ring(cell, 45, "victim") : this.#ring(cell, 13, "target");
    this.#marks.replaceChildren(
      ...chosen.map((cell) => this.#square(cell, "chosen")),
      ...targets.map(target),
      ...(cursor === null ? [] : [this.#square(cursor, "cursor")]),
    );
  }

  /** @param {Arrow[]} arrows @param {Label[]} labels */
  advise(arrows, labels) {
    /** @param {Label} label */
    const drawLabel = ({ cell, text, isBest }) =>
      svg("g", { class: isBest ? "label best" : "label" }, this.#ring(cell, 40, ""), svg("text", this.centre(cell), text));
    this.element.classList.toggle("labelled", labels.length > 0);
    this.#advice.replaceChildren(
      ...labels.map(drawLabel),
      ...arrows.filter(({ cells }) => cells.length > 0).map((arrow) => this.#drawArrow(arrow)),
    );
  }

  /** @param {Arrow} arrow */
  #drawArrow({ cells, kind }) {
    if (cells.length === 1) return this.#ring(cells[0], 40, `arrow ${kind}`);
    const points = cells.map((cell) => this.centre(cell));
    const [from, tip] = points.slice(-2);
    const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
    const neck = { x: tip.x - 38 * Math.cos(angle), y: tip.y - 38 * Math.sin(angle) };
    const shaft = [...points.slice(0, -1), neck].map(({ x, y }) => `${x},${y}`).join(" ");
    const turn = `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`;
    return svg(
      "g",
      { class: `arrow ${kind}` },
      svg("polyline", { points: shaft }),
      svg("path", { d: "M0 0-42 25v-50z", transform: turn }),
    );
  }

  /** @param {number} cell @param {string} kind */
  #square(cell, kind) {
    return svg("rect", { ...this.corner(cell), width: CELL, height: CELL, class: kind });
  }

  /** @param {number} cell @param {number} r @param {string} kind */
  #ring(cell, r, kind) {
    const { x, y } = this.centre(cell);
    return svg("circle", { cx: x, cy: y, r, class: kind });
  }

  /** @param {number} cell */
  #shade(cell) {
    const width = this.layout.columns.length;
    return (Math.floor(cell / width) + (cell % width)) % 2 ? "dark" : "light";
  }

  /** @param {string | null} name @param {number} cell */
  #drawCell(name, cell) {
    const square = this.#square(cell, `cell ${this.#shade(cell)}${name === null ? " unused" : ""}`);
    if (name !== null) square.dataset.name = name;
    return square;
  }

  #drawLines() {
    const [width, height] = [this.layout.columns.length, this.layout.rows.length];
    const across = this.layout.rows.map((_, row) => `M50 ${50 + row * CELL}h${(width - 1) * CELL}`);
    const down = this.layout.columns.map((_, column) => `M${50 + column * CELL} 50v${(height - 1) * CELL}`);
    const edge = width < 12 ? 2 : 3;
    const [middle, far] = [(width - 1) / 2, width - 1 - edge];
    const lines = width < 7 ? [] : width > 13 && width % 2 ? [edge, middle, far] : [edge, far];
    const stars = lines.flatMap((row) => lines.map((column) => row * width + column));
    if (width % 2 && width > 3) stars.push(middle * width + middle);
    const grid = svg("path", { class: "grid", d: [...across, ...down].join("") });
    return [grid, ...stars.map((cell) => this.#ring(cell, 9, "star"))];
  }

  /** On the rim, or in the corners of the cells if there is none. @param {number} rim */
  #drawNames(rim) {
    const { columns, rows, names, isNumbered, isTurned } = this.layout;
    /** @param {number} cell @param {number} dx @param {number} dy @param {string | null} name */
    const label = (cell, dx, dy, name) => {
      const { x, y } = this.corner(cell);
      const size = rim ? rim * 0.62 : 17;
      return svg("text", { x: x + dx, y: y + dy, "font-size": size, class: `name ${this.#shade(cell)}` }, name);
    };
    if (isNumbered) return names.map((name, cell) => label(cell, 12, 12, name));
    const [bottom, left] = isTurned ? [0, columns.length - 1] : [names.length - columns.length, 0];
    return [
      ...columns.map((name, nth) => label(bottom + nth, rim ? 50 : 91, rim ? CELL + rim / 2 : 88, name)),
      ...rows.map((name, nth) => label(left + nth * columns.length, rim ? -rim / 2 : 9, rim ? 50 : 13, name)),
    ];
  }
}
