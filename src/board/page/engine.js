// What the engine says of the position: its lines, the threat, and the scores on the cells.

import { button, find, html } from "./dom.js";
/** @import { GameView } from "./game.js" */
/** @import { Arrow, Label, Line, Lines, Send, State } from "./types.js" */

export class EngineView {
  /** @type {Line[]} */
  #lines = [];
  /** @type {Arrow[]} */
  #threats = [];
  /** @type {Label[]} */
  #labels = [];
  #switch = find("analyse", HTMLInputElement);
  #deeper = find("deeper", HTMLButtonElement);
  #reach = find("reach", HTMLElement);

  /** @param {GameView} view @param {Send} send */
  constructor(view, send) {
    this.view = view;
    this.send = send;
    this.#switch.addEventListener("change", () => send({ type: "analyse", on: this.#switch.checked }));
    this.#deeper.addEventListener("click", () => send({ type: "deeper" }));
  }

  /** All that was said is of an earlier position. @param {State} state */
  clear({ isAnalysing, isOver, position, tablebases }) {
    [this.#lines, this.#threats, this.#labels] = [[], [], []];
    this.#switch.checked = isAnalysing;
    this.#deeper.hidden = true;
    this.#reach.textContent = "";
    find("lines", HTMLElement).replaceChildren();
    find("lines", HTMLElement).hidden = !isAnalysing || isOver;
    find("threat", HTMLElement).textContent = "";
    find("tablebases", HTMLElement).textContent = tablebases && `Tablebases: ${tablebases}.`;
    const hasScore = isAnalysing || position.score !== null;
    find("gauge", HTMLElement).classList.toggle("off", !hasScore);
    if (!hasScore) find("score", HTMLElement).textContent = "";
  }

  /** @param {Lines} news */
  showLines({ depth, isExact, isDone, lines }) {
    this.#lines = lines;
    if (lines.length > 0) this.view.showShare(lines[0].share, lines[0].score);
    this.#reach.textContent = lines.length === 0 ? "" : isExact ? "solved" : `depth ${depth}`;
    this.#deeper.hidden = !isDone || isExact;
    const row = (/** @type {Line} */ { score, moves, texts }) => {
      const upTo = (/** @type {string} */ text, /** @type {number} */ nth) => {
        const move = button({ class: "move", tabindex: -1 }, () => {}, text);
        // The lines are redrawn as they deepen, which could come between a press and its release.
        move.addEventListener("pointerdown", () => this.send({ type: "play", moves: moves.slice(0, nth + 1).join(" ") }));
        return move;
      };
      return html("li", {}, html("b", {}, score), ...texts.map(upTo));
    };
    find("lines", HTMLElement).replaceChildren(...lines.map(row));
    this.#advise();
  }

  /** @param {{text: string, cells: number[]}} threat */
  showThreat({ text, cells }) {
    find("threat", HTMLElement).textContent = text;
    this.#threats = [{ cells, kind: "threat" }];
    this.#advise();
  }

  /** @param {Label[]} labels */
  showScores(labels) {
    this.#labels = labels;
    this.#advise();
  }

  #advise() {
    const [best] = this.#lines;
    const isClose = (/** @type {Line} */ line) => Math.abs(line.share - best.share) < 0.04;
    const own = this.#lines.filter(isClose).map((line) => ({ cells: line.cells, kind: line === best ? "best" : "other" }));
    const arrows = [...this.view.reviewArrows(), ...this.#threats, ...(this.#labels.length > 0 ? [] : own)];
    // The lines have been searched further than the other moves.
    const deep = this.#lines.filter(({ cells }) => cells.length === 1 && this.#labels.length > 0);
    const labels = deep.map((line) => ({ cell: line.cells[0], text: line.label, isBest: line.score === best.score }));
    const others = this.#labels.filter(({ cell }) => labels.every((label) => label.cell !== cell));
    this.view.board.advise(arrows, [...labels, ...others]);
  }
}
