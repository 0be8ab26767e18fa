// The page of `rookery serve`. Nothing here depends on the engine's speed, and its verdicts are mates, which any search finds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, IS_FIREFOX, PHONE, connect, serve } from "./browser.js";
import {
  activate, address, assertFitsPhone, assertInView, board, button, clickSquares, drag, drawnPieces, goBack, goForward,
  isFlipped, press, reload, sees, shapes,
} from "./reader.js";

const IN_CHROMIUM = { skip: IS_FIREFOX && "the first test is enough for Firefox" };
const MARKUP = "<img src=x onerror=alert(1)>";
const BACK_RANK = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
const linkTo = (fen) => `#${fen.replaceAll(" ", "_")}`;

const tab = (page, name) => activate(page.locator("nav").getByRole("button", { name }));
const moveField = (page) => page.getByLabel("Move", { exact: true });
const engineLines = (page) => page.locator(".engine-lines .candidate:not(.waiting)");
const listedMoves = (page) => page.locator(".moves button > span:first-child").allTextContents();
const arrow = (page, kind, move) => board(page).locator(`.arrow.${kind}[data-move=${move}]`).waitFor({ state: "attached" });
/** Waits until the server has confirmed the move, and so has sent the legal moves after it. */
const isAt = (page, san) => page.locator(".moves [aria-current] > span:first-child").filter({ hasText: san }).waitFor();

async function type(page, moves) {
  await moveField(page).fill(moves);
  await moveField(page).press("Enter");
  await moveField(page).blur();
}

/** Pastes or drops text, or a file with that text, on the page. */
function hand(page, how, text, asFile = false) {
  return page.evaluate(([how, text, asFile]) => {
    const data = new DataTransfer();
    if (asFile) data.items.add(new File([text], "game.pgn"));
    else data.setData("text/plain", text);
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(how === "paste" ? new ClipboardEvent(how, options) : new DragEvent(how, options));
  }, [how, text, asFile]);
}

test("a move on the board is analysed, and a reload shows it still", async (t) => {
  const page = await connect(t, `${(await serve(t)).address}#start:f2f3-e7e5`);
  await isAt(page, "e5");
  await drag(page, "g2", "g4");
  await arrow(page, "engine", "d8h4");
  await reload(page);
  assert.equal(await address(page), "#start:f2f3-e7e5-g2g4");
  await engineLines(page).getByText("2... Qh4#").click();
  await sees(page, "Checkmate");
  assert.equal(await page.locator(".engine-score").textContent(), "0–1");
});

test("the engine is steered, mostly by keys", IN_CHROMIUM, async (t) => {
  const page = await connect(t, (await serve(t)).address + linkTo(BACK_RANK));
  await arrow(page, "engine", "a1a8");
  assert.match(await engineLines(page).first().textContent(), /^#11\. Ra8#depth \d+W 100 · D 0 · L 0$/);
  await page.locator(".score-plot .series-0 text", { hasText: "Ra8#" }).waitFor();

  // New arrows do not take a piece out of the hand.
  const arrows = board(page).locator(".arrow");
  await arrows.nth(2).waitFor({ state: "attached" });
  const whileHeld = async () => {
    await page.getByLabel("Number of lines").selectOption("2");
    await arrows.nth(2).waitFor({ state: "detached" });
  };
  await drag(page, "a1", "b1", { whileHeld });
  await isAt(page, "Rb1");
  await press(page, "Home");
  await arrow(page, "engine", "a1a8");

  await press(page, "o");
  await button(page, "Ra2").press("Space");
  await page.locator(".engine-lines .candidate:only-child").getByText("1. Ra2").waitFor();
  await press(page, "o");
  await arrow(page, "engine", "a1a8");

  await press(page, "m");
  await page.keyboard.type("Kf2\n");
  await isAt(page, "Kf2");
  await press(page, "Escape", "x");
  await arrow(page, "red", "a1a8");
  assert.deepEqual(await shapes(page, "engine"), []);
  await press(page, "l");
  await sees(page, "Paused");
  await press(page, "Home", "l");
  await arrow(page, "engine", "a1a8");
  await press(page, "Space");
  await isAt(page, "Ra8#");
});

test("games come in by paste, drop and set-up, are edited, and go out as PGN", IN_CHROMIUM, async (t) => {
  const page = await connect(t, (await serve(t)).address);
  await press(page, "l");
  await hand(page, "drop", `[White "${MARKUP}"]\n\n1. e4 {${MARKUP}} e5 *`, true);
  await page.locator(".moves .comment", { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator(".stage .side.white strong").textContent(), MARKUP);
  await press(page, "Home");
  await type(page, "1. e4 c5 2.Nf3 Ke6 d6");
  await sees(page, "“Ke6” is not a legal move.");
  assert.equal(await moveField(page).inputValue(), "Ke6 d6");
  assert.deepEqual(await listedMoves(page), ["e4", "e5", "1... c5", "2. Nf3"]);
  await moveField(page).blur();
  await press(page, "Delete");
  await isAt(page, "1... c5");
  await press(page, "p");
  await sees(page, "1... e5");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save PGN").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /1\. e4 \{.*\}\s+1\.\.\.\s*c5\s+\(\s*1\.\.\.\s*e5\s*\)/);

  await hand(page, "paste", "1k6/6P1/8/8/8/8/8/6KR w K - 0 1");
  await board(page).locator(".piece[data-square=b8]").and(page.locator("[href='#piece-k']")).waitFor();
  await clickSquares(page, "g1", "h1");
  await isAt(page, "O-O");
  await type(page, "Ka7 g8");
  await button(page, "Knight").press("Enter");
  await isAt(page, "g8=N");
  assert.equal(await drawnPieces(page), "6N1/k7/8/8/8/8/8/5RK1");

  await button(page, "Set up").click();
  await button(page, "Empty board").click();
  await page.getByLabel("Board to set up").focus();
  await press(page, "R", "ArrowRight", "ArrowRight", "K");
  await button(page, "White O-O-O").click();
  await button(page, "Analyse it").click();
  await page.locator("dialog[open] [role=alert]", { hasText: /king/i }).waitFor();
  await button(page, "Black king").click();
  await page.getByLabel("Board to set up").click({ position: { x: 5, y: 5 } });
  await page.getByLabel("To move").selectOption("Black");
  await button(page, "Analyse it").click();
  await page.locator(".fen", { hasText: /^k7\/8\/8\/8\/8\/8\/8\/R1K5 b [QA] - 0 1$/ }).waitFor();
});

test("a control that was clicked leaves the keys to the board, and a deletion can be undone", IN_CHROMIUM, async (t) => {
  const page = await connect(t, (await serve(t)).address);
  await hand(page, "paste", '[White "A"]\n\n1. f3 e5 2. g4 Nc6 3. a3 *\n\n[White "B"]\n\n1. d4 *');
  await sees(page, "Nc6");
  await page.getByLabel("Game on the board").focus();
  await press(page, "ArrowRight");
  await isAt(page, "f3");

  await page.locator(".moves").getByText("Nc6").click();
  await button(page, "Delete from here").click();
  await isAt(page, "g4");
  await arrow(page, "engine", "d8h4");
  await press(page, "Space");
  await isAt(page, "Qh4#");
  assert.deepEqual(await listedMoves(page), ["f3", "e5", "g4", "Qh4#"]);
  await press(page, "Control+z");
  await isAt(page, "Nc6");
  await page.locator(".moves").getByText("a3").waitFor();
});

test("the address names the position, and the server's state outlasts the line", IN_CHROMIUM, async (t) => {
  const server = await serve(t);
  const line = { isUp: true, held: undefined };
  const page = await connect(t, server.address, DESKTOP, (page) =>
    page.routeWebSocket(/socket/, (socket) => {
      if (!line.isUp) return socket.close();
      const far = socket.connectToServer();
      socket.onMessage((message) => (line.held ? line.held.push(message) : far.send(message)));
      Object.assign(line, { socket, far });
    }),
  );
  await press(page, "l");
  await type(page, "e4 e5 Nf3");
  await isAt(page, "Nf3");
  await goBack(page);
  await isAt(page, "e5");
  await goForward(page);
  await isAt(page, "Nf3");

  // On a slow line the board does not wait for the server.
  const other = await connect(t, server.address);
  line.held = [];
  await press(page, "ArrowLeft", "ArrowLeft");
  assert.equal(await address(page), "#start:e2e4");
  assert.equal(await drawnPieces(page), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR");
  assert.equal(await address(other), "#start:e2e4-e7e5-g1f3");
  for (const message of line.held) line.far.send(message);
  line.held = undefined;
  await isAt(other, "e4");
  await page.locator(".pending:empty").waitFor({ state: "attached" });

  // A move on a stalled line is marked, and its loss is reported.
  line.held = [];
  await type(page, "d5");
  assert.equal(await page.locator(".pending").textContent(), "Sending 1... d5…");
  line.held = undefined;
  line.isUp = false;
  await line.socket.close();
  await sees(page, "The connection is lost.");
  await type(other, "c5");
  await isAt(other, "c5");
  line.isUp = true;
  await isAt(page, "c5");
  assert.equal(await page.locator(".line-news").textContent(), "");
  await sees(page, "1... d5 did not reach the server.");

  // The address that is reloaded is not the server's position.
  await page.evaluate(() => history.replaceState(null, "", "#start:d2d4"));
  await reload(page);
  assert.equal(await address(page), "#start:e2e4-c7c5");

  await server.stop();
  await serve(t, `--port ${new URL(server.address).port}`);
  await sees(other, "restarted with a new token");
});

test("the tree is grown and steered on a phone", IN_CHROMIUM, async (t) => {
  const page = await connect(t, `${(await serve(t, "--port 0 --tree live.tree")).address}#start:f2f3-e7e5`, PHONE);
  await isAt(page, "e5");
  await activate(button(page, "Grow from here"));
  await page.locator(".growth .candidate:not(.waiting)").waitFor();
  await page.getByLabel("Move to steer").selectOption("g4");
  await activate(button(page, "Try"));
  await sees(page, "Trying 2. g4");
  await page.locator(".tree-moves .candidate", { hasText: "2. g4Qh4#" }).waitFor();
  await activate(button(page, "Stop growing"));
  await page.locator(".growth").waitFor({ state: "hidden" });
  await activate(button(page, "Release g4"));
  await activate(button(page, "Exclude g4"));
  await page.locator(".tree-moves .excluded", { hasText: "2. g4" }).waitFor();
  await assertFitsPhone(page);
  await activate(button(page, "Release: Excluded 2. g4"));
  await button(page, "Try g4").waitFor();
  await page.getByLabel("Period").selectOption("In the last hour");
  await page.locator(".changes .verdict", { hasText: /^New: 2\. / }).first().waitFor();
  await tab(page, "Analysis");
  await assertFitsPhone(page);
  await assertInView(board(page));
});

test("a game is played on a phone, taken back, and reviewed at its end", IN_CHROMIUM, async (t) => {
  // The engine's only move will be Kg1.
  const page = await connect(t, (await serve(t)).address + linkTo("r5k1/8/8/8/8/8/1r6/7K b - - 0 1"), PHONE);
  await page.locator(".stage .side", { hasText: "Black to move" }).waitFor();
  await tab(page, "Play");
  await page.getByLabel("I play").selectOption("Black");
  await page.getByLabel("Start from").selectOption("The position on the board");
  await assertFitsPhone(page);
  await activate(button(page, "Start the game"));
  await sees(page, "Your move");
  assert.ok(await isFlipped(page));
  assert.equal(await page.locator(".stage .white .clock").textContent(), "10:00");
  await page.locator(".stage .black .clock.running").waitFor();
  assert.deepEqual([await shapes(page, "engine"), await page.locator(".eval-bar").isVisible()], [[], false]);

  await clickSquares(page, "g8", "h8");
  await isAt(page, "Kg1");
  await activate(button(page, "Take back"));
  await page.locator(".moves button").first().waitFor({ state: "detached" });
  await drag(page, "g8", "f8");
  await isAt(page, "Kg1");
  await activate(button(page, "Resign"));
  await sees(page, "Resign the game?");
  await activate(button(page, "Yes"));
  await sees(page, "White wins by resignation");
  await page.locator(".review .accuracy").waitFor();
  await assertFitsPhone(page);
});

test("a review explains a mistake, and can be left for another line", IN_CHROMIUM, async (t) => {
  const page = await connect(t, (await serve(t)).address);
  await press(page, "l");
  await hand(page, "paste", '[FEN "r5k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1"]\n\n1. Kh1 (1. Kf1) Rxa1# 0-1');
  await sees(page, "Rxa1#");
  await tab(page, "Review");
  await button(page, "Review the game").click();
  await page.locator(".review .accuracy").waitFor();
  await press(page, "n");
  await isAt(page, "Kh1??");
  await page.locator(".notes .explanation", { hasText: "Rxa8#" }).waitFor();
  await arrow(page, "better", "a1a8");
  await press(page, "b");
  await isAt(page, "Rxa8#");
  await button(page, "Back to the game").click();
  await isAt(page, "Kh1??");
  await type(page, "h6");
  await isAt(page, "h6");
  await page.locator(".error-card").click();
  await isAt(page, "Kh1??");
  assert.equal(await button(page, "Review again").isVisible(), false);
});

test("the 3D board is loaded only when it is asked for", IN_CHROMIUM, async (t) => {
  const scripts = [];
  const page = await connect(t, (await serve(t)).address, PHONE, (page) => page.on("request", (request) => scripts.push(new URL(request.url()).pathname)));
  await press(page, "l");
  assert.deepEqual(scripts, ["/", "/page.js"]);
  await activate(button(page, "3D"));
  await page.locator(".stage canvas").waitFor();
  await activate(button(page, "3D"));
  await clickSquares(page, "e2", "e4");
  await isAt(page, "e4");
  assert.deepEqual(scripts, ["/", "/page.js", "/board-3d.js"]);
});
