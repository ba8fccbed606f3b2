// A game at one of its positions: all that the live board and a saved review have in common.

import { Board } from "./board.js";
import { button, find, html, svg } from "./dom.js";
import { drawGraph, drawPerformances } from "./graph.js";
import { MoveList } from "./moves.js";
/** @import { Game, Position } from "./types.js" */

/** @typedef {{jump: (node: number) => void, go: (to: string) => void, flip: () => void, better: () => void}} Actions */

/** @type {[string, string, string, string][]} The step, its name, its key and its sign. */
const STEPS = [
  ["start", "First position", "Home", "M6 5v14M18 5l-8 7 8 7"],
  ["back", "Back", "ArrowLeft", "M15 5l-8 7 8 7"],
  ["ahead", "Forward", "ArrowRight", "M9 5l8 7-8 7"],
  ["end", "Last position", "End", "M18 5v14M6 5l8 7-8 7"],
];

/** @param {string} d */
const sign = (d) => svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

export class GameView {
  board = new Board(find("board", SVGSVGElement));
  /** @type {{game: Game, position: Position, since: number} | null} */
  shown = null;
  #ticker = 0;

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    this.moves = new MoveList(find("moves", HTMLElement), actions.jump);
    find("steps", HTMLElement).append(
      ...STEPS.map(([to, name, , d]) => button({ title: name, "aria-label": name }, () => actions.go(to), sign(d))),
      button({ title: "Turn the board (F)", "aria-label": "Turn the board" }, actions.flip, sign("M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4")),
    );
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { target, key } = event;
    const isTyping = target instanceof Element && target.closest("dialog, select, textarea, input:not(:placeholder-shown):not([type=checkbox])");
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const isLetter = !(target instanceof HTMLInputElement && target.type === "text");
    const step = STEPS.find((it) => it[2] === key)?.[0];
    if (step) this.actions.go(event.shiftKey && key.startsWith("Arrow") ? (step === "back" ? "earlierMistake" : "laterMistake") : step);
    else if (key === "ArrowUp" || key === "ArrowDown") this.#changeVariation(key === "ArrowUp" ? -1 : 1);
    else if (key === "f" && isLetter) this.actions.flip();
    else return;
    event.preventDefault();
  }

  /** Goes to another move that was tried in place of the last one. @param {number} by */
  #changeVariation(by) {
    if (!this.shown || this.shown.position.node === 0) return;
    const { siblings, node } = this.shown.position;
    const other = siblings[siblings.indexOf(node) + by];
    if (other !== undefined) this.actions.jump(other);
  }

  /** @param {Game} game @param {Position} position @param {boolean} slides */
  show(game, position, slides = true) {
    const isStep = position.node !== 0 && position.parent === this.shown?.position.node;
    this.shown = { game, position, since: performance.now() };
    const diagram = find("diagram", HTMLElement);
    diagram.textContent = position.diagram;
    diagram.hidden = game.layout !== null;
    this.board.element.toggleAttribute("hidden", game.layout === null);
    if (game.layout) {
      this.board.lay(game.layout);
      this.board.place(position.cells, game.kinds);
      this.board.showLastMove(position.last, position.danger);
      this.board.advise(this.reviewArrows(), []);
      if (isStep && slides) this.board.slide(position.last);
    }
    this.moves.show(game.record, position.node);
    find("title", HTMLElement).textContent = game.title;
    find("opening", HTMLElement).textContent = position.opening;
    if (position.share !== null) this.showShare(position.share, position.score);
    const { fault } = position;
    this.showRemark(fault?.text ?? null, fault?.judgement ?? null);
    if (fault) find("remark", HTMLElement).append(" ", button({ class: "link" }, this.actions.better, "Show the better move"));
    this.#showPlayers();
    this.#showReview(game, position.node);
  }

  reviewArrows() {
    const cells = this.shown?.position.fault?.cells;
    return cells ? [{ cells, kind: "better" }] : [];
  }

  /** @param {number} share @param {string | null} score Both are the first player's. */
  showShare(share, score) {
    const game = this.shown?.game;
    if (!game) return;
    const gauge = find("gauge", HTMLElement);
    gauge.style.setProperty("--light", `${100 * (game.light === 0 ? share : 1 - share)}%`);
    gauge.classList.toggle("turned", game.nearest !== game.light);
    find("score", HTMLElement).textContent = score;
  }

  /** @param {string | null} text @param {string | null} judgement */
  showRemark(text, judgement) {
    const remark = find("remark", HTMLElement);
    remark.textContent = text;
    remark.className = `note ${judgement ?? ""}`;
  }

  stopClocks() {
    clearTimeout(this.#ticker);
  }

  #showPlayers() {
    this.stopClocks();
    if (!this.shown) return;
    const { game, position, since } = this.shown;
    game.players.forEach(({ name, clock, isRunning }, side) => {
      const left = clock === null ? null : Math.max(0, clock - (isRunning ? performance.now() - since : 0));
      const seconds = Math.ceil((left ?? 0) / 1000);
      const time = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
      const parts = [
        html("span", { class: `colour ${side === game.light ? "light" : "dark"}`, title: game.sides[side] }),
        html("span", { class: "who" }, name),
        position.counts && html("span", { class: "count" }, `${position.counts[side]}`),
        left !== null && html("span", { class: `clock${isRunning ? " running" : ""}`, role: "timer" }, time),
      ];
      const row = find(side === game.nearest ? "near" : "far", HTMLElement);
      row.replaceChildren(...parts.filter((part) => part instanceof Element));
      row.classList.toggle("to-move", position.toMove === side);
      if (isRunning && left) this.#ticker = setTimeout(() => this.#showPlayers(), (left % 1000) + 10);
    });
  }

  /** @param {Game} game @param {number} node */
  #showReview(game, node) {
    const { review, players } = game;
    const panel = find("review", HTMLElement);
    panel.hidden = !review;
    if (!review) return;
    const sides = review.sides.map((it, side) => ({ name: players[side].name, ...it }));
    panel.replaceChildren(drawGraph(game, review, node, this.actions.jump), drawPerformances(sides));
  }
}
