// The pieces, each drawn in a square of 100.

import { svg } from "./dom.js";
/** @import { Kind } from "./types.js" */

/** @param {number} x @param {number} y @param {number} r */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/**
 * The bodies from the back to the front, and the lines on them.
 * @type {Record<string, {bodies: string[], lines?: string}>}
 */
const SHAPES = {
  pawn: {
    bodies: [
      "M50 19a12 12 0 0 0-7.5 21.4C37 42 35 45 35 49h8c0 10-4 17-11 23-4 3-6 7-6 13h48c0-6-2-10-6-13-7-6-11-13-11-23h8c0-4-2-7-7.5-8.6A12 12 0 0 0 50 19z",
    ],
  },
  knight: {
    bodies: [
      "M31 85c0-13 7-19 13-25 3-3 5-7 5-11-4 4-9 5-13 7-3 2-4 6-8 7-5 1-11-3-11-9 0-6 8-14 12-22 1-3 3-6 6-8l-1-11 9 7 6-7 4 8c19 3 29 23 28 64z",
    ],
    lines: "M36 36l2-2M24 55v.1M59 30c10 8 14 24 14 47",
  },
  bishop: {
    bodies: [
      circle(50, 15, 5),
      "M50 20C39 27 31 36 31 46c0 7 4 12 8 15l-3 9c-7 2-14 6-14 15h56c0-9-7-13-14-15l-3-9c4-3 8-8 8-15 0-10-8-19-19-26z",
    ],
    lines: "M41 61h18M39 70h22M57 34l-8 13",
  },
  rook: {
    bodies: ["M26 18h11v8h8v-8h10v8h8v-8h11v17l-9 7 2 26 8 7v10H25V75l8-7 2-26-9-7z"],
    lines: "M38 42h24M36 68h28M30 34h40M29 76h42",
  },
  queen: {
    bodies: [
      "M29 66 15 32l18 18-1-28 13 25 5-29 5 29 13-25-1 28 18-18-14 34 2 9c3 2 4 6 4 10H23c0-4 1-8 4-10z",
      circle(14, 29, 4.5) + circle(31, 19, 4.5) + circle(50, 15, 4.5) + circle(69, 19, 4.5) + circle(86, 29, 4.5),
    ],
    lines: "M33 66h34M31 76h38",
  },
  king: {
    bodies: [
      "M47 8h6v5h5v6h-5v8h-6v-8h-5v-6h5z",
      "M50 26c-5 0-8 4-8 8 0 6 5 12 8 19 3-7 8-13 8-19 0-4-3-8-8-8z",
      "M50 52c-5-13-13-19-22-16-9 3-13 12-9 20 2 4 7 7 11 11l-3 8c-3 2-4 6-4 10h54c0-4-1-8-4-10l-3-8c4-4 9-7 11-11 4-8 0-17-9-20-9-3-17 3-22 16z",
    ],
    lines: "M34 67h32M31 76h38M50 55v11",
  },
  disc: { bodies: [circle(50, 50, 41)] },
  stone: { bodies: [circle(50, 50, 47)] },
  man: { bodies: [circle(50, 53, 38), circle(50, 49, 38)], lines: circle(50, 49, 27) + circle(50, 49, 18) },
  crowned: {
    bodies: [circle(50, 56, 38), circle(50, 51, 38), circle(50, 46, 38)],
    lines: "M33 60 28 35l12 10 10-16 10 16 12-10-5 25z",
  },
  cross: { bodies: ["M20 29l9-9 21 21 21-21 9 9-21 21 21 21-9 9-21-21-21 21-9-9 21-21z"] },
  ring: { bodies: [circle(50, 50, 32) + circle(50, 50, 19)] },
};

/** @param {Kind} kind */
export function drawPiece(kind) {
  const { bodies, lines } = SHAPES[kind.shape] ?? SHAPES.disc;
  return svg(
    "g",
    { class: `piece ${kind.shape} ${kind.isLight ? "light" : "dark"}` },
    ...bodies.map((d) => svg("path", { d, class: "body" })),
    lines ? svg("path", { d: lines, class: "lines" }) : null,
    kind.showsLetter && svg("text", { x: 50, y: 50 }, kind.letter),
  );
}

/** @param {Kind} kind */
export function drawAlone(kind) {
  return svg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, drawPiece(kind));
}

/** @param {Kind} kind */
export function nameOfKind(kind) {
  return `${kind.side} ${kind.shape === "crowned" ? "king" : kind.shape}`;
}

/**
 * @param {Kind[]} kinds
 * @param {string} code
 * @returns {Kind | undefined}
 */
export function kindOf(kinds, code) {
  return kinds[code.charCodeAt(0) - "A".charCodeAt(0)];
}
