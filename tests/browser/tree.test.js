// The page of `rookery tree export`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, open, rookery, testOnBoth } from "./browser.js";
import {
  activate, address, assertFitsPhone, assertInView, assertPlaceIsKept, board, button, clickSquares, drag, drawnPieces,
  goBack, goForward, isFlipped, press, sees, visit,
} from "./reader.js";

const NAME = process.platform === "win32" ? "game & tree" : "<img src=x>.tree";
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

rookery(["tree", "import", NAME, "lines.pgn"], { "lines.pgn": "1. d4 (1. c4 e6 2. d4) (1. c3) (1. Nc3) (1. e4) (1. g3) (1. b3) (1. f4) (1. Nf3) 1... e6 2. c4 Bb4+ *" });
rookery(["tree", "grow", NAME, "--nodes", "100000", "--search-nodes", "2000", "--threads", "1", "--hash", "1"]);
rookery(["tree", "export", NAME, "--output", "tree.html"]);

function show(moves) {
  return JSON.parse(rookery(["tree", "show", NAME, "--moves", moves, "--format", "json"]));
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
  assert.equal(await address(page), `#${best.pv.join("-")}`);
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
  await visit(page, "#d2d4-h7h4-a2a3");
  await sees(page, "The link's position is not in this page");
  assert.equal(await address(page), "#d2d4");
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
