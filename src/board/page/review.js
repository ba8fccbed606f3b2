// A saved review. It has every position with it, and so needs no server.

import { find, html } from "./dom.js";
import { GameView } from "./game.js";
import { drawPerformances } from "./graph.js";
/** @import { Game, Performance, Position } from "./types.js" */

/**
 * @type {{
 *   games: {title: string, game: Game, positions: Record<number, Position>}[],
 *   totals: ({name: string, games: number} & Performance)[],
 * }}
 */
const saved = JSON.parse(find("data", HTMLScriptElement).text);
const chooser = find("chooser", HTMLSelectElement);
let [open] = saved.games;
let here = open.positions[0];

const view = new GameView({ jump, go, flip, better });

/** @param {number | undefined} node */
function jump(node) {
  if (node === undefined) return;
  here = open.positions[node];
  find("score", HTMLElement).textContent = "";
  view.show(open.game, here);
}

/** @param {string} to */
function go(to) {
  const points = open.game.review?.points ?? [];
  const ply = points.findIndex((point) => point.node === here.node);
  const mistakes = points.filter(({ judgement }) => judgement && judgement !== "inaccuracy");
  let end = here;
  while (end.children.length > 0) end = open.positions[end.children[0]];
  /** @type {Record<string, number | undefined>} */
  const nodes = {
    start: 0,
    back: here.parent,
    ahead: here.children[0],
    end: end.node,
    earlierMistake: mistakes.findLast((it) => points.indexOf(it) < ply)?.node,
    laterMistake: mistakes.find((it) => points.indexOf(it) > ply)?.node,
  };
  jump(nodes[to]);
}

function flip() {
  const { game } = open;
  game.layout &&= { ...game.layout, isTurned: !game.layout.isTurned };
  game.nearest = 1 - game.nearest;
  jump(here.node);
}

function better() {
  const isBetter = (/** @type {Game["record"]["moves"][0]} */ it) =>
    it !== null && here.siblings.includes(it.node) && it.move === here.fault?.better;
  jump(open.game.record.moves.find(isBetter)?.node);
}

function choose() {
  open = saved.games[chooser.selectedIndex];
  document.title = open.title;
  jump(0);
}

chooser.append(...saved.games.map(({ title }, nth) => html("option", {}, `${nth + 1}. ${title}`)));
chooser.addEventListener("change", () => {
  choose();
  chooser.blur();
});
chooser.hidden = saved.games.length < 2;
find("totals", HTMLElement).hidden = saved.games.length < 2;
find("totals", HTMLElement).append(drawPerformances(saved.totals));
choose();
