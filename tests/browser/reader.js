// What a reader does with a page, and what they see on it.

import assert from "node:assert/strict";

export const board = (page) => page.locator(".stage .board");
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const address = (page) => page.evaluate(() => location.hash);
export const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
export const sees = (page, text) => page.getByText(text).locator("visible=true").first().waitFor();

/** Clicks a control, or taps it on a touch screen. */
export function activate(control) {
  return control.page().device.hasTouch ? control.tap() : control.click();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Does something that changes the address, and waits until the page has followed it. */
export async function navigating(page, action) {
  await page.evaluate(() => void (window.followed = new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }))));
  await action();
  await page.evaluate(() => window.followed);
}

export async function reload(page) {
  await page.reload();
  await page.locator("main > *").waitFor();
}

export const follow = (control) => navigating(control.page(), () => activate(control));
export const visit = (page, hash) => navigating(page, () => page.evaluate((hash) => location.assign(hash), hash));
export const goBack = (page) => navigating(page, () => page.evaluate(() => history.back()));
export const goForward = (page) => navigating(page, () => page.evaluate(() => history.forward()));

export async function isFlipped(page) {
  return (await board(page).locator(".coordinate").first().textContent()) === "h";
}

export async function centre(page, square) {
  const [{ x, y, width }, flipped] = [await board(page).boundingBox(), await isFlipped(page)];
  const [column, row] = ["abcdefgh".indexOf(square[0]), 8 - square[1]].map((index) => (flipped ? 7 - index : index));
  return [x + ((column + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8];
}

export async function clickSquares(page, ...squares) {
  for (const square of squares) {
    const point = await centre(page, square);
    await (page.device.hasTouch ? page.touchscreen.tap(...point) : page.mouse.click(...point));
  }
}

/** Drags with a finger, or with a button of the mouse. `whileHeld` runs before the piece is let go. */
export async function drag(page, from, to, { button, whileHeld } = {}) {
  const points = [await centre(page, from), await centre(page, to)];
  if (page.device.hasTouch && !button) {
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touched) => session.send("Input.dispatchTouchEvent", { type, touchPoints: touched.map(([x, y]) => ({ x, y })) });
    await touch("touchStart", points[0]);
    await touch("touchMove", points[1]);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await whileHeld?.();
    return touch("touchEnd");
  }
  await page.mouse.move(...points[0]);
  await page.mouse.down({ button });
  await page.mouse.move(...points[1], { steps: 2 });
  await whileHeld?.();
  await page.mouse.up({ button });
}

/** The pieces that are drawn on the board, as the first field of a FEN. */
export async function drawnPieces(page) {
  const pieces = await board(page).locator(".piece").evaluateAll((elements) =>
    elements.map((element) => [element.dataset.square, element.getAttribute("href").at(-1), element.matches(".white")]),
  );
  const letters = Object.fromEntries(pieces.map(([square, kind, isWhite]) => [square, isWhite ? kind.toUpperCase() : kind]));
  const ranks = [..."87654321"].map((rank) => [..."abcdefgh"].map((file) => letters[file + rank] ?? ".").join(""));
  return ranks.join("/").replace(/\.+/g, (empty) => empty.length);
}

/** The arrows and rings of a colour class, as `e2e4` and `e4`. */
export function shapes(page, kind) {
  return board(page).locator(`:is(.arrow, .ring).${kind}`).evaluateAll((all) => all.map(({ dataset }) => dataset.move ?? dataset.square).sort());
}

/** Fails unless the element is in the window from top to bottom, with nothing in front of it. */
export async function assertInView(element) {
  const isInView = await element.evaluate((element) => {
    const { left, top, width, bottom } = element.getBoundingClientRect();
    const { pointerEvents } = element.style;
    element.style.pointerEvents = "auto";
    const isInFront = [top + 3, bottom - 3].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
    element.style.pointerEvents = pointerEvents;
    return isInFront;
  });
  assert.ok(isInView, `${element} is out of view`);
}

/** Fails unless reloading, and going elsewhere and Back, both return to the position on the board. */
export async function assertPlaceIsKept(page, elsewhere) {
  const place = async () => [await address(page), await drawnPieces(page)];
  const before = await place();
  await reload(page);
  assert.deepEqual(await place(), before);
  await visit(page, elsewhere);
  await goBack(page);
  assert.deepEqual(await place(), before);
}

/** Fails if the page scrolls sideways, or a visible control is under 44 px. */
export async function assertFitsPhone(page) {
  const { overflow, small } = await page.evaluate(() => {
    const controls = [...document.querySelectorAll("a, button, input, select, summary")].filter((element) => element.checkVisibility());
    const isSmall = ({ width, height }) => Math.min(width, height) < 43.99;
    const small = controls.filter((element) => isSmall(element.getBoundingClientRect()));
    const { scrollWidth, clientWidth } = document.documentElement;
    return { overflow: scrollWidth - clientWidth, small: small.map((element) => element.textContent || element.ariaLabel) };
  });
  assert.deepEqual({ overflow, small }, { overflow: 0, small: [] });
}
