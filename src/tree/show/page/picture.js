// Draws the nodes' looks on the picture. One that is too wide to read is folded round the search.

import { element, levels, margin, nodes, part } from "./search.js";
/** @import { Look } from "./search.js" */

const STATES = ["blank", "waiting", "open", "exact", "bound", "pruned", "best"];
/** The picture grows to fill the stage, and shrinks while its text can still be read. */
const SCALES = { least: 0.65, folded: 0.9, most: 1.6 };
const GAP = 10;
const PADDING = 34;

const picture = element("picture", SVGSVGElement);
const whole = { width: picture.viewBox.baseVal.width, height: picture.viewBox.baseVal.height };

/** @param {Element | null} parent @param {string} tag @param {Record<string, string>} attributes */
function addShape(parent, tag, attributes) {
  const shape = document.createElementNS(picture.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  parent?.append(shape);
  return shape;
}

export const drawn = nodes.map(({ cross }, index) => {
  const [group, edge] = [element(`n${index}`, SVGGElement), document.getElementById(`e${index}`)];
  return {
    group,
    edge,
    value: group.matches(".leaf") ? null : group.querySelector(".value"),
    limits: [...group.querySelectorAll(".limit")],
    wins: group.querySelector(".wins"),
    fold: addShape(group, "text", { class: "note below", y: "36" }),
    cross: addShape(edge, "path", { class: "cross away", d: `M0 ${cross}m-5-5l10 10m0-10l-10 10` }),
    /** @type {number[]} */
    children: [],
  };
});
nodes.forEach(({ parent }, index) => {
  if (parent !== null) drawn[parent].children.push(index);
});

/** Below this level, the nodes that the page holds depend on where the search went. */
const lastFullLevel = nodes.reduce(
  (last, { below, depth }, index) => (below && drawn[index].children.length === 0 ? Math.min(last, depth) : last),
  levels.length - 1,
);

/** How far a node reaches to the left and to the right, also when it is folded. @param {number} node */
function reach(node) {
  const { span, below } = nodes[node];
  const note = 3.2 * (below?.length ?? 0);
  return [Math.max(-span[0], note), Math.max(span[1], note)];
}

/**
 * Gives the subtree of each node that `isSpread` a column of its own. Below those, the children of
 * a node that `isInUse` hang in a row under it, so that no other node has to move for them.
 * @param {(node: number) => boolean} isSpread
 * @param {(node: number) => boolean} isInUse
 */
function arrange(isSpread, isInUse = () => false) {
  /** @type {Map<number, number>} */
  const xs = new Map();
  /** Returns the right edge of the column. @param {number} node @param {number} left @returns {number} */
  const place = (node, left) => {
    const [children, [before, after]] = [isSpread(node) ? drawn[node].children : [], reach(node)];
    const end = children.reduce((start, child) => place(child, start) + GAP, left);
    const middle = ((xs.get(children[0]) ?? left) + (xs.get(children[children.length - 1]) ?? left)) / 2;
    const x = Math.max(middle, left + before);
    xs.set(node, x);
    return Math.max(end, x + after);
  };
  let [right, deepest] = [place(0, margin), 0];
  const starts = levels.map(() => margin);
  // A map also visits the entries that are added on the way.
  for (const [node, x] of xs) {
    const { depth } = nodes[node];
    const row = isInUse(node) && !isSpread(node) ? drawn[node].children : [];
    const width = row.flatMap(reach).reduce((sum, half) => sum + half, GAP * (row.length - 1));
    deepest = Math.max(deepest, depth);
    if (row.length === 0) continue;
    const start = Math.max(starts[depth], x - width / 2);
    starts[depth] = row.reduce((left, child) => place(child, left) + GAP, start);
    right = Math.max(right, start + width);
  }
  return { xs, width: right + 14, height: levels[deepest][1] + 24 };
}

/** @param {{xs: Map<number, number>, width: number, height: number}} layout @param {number} scale */
function move({ xs, width, height }, scale) {
  nodes.forEach(({ parent, depth, edge: heights, below }, index) => {
    const [{ group, edge, fold, children }, x] = [drawn[index], xs.get(index)];
    for (const shown of [group, edge]) shown?.classList.toggle("away", x === undefined);
    if (x === undefined) return;
    fold.textContent = children.length > 0 && !xs.has(children[0]) ? below : "";
    group.setAttribute("transform", `translate(${x} ${levels[depth][0]})`);
    if (parent === null || !heights) return;
    const [[start, fork, leave, arrive, bend, end], from] = [heights, (xs.get(parent) ?? x) - x];
    edge?.setAttribute("transform", `translate(${x})`);
    edge?.firstElementChild?.setAttribute("d", `M${from} ${start}V${fork}C${from} ${leave} 0 ${arrive} 0 ${bend}V${end}`);
  });
  for (const band of picture.querySelectorAll(".level rect")) band.setAttribute("width", String(width));
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  picture.style.width = `${width * scale}px`;
  picture.style.height = `${height * scale}px`;
}

/** Zooming shows all of a picture that is folded, and enlarges any other. @param {Look[]} looks @param {number | undefined} current @param {boolean} isZoomed */
function layOut(looks, current, isZoomed) {
  const { offsetWidth, offsetHeight } = part("stage");
  const [across, down] = [offsetWidth - PADDING, offsetHeight - PADDING];
  /** @param {{width: number, height: number}} size */
  const fitting = ({ width, height }) => Math.min(across / width, down / height, SCALES.most);
  const isFull = lastFullLevel === levels.length - 1;
  const folds = whole.width * SCALES.least > across || !isFull;
  picture.classList.toggle("folding", folds && !isZoomed);
  part("zoom").textContent = folds === isZoomed ? "Zoom in" : "Fit";
  if (!folds || (isZoomed && isFull)) {
    const scale = folds ? fitting(whole) : Math.max(SCALES.least, fitting(whole)) * (isZoomed ? 1.5 : 1);
    return move({ ...whole, xs: new Map(nodes.map(({ x }, index) => [index, x])) }, scale);
  }
  if (isZoomed) {
    const isEntered = (/** @type {number} */ node) => !["waiting", "pruned"].includes(looks[node].state);
    const layout = arrange((node) => nodes[node].depth < lastFullLevel || isEntered(node));
    return move(layout, fitting(layout));
  }
  let level = 1;
  const fitsOneMore = () => arrange((node) => nodes[node].depth <= level).width * SCALES.folded <= across;
  while (level < lastFullLevel && fitsOneMore()) level += 1;
  const isInUse = (/** @type {number} */ node) => node === current || ["open", "best"].includes(looks[node].state);
  return move(
    arrange((node) => nodes[node].depth < level, isInUse),
    SCALES.folded,
  );
}

/** Scrolls to a node, if it is out of sight or nearly so. @param {number} index */
function reveal(index) {
  const [node, stage] = [drawn[index].group, part("stage")].map((shown) => shown.getBoundingClientRect());
  const near = 12;
  const across = node.left < stage.left + near || node.right > stage.right - near;
  const down = node.top < stage.top || node.bottom > stage.bottom - near;
  part("stage").scrollBy(
    across ? (node.left + node.right - stage.left - stage.right) / 2 : 0,
    down ? (node.top + node.bottom - stage.top - stage.bottom) / 2 : 0,
  );
}

/** @param {Look[]} looks @param {number | undefined} current the node that the search is at @param {boolean} isZoomed */
export function drawLooks(looks, current, isZoomed) {
  looks.forEach((look, index) => {
    const [{ group, edge, value, limits, wins, cross }, { parent }] = [drawn[index], nodes[index]];
    for (const shown of [group, edge]) {
      for (const state of STATES) shown?.classList.toggle(state, state === look.state);
      shown?.classList.toggle("current", index === current);
    }
    if (value) value.textContent = look.value;
    if (wins) wins.textContent = ["exact", "best"].includes(look.state) ? nodes[index].wins : "";
    cross.classList.toggle("away", look.state !== "pruned" || looks[parent ?? 0].state === "pruned");
    limits.forEach((limit, line) => {
      limit.textContent = look.limits[line] ?? "";
      limit.classList.toggle("closed", look.closed);
    });
  });
  for (const entry of part("legend").querySelectorAll("[data-state]")) {
    entry.toggleAttribute("hidden", !looks.some(({ state }) => state === entry.getAttribute("data-state")));
  }
  layOut(looks, current, isZoomed);
  reveal(current ?? 0);
}
