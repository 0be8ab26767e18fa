// The page of `rookery tree export`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertFitsPhone, drawnPieces, open, rookery } from "./browser.js";

const NAME = process.platform === "win32" ? "game & tree" : "<img src=x>.tree";
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

rookery(["tree", "import", NAME, "lines.pgn"], { "lines.pgn": "1. d4 (1. c4 e6 2. d4) 1... e6 2. c4 Bb4+ *" });
rookery(["tree", "grow", NAME, "--nodes", "100000", "--search-nodes", "2000", "--threads", "1", "--hash", "1"]);
rookery(["tree", "export", NAME, "--output", "tree.html"]);

function show(moves) {
  return JSON.parse(rookery(["tree", "show", NAME, "--moves", moves, "--format", "json"]));
}

const rows = (page) => page.locator("tbody tr");
const row = (page, san) => rows(page).filter({ has: page.getByRole("button", { name: san, exact: true }) });

test("both ways to a transposition lead to the same moves", async (context) => {
  const page = await open(context, "tree.html");
  assert.equal(await page.locator("h1").textContent(), NAME);
  const listed = [];
  for (const line of ["d4 e6 c4", "c4 e6 d4"]) {
    await page.keyboard.press("Home");
    for (const san of line.split(" ")) await row(page, san).click();
    assert.equal(await drawnPieces(page.locator(".board")), show(line).fen.split(" ")[0]);
    listed.push(await rows(page).allTextContents());
  }
  assert.equal(listed[0].length, show("d4 e6 c4").moves.length);
  assert.deepEqual(listed[0], listed[1]);
});

test("keys, the board and the path walk the tree", async (context) => {
  const page = await open(context, "tree.html");
  const [board, [best, second]] = [page.locator(".board"), show("").moves];
  await page.keyboard.press("End");
  assert.equal(await page.locator(".path button").count(), best.pv.length + 1);
  await page.getByRole("button", { name: "Start", exact: true }).click();
  assert.equal(await drawnPieces(board), START);

  for (const key of ["ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await board.locator(`.piece[data-square=${second.move.slice(2)}]`).count(), 1);
  await page.keyboard.press("ArrowLeft");
  const { width } = await board.boundingBox();
  await board.click({ position: { x: (2.5 * width) / 8, y: (4.5 * width) / 8 } });
  assert.equal(await page.locator(".path button").last().textContent(), "1.\u00a0c4");
});

test("the page fits a phone", async (context) => {
  await assertFitsPhone(await open(context, "tree.html", PHONE));
});
