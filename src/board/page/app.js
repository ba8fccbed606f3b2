// The live board: it hands the user's wishes to the server, and the server's news to the views.

import { Editor, NewGame, Opener, showTree } from "./dialogs.js";
import { button, capital, find, html } from "./dom.js";
import { EngineView } from "./engine.js";
import { GameView } from "./game.js";
import { Hand } from "./hand.js";
import { Link } from "./link.js";
/** @import { Greeting, Message, Send, State } from "./types.js" */

/** @type {Greeting} */
let greeting;
/** @type {State} */
let state;
/** @type {NewGame} */
let newGame;
let toastTimer = 0;

const link = new Link(receive, () => view.stopClocks());
/** @type {Send} */
const send = (command) => link.send(command);
const view = new GameView({
  jump: (node) => send({ type: "jump", node }),
  go: (to) => send({ type: "go", to }),
  flip: () => send({ type: "flip" }),
  better: () => send({ type: "better" }),
});
const hand = new Hand(view.board, (moves) => send({ type: "play", moves }));
const engine = new EngineView(view, send);
const opener = new Opener(send, upload);
const editor = new Editor(hand, send, () => send({ type: "analyse", on: state.isAnalysing }));
const typed = find("typed", HTMLInputElement);

/** @param {Message} message */
function receive(message) {
  if (message.type === "greeting") {
    greeting = message;
    newGame = new NewGame(greeting, send);
    find("brand", HTMLElement).textContent = greeting.name;
  } else if (message.type === "state") show(message);
  else if (message.type === "games") opener.list(message);
  else if (message.type === "tree") showTree(message);
  else if (message.type === "download") save(message);
  else if (message.type === "error" || message.type === "notice") toast(message.text, message.type);
  else if (message.type === "progress") find("progress", HTMLProgressElement).value = message.done / message.total;
  else if (editor.isOpen) return;
  else if (message.type === "lines") engine.showLines(message);
  else if (message.type === "threat") engine.showThreat(message);
  else if (message.type === "scores") engine.showScores(message.labels);
  else if (message.type === "remark") view.showRemark(message.text, message.judgement);
}

/** @param {State} next */
function show(next) {
  if (next.position.node !== state?.position.node) typed.value = "";
  state = next;
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.hasAttribute("data-waiting")) dialog.close();
  }
  editor.close();
  view.show(state.game, state.position, !hand.hasDragged);
  hand.take(state);
  engine.clear(state);
  document.title = `${capital(state.game.name)} - ${greeting.name}`;
  find("status", HTMLElement).textContent = state.status;
  find("status", HTMLElement).classList.toggle("over", state.isOver);
  const moves = state.moves.filter(({ cells }) => cells.length === 0);
  find("other-moves", HTMLElement).replaceChildren(
    ...moves.map(({ move, text }) => button({}, () => send({ type: "play", moves: move }), capital(text))),
  );
  const hasMoves = state.game.record.moves.length > 0;
  const isOffered = {
    resign: state.isPlaying,
    draw: state.isPlaying,
    undo: state.position.node !== 0,
    fork: state.isAside,
    "review-now": state.isOver && hasMoves && !state.game.review && !state.isReviewing,
    reviewing: state.isReviewing,
    games: state.hasOtherGames,
    "set-up": state.editable.length > 0,
  };
  for (const [id, isShown] of Object.entries(isOffered)) find(id, HTMLElement).hidden = !isShown;
  find("start-review", HTMLButtonElement).disabled = !hasMoves || state.isReviewing;
}

/** In a dialog it is said there, since all else is behind that. @param {string} text @param {string} kind */
function toast(text, kind) {
  const dialog = document.querySelector("dialog[open]");
  dialog?.removeAttribute("data-waiting");
  const place = (kind === "error" && dialog?.querySelector(".problem")) || find("toast", HTMLElement);
  place.textContent = capital(text);
  place.setAttribute("data-kind", kind);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => find("toast", HTMLElement).replaceChildren(), 7000);
}

/** @param {File} file */
function upload(file) {
  if (file.size <= greeting.largestFile) link.send(file);
  else toast(`a file may have ${greeting.largestFile >> 20} MiB; name a larger one after “plyward board”`, "error");
}

/** @param {{name: string, text: string}} file */
function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const treeDepth = find("tree-depth", HTMLSelectElement);
/** @type {Record<string, () => void>} */
const buttons = {
  new: () => newGame.open(state),
  open: () => opener.open(state),
  games: () => send({ type: "list", query: "" }),
  "set-up": () => editor.open(state),
  "start-review": () => send({ type: "review" }),
  "review-now": () => send({ type: "review" }),
  "stop-review": () => send({ type: "stopReview" }),
  tree: () => send({ type: "tree", depth: Number(treeDepth.value) || 2 }),
  download: () => send({ type: "download" }),
  undo: () => send({ type: "undo" }),
  resign: () => send({ type: "resign" }),
  draw: () => send({ type: "draw" }),
  fork: () => send({ type: "go", to: "fork" }),
};
for (const [id, action] of Object.entries(buttons)) find(id, HTMLElement).addEventListener("click", action);
treeDepth.addEventListener("change", buttons.tree);

find("typing", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  send({ type: "play", moves: typed.value });
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    dialog.removeAttribute("data-waiting");
    dialog.querySelector(".problem")?.replaceChildren();
  });
}
document.addEventListener("paste", ({ target, clipboardData }) => {
  const text = clipboardData?.getData("text");
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  if (text && !isField) upload(new File([text], "pasted"));
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) upload(file);
});
