// The report of `rookery analyse`, used as a reader would use it. The errors are mates and gross losses, which any search finds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, IS_FIREFOX, PHONE, analyse, open, rookery, testOnBoth } from "./browser.js";
import {
  activate, address, assertFitsPhone, assertInView, assertPlaceIsKept, board, button, clickSquares, drag, drawnPieces,
  focused, follow, goBack, isFlipped, link, press, reload, sees, shapes, visit,
} from "./reader.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const SCHOLARS_MATE = `[White "Peña, Ann"] [Black "Bob"] [Result "1-0"] [Event "${MARKUP}"]
1. e4! {[%clk 0:03:00] [%cal Gd2d4] [%csl Rf7]} e5 {${MARKUP}} 2. Bc4 ({Sharper is} 2. f4 {The gambit.} exf4 (2... d5) 3. Ke5 d6)
{After the variation.} 2... Nc6 $14 3. Qh5 Nf6 4. Qxf7# 1-0\n`;
const GAMES = `${SCHOLARS_MATE}
[White "Cat"] [Black "Dan"] [FEN "8/8/8/8/8/8/8/8 w - - 0 1"] 1. e4 *
[White "Bob"] [Black "Ann Peña"] 1. f3 e5 2. g4 d6 *
[White "Ann Peña"] [Black "Eve"] [FEN "6nb/5Ppk/7p/8/8/8/8/4K1R1 w - - 0 1"] 1. Kd2 *
[Variant "Chess960"] [FEN "rk5r/1p6/8/2P5/8/6p1/8/R5KR w KQkq - 0 1"] 1. O-O-O b5 2. cxb6 g2 3. -- gxh1=N 4. Rxh1 O-O *
[Variant "Chess960"] [FEN "1k6/8/8/8/8/8/8/6KR w K - 0 1"] 1. O-O *`;
const NAMES = { lukasz: "Łukasz", sorensen: "Sørensen", "o’neil": "O'Neil", "d'arcy": "D’Arcy", yilmaz: "Yılmaz", weiss: "Weiß", baek: "Bæk", "таль": "ТАЛЬ" };
/** Both sides blunder. */
const foolsGame = (white, black) => `[White "${white}"] [Black "${black}"] 1. f3 e5 2. g4 d6 *\n`;

analyse("one.pgn --output one.html", { "one.pgn": SCHOLARS_MATE });
analyse("games.pgn --player Ann --exercises --output games.html", { "games.pgn": GAMES });
analyse("set.epd --multipv 2 --output set.html", { "set.epd": '6k1/5ppp/8/8/8/8/8/R5K1 w - - bm Ra8#; c0 "back rank"; id "first";' });
analyse("names.pgn --output names.html", {
  "names.pgn": Object.values(NAMES).map((name) => foolsGame(name, "Zed") + foolsGame("Zed", name) + foolsGame("Zed", "Zedler")).join(""),
});
analyse("tactics.pgn --output tactics.html", {
  "tactics.pgn": `[FEN "8/5ppp/6k1/8/3n4/8/5PPP/R3K3 w - - 0 1"] 1. h3 *
[FEN "6k1/5ppp/7r/8/8/8/5PP1/3Q2K1 w - - 0 1"] 1. Qh5 *
[FEN "r3k3/5ppp/8/3N4/8/8/5PPP/6K1 w - - 0 1"] 1. h3 *`,
});
rookery("repertoire repertoire.pgn --side black --depth 5 --threads 1 --hash 1 --output repertoire.html".split(" "), {
  "repertoire.pgn": "1. e4 e5 2. Nf3 (2. Bc4 Nc6 3. Qh5 Nf6) 2... Nc6 *",
});
analyse("praised.pgn --output praised.html", { "praised.pgn": "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6! 4. Qxf7# 1-0" });
analyse("cut.pgn --output cut.html", { "cut.pgn": "1. e4 e5 2. Ke3 *\n\n1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 *" });
analyse("castles.pgn --output castles.html", { "castles.pgn": `1. e4 {${"Not O-O-O or 12... O-O, at -0.35: 1-0. ".repeat(12)}} *` });

const fen = (page) => page.locator(".fen").textContent();
const filter = (page, text) => page.getByLabel("Filter").fill(text);

testOnBoth("a game opens with its worst mistake, whose better line can be played out and left", "one.html", async (page) => {
  const card = page.locator(".error-card").first();
  assert.match(await card.innerText(), /3\.\.\. Nf6\?\? Blunder[^]*Allows mate with 4\. Qxf7#\. Better was 3\.\.\. /);
  assert.doesNotMatch(await page.locator("body").innerText(), /"nodes"|undefined/);
  await assertInView(card.locator(".move-heading"));
  await follow(card);
  const [played, [better]] = [await fen(page), await shapes(page, "better")];
  assert.deepEqual(await shapes(page, "blunder"), ["g8f6"]);

  await assertInView(button(page, "Better line"));
  await activate(button(page, "Better line"));
  assert.equal(await address(page), `#game-1-6-${better}`);
  assert.equal(await board(page).locator(`.piece[data-square=${better.slice(2)}]`).count(), 1);
  assert.match(await fen(page), / w /);
  await press(page, "ArrowRight");
  assert.match(await fen(page), / b /);
  await activate(button(page, "Back to the game"));
  assert.equal(await fen(page), played);
  await press(page, "b", "Escape", "b", "ArrowLeft");
  assert.equal(await fen(page), played);
  assert.equal(await address(page), "#game-1-6");
});

testOnBoth("an error's tactic is marked on the board, in a position that has a link", "tactics.html#game-1-1", async (page) => {
  assert.deepEqual(await shapes(page, "motif"), ["a1", "c2a1", "c2e1", "d4c2", "e1"]);
  await assertInView(button(page, "Fork"));
  await activate(button(page, "Fork"));
  assert.equal(await address(page), "#game-1-1-d4c2");
  await assertPlaceIsKept(page, "#games");
  assert.deepEqual(await shapes(page, "motif"), ["a1", "c2a1", "c2e1", "e1"]);
  await activate(button(page, "Forward"));
  assert.deepEqual(await shapes(page, "motif"), []);

  await visit(page, "#game-2-1");
  assert.deepEqual(await shapes(page, "motif"), ["h5", "h6h5"]);
  await visit(page, "#game-3-1");
  await activate(button(page, "Fork"));
  assert.equal(await address(page), "#game-3-1-d5c7");
  assert.deepEqual(await shapes(page, "motif"), ["a8", "c7a8", "c7e8", "e8"]);
});

testOnBoth("every position has a link: in the game, a variation, an engine line and a better line", "games.html#game-1-2", async (page) => {
  await assertPlaceIsKept(page, "#games");
  await activate(button(page, "2... d5"));
  await assertPlaceIsKept(page, "#game-3");
  for (const [place, line] of [["#game-1-2", ".line"], ["#game-1-6", ".line.better"]]) {
    await visit(page, place);
    const atMove = await drawnPieces(page);
    await activate(page.locator(`.notes ${line} button`).nth(1));
    assert.notEqual(await drawnPieces(page), atMove);
    await assertPlaceIsKept(page, "#game-1-1");
    assert.equal(await page.locator(`.notes ${line} button`).nth(1).getAttribute("aria-current"), "true");
    await activate(button(page, "Back to the game"));
    assert.equal(await address(page), place);
  }
});

test("the address catches up when the browser has refused a flood of changes", async (t) => {
  const page = await open(t, "one.html");
  await page.evaluate(() => {
    history.replaceState = () => {};
    for (let step = 0; step < 3; step++) dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    delete history.replaceState;
  });
  await page.waitForFunction(() => location.hash === "#game-1-3");
});

testOnBoth("a link to something that is missing says so", "games.html#game-99-3", async (page) => {
  const message = page.getByRole("alert");
  assert.equal(await message.innerText(), "This report has no game 99.");
  for (const [hash, text, shown] of [
    ["#game-2", /^Game 2 could not be read: .*king/, "#games"],
    ["#exercise-99", /^This report has no exercise 99/, "#games"],
    ["#nonsense", /leads to nothing/, "#games"],
    ["#game-1-99", /position is not in this report/, "#game-1"],
    ["#game-1-2-a2a5", /position is not in this report/, "#game-1-2"],
  ]) {
    await visit(page, hash);
    assert.match(await message.innerText(), text);
    await assertInView(message);
    assert.equal(await address(page), shown);
  }
  await activate(button(page, "Forward"));
  assert.equal(await message.innerText(), "");
});

testOnBoth("the board plays the game's moves, its variations and the engine's lines", "one.html", async (page) => {
  await drag(page, "e2", "e4");
  await clickSquares(page, "e7", "e5", "f2", "f4");
  assert.match(await page.locator(".moves [aria-current]").innerText(), /f4/);
  await clickSquares(page, "a7", "a6");
  await sees(page, "The report has only the moves of the game");
  await visit(page, "#game-1-6");
  await activate(button(page, "Better line"));
  const [inLine, [reply]] = [await address(page), await shapes(page, "engine")];
  await drag(page, reply.slice(0, 2), reply.slice(2));
  assert.equal(await address(page), `${inLine}-${reply}`);
});

testOnBoth("the author's variations, comments, marks, clocks and arrows are shown, and stay text", "one.html#game-1-1", async (page) => {
  assert.equal(await page.locator(".clock").innerText(), "3:00");
  assert.deepEqual([await shapes(page, "green"), await shapes(page, "red")], [["d2d4"], ["f7"]]);
  const moves = await page.locator(".moves").textContent();
  for (const text of ["e4!", MARKUP, "Sharper is2. f4The gambit.2... exf4", "(2... d5)", "After the variation.", "Nc6 +=", "(could not be read: Ke5 d6)"]) {
    assert.ok(moves.includes(text), `${text} in ${moves}`);
  }
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "ArrowRight", "ArrowRight", "ArrowDown", "ArrowRight");
  assert.equal(await drawnPieces(page), "rnbqkbnr/pppp1ppp/8/8/4Pp2/8/PPPP2PP/RNBQKBNR");
  await activate(button(page, "2... d5"));
  await press(page, "Escape");
  assert.match(await page.locator(".moves [aria-current]").innerText(), /^Bc4/);
});

test("every position is the engine's, through castling, en passant, promotion and a null move", async (t) => {
  const rows = analyse("games.pgn --format json").trim().split("\n").map(JSON.parse);
  const page = await open(t, "games.html");
  for (const row of rows) {
    await (row.ply === 0 ? visit(page, `#game-${row.game}`) : press(page, "ArrowRight"));
    assert.equal(await fen(page), row.fen);
    assert.equal(await drawnPieces(page), row.fen.split(" ")[0]);
  }
  assert.deepEqual([...new Set(rows.map(({ game }) => game))], [1, 3, 4, 5, 6]);
  // The king has stayed on g1, so the rook's squares are the marked ones.
  assert.deepEqual(await board(page).locator(".last").evaluateAll((squares) => squares.map((square) => square.x.baseVal.value)), [700, 500]);
});

testOnBoth("the list of games comes first, names the broken game, and keeps its filter", "games.html", async (page) => {
  await assertInView(page.locator(".game-row").first());
  await activate(button(page, "1 game could not be read in full"));
  assert.match(await page.locator(".game-row").textContent(), /game 2 \(Cat - Dan\): .*king/);
  await filter(page, "pena bob");
  assert.deepEqual(await page.locator(".game-row strong").allTextContents(), ["Peña, Ann - Bob", "Bob - Ann Peña"]);
  await follow(page.locator(".game-row").last());
  await press(page, "End");
  assert.equal(await address(page), "#game-3-4");
  await goBack(page);
  await sees(page, "2 of 6 games");
  await reload(page);
  await sees(page, "2 of 6 games");
});

testOnBoth("a game is shown as far as it is legal, with the cause", "cut.html", async (page) => {
  const causes = await page.locator(".game-row .blunder.caption").allTextContents();
  assert.match(causes[0], /"Ke3" is not a legal move/);
  assert.match(causes[1], /"Nd2" is ambiguous \(Nbd2 or Nfd2\)/);
  await follow(page.locator(".game-row").last());
  await sees(page, /Reviewed only in part: .*is ambiguous/);
  await activate(button(page, "End"));
  assert.equal(await address(page), "#game-2-4");
  await assertInView(page.getByText(/The review ends here: .*is ambiguous/));
});

testOnBoth("a repertoire's findings are listed and stepped through by rank, in its variations too", "repertoire.html", async (page) => {
  assert.equal(await page.locator(".errors h2").innerText(), "Findings");
  const links = await page.locator(".error-card").evaluateAll((cards) => cards.map(({ hash }) => hash));
  assert.ok(links.length > 2);
  for (const expected of links.slice(0, 3)) {
    await activate(button(page, "Next finding"));
    assert.equal(await address(page), expected);
    assert.match(await page.locator(".explanation").innerText(), /Gap: |Hole: /);
  }
  await activate(page.locator(".variation .blunder", { hasText: "Nf6??" }));
  await sees(page, /Hole: .*Allows mate/);
});

testOnBoth("a card has our mark beside our verdict, and the move list has the author's", "praised.html", async (page) => {
  assert.match(await page.locator(".error-card .move-heading").first().innerText(), /Nf6\?\? Blunder/);
  await sees(page, /Nf6!/);
});

testOnBoth("a name is found without its accents, and brings only that player's mistakes", "names.html", async (page) => {
  assert.equal(await page.locator(".game-row").count(), 20);
  await activate(button(page, "Show all 24 games"));
  await follow(page.locator(".game-row").last());
  await goBack(page);
  assert.equal(await page.locator(".game-row").count(), 24);
  await assertInView(page.locator(".game-row strong").last());
  const authors = async () => new Set((await page.locator(".error-card .who").allInnerTexts()).map((text) => text.split(" against ")[0]));
  for (const [typed, name] of Object.entries(NAMES)) {
    await filter(page, typed);
    assert.deepEqual(await page.locator(".game-row strong").allTextContents(), [`${name} - Zed`, `Zed - ${name}`]);
    assert.equal(await page.locator(".worst h2").innerText(), `Worst mistakes of ${name}`);
    assert.deepEqual(await authors(), new Set([name]));
  }
  await filter(page, "zed");
  assert.equal(await page.locator(".worst h2").innerText(), "Worst mistakes of Zed");
});

testOnBoth("the theme and the board's side are kept", "games.html#game-3-2", async (page) => {
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  assert.ok(await isFlipped(page), "the player had Black");
  await activate(button(page, "Flip the board"));
  await follow(link(page, "Games"));
  assert.ok((await brightness()) > 200);
  await activate(button(page, "Light or dark"));
  await goBack(page);
  await reload(page);
  assert.ok(!(await isFlipped(page)) && (await brightness()) < 50);
  await follow(link(page, "Next game"));
  assert.ok(!(await isFlipped(page)), "the player had White");
});

test("the theme follows the system", { skip: IS_FIREFOX && "Playwright cannot set Firefox's colour scheme" }, async (t) => {
  const page = await open(t, "one.html", { ...DESKTOP, colorScheme: "dark" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 22, 20)");
  await button(page, "Light or dark").click();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(241, 239, 234)");
});

test("the page works where the browser stores nothing", async (t) => {
  const page = await open(t, "one.html");
  await page.evaluate(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }));
  await press(page, "f");
  assert.ok(await isFlipped(page));
  await press(page, "f");
  assert.ok(!(await isFlipped(page)));
});

test("the keyboard's focus stays on a button that is used", async (t) => {
  const page = await open(t, "games.html#game-1-5");
  const [first] = await page.locator(".notes .line button").allInnerTexts();
  for (const [control, heir] of [[button(page, first), first], [button(page, "Back to the game"), "Forward"], [button(page, "End"), "End"], [link(page, "Next game"), "Next game"]]) {
    await control.first().focus();
    await press(page, "Enter");
    if (heir === "Next game") await sees(page, "3. Bob - Ann Peña");
    assert.equal(await focused(page), heir);
  }
});

testOnBoth("no line breaks inside a move, a score or a result", "castles.html#game-1-1", async (page) => {
  const broken = await page.locator(".comment").evaluateAll((comments) =>
    comments.flatMap((comment) => {
      const [texts, range] = [document.createTreeWalker(comment, NodeFilter.SHOW_TEXT), new Range()];
      const lines = [];
      while (texts.nextNode()) {
        for (const { index, 0: word } of texts.currentNode.data.matchAll(/(12\.\.\. )?\S*-\S+/g)) {
          range.setStart(texts.currentNode, index);
          range.setEnd(texts.currentNode, index + word.length);
          lines.push(new Set([...range.getClientRects()].map(({ top }) => top)).size > 1);
        }
      }
      return lines;
    }),
  );
  assert.deepEqual(broken, Array(2 * 4 * 12).fill(false));
});

testOnBoth("a position shows its EPD operations and steps into its lines", "set.html", async (page) => {
  assert.match(await page.locator(".details dl").innerText(), /bm\s+Ra8#\s+c0\s+back rank/);
  assert.equal(await page.locator(".line").count(), 2);
  await activate(button(page, "Forward"));
  assert.equal(await drawnPieces(page), "R5k1/5ppp/8/8/8/8/8/6K1");
  await assertPlaceIsKept(page, "#games");
  await activate(button(page, "Leave the line"));
  await drag(page, "a1", "a8");
  assert.equal(await address(page), "#game-1-0-a1a8");
});

test("on a phone the board and the explanation stay in view, and every control is large enough", async (t) => {
  const page = await open(t, "games.html", PHONE);
  for (const hash of ["#player", "#games", "#exercise-1", "#game-1-6"]) {
    await visit(page, hash);
    await assertFitsPhone(page);
  }
  for (const name of ["Start", "Forward", "Forward", "End", "Back", "Next mistake"]) {
    await page.locator(".details").scrollIntoViewIfNeeded();
    await activate(button(page, name));
    await assertInView(board(page));
    assert.ok((await board(page).boundingBox()).width > 330);
  }
  await assertInView(page.locator(".explanation"));
  await activate(page.locator(".moves > button").first());
  await activate(page.locator(".moves > .blunder"));
  await assertInView(page.locator(".explanation"));
});

test("on a phone held sideways the board, its controls and the explanation are in view", async (t) => {
  const page = await open(t, "one.html#game-1-6", { ...PHONE, viewport: { width: 640, height: 360 } });
  for (const part of [board(page), button(page, "Flip the board"), page.locator(".explanation")]) await assertInView(part);
  assert.ok((await board(page).boundingBox()).width > 260);
});
