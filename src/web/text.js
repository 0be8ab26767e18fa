// Sets words and figures.

import { html } from "./dom.js";

/** A move with its number, or a short word with a hyphen: `12... Nf6`, `O-O`, `1-0`, `-0.35`. */
const UNBREAKABLE = /((?<!\S)(?:\(?\d+\.+ \S{2,12}|\S{0,9}-\S{1,9})(?!\S))/;

/**
 * Text about chess, in which no line breaks inside a move, a score or a result.
 * @param {string} text
 */
export function prose(text) {
  return text.split(UNBREAKABLE).map((part, index) => (index % 2 === 1 ? html("span", { class: "unbroken" }, part) : part));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
