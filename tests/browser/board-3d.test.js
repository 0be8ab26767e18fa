// The three-dimensional board, without a server. The tests find squares and pieces by their colours in the picture,
// as a reader does, so they do not depend on the camera's arithmetic.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { IS_FIREFOX, open, write } from "./browser.js";

/** Software draws slowly, so the board is small and nearly empty. */
const WIDTH = 240;
const FEN = "8/8/8/8/3k4/8/8/8 b - - 0 1";
const [A1, B6, D4, D5, G2, H8] = [0, 41, 27, 35, 14, 63];

/** Joins the files of one kind that a Rust module includes, as the server does. */
function included(module, extension) {
  const url = new URL(`../../src/${module}/mod.rs`, import.meta.url);
  const names = [...readFileSync(url, "utf8").matchAll(/include_str!\("(.+?)"\)/g)].map(([, name]) => name);
  const files = names.filter((name) => name.endsWith(extension)).map((name) => readFileSync(new URL(name, url), "utf8"));
  return files.join("").replace(/^import .*\n/gm, "");
}

write({
  "board-3d.html": `<!DOCTYPE html><meta charset="utf-8"><style>${included("web", ".css")}</style><main style="width: ${WIDTH}px"></main>
<script type="module">${included("web", ".js")}
const source = ${JSON.stringify(included("server/page/board-3d", ".js"))};
const { Board3d } = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
const [played, view] = [[], new Board3d()];
const board = new Board({ onMove: ({ uci }) => played.push(uci), onOtherMove: () => played.push("other") });
board.view = view;
Object.assign(window, { Board3d, Position, board, played, view });
document.querySelector("main").append(board.element);
</script>`,
});

/**
 * Shows a scene with the black king's move to d5 on offer, and returns the middle and the top of each colour.
 * `last` is a FEN and a move, which replace the usual position.
 */
function look(page, { last, ...scene } = {}) {
  return page.evaluate(async ({ fen, last, scene }) => {
    const { Position, board, view } = window;
    const before = new Position(last?.fen ?? fen);
    const shown = last ? { position: before.after(last.uci), last: { before, move: last } } : { position: before };
    // The canvas can be read only in the frame that draws it, so the scene has to change.
    view.draw({ position: before.after("0000") });
    board.show({ ...shown, ...scene }, [{ uci: "d4d5", san: "Kd5" }]);
    if (scene.selection) view.draw(shown, scene.selection);
    await new Promise(requestAnimationFrame);
    const size = view.element.clientWidth;
    const copy = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
    copy.drawImage(view.element.querySelector("canvas"), 0, 0, size, size);
    const { data } = copy.getImageData(0, 0, size, size);
    const colours = {
      red: (r, g, b) => r > 2.2 * g && r > 150 && b > 0.7 * g,
      green: (r, g, b) => g > r + 8 && g > b + 20 && r < 140,
      blue: (r, g, b) => b > r + 50 && g > r + 25,
      lime: (r, g, b) => g > r - 12 && g > b + 60 && r > 160,
      ebony: (r, g, b) => r < 70 && r - b < 12 && Math.abs(g - b) < 8,
    };
    const pixels = Array.from({ length: size * size }, (_, pixel) => pixel).filter((pixel) => data[4 * pixel + 3] === 255);
    const middleOf = (some) => some.reduce(({ x, y }, pixel) => ({ x: x + (pixel % size) / some.length, y: y + Math.floor(pixel / size) / some.length }), { x: 0.5, y: 0.5 });
    const found = Object.entries(colours).map(([name, has]) => [name, pixels.filter((pixel) => has(data[4 * pixel], data[4 * pixel + 1], data[4 * pixel + 2]))]);
    return Object.fromEntries(found.filter(([, all]) => all.length > 8).map(([name, all]) => [name, { ...middleOf(all), top: middleOf(all.slice(0, 12)) }]));
  }, { fen: FEN, last, scene });
}

const rings = (squareOfKind) => ({ shapes: Object.entries(squareOfKind).map(([kind, square]) => ({ kind, squares: [square] })) });
const squaresAt = (page, ...points) => page.evaluate((all) => all.map(({ x, y }) => window.view.squareAt({ clientX: x, clientY: y })), points);
const cellOf = (page, square) => page.evaluate((square) => window.view.cellOf(square), square);
const played = (page) => page.evaluate(() => window.played.splice(0));

async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y);
  await page.mouse.up();
}

test("the 3D board", { skip: IS_FIREFOX && "it needs Chromium's software WebGL" }, async (t) => {
  // The parts share a page, because most of their time goes in compiling the shaders.
  const page = await open(t, "board-3d.html", { viewport: { width: WIDTH, height: WIDTH }, hasTouch: true });

  await t.test("picks squares, and a king by its head, from every side", async () => {
    /** Returns the corner of the picture in which a1 is. */
    const checkPicking = async () => {
      const { red, green, blue, ebony } = await look(page, rings({ red: A1, green: G2, blue: H8 }));
      assert.deepEqual(await squaresAt(page, red, green, blue, ebony.top, { x: 1, y: 1 }), [A1, G2, H8, D4, undefined]);
      return `${red.y < WIDTH / 2 ? "top" : "bottom"} ${red.x < WIDTH / 2 ? "left" : "right"}`;
    };
    assert.equal(await checkPicking(), "bottom left");
    assert.deepEqual(await cellOf(page, B6), { column: 1, row: 2 });

    await drag(page, { x: 40, y: 200 }, { x: 140, y: 160 });
    assert.equal(await checkPicking(), "bottom right");
    assert.deepEqual(await cellOf(page, B6), { column: 2, row: 6 });

    await page.evaluate(() => (window.board.flipped = true));
    assert.equal(await checkPicking(), "top right");
    assert.deepEqual(await cellOf(page, B6), { column: 6, row: 5 });

    for (let step = 0; step < 4; step++) await page.keyboard.press("Shift+ArrowRight");
    assert.equal(await checkPicking(), "top left");
    await page.keyboard.press("Shift+Home");
    assert.deepEqual(await cellOf(page, B6), { column: 6, row: 5 });
    await page.evaluate(() => (window.board.flipped = false));
  });

  await t.test("plays by clicks, drags and taps, but not by a rotation or a slip", async () => {
    const { red: from, blue: to } = await look(page, { ...rings({ red: D4, blue: D5 }), last: { fen: "8/8/8/8/8/8/8/k7 b - - 0 1", uci: "a1a2", san: "Ka2" } });
    const { ebony } = await look(page);
    // The king's head hides the middle of d5.
    const [head, beside] = [ebony.top, { x: to.x + 9, y: to.y }];

    await page.mouse.click(head.x, head.y);
    await page.mouse.click(beside.x, beside.y);
    await page.touchscreen.tap(head.x, head.y);
    await page.touchscreen.tap(beside.x, beside.y);
    await drag(page, head, { x: head.x, y: head.y + to.y - from.y });
    assert.deepEqual(await played(page), ["d4d5", "d4d5", "d4d5"]);

    await drag(page, head, { x: head.x + 6, y: head.y });
    await drag(page, { x: from.x + 50, y: from.y }, { x: from.x + 40, y: from.y });
    assert.deepEqual(await played(page), []);
  });

  await t.test("shows the flat diagram's marks, also after a lost context, and then rests", async () => {
    const scene = {
      last: { fen: "k7/8/8/8/8/8/8/3R4 w - - 0 1", uci: "d1a1", san: "Ra1+" },
      shapes: [{ kind: "blue", squares: [23, 39] }],
      badge: { text: "??", kind: "blunder" },
    };
    const seen = await look(page, scene);
    assert.deepEqual(Object.keys(seen), ["red", "blue", "lime", "ebony"]);
    assert.deepEqual(await squaresAt(page, seen.red, seen.blue), [56, 31]);
    assert.equal(await page.locator(".badge.blunder").textContent(), "??");

    await page.evaluate(async () => {
      const canvas = document.querySelector("canvas");
      const context = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      canvas.addEventListener("webglcontextlost", () => setTimeout(() => context.restoreContext()));
      context.loseContext();
      await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
    });
    assert.deepEqual(await look(page, scene), seen);
    assert.deepEqual(await squaresAt(page, (await look(page, { selection: { square: G2, targets: [] } })).green), [G2]);
    assert.deepEqual(await squaresAt(page, (await look(page, { selection: { square: G2, targets: [H8] } })).green.top), [H8]);

    await look(page);
    const draws = await page.evaluate(async (fen) => {
      let count = 0;
      WebGL2RenderingContext.prototype.drawElements = () => count++;
      window.board.show({ position: new window.Position(fen) }, []);
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return count;
    }, FEN);
    assert.equal(draws, 0);

    await page.evaluate(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "webgl2" ? null : getContext.call(this, kind);
      };
    });
    await assert.rejects(page.evaluate(() => new window.Board3d()), /needs WebGL 2/);
  });
});
