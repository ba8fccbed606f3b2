// Judges what a student answers. The questions and the reasons come from Rust.

/** @import { Question } from "./search.js" */

/** A value as people type it: `<= 2`, `−1/3`, `(4, 15)`, `inf` or `+M2`. @param {string} text */
function parse(text) {
  const plain = text.toLowerCase().replace(/[−–]/g, "-").replace(/infinity|inf/g, "∞");
  const [, sign = "", rest] = /^\s*(≤|≥|<=|>=|<|>)?(.*)$/s.exec(plain) ?? [];
  const entries = rest.replace(/[()[\]+]/g, "").replace(/\s*([-/])\s*/g, "$1");
  return { bound: sign.replace(/<=?/, "≤").replace(/>=?/, "≥"), entries: entries.trim().split(/\s*[,;]\s*|\s+/) };
}

/** @param {string} text */
function numberIn(text) {
  const [above, below = "1"] = text.split("/");
  return above === "" ? Number.NaN : Number(above) / Number(below);
}

/** A decimal with two places or more may be rounded. @param {string} typed @param {string} wanted */
function isSameNumber(typed, wanted) {
  const places = /\.(\d{2,})$/.exec(typed)?.[1].length ?? 9;
  return typed === wanted || Math.abs(numberIn(typed) - numberIn(wanted)) <= 0.5 * 10 ** -places;
}

/** The sign of a bound may be left out. @param {string} typed @param {string} wanted */
function isSameValue(typed, wanted) {
  const [given, right] = [parse(typed), parse(wanted)];
  // Where one number is asked for, a comma is a decimal point.
  const entries = right.entries.length === 1 && typed.includes(",") ? [given.entries.join(".")] : given.entries;
  return (
    (given.bound === "" || given.bound === right.bound) &&
    entries.length === right.entries.length &&
    entries.every((entry, place) => isSameNumber(entry, right.entries[place]))
  );
}

/** Why an answer is wrong, or nothing if it is right. @param {Question} question @param {string} typed */
export function faultOf({ answer, reason, slips }, typed) {
  if (isSameValue(typed, answer)) return undefined;
  const slip = slips.find(([value]) => value !== "" && isSameValue(typed, value));
  return slip ? `${slip[1]} ${reason}` : reason;
}
