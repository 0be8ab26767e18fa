// Finds games by words of their tags, however their letters are accented.

/** @import { GameData } from "./model.js" */

const COLLATOR = new Intl.Collator("en", { sensitivity: "base" });
/** What a keyboard without a character offers in its place. An accent alone equals the empty string. */
const PLAIN_SPELLINGS = ["", ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AE", "OE"];
/** @type {Map<string, string>} */
const plainSpellings = new Map();

/**
 * The collator knows that Ł is an L, but cannot search. So it is asked once about each character.
 * @param {string} character
 */
function plainSpelling(character) {
  const plain = plainSpellings.get(character) ?? PLAIN_SPELLINGS.find((plain) => COLLATOR.compare(plain, character) === 0) ?? character;
  plainSpellings.set(character, plain);
  return plain;
}

/**
 * The text's words without case, accents or apostrophes, so that `oneil` finds O’Neil and `sorensen` Sørensen.
 * @param {string} text
 */
export function searchWords(text) {
  const bare = text.replace(/['‘’ʼ`´]/g, "").normalize("NFKD").toUpperCase().replace(/\p{Dash}/gu, "-");
  return bare.replace(/[^\s -~]/gu, plainSpelling).split(/[\s,]+/).filter(Boolean);
}

/**
 * The sides of a game that the words name. A word names the side whose name it fits better than the other's.
 * @param {GameData} game
 * @param {string[]} words
 */
export function sidesNamed({ sides }, words) {
  const names = sides.map(({ name }) => searchWords(name));
  const fit = (/** @type {string[]} */ name, /** @type {string} */ word) =>
    Math.max(0, ...name.map((part) => Number(part.includes(word)) + Number(part.startsWith(word)) + Number(part === word)));
  return [...names.keys()].filter((side) => words.some((word) => fit(names[side], word) > fit(names[1 - side], word)));
}
