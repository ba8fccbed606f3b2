// The controls: stepping through the search, or practising it.

import { drawLooks, drawn } from "./picture.js";
import { faultOf } from "./practice.js";
import { decisiveStep, element, findings, hints, leaves, looksAfter, nodes, part, steps } from "./search.js";

const PLAY_INTERVAL_MS = 900;

const slider = element("slider", HTMLInputElement);
const answerField = element("answer", HTMLInputElement);
const rows = steps.map((step, index) => {
  const row = document.createElement("li");
  row.textContent = step.text;
  row.className = step.action;
  row.style.setProperty("--depth", String(Math.min(nodes[step.node].depth, 10)));
  row.addEventListener("click", () => go(index + 1));
  return row;
});
const findingRows = findings.map((texts) => {
  const row = document.createElement("div");
  ["dt", "dd"].forEach((tag, place) => {
    row.appendChild(document.createElement(tag)).textContent = texts[place];
  });
  return row;
});

let taken = 0;
let timer = 0;
let isZoomed = false;
/** How a student is doing, while they practise. @type {{asked: number, wrong: number} | undefined} */
let practice;

function draw() {
  const current = taken === steps.length ? undefined : steps[practice ? taken : taken - 1]?.node;
  drawLooks(looksAfter(taken, Boolean(practice)), current, isZoomed);
}

/** @param {string} text @param {string} mood */
function narrate(text, mood) {
  part("narration").textContent = text;
  part("narration").className = mood;
}

/** Nothing of a later step is in the page. @param {number} count */
function show(count) {
  rows[taken - 1]?.removeAttribute("aria-current");
  taken = Math.max(0, Math.min(count, steps.length));
  const step = taken > 0 ? steps[taken - 1] : undefined;
  const isOver = taken === steps.length;
  const isTold = (/** @type {number} */ index) => index < taken && !(practice && !isOver && hints(steps[index]));
  part("steps").replaceChildren(...rows.filter((_, index) => isTold(index)));
  part("findings").replaceChildren(...(isOver ? findingRows : []));
  rows[taken - 1]?.setAttribute("aria-current", "step");
  part("steps").scrollTop = part("steps").scrollHeight;
  narrate(step?.text ?? "Step through the search with Next and Back or the arrow keys, or try it yourself with Practise.", step?.action ?? "");
  const visited = `${(step?.leaves ?? 0).toLocaleString("en")} of ${leaves.toLocaleString("en")}`;
  part("progress").textContent = `Step ${taken} of ${steps.length} · ${visited} leaves`;
  slider.value = String(taken);
  for (const id of ["first", "back"]) part(id).ariaDisabled = String(taken === 0);
  for (const id of ["next", "last"]) part(id).ariaDisabled = String(isOver);
  draw();
}

function zoom() {
  isZoomed = !isZoomed;
  draw();
}

function pause() {
  clearInterval(timer);
  timer = 0;
  part("play").textContent = "Play";
}

function playOrPause() {
  if (timer || practice) return pause();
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
  if (!practice) show(count);
}

function showScore() {
  if (!practice) return;
  const place = taken === steps.length ? `Done: ${practice.asked} questions` : `Question ${practice.asked}`;
  part("progress").textContent = `${place} · ${practice.wrong} wrong`;
}

/** Goes on to the next step that has a question, and asks it. @param {number} first */
function askFrom(first) {
  const next = steps.findIndex(({ question }, index) => index >= first && question);
  const { question, action } = steps[next] ?? {};
  part("question").hidden = !question;
  show(question ? next : steps.length);
  if (practice && question) {
    const isAboutCut = action === "weigh";
    practice.asked += 1;
    part("prompt").textContent = question.prompt;
    for (const id of ["answer", "check"]) part(id).hidden = isAboutCut;
    for (const id of ["cut", "go-on"]) part(id).hidden = !isAboutCut;
    answerField.value = "";
    part(isAboutCut ? "question" : "answer").focus();
  }
  showScore();
}

/** @param {string | undefined} typed nothing from a student who gives up */
function answer(typed) {
  const { question, action, text } = steps[taken] ?? {};
  if (!practice || !question) return;
  const fault = typed === undefined ? undefined : faultOf(question, typed);
  practice.wrong += Number(fault !== undefined || typed === undefined);
  if (fault !== undefined) {
    narrate(`Not so. ${fault}`, "wrong");
    answerField.select();
    return showScore();
  }
  askFrom(taken + 1);
  const why = action === "weigh" ? question.reason : text;
  return typed === undefined ? narrate(why, "") : narrate(`Right. ${why}`, "right");
}

function startOrEndPractice() {
  pause();
  practice = practice ? undefined : { asked: 0, wrong: 0 };
  document.body.classList.toggle("practising", Boolean(practice));
  part("practise").textContent = practice ? "Stop practising" : "Practise";
  part("question").hidden = true;
  if (!practice) return show(taken);
  askFrom(0);
  return narrate("Follow the search from left to right. A wrong answer is explained, and you try again.", "");
}

/** @param {string} typed */
const answerAboutCut = (typed) => (steps[taken]?.action === "weigh" ? answer(typed) : undefined);

/** @type {[button: string, key: string, action: () => void][]} */
const CONTROLS = [
  ["first", "Home", () => go(0)],
  ["back", "ArrowLeft", () => go(taken - 1)],
  ["next", "ArrowRight", () => go(taken + 1)],
  ["last", "End", () => go(steps.length)],
  ["play", " ", playOrPause],
  ["zoom", "z", zoom],
  ["practise", "p", startOrEndPractice],
  ["cut", "c", () => answerAboutCut("cut")],
  ["go-on", "g", () => answerAboutCut("go on")],
  ["tell", "?", () => answer(undefined)],
];

for (const [button, , action] of CONTROLS) part(button).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(([, key]) => key.toLowerCase() === event.key.toLowerCase());
  // Space belongs to a button that has the focus, every key to the answer, and shortcuts to the browser.
  const isTaken = (event.key === " " && event.target instanceof HTMLButtonElement) || event.target === answerField;
  if (!control || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  control[2]();
});
part("question").addEventListener("submit", (event) => {
  event.preventDefault();
  answer(answerField.value);
});
drawn.forEach(({ group }, index) => {
  group.addEventListener("click", () => go(decisiveStep(index)));
});
slider.max = String(steps.length);
slider.addEventListener("input", () => go(slider.valueAsNumber));
new ResizeObserver(draw).observe(part("stage"), { box: "border-box" });
show(0);
