// Making a move by clicking, dragging or the keys. It knows only which cells each legal move touches.

import { button, find } from "./dom.js";
import { drawAlone, kindOf, nameOfKind } from "./pieces.js";
/** @import { Board } from "./board.js" */
/** @import { Legal, State } from "./types.js" */

export class Hand {
  /** @type {State | null} */
  #state = null;
  /** @type {number[]} The cells that have been touched. */
  #path = [];
  /** @type {number | null} Where the keys are, while the board has the focus. */
  #cursor = null;
  /** @type {{cell: number, wasChosen: boolean} | null} */
  #drag = null;
  #chooser = find("choice", HTMLElement);
  /** Whether the last move was dragged, so that its piece is there already. */
  hasDragged = false;
  /** @type {((cell: number) => void) | null} Takes the touches while a position is being set up. */
  editor = null;

  /** @param {Board} board @param {(move: string) => void} play */
  constructor(board, play) {
    this.board = board;
    this.play = play;
    const { element } = board;
    element.addEventListener("pointerdown", (event) => this.#grab(event));
    element.addEventListener("pointermove", (event) => this.#carry(event));
    element.addEventListener("pointerup", (event) => this.#release(board.cellAt(board.pointOf(event))));
    element.addEventListener("pointercancel", () => this.#release(null));
    element.addEventListener("keydown", (event) => this.#press(event));
    element.addEventListener("focus", () => this.#point(this.#state?.moves[0]?.cells[0] ?? 0));
    element.addEventListener("blur", () => this.#point(null));
    // The arrow keys are to go on walking the moves after a click.
    element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {State} state */
  take(state) {
    this.#state = state;
    this.#drag = null;
    this.hasDragged = false;
    this.#choose([]);
  }

  /** @param {number[]} path */
  #fitting(path) {
    return this.#state?.moves.filter(({ cells }) => path.every((cell, nth) => cells[nth] === cell)) ?? [];
  }

  /** @param {number[]} path */
  #choose(path) {
    this.#path = path;
    this.#chooser.hidden = true;
    this.#draw();
  }

  #draw() {
    const moves = this.editor ? [] : this.#fitting(this.#path);
    // Before a piece is chosen, dots tell something only where few of the empty cells will do.
    const { names, surface } = this.board.layout;
    const isPlacing = moves.every(({ cells }) => cells.length < 2) && surface !== "wood";
    const isTelling = this.#path.length > 0 || (isPlacing && moves.length < names.length - this.board.pieces.size);
    const targets = isTelling ? moves.flatMap(({ cells }) => cells.slice(this.#path.length, this.#path.length + 1)) : [];
    this.board.mark({ chosen: this.#path, targets: [...new Set(targets)], cursor: this.#cursor });
  }

  /** Returns whether that made a move or offered a choice of them. @param {number} cell */
  #touch(cell) {
    const path = [...this.#path, cell];
    const goingOn = this.#fitting(path);
    const complete = goingOn.filter(({ cells }) => cells.length === path.length);
    // A jump may be made by its last cell alone, and a piece that drops by any cell of its column.
    const column = this.board.layout.columns[cell % this.board.layout.columns.length];
    const short = this.#fitting(this.#path).filter(({ cells, move }) =>
      this.#path.length > 0 ? cells[cells.length - 1] === cell : cells.length === 1 && move === column,
    );
    if (goingOn.length === 1 && path.length > 1) this.#offer(goingOn);
    else if (complete.length > 0 && complete.length === goingOn.length) this.#offer(complete);
    else if (goingOn.length === 0 && short.length > 0) this.#offer(short);
    else {
      this.#choose(goingOn.length > 0 ? path : this.#fitting([cell]).length > 0 ? [cell] : []);
      if (complete.length > 0) this.#offer(complete, true);
      return false;
    }
    return true;
  }

  /** @param {Legal[]} moves @param {boolean} mustAsk */
  #offer(moves, mustAsk = false) {
    if (moves.length === 1 && !mustAsk) {
      this.#path = [];
      this.play(moves[0].move);
      return;
    }
    const differInPiece = new Set(moves.map((it) => it.piece)).size === moves.length;
    const option = (/** @type {Legal} */ { move, text, piece }) => {
      const kind = differInPiece && moves.length > 1 && kindOf(this.#state?.game.kinds ?? [], piece);
      return button({ "aria-label": text, title: text }, () => this.play(move), kind ? drawAlone(kind) : text);
    };
    const cancel = button({ "aria-label": "Cancel" }, () => this.#choose([]), "×");
    this.#chooser.replaceChildren(...moves.map(option), cancel);
    this.#chooser.hidden = false;
    this.#chooser.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    const cell = this.board.cellAt(this.board.pointOf(event));
    if (cell === null || event.button !== 0) return;
    if (this.editor) {
      this.editor(cell);
      return;
    }
    const wasChosen = this.#path.length === 1 && this.#path[0] === cell;
    const hasMoved = !wasChosen && this.#touch(cell);
    if (!hasMoved && this.#path.length === 1) {
      this.#drag = { cell, wasChosen };
      this.board.element.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    const piece = this.#drag && this.board.pieces.get(this.#drag.cell);
    if (!piece) return;
    const { x, y } = this.board.pointOf(event);
    piece.parentNode?.append(piece);
    piece.setAttribute("transform", `translate(${x - 50} ${y - 50})`);
  }

  /** @param {number | null} cell */
  #release(cell) {
    if (!this.#drag) return;
    const { cell: origin, wasChosen } = this.#drag;
    this.#drag = null;
    if (cell === origin && wasChosen) this.#choose([]);
    this.hasDragged = cell !== null && cell !== origin && this.#touch(cell) && this.#chooser.hidden === true;
    const { x, y } = this.board.corner(this.hasDragged && cell !== null ? cell : origin);
    this.board.pieces.get(origin)?.setAttribute("transform", `translate(${x} ${y})`);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const cursor = this.#cursor ?? 0;
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (step) {
      const { x, y } = this.board.centre(cursor);
      this.#point(this.board.cellAt({ x: x + 100 * step[0], y: y + 100 * step[1] }) ?? cursor);
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.editor) this.editor(cursor);
      else this.#touch(cursor);
    } else if (event.key === "Escape") this.#choose([]);
    else return;
    event.preventDefault();
  }

  /** @param {number | null} cell */
  #point(cell) {
    this.#cursor = cell;
    this.#draw();
    if (cell === null || !this.#state) return;
    const kind = kindOf(this.#state.game.kinds, this.#state.position.cells[cell] ?? "-");
    const name = this.board.layout.names[cell] ?? "";
    find("spoken", HTMLElement).textContent = `${name} ${kind ? nameOfKind(kind) : "empty"}`;
  }
}
