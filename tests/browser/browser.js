// Writes pages with the real binary, and opens them in headless Chromium.
// ROOKERY and CHROMIUM name the two programs, if they are not target/debug/rookery and the chromium on PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };

const binary = resolve(process.env.ROOKERY ?? join(import.meta.dirname, "../../target/debug/rookery"));
const folder = mkdtempSync(join(tmpdir(), "rookery-"));
const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `rookery` in a scratch folder that has the `files`, and returns its standard output. */
export function rookery(args, files = {}) {
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  const { error, stdout } = spawnSync(binary, args, { cwd: folder, encoding: "utf8" });
  assert.ifError(error);
  return stdout;
}

/** Opens a file of the scratch folder. The test fails on a script error or any request for something else. */
export async function open(test, name, device = DESKTOP) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const page = await context.newPage();
  const [file, hash = ""] = name.split("#");
  const url = pathToFileURL(join(folder, file)).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}#${hash}`);
  return page;
}

/** The pieces that are drawn on a board, as the first field of a FEN. */
export async function drawnPieces(board) {
  const pieces = await board.locator(".piece").evaluateAll((elements) =>
    elements.map((element) => [element.dataset.square, element.getAttribute("href").at(-1), element.matches(".white")]),
  );
  const letters = Object.fromEntries(pieces.map(([square, kind, isWhite]) => [square, isWhite ? kind.toUpperCase() : kind]));
  const ranks = [..."87654321"].map((rank) => [..."abcdefgh"].map((file) => letters[file + rank] ?? ".").join(""));
  return ranks.join("/").replace(/\.+/g, (empty) => empty.length);
}

/** Fails if the page scrolls sideways, or a visible control is under 44 px. */
export async function assertFitsPhone(page) {
  const { width, small } = await page.evaluate(() => {
    const controls = [...document.querySelectorAll("a, button, input, select, summary")].filter((element) => element.checkVisibility());
    const isSmall = ({ width, height }) => Math.min(width, height) < 43.99;
    const small = controls.filter((element) => isSmall(element.getBoundingClientRect()));
    return { width: document.documentElement.scrollWidth, small: small.map((element) => element.textContent || element.ariaLabel) };
  });
  assert.deepEqual({ width, small }, { width: PHONE.viewport.width, small: [] });
}
