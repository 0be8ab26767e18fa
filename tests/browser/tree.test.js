// The page of `rookery tree export`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, open, rookery, testOnBoth } from "./browser.js";
import {
  activate, address, assertFitsPhone, assertInView, assertPlaceIsKept, board, button, clickSquares, drag, drawnPieces,
  goBack, goForward, isFlipped, press, sees, shapes, visit,
} from "./reader.js";

const NAME = process.platform === "win32" ? "game & tree" : "<img src=x>.tree";
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

rookery(["tree", "import", NAME, "lines.pgn"], { "lines.pgn": "1. d4 (1. c4 e6 2. d4) (1. c3) (1. Nc3) (1. e4) (1. g3) (1. b3) (1. f4) (1. Nf3) 1... e6 2. c4 Bb4+ *" });
rookery(["tree", "grow", NAME, "--nodes", "100000", "--search-nodes", "2000", "--threads", "1", "--hash", "1"]);
rookery(["tree", "export", NAME, "--output", "tree.html"]);
rookery(["tree", "export", NAME, "--limit", "1", "--output", "partial.html"]);

/** Grows a small tree with some steering, and exports it as `name`.html. */
function steered(name, ...flags) {
  rookery(["tree", "grow", name, "--nodes", "60000", "--search-nodes", "2000", "--threads", "1", "--hash", "1", ...flags]);
  rookery(["tree", "export", name, "--force", "--output", `${name}.html`]);
}
steered("ends", "--fen", "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "--try", "Qf8#", "--try", "Qf7", "--try", "Qf2 Kg8 Qf1 Kh8");
steered("perpetual", "--fen", "6k1/6p1/8/7Q/8/1r6/q7/7K w - - 0 1", "--try", "Qe8+ Kh7 Qh5+ Kg8");
steered("steered", "--fen", "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3", "--threat", "--try", "Nf6 Qxf7#", "--try", "Nf6 Qxe5+");
steered("steered", "--moves", "Nf6", "--exclude", "Qxf7#");
rookery(["tree", "export", "doubts", "--output", "doubts.html"], { doubts: readFileSync(new URL("../fixtures/najdorf.tree", import.meta.url)) });

function show(moves, name = NAME) {
  return JSON.parse(rookery(["tree", "show", name, "--moves", moves, "--format", "json"]));
}

const rows = (page) => page.locator(".candidate");
const firstMove = (page, san) => page.locator(".candidate button:first-child", { hasText: new RegExp(` ${san}$`) });

testOnBoth("both ways to a transposition lead to the same moves", "tree.html", async (page) => {
  assert.equal(await page.locator("h1").textContent(), NAME);
  const listed = [];
  for (const line of ["d4 e6 c4", "c4 e6 d4"]) {
    await press(page, "Home");
    for (const san of line.split(" ")) await activate(firstMove(page, san));
    assert.equal(await drawnPieces(page), show(line).fen.split(" ")[0]);
    listed.push(await rows(page).allTextContents());
  }
  assert.equal(listed[0].length, show("d4 e6 c4").moves.length);
  assert.deepEqual(listed[0], listed[1]);
});

testOnBoth("keys, the lines and the move list walk the tree", "tree.html", async (page) => {
  const [best, second] = show("").moves;
  await press(page, "End");
  const atEnd = await address(page);
  await press(page, "Home");
  await visit(page, `#${best.pv.join("-")}`);
  assert.equal(await address(page), atEnd);
  assert.equal(atEnd.split("-").length, best.pv.length);
  await activate(page.locator(".moves button").first());
  assert.equal(await address(page), `#${best.move}`);
  assert.equal(await page.locator(".moves button").count(), best.pv.length);
  await activate(button(page, "Start"));
  assert.equal(await drawnPieces(page), START);
  await press(page, "ArrowDown", "ArrowRight");
  assert.equal(await address(page), `#${second.move}`);
  await press(page, "ArrowLeft");
  await activate(rows(page).first().locator("button").nth(2));
  assert.equal(await address(page), `#${best.pv.slice(0, 3).join("-")}`);
});

testOnBoth("the board plays the piece that was taken, and only when it is put down", "tree.html", async (page) => {
  await clickSquares(page, "c3");
  await clickSquares(page, "b1");
  assert.equal(await drawnPieces(page), START);
  await clickSquares(page, "c3");
  assert.equal(await address(page), "#b1c3");
  for (const from of ["c2", "b1"]) {
    await press(page, "Home");
    await drag(page, from, "c3");
    assert.equal(await address(page), `#${from}c3`);
  }
  await press(page, "Home");
  await drag(page, "g2", "g4");
  await sees(page, "The tree does not have that move here.");
  assert.equal(await drawnPieces(page), START);
});

testOnBoth("every position has a link, and Back returns to the one before", "tree.html", async (page) => {
  await clickSquares(page, "d2", "d4", "e7", "e6");
  await goBack(page);
  assert.equal(await drawnPieces(page), show("d4").fen.split(" ")[0]);
  await goForward(page);
  assert.equal(await address(page), "#d2d4-e7e6");
  await press(page, "End", "f");
  await assertPlaceIsKept(page, "#c2c4");
  assert.ok(await isFlipped(page));
  await visit(page, "#d4-h7h4-a2a3");
  await sees(page, "The link's position is not in this page");
  assert.equal(await address(page), "#d2d4");
});

/** Fails unless each move on the page is as `show` has it after the same `line`. Returns all that it says of them. */
async function assertAgreesWithShow(page, name, line) {
  await press(page, "Home");
  if (line) await visit(page, `#${line.replaceAll(" ", "-")}`);
  const printed = rookery(["tree", "show", name, "--moves", line]).split("\n").map((row) => row.split(/ +/, 2).join(" "));
  const said = [];
  for (const [index, { depth, solved, excluded, depends_on_exclusion, doubt }] of show(line, name).moves.entries()) {
    const row = page.locator(".candidate:not(.threat)").nth(index);
    const [score, first, caption] = await Promise.all([".line-score", "button", ".caption"].map((part) => row.locator(part).first().textContent()));
    const facts = caption.split(" · ");
    assert.ok(printed.includes(`${first.split(" ")[1]} ${score}`), `${first} ${score} in ${printed}`);
    assert.equal(facts[0], solved ? "solved" : `depth ${depth}`);
    assert.deepEqual(["excluded", "depends on an exclusion", "doubt"].map((mark) => facts.includes(mark)), [excluded, depends_on_exclusion, doubt]);
    assert.equal(await row.locator(".doubt").count(), Number(doubt));
    said.push(...facts);
  }
  return said;
}

testOnBoth("exclusions are marked as `show` marks them", "steered.html", async (page) => {
  assert.ok((await assertAgreesWithShow(page, "steered", "Nf6")).includes("excluded"));
  assert.ok((await assertAgreesWithShow(page, "steered", "")).includes("depends on an exclusion"));
});

testOnBoth("a repetition is scored as `show` scores it", "perpetual.html", async (page) => {
  for (const line of ["", "Qe8+ Kh7 Qh5+"]) assert.ok((await assertAgreesWithShow(page, "perpetual", line)).includes("repetition"));
});

testOnBoth("doubts are marked as `show` marks them", "doubts.html", async (page) => {
  assert.ok((await assertAgreesWithShow(page, "doubts", "")).includes("doubt"));
});

testOnBoth("the threat is an arrow, and a line that can be played", "steered.html", async (page) => {
  assert.deepEqual(await shapes(page, "red"), ["h5f7"]);
  await activate(page.locator(".threat").getByRole("button", { name: "4. Qxf7#" }));
  assert.equal(await address(page), "#0000-h5f7");
  await assertPlaceIsKept(page, "#g8f6");
  await sees(page, "Checkmate.");
});

testOnBoth("the end of a line says why it ends", "ends.html#f1f8", async (page) => {
  const ending = page.locator(".ending");
  assert.equal(await ending.innerText(), "Checkmate.");
  await visit(page, "#f1f7");
  assert.equal(await ending.innerText(), "Stalemate.");
  await visit(page, "#f1f2-h8g8-f2f1-g8h8");
  assert.match(await ending.innerText(), /^The position repeats/);
  await activate(button(page, "Go to where it first stood"));
  assert.equal(await address(page), "");
  assert.equal(await page.locator(".partial").count(), 0);
});

testOnBoth("a page that --limit has cut says so", "partial.html#d2d4", async (page) => {
  await assertInView(page.getByText("Partial: 1 position"));
  await sees(page, "The tree goes on, but this page has only a part of it.");
});

test("on a phone the board and the chosen move stay in view together", async (t) => {
  const page = await open(t, "tree.html", PHONE);
  await assertFitsPhone(page);
  const count = await rows(page).count();
  assert.ok(count >= 9);
  for (const key of [...Array(count - 1).fill("ArrowDown"), "ArrowRight", "ArrowLeft"]) {
    await press(page, key);
    for (const part of [board(page), page.locator(".chosen, .ending")]) await assertInView(part);
  }
});
