// The search as Rust recorded it, and how the nodes look part of the way through it.

/**
 * @typedef {{prompt: string, answer: string, reason: string, slips: [string, string][]}} Question
 * @typedef {{node: number, action: string, state: string, text: string, value: string,
 *   limits: string[] | null, closed: boolean, skipped: number[], leaves: number,
 *   question: Question | null}} Step
 * @typedef {{parent: number | null, depth: number, isBest: boolean, below: string | null,
 *   wins: string | null, x: number, span: number[], edge: number[] | null, cross: number}} Item
 * @typedef {{nodes: Item[], levels: number[][], margin: number, leaves: number, steps: Step[],
 *   findings: string[][]}} Search
 * @typedef {{state: string, value: string, limits: string[], closed: boolean}} Look
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => element(id, HTMLElement);

/** @type {Search} */
export const { nodes, levels, margin, leaves, steps, findings } = JSON.parse(part("search").textContent ?? "");

/**
 * Whether a step would tell a student the value that they are about to be asked for.
 * @param {Step} step
 */
export const hints = (step) => step.action === "weigh" && !step.question;

/**
 * How every node looks after `count` steps. Starting afresh makes going back as safe as going on.
 * @param {number} count
 * @param {boolean} isPractice
 */
export function looksAfter(count, isPractice) {
  /** @type {Look[]} */
  const looks = nodes.map(() => ({ state: "waiting", value: "", limits: [], closed: false }));
  for (const step of steps.slice(0, count)) {
    const { node, state, value, limits, closed, skipped } = step;
    if (isPractice && hints(step)) continue;
    Object.assign(looks[node], { state, value: isPractice && state === "open" ? "" : value });
    if (limits) Object.assign(looks[node], { limits, closed });
    for (const child of skipped) looks[child].state = "pruned";
  }
  nodes.forEach(({ parent, isBest }, index) => {
    if (parent !== null && looks[parent].state === "pruned") looks[index].state = "pruned";
    if (count === steps.length && isBest) looks[index].state = "best";
  });
  return looks;
}

/**
 * The step that gives a node its value, or prunes it.
 * @param {number | null} node
 * @returns {number}
 */
export function decisiveStep(node) {
  if (node === null) return steps.length;
  const index = steps.findLastIndex((step) => step.node === node || step.skipped.includes(node));
  return index < 0 ? decisiveStep(nodes[node].parent) : index + 1;
}
