// The list of moves: the main line in two columns, broken by comments and variations.

import { button, html } from "./dom.js";
/** @import { Game, Written } from "./types.js" */

export class MoveList {
  #drawn = "";

  /** @param {HTMLElement} element @param {(node: number) => void} jump */
  constructor(element, jump) {
    this.element = element;
    this.jump = jump;
  }

  /** @param {Game["record"]} record @param {number} node */
  show(record, node) {
    const text = JSON.stringify(record);
    if (text !== this.#drawn) this.#draw(record);
    this.#drawn = text;
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.element.querySelector(`[data-node="${node}"]`);
    current?.setAttribute("aria-current", "step");
    // Only the list may scroll, or a narrow page would jump away from the board.
    const top = current instanceof HTMLElement ? current.offsetTop : 0;
    this.element.scrollTop = top - this.element.clientHeight / 2;
  }

  /** @param {Game["record"]} record */
  #draw({ comment, moves }) {
    const list = document.createDocumentFragment();
    if (comment) list.append(html("p", { class: "aside comment" }, comment));
    let [depth, needsNumber, variation] = [0, true, html("p")];
    for (const move of moves) {
      if (move === null) {
        depth -= 1;
        if (depth > 0) variation.append(") ");
        needsNumber = true;
        continue;
      }
      if (move.opens) {
        depth += 1;
        if (depth > 1) variation.append(" (");
        else variation = list.appendChild(html("p", { class: "aside variation" }));
      }
      const hasNumber = needsNumber || move.opens || move.side === 0;
      if (depth > 0) {
        if (move.before) variation.append(html("span", { class: "comment" }, `${move.before} `));
        variation.append(this.#button(move, hasNumber ? `${move.number} ${move.text}` : move.text));
        if (move.comment) variation.append(html("span", { class: "comment" }, ` ${move.comment} `));
      } else {
        if (hasNumber) list.append(html("span", { class: "number" }, move.number.replaceAll(".", "")));
        list.append(this.#button(move, move.text));
        if (move.comment) list.append(html("p", { class: "aside comment" }, move.comment));
      }
      needsNumber = move.comment !== "";
    }
    this.element.replaceChildren(list);
  }

  /** The arrow keys walk the moves, so Tab need not. @param {Written} move @param {string} text */
  #button({ node, side, judgement }, text) {
    const kind = `move side-${side} ${judgement ?? ""}`;
    return button({ class: kind, "data-node": node, tabindex: -1 }, () => this.jump(node), text);
  }
}
