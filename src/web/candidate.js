// What is said under a move of an analysis tree.

import { html } from "./dom.js";

/**
 * The marks that warn of a score, and what they mean.
 * @type {Record<string, string | undefined>}
 */
const TREE_WARNINGS = {
  doubt: "A search too shallow to count disagrees with this score. Growing the tree settles that first.",
  excluded: "The tree has been told to leave this move out.",
  "depends on an exclusion": "The score would be different without the excluded moves.",
  "old evaluation": "The score comes from another evaluation than the tree's present one.",
  threat: "What the other side would play if it could move now.",
};

/**
 * Such as `depth 21 · 4.6M nodes · doubt`.
 * @param {string | undefined} depth a number, or `solved`
 * @param {(string | false | undefined)[]} facts those that are absent are left out, and marks that warn stand out
 */
export function candidateFacts(depth, facts) {
  const parts = [depth && (depth === "solved" ? depth : `depth ${depth}`), ...facts].flatMap((fact) => fact || []);
  return parts.flatMap((fact) => [" · ", TREE_WARNINGS[fact] ? html("strong", { class: "mistake", title: TREE_WARNINGS[fact] }, fact) : fact]).slice(1);
}
