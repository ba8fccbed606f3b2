// Starting a game, opening one, setting a position up, and the tree.

import { button, capital, find, html } from "./dom.js";
import { drawAlone, kindOf, nameOfKind } from "./pieces.js";
/** @import { Hand } from "./hand.js" */
/** @import { Greeting, Send, State } from "./types.js" */

/** @param {HTMLSelectElement} select @param {[string, string][]} options Each value with its text. */
function offer(select, options) {
  const { value } = select;
  select.replaceChildren(...options.map(([value, text]) => html("option", { value }, text)));
  if (options.some((option) => option[0] === value)) select.value = value;
}

/** A dialog stays open until the server has agreed. @param {string} id @param {() => void} submit */
function onSubmit(id, submit) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    find(id, HTMLFormElement).closest("dialog")?.setAttribute("data-waiting", "");
    submit();
  });
}

export class NewGame {
  #game = find("new-game", HTMLSelectElement);
  #side = find("new-side", HTMLSelectElement);
  #start = find("new-start", HTMLSelectElement);
  #level = find("new-level", HTMLInputElement);
  #present = "";

  /** @param {Greeting} greeting @param {Send} send */
  constructor({ games, levels }, send) {
    this.games = games;
    offer(this.#game, games.map(({ name }) => [name, capital(name)]));
    [this.#level.min, this.#level.max] = levels.map(String);
    this.#game.addEventListener("change", () => this.#offerForGame());
    find("new-form", HTMLFormElement).addEventListener("input", () => this.#describe());
    onSubmit("new-form", () => {
      const [side, clock] = [this.#side.value, find("new-clock", HTMLSelectElement).value || null];
      const level = this.#level.valueAsNumber;
      const opponent = side === "both" ? null : { side: side === "random" ? null : Number(side), level, clock };
      const settings = Object.fromEntries(new FormData(find("new-form", HTMLFormElement)));
      if (this.#start.value === "here") send({ type: "face", opponent });
      else send({ type: "new", game: this.#game.value, start: this.#start.value, settings, opponent });
    });
  }

  /** @param {State} state */
  open({ game }) {
    if (this.#present !== game.name) {
      this.#game.value = this.#present = game.name;
      this.#offerForGame();
    }
    find("new-dialog", HTMLDialogElement).showModal();
  }

  #offerForGame() {
    const { name, sides, variant, settings } = this.games[this.#game.selectedIndex];
    offer(this.#side, [["0", sides[0]], ["1", sides[1]], ["random", "A random side"], ["both", "Both sides"]]);
    /** @type {[string, string][]} */
    const starts = [["usual", "The usual start"], ["randomOpening", "A random, even opening"]];
    if (variant) starts.push(["variant", variant]);
    if (name === this.#present) starts.push(["here", "The position on the board"]);
    offer(this.#start, starts);
    const fields = settings.map(({ name, value, choices }) => {
      const options = choices.map((choice) => html("option", { selected: choice === value }, choice));
      const field = choices.length > 0 ? html("select", { name }, ...options) : html("input", { name, value, required: true });
      return html("label", {}, name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`), field);
    });
    find("new-settings", HTMLElement).replaceChildren(...fields);
    this.#describe();
  }

  #describe() {
    const { value, max } = this.#level;
    find("new-strength", HTMLElement).textContent = value === max ? "Full strength" : `Level ${value}`;
    find("new-opponent", HTMLFieldSetElement).disabled = this.#side.value === "both";
  }
}

export class Opener {
  #query = find("games-query", HTMLInputElement);

  /** @param {Send} send @param {(file: File) => void} upload */
  constructor(send, upload) {
    this.send = send;
    const picker = find("open-file", HTMLInputElement);
    picker.addEventListener("change", () => {
      picker.closest("dialog")?.setAttribute("data-waiting", "");
      if (picker.files?.[0]) upload(picker.files[0]);
      picker.value = "";
    });
    onSubmit("open-form", () => send({ type: "paste", text: find("open-text", HTMLTextAreaElement).value }));
    this.#query.addEventListener("input", () => send({ type: "list", query: this.#query.value }));
  }

  /** @param {State} state */
  open({ text }) {
    find("open-position", HTMLInputElement).value = text;
    find("open-text", HTMLTextAreaElement).value = "";
    find("open-dialog", HTMLDialogElement).showModal();
  }

  /** @param {{games: [number, string][], total: number | null}} listing */
  list({ games, total }) {
    const dialog = find("games-dialog", HTMLDialogElement);
    const row = (/** @type {[number, string]} */ [number, title]) => {
      const load = () => {
        dialog.setAttribute("data-waiting", "");
        this.send({ type: "load", number });
      };
      return html("li", {}, button({}, load, html("b", {}, `${number}`), title));
    };
    find("games-list", HTMLElement).replaceChildren(...games.map(row));
    find("games-count", HTMLElement).textContent =
      total === null ? "There are more. Type a name to find a game." : `${games.length} of ${total} games`;
    if (dialog.open) return;
    this.#query.value = "";
    dialog.showModal();
  }
}

export class Editor {
  /** @type {string[]} */
  #cells = [];
  #brush = "-";
  #panel = find("editor", HTMLElement);
  /** @type {State | null} */
  #state = null;

  /** @param {Hand} hand @param {Send} send @param {() => void} redraw */
  constructor(hand, send, redraw) {
    this.hand = hand;
    find("editor-clear", HTMLElement).addEventListener("click", () => this.#paint(this.#cells.map(() => "-")));
    find("editor-cancel", HTMLElement).addEventListener("click", redraw);
    find("editor-done", HTMLElement).addEventListener("click", () => {
      const cells = this.#cells.map((code) => kindOf(this.#state?.game.kinds ?? [], code)?.letter ?? "-").join("");
      send({ type: "setUp", cells, side: Number(find("editor-side", HTMLSelectElement).value) });
    });
  }

  get isOpen() {
    return this.hand.editor !== null;
  }

  /** @param {State} state */
  open(state) {
    const { game, position, editable } = state;
    this.#state = state;
    this.#brush = editable[0];
    const brush = (/** @type {string} */ code) => {
      const kind = kindOf(game.kinds, code);
      const name = kind ? nameOfKind(kind) : "Empty";
      const radio = html("input", { type: "radio", name: "brush", checked: code === this.#brush, "aria-label": name });
      radio.addEventListener("change", () => {
        this.#brush = code;
      });
      return html("label", { title: name }, radio, kind ? drawAlone(kind) : "×");
    };
    find("editor-brushes", HTMLElement).replaceChildren(...[...editable, "-"].map(brush));
    offer(find("editor-side", HTMLSelectElement), game.sides.map((name, side) => [`${side}`, `${name} to move`]));
    find("editor-side", HTMLSelectElement).value = `${position.toMove}`;
    this.hand.editor = (cell) => {
      if (game.layout?.names[cell] === null) return;
      this.#paint(this.#cells.with(cell, this.#cells[cell] === this.#brush ? "-" : this.#brush));
    };
    this.hand.take(state);
    this.hand.board.showLastMove([], null);
    this.hand.board.advise([], []);
    this.#paint([...position.cells]);
    this.#panel.hidden = false;
    this.#panel.querySelector("input")?.focus({ preventScroll: true });
  }

  close() {
    this.hand.editor = null;
    this.#panel.hidden = true;
  }

  /** @param {string[]} cells */
  #paint(cells) {
    this.#cells = cells;
    this.hand.board.place(cells.join(""), this.#state?.game.kinds ?? []);
  }
}

/** As an image, nothing in the drawing can act on the page. @param {{svg: string, depth: number, deepest: number}} tree */
export function showTree({ svg, depth, deepest }) {
  const [picture, depths] = [find("tree-picture", HTMLImageElement), find("tree-depth", HTMLSelectElement)];
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  picture.onload = () => picture.scrollIntoView({ block: "nearest", inline: "center" });
  offer(depths, Array.from({ length: deepest }, (_, nth) => [`${nth + 1}`, nth === 0 ? "1 ply" : `${nth + 1} plies`]));
  depths.value = `${depth}`;
  const dialog = find("tree-dialog", HTMLDialogElement);
  if (!dialog.open) dialog.showModal();
}
