// Plays the steps of a search on the picture, which arrives showing the finished search.

/**
 * @typedef {{node: number, action: string, state: string, text: string, value: string,
 *   limits: string[] | null, closed: boolean, skipped: number[], leaves: number,
 *   depth: number}} Step
 * @typedef {{parents: (number | null)[], leaves: number, steps: Step[]}} Search
 * @typedef {{state: string, value: string, limits: string[], closed: boolean}} Look
 */

const STATES = ["waiting", "open", "exact", "bound", "pruned", "best"];
const PLAY_INTERVAL_MS = 900;
/** The picture grows to fill the stage, and shrinks while its text can still be read. */
const SCALES = { least: 0.75, most: 1.6 };

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
const part = (id) => element(id, HTMLElement);

/** @type {Search} */
const { parents, leaves, steps } = JSON.parse(part("search").textContent ?? "");
const picture = element("picture", SVGSVGElement);
const slider = element("slider", HTMLInputElement);
const nodes = parents.map((_, index) => {
  const group = element(`n${index}`, SVGGElement);
  const value = group.querySelector(".value");
  return {
    group,
    value,
    edge: document.getElementById(`e${index}`),
    limits: [...group.querySelectorAll(".limit")],
    given: group.classList.contains("leaf") ? (value?.textContent ?? "") : "",
    isBest: group.classList.contains("best"),
  };
});
const rows = steps.map((step, index) => {
  const row = part("steps").appendChild(document.createElement("li"));
  row.textContent = step.text;
  row.className = step.action;
  row.style.setProperty("--depth", String(Math.min(step.depth, 10)));
  row.addEventListener("click", () => go(index + 1));
  return row;
});

let taken = 0;
let timer = 0;
let zoomed = false;

/**
 * How every node looks after `count` steps. Starting afresh makes going back as safe as going on.
 * @param {number} count
 */
function looksAfter(count) {
  /** @type {Look[]} */
  const looks = nodes.map(({ given }) => ({ state: "waiting", value: given, limits: [], closed: false }));
  for (const { node, state, value, limits, closed, skipped } of steps.slice(0, count)) {
    Object.assign(looks[node], { state, value }, limits && { limits, closed });
    for (const child of skipped) looks[child].state = "pruned";
  }
  parents.forEach((parent, index) => {
    if (parent !== null && looks[parent].state === "pruned") looks[index].state = "pruned";
    if (count === steps.length && nodes[index].isBest) looks[index].state = "best";
  });
  return looks;
}

/** @param {number | undefined} current the node that the search is at */
function drawNodes(current) {
  looksAfter(taken).forEach((look, index) => {
    const { group, edge, value, limits } = nodes[index];
    for (const drawn of [group, edge]) {
      for (const state of STATES) drawn?.classList.toggle(state, state === look.state);
      drawn?.classList.toggle("current", index === current);
    }
    if (value) value.textContent = look.value;
    limits.forEach((limit, line) => {
      limit.textContent = look.limits[line] ?? "";
      limit.classList.toggle("closed", look.closed);
    });
  });
}

/** @param {number} count */
function show(count) {
  rows[taken - 1]?.removeAttribute("aria-current");
  taken = Math.max(0, Math.min(count, steps.length));
  const step = taken > 0 ? steps[taken - 1] : undefined;
  const isOver = taken === steps.length;
  drawNodes(isOver ? undefined : step?.node);
  rows[taken - 1]?.setAttribute("aria-current", "step");
  rows[Math.max(taken - 1, 0)].scrollIntoView({ block: "nearest" });
  part("narration").textContent =
    step?.text ?? "Step through the search with Next and Back or the arrow keys, or click a node.";
  part("narration").className = step?.action ?? "";
  const visited = `${(step?.leaves ?? 0).toLocaleString("en")} of ${leaves.toLocaleString("en")}`;
  part("progress").textContent = `Step ${taken} of ${steps.length} · ${visited} leaves`;
  slider.value = String(taken);
  for (const id of ["first", "back"]) part(id).ariaDisabled = String(taken === 0);
  for (const id of ["next", "last"]) part(id).ariaDisabled = String(isOver);
  reveal();
}

/** Scrolls to the current node, if it is out of sight or nearly so. */
function reveal() {
  const { group } = nodes[taken > 0 ? steps[taken - 1].node : 0];
  const [node, stage] = [group, part("stage")].map((shown) => shown.getBoundingClientRect());
  const margin = 12;
  const across = node.left < stage.left + margin || node.right > stage.right - margin;
  const down = node.top < stage.top || node.bottom > stage.bottom - margin;
  part("stage").scrollBy(
    across ? (node.left + node.right - stage.left - stage.right) / 2 : 0,
    down ? (node.top + node.bottom - stage.top - stage.bottom) / 2 : 0,
  );
}

/** Zooming shows all of a picture that is too large to fit, and enlarges any other. */
function resize() {
  const { width, height } = picture.viewBox.baseVal;
  const { offsetWidth, offsetHeight } = part("stage");
  const padding = 34;
  const fitting = Math.min((offsetWidth - padding) / width, (offsetHeight - padding) / height);
  const usual = Math.max(SCALES.least, Math.min(fitting, SCALES.most));
  const other = fitting < usual ? fitting : usual * 1.5;
  const [scale, next] = zoomed ? [other, usual] : [usual, other];
  picture.style.width = `${width * scale}px`;
  picture.style.height = `${height * scale}px`;
  part("zoom").textContent = next > scale ? "Zoom in" : "Fit";
  reveal();
}

function zoom() {
  zoomed = !zoomed;
  resize();
}

function pause() {
  clearInterval(timer);
  timer = 0;
  part("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  const advance = () => {
    show(taken === steps.length ? 0 : taken + 1);
    if (taken === steps.length) pause();
  };
  timer = setInterval(advance, PLAY_INTERVAL_MS);
  part("play").textContent = "Pause";
  advance();
}

/** @param {number} count */
function go(count) {
  pause();
  show(count);
}

/**
 * The step that gives a node its value, or prunes it.
 * @param {number | null} node
 * @returns {number}
 */
function decisiveStep(node) {
  if (node === null) return steps.length;
  const index = steps.findLastIndex((step) => step.node === node || step.skipped.includes(node));
  return index < 0 ? decisiveStep(parents[node]) : index + 1;
}

/** @type {[button: string, key: string, action: () => void][]} */
const CONTROLS = [
  ["first", "Home", () => go(0)],
  ["back", "ArrowLeft", () => go(taken - 1)],
  ["next", "ArrowRight", () => go(taken + 1)],
  ["last", "End", () => go(steps.length)],
  ["play", " ", playOrPause],
  ["zoom", "z", zoom],
];

for (const [button, , action] of CONTROLS) part(button).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  // Space belongs to a button that has the focus, and shortcuts to the browser.
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!control || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});
nodes.forEach(({ group }, index) => {
  group.addEventListener("click", () => go(decisiveStep(index)));
});
slider.max = String(steps.length);
slider.addEventListener("input", () => go(slider.valueAsNumber));
new ResizeObserver(resize).observe(part("stage"), { box: "border-box" });
show(0);
resize();
