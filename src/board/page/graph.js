// A review: the graph of the game, and how well each side played.

import { html, svg } from "./dom.js";
/** @import { Game, Performance, Review } from "./types.js" */

/**
 * The light side's share fills the graph from below.
 * @param {Game} game
 * @param {Review} review
 * @param {number} node
 * @param {(node: number) => void} jump
 */
export function drawGraph(game, { points }, node, jump) {
  const step = 100 / Math.max(points.length - 1, 1);
  /** @param {number} share */
  const height = (share) => 4 + 92 * (game.light === 0 ? 1 - share : share);
  const outline = points.map(({ share }, ply) => `${ply * step},${height(share)}`).join(" ");
  const here = points.findIndex((point) => point.node === node);
  const graph = svg(
    "svg",
    { class: "graph", role: "img", "aria-label": "Each side's chances, move by move" },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("polygon", { points: `0,100 ${outline} 100,100` }),
    ),
    svg("line", { class: "even", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    here >= 0 && svg("line", { class: "here", x1: `${here * step}%`, x2: `${here * step}%`, y1: 0, y2: "100%" }),
    ...points.map(({ share, judgement }, ply) =>
      judgement ? svg("circle", { class: judgement, cx: `${ply * step}%`, cy: `${height(share)}%`, r: 4 }) : null,
    ),
  );
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    const point = points[Math.round(((clientX - left) / width) * (points.length - 1))];
    if (point) jump(point.node);
  });
  return graph;
}

/** @param {({name: string, games?: number} & Performance)[]} players */
export function drawPerformances(players) {
  const hasGames = players.some((player) => player.games !== undefined);
  const judgements = ["inaccuracy", "mistake", "blunder"];
  const signs = ["?!", "?", "??"];
  const headings = ["Inaccuracies", "Mistakes", "Blunders"].map((name, nth) =>
    html("th", { class: judgements[nth], title: name }, html("span", { class: "wide" }, `${name} `), signs[nth]),
  );
  const rows = players.map(({ name, games, accuracy, faults }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      hasGames && html("td", {}, `${games}`),
      html("td", {}, accuracy === null ? "-" : `${Math.round(accuracy)}%`),
      ...faults.map((count) => html("td", {}, `${count}`)),
    ),
  );
  const head = html("tr", {}, html("td"), hasGames && html("th", {}, "Games"), html("th", {}, "Accuracy"), ...headings);
  return html("table", { class: "performances" }, head, ...rows);
}
