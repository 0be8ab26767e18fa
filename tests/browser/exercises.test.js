// The exercises of `rookery analyse --exercises`, and with them the board's ways of taking a move.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Position } from "../../src/web/position.js";
import { movesNamed } from "../../src/web/typed-move.js";
import { IS_FIREFOX, PHONE, analyse, open, testOnBoth } from "./browser.js";
import {
  activate, address, assertFitsPhone, assertInView, assertPlaceIsKept, board, button, centre, clickSquares, drag,
  drawnPieces, focused, follow, link, navigating, press, reload, sees, shapes, visit,
} from "./reader.js";

/** Each misses a mate in one: Qh4#, f8=N# and Ra8#. */
const GAMES = `[White "Bob"] [Black "Ann"] 1. f3 e5 2. g4 d6 *
[White "Ann"] [FEN "6nb/5Ppk/7p/8/8/8/8/4K1R1 w - - 0 1"] 1. Kd2 *
[White "Ann"] [FEN "6k1/5ppp/8/8/4N1N1/7q/8/R3K3 w Q - 0 1"] 1. Rb1 *`;
const FLAGS = "exercises.pgn --player Ann --exercises";
analyse(`${FLAGS} --output exercises.html`, { "exercises.pgn": GAMES });

const FOOLS_POSITION = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR";
const feedback = (page) => page.getByRole("status");

async function type(page, text) {
  await page.getByLabel("Your move").fill(text);
  await press(page, "Enter");
}

test("a typed move may have any usual spelling", () => {
  const position = new Position("2r1k3/1P6/8/3pP3/7p/2p2NN1/1P1B4/R3K2R w KQ d6 0 1");
  const moves = "e1a1 O-O-O,e1h1 O-O,e1d1 Kd1,f3h4 Nxh4,e5d6 exd6,e5e6 e6,b2c3 bxc3,d2c3 Bxc3,d2g5 Bg5,b2b4 b4,a1d1 Rd1,h1f1 Rf1,g3f1 Nf1,g3f5 Nf5,a1a3 Ra3,h1h4 Rxh4,b7b8q b8=Q,b7b8n b8=N,b7c8q bxc8=Q+"
    .split(",").map((move) => move.split(" ")).map(([uci, san]) => ({ uci, san }));
  const spellings = {
    "O-O-O": ["e1c1", "e1a1", "0-0-0", "ooo", "O–O–O+", "Kc1"],
    "O-O": ["e1g1", "E1-G1", "0-0", "o-o!", "12. 0-0"],
    Nxh4: ["Nf3xh4", "Nfxh4", "N3h4", "♘xh4", "♞h4", "nh4", "NXH4", "N:h4", "Nf3×h4", "f3h4", "Ｎｘｈ４", " 1. Nxh4!? +- "],
    exd6: ["exd6 e.p.", "exd6ep", "ed6", "ed", "e5xd6", "♙xd6", "Pxd6"],
    e6: ["e6", "E6", "e5-e6", "1…e6"],
    bxc3: ["bxc3", "bc3", "b2c3", "B2C3"],
    Bxc3: ["Bxc3", "♗c3", "d2c3"],
    Bg5: ["bg5"],
    b4: ["b4", "B4"],
    "b8=N": ["b8N", "b8=n", "b7b8n", "b8(N)", "b8/♘"],
    "b8=Q b8=N": ["b8", "b7-b8"],
    "bxc8=Q+": ["bxc8Q", "bc8=q"],
    "": ["", "Nh5", "h4", "d6", "Qh4", "Ngxh4", "e6=Q", "b8=K", "O", "castle"],
  };
  for (const [expected, texts] of Object.entries(spellings)) {
    for (const text of texts) assert.equal(movesNamed(text, position, moves).map(({ san }) => san).join(" "), expected, text);
  }
});

test("in Chess960 a king's step is not taken for castling", () => {
  const [position, moves] = [new Position("4k3/8/8/8/8/8/8/5K1R w K - 0 1"), [{ uci: "f1h1", san: "O-O" }, { uci: "f1g1", san: "Kg1" }]];
  assert.deepEqual(["f1g1", "f1h1"].map((text) => movesNamed(text, position, moves)), [[moves[1]], [moves[0]]]);
});

testOnBoth("an exercise gives nothing away, answers each try in view, and ends with the lines", "exercises.html#exercises", async (page) => {
  await sees(page, "Black to move");
  assert.doesNotMatch(await page.locator("main").innerText(), /Qh4|#-?1/);
  assert.equal(await board(page).locator(".arrow").count(), 0);
  await clickSquares(page, "d7", "d6");
  assert.match(await feedback(page).innerText(), /^Not d6\. That was the game's move\. Misses mate in 1/);
  await assertInView(feedback(page));
  for (const [text, answer] of [["Qh3", "“Qh3” is not a legal move."], ["Ne7", "Not Ne7. There is a better move. Try again."], ["Pd", "“Pd” is not a legal move."]]) {
    await type(page, text);
    assert.equal((await feedback(page).innerText()).trim(), answer);
    await assertInView(feedback(page));
  }
  await activate(button(page, "Hint"));
  assert.deepEqual(await shapes(page, "green"), ["d8"]);
  await type(page, "♛d8-h4");
  await sees(page, "Qh4# is right");
  await assertInView(feedback(page));
  assert.equal(await page.locator(".line.better [aria-current]").innerText(), "2... Qh4#");
  assert.equal(await focused(page), "Next unsolved");
  await navigating(page, () => press(page, "Enter"));
  await sees(page, "White to move");
  await follow(link(page, "Previous exercise"));
  await activate(button(page, "Solution"));
  await follow(link(page, "Open the game"));
  assert.equal(await address(page), "#game-1-4");
});

testOnBoth("a dragged piece follows the pointer, and only the left button moves it", "exercises.html#exercise-1", async (page) => {
  const queenIsOn = async (square) => {
    const [{ x, y, width, height }, [left, top]] = [await board(page).locator(".piece[data-square=d8]").boundingBox(), await centre(page, square)];
    assert.ok(Math.hypot(x + width / 2 - left, y + height / 2 - top) < 6, `the queen is not on ${square}`);
  };
  await page.evaluate(() => addEventListener("contextmenu", (event) => event.preventDefault()));
  for (const button of ["right", "middle"]) await drag(page, "d8", "h4", { button, whileHeld: () => queenIsOn("d8") });
  await drag(page, "d8", "a3", { whileHeld: () => queenIsOn("a3") });
  await queenIsOn("d8");
  await clickSquares(page, "d8");
  assert.equal(await board(page).locator(".target").count(), 4);
  await clickSquares(page, "d8", "h4");
  assert.equal(await drawnPieces(page), FOOLS_POSITION);
  await drag(page, "d8", "h4", { whileHeld: () => queenIsOn("h4") });
  await sees(page, "Solved: 1 of 3, at the first try: 1.");
});

testOnBoth("a promotion asks for the piece, however it is made, and can be taken back", "exercises.html#exercise-2", async (page) => {
  const choices = page.locator(".promotions button").locator("visible=true");
  for (const promote of [() => drag(page, "f7", "f8"), () => clickSquares(page, "f7", "f8"), () => type(page, "f8")]) {
    await promote();
    assert.equal(await choices.count(), 4);
    for (const choice of await choices.all()) await assertInView(choice);
    if (page.device === PHONE) await assertFitsPhone(page);
    await clickSquares(page, "a1");
    assert.equal(await choices.count(), 0);
  }
  await activate(button(page, "Flip the board"));
  await type(page, "f8");
  await press(page, "Escape");
  assert.equal(await choices.count(), 0);
  await drag(page, "f7", "f8");
  await activate(button(page, "Rook"));
  await sees(page, "Not f8=R");
  await type(page, "f8");
  await activate(button(page, "Knight"));
  await sees(page, "f8=N# is right");
});

testOnBoth("castling is the king's journey or the king onto its rook, and an ambiguous move is called so", "exercises.html#exercise-3", async (page) => {
  await type(page, "Nf2");
  await sees(page, /“Nf2” could be N[eg]f2 or N[eg]f2/);
  for (const castle of [() => drag(page, "e1", "c1"), () => clickSquares(page, "e1", "a1"), () => type(page, "e1c1")]) {
    await reload(page);
    await castle();
    await sees(page, "Not O-O-O");
  }
});

testOnBoth("progress and the place are kept, and the next unsolved exercise passes over solved ones", "exercises.html#exercise-2", async (page) => {
  const outcomes = () => page.locator(".exercise-grid a").evaluateAll((links) => links.map(({ ariaLabel }) => ariaLabel.split(": ")[1]));
  await type(page, "f8N");
  await assertPlaceIsKept(page, "#games");
  await follow(page.locator(".exercise-grid a").first());
  await activate(button(page, "Hint"));
  await activate(button(page, "Back"));
  await assertPlaceIsKept(page, "#games");
  await follow(button(page, "Next unsolved"));
  assert.equal(await address(page), "#exercise-3");
  await visit(page, "#games");
  await reload(page);
  await follow(link(page, "Exercises"));
  assert.equal(await address(page), "#exercise-3");
  assert.deepEqual(await outcomes(), ["tried", "solved at the first try", "unsolved"]);
  await follow(button(page, "Next unsolved"));
  await type(page, "Qh4");
  assert.deepEqual(await outcomes(), ["solved with help", "solved at the first try", "unsolved"]);
  page.once("dialog", (dialog) => dialog.accept());
  await follow(button(page, "Start again"));
  assert.deepEqual(await outcomes(), ["unsolved", "unsolved", "unsolved"]);
});

test("the exercises can be downloaded", { skip: IS_FIREFOX && "Playwright does not hear of Firefox's downloads" }, async (t) => {
  const page = await open(t, "exercises.html#exercises");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download all as PGN").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), analyse(`${FLAGS} --format pgn`));
});
