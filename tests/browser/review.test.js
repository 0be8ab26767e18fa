// The report of `rookery analyse`, used as a reader would use it. The errors are mates, which any search finds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, PHONE, assertFitsPhone, drawnPieces, open, rookery } from "./browser.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const SCHOLARS_MATE = `[White "Peña, Ann"] [Black "Bob"] [Result "1-0"] [Event "${MARKUP}"]
1. e4! {[%clk 0:03:00] [%cal Gd2d4]} e5 {${MARKUP}} 2. Bc4 ({Sharper is} 2. f4 {The gambit.} exf4 (2... d5) 3. Ke5 d6)
{After the variation.} 2... Nc6 $14 3. Qh5 Nf6 4. Qxf7# 1-0\n`;
const GAMES = `${SCHOLARS_MATE}
[White "Cat"] [Black "Dan"] 1. e4 e5 2. Ke3 *
[White "Bob"] [Black "Ann Peña"] 1. f3 e5 2. g4 d6 *
[White "Ann Peña"] [Black "Eve"] [FEN "6nb/5Ppk/7p/8/8/8/8/4K1R1 w - - 0 1"] 1. Kd2 *
[Variant "Chess960"] [FEN "rk5r/1p6/8/2P5/8/6p1/8/R5KR w KQkq - 0 1"] 1. O-O-O b5 2. cxb6 g2 3. -- gxh1=N 4. Rxh1 O-O *
[Variant "Chess960"] [FEN "1k6/8/8/8/8/8/8/6KR w K - 0 1"] 1. O-O *`;
const files = { "one.pgn": SCHOLARS_MATE, "games.pgn": GAMES, "set.epd": '6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; c0 "back rank"; id "first";' };
const analyse = (flags) => rookery(`analyse --depth 5 --threads 1 --hash 1 ${flags}`.split(" "), files);
analyse("one.pgn --output one.html");
analyse("games.pgn --player Ann --exercises --output games.html");
analyse("set.epd --multipv 2 --output set.html");

const board = (page) => page.locator(".stage .board");
const fen = (page) => page.locator(".fen").textContent();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const arrow = (page, kind) => board(page).locator(`.arrow.${kind}`).getAttribute("data-move");
const sees = (page, text) => page.getByText(text).locator("visible=true").first().waitFor();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The centre of a square, on a board that may have Black at the bottom. */
async function centre(page, square, flipped) {
  const { x, y, width } = await board(page).boundingBox();
  const [column, row] = ["abcdefgh".indexOf(square[0]), 8 - square[1]].map((index) => (flipped ? 7 - index : index));
  return [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8];
}

test("a game opens with its worst mistake, whose better line can be played out and left", async (t) => {
  const page = await open(t, "one.html");
  const card = page.locator(".error-card").first();
  assert.match(await card.innerText(), /3\.\.\. Nf6\?\? Blunder[^]*Allows mate with 4\. Qxf7#\. Better was 3\.\.\. /);
  assert.doesNotMatch(await page.locator("body").innerText(), /"nodes"|undefined/);
  await card.click();
  await page.locator(".notes .error-heading").waitFor();
  const [played, better] = [await fen(page), await arrow(page, "better")];
  assert.equal(await arrow(page, "blunder"), "g8f6");

  await page.locator(".notes .better button").first().click();
  assert.equal(await board(page).locator(`.piece[data-square=${better.slice(2)}]`).count(), 1);
  assert.notEqual(await fen(page), played);
  assert.match(await fen(page), / w /);
  await press(page, "ArrowRight");
  assert.match(await fen(page), / b /);
  await button(page, "Back to the game").click();
  assert.equal(await fen(page), played);
  await press(page, "b", "Escape", "b", "ArrowLeft");
  assert.equal(await fen(page), played);
  assert.ok(page.url().endsWith("#game-1-6"));
});

test("the author's variations, comments, marks, clocks and arrows are shown, and stay text", async (t) => {
  const page = await open(t, "one.html#game-1-1");
  assert.equal(await page.locator(".clock").innerText(), "3:00");
  assert.equal(await arrow(page, "green"), "d2d4");
  const moves = await page.locator(".moves").textContent();
  for (const text of ["e4!", MARKUP, "Sharper is2. f4The gambit.2... exf4", "(2... d5)", "After the variation.", "Nc6 +=", "(could not be read: Ke5 d6)"]) {
    assert.ok(moves.includes(text), `${text} in ${moves}`);
  }
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "ArrowRight", "ArrowRight", "ArrowDown", "ArrowRight");
  assert.equal(await drawnPieces(board(page)), "rnbqkbnr/pppp1ppp/8/8/4Pp2/8/PPPP2PP/RNBQKBNR");
  await button(page, "2... d5").click();
  await press(page, "Escape");
  assert.match(await page.locator(".moves [aria-current]").innerText(), /^Bc4/);
});

test("every position is the engine's, through castling, en passant, promotion and a null move", async (t) => {
  const rows = analyse("games.pgn --format json").trim().split("\n").map(JSON.parse);
  const page = await open(t, "games.html");
  for (const row of rows) {
    if (row.ply === 0) await page.goto(page.url().replace(/#.*/, `#game-${row.game}`));
    else await press(page, "ArrowRight");
    await page.locator(".fen", { hasText: row.fen }).waitFor();
    assert.equal(await drawnPieces(board(page)), row.fen.split(" ")[0]);
  }
  assert.deepEqual([...new Set(rows.map(({ game }) => game))], [1, 3, 4, 5, 6]);
  // The king has stayed on g1, so the rook's squares are the marked ones.
  assert.deepEqual(await board(page).locator(".last").evaluateAll((squares) => squares.map((square) => square.x.baseVal.value)), [700, 500]);
});

test("the list of games can be filtered, names the broken game, and leads to each game", async (t) => {
  const page = await open(t, "games.html");
  await sees(page, 'game 2 (Cat - Dan): move 2. "Ke3" is not a legal move');
  await page.getByLabel("Filter").pressSequentially("pena bob");
  assert.deepEqual(await page.locator(".game-row strong").allInnerTexts(), ["Peña, Ann - Bob", "Bob - Ann Peña"]);
  await page.locator(".game-row").last().click();
  await board(page).waitFor();
  await press(page, "End");
  assert.ok(page.url().endsWith("#game-3-4"));
  const kingHeight = async () => (await board(page).locator("[data-square=e1]").boundingBox()).y;
  const asBlack = await kingHeight();
  await press(page, "f");
  assert.ok((await kingHeight()) > asBlack);
  await page.goBack();
  await sees(page, "2 of 6 games");
});

test("exercises are solved by clicking, dragging or typing, and can be downloaded", async (t) => {
  const page = await open(t, "games.html");
  await page.getByRole("link", { name: "Exercises" }).click();
  await sees(page, "Black to move");
  for (const square of ["d7", "d6"]) await page.mouse.click(...(await centre(page, square, true)));
  await sees(page, "That was the game's move. Misses mate in 1");
  await page.getByLabel("Your move").fill("Qh3");
  await press(page, "Enter");
  await sees(page, "“Qh3” is not a legal move");
  await page.getByLabel("Your move").fill("qh4");
  await press(page, "Enter");
  await sees(page, "Qh4# is right");

  await press(page, "ArrowRight");
  await sees(page, "White to move");
  await page.mouse.move(...(await centre(page, "f7")));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, "f8")));
  await page.mouse.up();
  await button(page, "Knight").click();
  await sees(page, "Solved: 2, at the first try: 1.");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download all as PGN").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), analyse("games.pgn --player Ann --exercises --format pgn"));
});

test("the player's report has its plots", async (t) => {
  const page = await open(t, "games.html#player");
  assert.deepEqual(await page.locator(".chart h3").allInnerTexts(), ["Game by game", "By phase", "By colour", "By time left", "By opening"]);
  await sees(page, "2 to 5 minutes");
  await page.locator(".plot circle").nth(1).click();
  await page.waitForURL(/#game-3$/);
});

test("a position shows its EPD operations and steps into its lines", async (t) => {
  const page = await open(t, "set.html");
  assert.match(await page.locator(".details dl").innerText(), /bm\s+Ra8#\s+c0\s+back rank/);
  assert.equal(await page.locator(".line").count(), 2);
  await press(page, "ArrowRight");
  assert.equal(await drawnPieces(board(page)), "R5k1/5ppp/8/8/8/8/8/6K1");
});

test("on a phone the board stays whole and in view, and every control is large enough", async (t) => {
  const page = await open(t, "games.html", PHONE);
  for (const [address, text] of [["games", "Worst mistakes"], ["player", "By phase"], ["exercise-1", "Hint"], ["game-1-6", "Better was"]]) {
    await page.goto(page.url().replace(/#.*/, `#${address}`));
    await sees(page, text);
    await assertFitsPhone(page);
  }
  await page.locator(".details").scrollIntoViewIfNeeded();
  for (const name of ["Start", "Forward", "Forward", "End", "Back", "Next mistake"]) {
    await button(page, name).tap();
    const { x, y, width, height } = await board(page).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 360 && y + height <= 640 && width > 330, name);
  }
});

test("on a phone held sideways the board and its controls are in view", async (t) => {
  const page = await open(t, "one.html#game-1-6", { ...PHONE, viewport: { width: 640, height: 360 } });
  const [stage, flip, notes] = await Promise.all([board(page), button(page, "Flip the board"), page.locator(".notes")].map((part) => part.boundingBox()));
  assert.ok(stage.width > 260 && Math.max(stage.y + stage.height, flip.y + flip.height) <= 360 && flip.x + flip.width <= notes.x);
});

test("light and dark follow the system, and the button switches them", async (t) => {
  const brightness = (page) => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  const page = await open(t, "one.html", { ...DESKTOP, colorScheme: "dark" });
  assert.ok((await brightness(page)) < 50);
  await button(page, "Light or dark").click();
  assert.ok((await brightness(page)) > 200);
});
